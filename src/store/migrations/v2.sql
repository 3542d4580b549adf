-- Format 2 keeps rounds and markers in columns. Format 1 kept them as the JSON that the command
-- line prints, which tied the two together.

ALTER TABLE rounds RENAME TO old_rounds;

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    review INTEGER NOT NULL REFERENCES reviews,
    round INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    message TEXT,
    submitted_at TEXT NOT NULL,
    base TEXT,
    -- The newest commit that the work shared with its upstream, whatever the base was.
    upstream TEXT,
    -- The whole review, as it stood.
    comments INTEGER NOT NULL,
    scores INTEGER NOT NULL,
    average_score REAL NOT NULL,
    files INTEGER NOT NULL,
    files_reviewed INTEGER NOT NULL,
    files_with_feedback INTEGER NOT NULL,
    -- What happened to comments in this round.
    raised INTEGER NOT NULL,
    resolved INTEGER NOT NULL,
    reopened INTEGER NOT NULL,
    UNIQUE (review, round)
) STRICT;

INSERT INTO rounds
SELECT id, review, round, record ->> 'verdict', record ->> 'message', record ->> 'submitted_at',
       record ->> 'base', upstream,
       record ->> '$.summary.total_annotations', record ->> '$.summary.total_scores',
       record ->> '$.summary.average_score', record ->> '$.summary.files_total',
       record ->> '$.summary.files_reviewed', record ->> '$.summary.files_with_feedback',
       record ->> 'raised', record ->> 'resolved', record ->> 'reopened'
FROM old_rounds;

-- The bars of a round's charts. `chart` is 'category', 'severity' or 'score'.
CREATE TABLE round_counts (
    round INTEGER NOT NULL REFERENCES rounds,
    chart TEXT NOT NULL,
    bar TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (round, chart, bar)
) STRICT;

INSERT INTO round_counts
SELECT old_rounds.id, 'category', key, value FROM old_rounds, json_each(record, '$.categories')
UNION ALL
SELECT old_rounds.id, 'severity', key, value FROM old_rounds, json_each(record, '$.severities')
UNION ALL
SELECT old_rounds.id, 'score', key, value
FROM old_rounds, json_each(record, '$.score_distribution');

DROP TABLE old_rounds;

ALTER TABLE markers RENAME TO old_markers;

-- The markers when the last round ended.
CREATE TABLE markers (
    review INTEGER NOT NULL REFERENCES reviews,
    id TEXT NOT NULL,
    path TEXT NOT NULL,
    -- The file without its markers, and the line of that text which this one was about.
    blob TEXT NOT NULL,
    subject INTEGER,
    author TEXT,
    text TEXT NOT NULL,
    category TEXT,
    severity TEXT,
    status TEXT NOT NULL,
    section TEXT,
    quote TEXT,
    PRIMARY KEY (review, id)
) STRICT;

INSERT INTO markers
SELECT review, id, comment ->> 'path', blob, subject, comment ->> 'author', comment ->> 'text',
       comment ->> 'category', comment ->> 'severity', comment ->> 'status',
       comment ->> 'section', comment ->> 'quote'
FROM old_markers ORDER BY rowid;

CREATE TABLE marker_replies (
    id INTEGER PRIMARY KEY,
    review INTEGER NOT NULL,
    marker TEXT NOT NULL,
    author TEXT,
    text TEXT NOT NULL,
    FOREIGN KEY (review, marker) REFERENCES markers ON DELETE CASCADE
) STRICT;
CREATE INDEX marker_replies_by_marker ON marker_replies (review, marker);

INSERT INTO marker_replies (review, marker, author, text)
SELECT review, old_markers.id, value ->> 'author', value ->> 'text'
FROM old_markers, json_each(comment, '$.replies') ORDER BY old_markers.rowid, key;

DROP TABLE old_markers;

-- A "turn" is now an agent's work on one prompt.
ALTER TABLE turns RENAME TO status_changes;
