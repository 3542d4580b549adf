-- Format version 1. Once released, a version's file never changes: add the next one to MIGRATIONS.
-- Times are RFC 3339 in UTC, paths are relative to the workspace root, and lines are 1-based.

-- File texts, once for each content.
CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT;

-- One row: the repository's branches when the store was last written, as a JSON array.
CREATE TABLE branches (id INTEGER PRIMARY KEY CHECK (id = 1), names TEXT NOT NULL) STRICT;

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    worktree TEXT NOT NULL,
    branch TEXT,
    head TEXT,
    base TEXT,
    base_name TEXT,
    -- The merge base with the default branch when `base` was pinned. NULL on that branch.
    fork TEXT,
    base_is_fixed INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    closed_at TEXT
) STRICT;

CREATE TABLE annotations (
    review INTEGER NOT NULL REFERENCES reviews,
    id TEXT NOT NULL,
    path TEXT,
    side TEXT NOT NULL,
    blob TEXT,
    line INTEGER,
    end_line INTEGER,
    round INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    author TEXT,
    text TEXT NOT NULL,
    category TEXT,
    severity TEXT,
    status TEXT NOT NULL,
    -- Set while a deletion can be undone; the highest was deleted last.
    deletion INTEGER,
    PRIMARY KEY (review, id)
) STRICT;

CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    review INTEGER NOT NULL,
    annotation TEXT NOT NULL,
    author TEXT,
    text TEXT NOT NULL,
    created_at TEXT,
    FOREIGN KEY (review, annotation) REFERENCES annotations ON DELETE CASCADE
) STRICT;
CREATE INDEX replies_by_annotation ON replies (review, annotation);

-- An annotation's code when it was last reopened, which the next claim is judged against.
CREATE TABLE baselines (
    review INTEGER NOT NULL,
    annotation TEXT NOT NULL,
    path TEXT NOT NULL,
    side TEXT NOT NULL,
    blob TEXT NOT NULL,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    round INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (review, annotation),
    FOREIGN KEY (review, annotation) REFERENCES annotations ON DELETE CASCADE
) STRICT;

-- Which comments were resolved, or reopened, in which round.
CREATE TABLE turns (
    review INTEGER NOT NULL REFERENCES reviews,
    round INTEGER NOT NULL,
    status TEXT NOT NULL,
    comment TEXT NOT NULL,
    PRIMARY KEY (review, round, status, comment)
) STRICT;

CREATE TABLE scores (
    review INTEGER NOT NULL REFERENCES reviews,
    id TEXT NOT NULL,
    path TEXT NOT NULL,
    side TEXT NOT NULL,
    blob TEXT NOT NULL,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    round INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    author TEXT,
    score INTEGER NOT NULL,
    PRIMARY KEY (review, id)
) STRICT;

CREATE TABLE reviewed (
    review INTEGER NOT NULL REFERENCES reviews,
    path TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (review, path)
) STRICT;

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    review INTEGER NOT NULL REFERENCES reviews,
    round INTEGER NOT NULL,
    -- The round's entry in `rounds --format json`.
    record TEXT NOT NULL,
    -- The newest commit that the work shared with its upstream, whatever the base was.
    upstream TEXT,
    UNIQUE (review, round)
) STRICT;

-- The changeset when a round ended. `blob` is NULL for a file that was deleted or had no text.
CREATE TABLE round_files (
    review INTEGER NOT NULL REFERENCES reviews,
    round INTEGER NOT NULL,
    path TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    blob TEXT,
    PRIMARY KEY (review, round, path)
) STRICT;

-- The markers when the last round ended. `blob` is the file without its markers, `subject` the line one was about.
CREATE TABLE markers (
    review INTEGER NOT NULL REFERENCES reviews,
    id TEXT NOT NULL,
    blob TEXT NOT NULL,
    subject INTEGER,
    -- The marker's entry in `list --format json`.
    comment TEXT NOT NULL,
    PRIMARY KEY (review, id)
) STRICT;

CREATE TABLE triages (
    id INTEGER PRIMARY KEY,
    worktree TEXT NOT NULL,
    -- Each write takes the next number, across all triages.
    revision INTEGER NOT NULL UNIQUE,
    summary TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    -- JSON, in the shape of triage/state.rs.
    state TEXT NOT NULL
) STRICT;
