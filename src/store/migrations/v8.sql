-- Format 8 keeps turns, and what agents' hooks wait for. They belong to a work tree, not a review.

CREATE TABLE turns (
    -- Starts and ends take their numbers from one count, which orders them whatever the clock says.
    id INTEGER PRIMARY KEY,
    worktree TEXT NOT NULL,
    -- Both are NULL for a checkpoint that was taken by hand.
    program TEXT,
    session TEXT,
    label TEXT,
    started_at TEXT NOT NULL,
    checkpoint INTEGER NOT NULL REFERENCES snapshots,
    -- How many verdicts in a row have kept the agent going since its last prompt.
    continuations INTEGER NOT NULL,
    -- The rest is NULL until it ends.
    end_number INTEGER,
    ended_at TEXT,
    ending TEXT,
    end_snapshot INTEGER REFERENCES snapshots,
    has_changes INTEGER,
    is_answered INTEGER
) STRICT;

CREATE TABLE plans (
    -- Its copy is in a folder of this name, so a number is never used twice.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    worktree TEXT NOT NULL,
    session TEXT NOT NULL,
    version INTEGER NOT NULL,
    text TEXT NOT NULL,
    -- The text of the version before.
    earlier_text TEXT,
    created_at TEXT NOT NULL,
    verdict TEXT
) STRICT;

-- A hook that waits, for a verdict on a turn or on a plan. It removes its row when it is done.
CREATE TABLE holds (
    id TEXT NOT NULL UNIQUE,
    worktree TEXT NOT NULL,
    program TEXT NOT NULL,
    session TEXT NOT NULL,
    turn INTEGER REFERENCES turns ON DELETE CASCADE,
    plan INTEGER REFERENCES plans ON DELETE CASCADE,
    created_at TEXT NOT NULL,
    verdict TEXT,
    message TEXT
) STRICT;
