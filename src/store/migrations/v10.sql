-- In Jujutsu, the ids of the changes that a review belongs to, as a JSON array.
ALTER TABLE reviews ADD COLUMN changes TEXT NOT NULL DEFAULT '[]';
