-- Format 4 keeps the read text, as a snapshot. NULL until something is marked as reviewed.
ALTER TABLE reviews ADD COLUMN read_text INTEGER REFERENCES snapshots;

-- An earlier review has what it inherited among its marks, so it starts from an empty snapshot.
INSERT INTO snapshots (id) SELECT 0 WHERE EXISTS (SELECT * FROM reviews);
UPDATE reviews SET read_text = 0;

-- An earlier mark is only a hash. It stays here until a text is found that has this hash.
ALTER TABLE reviewed RENAME TO hash_marks;
