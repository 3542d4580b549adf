-- This format keeps what is needed to exchange comments with pull requests and other tools.

-- Where an annotation or a reply came from, as JSON in the shape of store/origins.rs. NULL if it
-- was written here.
ALTER TABLE annotations ADD COLUMN origin TEXT;
ALTER TABLE replies ADD COLUMN origin TEXT;

ALTER TABLE annotations ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0;

-- It is pushed only if it is picked. Nobody who wrote an earlier one expected it to be published.
ALTER TABLE annotations ADD COLUMN needs_picking INTEGER NOT NULL DEFAULT 0;
UPDATE annotations SET needs_picking = 1;

-- The pull request that a review was last pulled from or pushed to.
CREATE TABLE pull_requests (
    review INTEGER PRIMARY KEY REFERENCES reviews,
    url TEXT NOT NULL
) STRICT;

-- Each thing that is both here and on a pull request, as the two sides last agreed on it.
CREATE TABLE links (
    review INTEGER NOT NULL REFERENCES reviews,
    -- Its address.
    pull_request TEXT NOT NULL,
    -- What GitHub knows it by.
    remote TEXT NOT NULL,
    -- 'thread', 'comment', 'reply' or 'verdict'.
    role TEXT NOT NULL,
    -- An annotation's id, or the key of a reply or a verdict.
    local TEXT NOT NULL,
    -- A hash of the text or, for a thread, 'open' or 'resolved'.
    agreed TEXT NOT NULL,
    PRIMARY KEY (review, pull_request, remote)
) STRICT, WITHOUT ROWID;
