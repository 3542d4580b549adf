-- Format 3 keeps any state of the files as a snapshot: a commit, and the files that differ from it.

CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY,
    -- A hash of everything in it, so that equal snapshots are stored once. NULL if it was migrated.
    digest TEXT UNIQUE,
    -- NULL outside a repository.
    base TEXT,
    -- The newest commit that the work shared with its upstream, whatever the base was.
    upstream TEXT
) STRICT;

CREATE TABLE snapshot_files (
    snapshot INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    path TEXT NOT NULL,
    -- The hash of its bytes. NULL for a file of the base that was deleted.
    hash TEXT,
    -- 'file', 'executable', 'link' or 'submodule'. NULL if it was migrated.
    mode TEXT,
    -- NULL where the bytes were not kept.
    blob TEXT,
    PRIMARY KEY (snapshot, path)
) STRICT, WITHOUT ROWID;

INSERT INTO snapshots SELECT id, NULL, base, upstream FROM rounds;

INSERT INTO snapshot_files
SELECT rounds.id, path, nullif(fingerprint, 'missing'), NULL, blob
FROM round_files JOIN rounds USING (review, round);

DROP TABLE round_files;

ALTER TABLE rounds DROP COLUMN upstream;
ALTER TABLE rounds ADD COLUMN snapshot INTEGER REFERENCES snapshots;
UPDATE rounds SET snapshot = id;
