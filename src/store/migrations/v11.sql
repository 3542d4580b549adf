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
