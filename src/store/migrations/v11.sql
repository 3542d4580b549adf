-- The digest of a change to the file that only a commit or the index had.
ALTER TABLE snapshot_files ADD COLUMN undone TEXT;

-- Who last said that a comment is addressed. `answered` has the files at the reviewer's last reply
-- to a claim, and `since` is what `answered` was when the last claim was made.
CREATE TABLE claims (
    review INTEGER NOT NULL REFERENCES reviews,
    comment TEXT NOT NULL,
    author TEXT NOT NULL,
    answered INTEGER REFERENCES snapshots,
    since INTEGER REFERENCES snapshots,
    PRIMARY KEY (review, comment)
) STRICT;

-- A marker is also recorded when a turn starts, before any round has ended with it.
ALTER TABLE markers ADD COLUMN is_submitted INTEGER NOT NULL DEFAULT 1;

-- When an annotation's status or severity last changed.
ALTER TABLE annotations ADD COLUMN changed_at TEXT;

-- What tells whether a later report of a finding is news.
CREATE TABLE findings (
    review INTEGER NOT NULL,
    annotation TEXT NOT NULL,
    severity TEXT,
    lines TEXT,
    is_fixed INTEGER NOT NULL,
    PRIMARY KEY (review, annotation),
    FOREIGN KEY (review, annotation) REFERENCES annotations ON DELETE CASCADE
) STRICT;

-- The encoding that was declared for an anchor's text, where that is not UTF-8.
ALTER TABLE annotations ADD COLUMN encoding TEXT;
ALTER TABLE scores ADD COLUMN encoding TEXT;
ALTER TABLE baselines ADD COLUMN encoding TEXT;
ALTER TABLE pointers ADD COLUMN encoding TEXT;

ALTER TABLE turns DROP COLUMN continuations;

-- What was said in a turn. It is apart from `turns`, which is read often, since a prompt is long.
CREATE TABLE turn_words (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    prompt TEXT,
    plan TEXT,
    account TEXT,
    branch TEXT
) STRICT;

-- The title and the body of a review's pull request.
CREATE TABLE descriptions (
    review INTEGER PRIMARY KEY REFERENCES reviews,
    text TEXT NOT NULL,
    is_trusted INTEGER NOT NULL
) STRICT;

-- Whether a question was asked and answered, and has not been touched since.
ALTER TABLE annotations ADD COLUMN is_answered INTEGER NOT NULL DEFAULT 0;

-- An agent's guide. `chapters` is JSON, and `snapshot` is the changeset when it was given.
CREATE TABLE guides (
    review INTEGER PRIMARY KEY REFERENCES reviews,
    chapters TEXT NOT NULL,
    snapshot INTEGER REFERENCES snapshots
) STRICT;

-- The lines that each reverted hunk had deleted and added.
CREATE TABLE reverted_hunks (
    review INTEGER NOT NULL REFERENCES reviews,
    path TEXT NOT NULL,
    -- Counts a file's reverts. One revert may take several hunks.
    number INTEGER NOT NULL,
    deleted BLOB NOT NULL,
    added BLOB NOT NULL
) STRICT;

-- A run has a ticket until it ends. An agent of NULL is the reviewer.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    ticket TEXT,
    worktree TEXT NOT NULL,
    branch TEXT,
    folder TEXT,
    command TEXT NOT NULL,
    agent TEXT,
    started_at TEXT NOT NULL,
    snapshot INTEGER NOT NULL REFERENCES snapshots,
    status INTEGER,
    output TEXT NOT NULL
) STRICT;

-- Whether each line of a file ran, for the text that the file has in the snapshot.
CREATE TABLE coverage (
    worktree TEXT NOT NULL,
    path TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    snapshot INTEGER NOT NULL REFERENCES snapshots,
    lines BLOB NOT NULL,
    PRIMARY KEY (worktree, path)
) STRICT;

-- The accepted review of the branch that a review's branch was made from.
ALTER TABLE reviews ADD COLUMN carries_on INTEGER;

-- An open review whose work has landed up to `last_commit`. `heir` has what was unread of it.
CREATE TABLE passed_on (
    review INTEGER PRIMARY KEY REFERENCES reviews,
    last_commit TEXT NOT NULL,
    heir INTEGER NOT NULL REFERENCES reviews
) STRICT;

-- The markers and the replies that the reviewer wrote or has seen, and those that an agent wrote.
CREATE TABLE remarks (
    digest TEXT PRIMARY KEY,
    is_seen INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Who made each write. An empty actor is the reviewer, and review 0 is a write outside any review.
CREATE TABLE writes (
    id INTEGER PRIMARY KEY,
    review INTEGER NOT NULL,
    comment TEXT NOT NULL,
    round INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    was TEXT NOT NULL,
    is_reserved INTEGER NOT NULL,
    written_at TEXT NOT NULL,
    UNIQUE (review, comment, round, actor, action, was)
) STRICT;
CREATE INDEX writes_by_others ON writes (review, round) WHERE actor != '' AND is_reserved;

-- Each mark of format 1 becomes a file of its review's read text, known only by its hash unless the
-- store has that text. `marked_texts.rs` then adds the texts that the work tree still has.
CREATE TEMP TABLE new_read_texts AS
SELECT id AS review, read_text AS old, id + (SELECT max(id) FROM snapshots) AS new
FROM reviews WHERE id IN (SELECT review FROM hash_marks);

INSERT INTO snapshots (id, base, upstream)
SELECT new, base, upstream FROM new_read_texts LEFT JOIN snapshots ON id = old;

INSERT INTO snapshot_files (snapshot, path, hash, mode, blob)
SELECT new, path, hash, mode, blob FROM new_read_texts JOIN snapshot_files ON snapshot = old;

INSERT OR REPLACE INTO snapshot_files (snapshot, path, hash, blob)
SELECT new, path, nullif(fingerprint, 'missing'), (SELECT hash FROM blobs WHERE hash = fingerprint)
FROM new_read_texts JOIN hash_marks USING (review);

UPDATE reviews SET read_text = new FROM new_read_texts WHERE id = review;
DROP TABLE new_read_texts;
DROP TABLE hash_marks;
