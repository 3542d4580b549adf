-- The digest of a change to the file that only a commit or the index had.
ALTER TABLE snapshot_files ADD COLUMN undone TEXT;
