-- A base can now follow a branch. This is the branch's full name, or NULL.
ALTER TABLE reviews ADD COLUMN base_follows TEXT;
