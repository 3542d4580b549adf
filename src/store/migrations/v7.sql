-- This format keeps what a comment's evidence needs.

-- The changeset when the comment was made or last reopened. NULL if none was taken; an annotation
-- then goes by its round's.
ALTER TABLE annotations ADD COLUMN snapshot INTEGER REFERENCES snapshots;
ALTER TABLE markers ADD COLUMN snapshot INTEGER REFERENCES snapshots;
UPDATE markers SET snapshot = (
    SELECT snapshot FROM rounds WHERE review = markers.review ORDER BY round DESC LIMIT 1
) WHERE subject NOT NULL;

-- A marker can be about several lines, from `subject` to this one. From here on its `blob` is the
-- whole file, markers included.
ALTER TABLE markers ADD COLUMN subject_end INTEGER;
UPDATE markers SET subject_end = subject;

-- The places that replies point to, until the comment is reopened. With no line it is the file.
CREATE TABLE pointers (
    id INTEGER PRIMARY KEY,
    review INTEGER NOT NULL REFERENCES reviews,
    comment TEXT NOT NULL,
    path TEXT NOT NULL,
    side TEXT NOT NULL,
    blob TEXT,
    line INTEGER,
    end_line INTEGER,
    round INTEGER NOT NULL,
    created_at TEXT NOT NULL
) STRICT;

-- The stops of `verify` that were passed since the last round.
CREATE TABLE verified (
    review INTEGER NOT NULL REFERENCES reviews,
    digest TEXT NOT NULL,
    PRIMARY KEY (review, digest)
) STRICT, WITHOUT ROWID;

-- The scores of earlier rounds that are not in a round's average, since their lines were edited.
ALTER TABLE rounds ADD COLUMN lapsed_scores INTEGER NOT NULL DEFAULT 0;

-- Set on what `prune` left of a text. It can place a comment, but its other lines are empty.
ALTER TABLE blobs ADD COLUMN is_excerpt INTEGER NOT NULL DEFAULT 0;

-- The nearest Markdown heading of any level.
ALTER TABLE markers ADD COLUMN heading TEXT;
UPDATE markers SET heading = section;
