-- Texts are now compressed. `size` is that of the text, and `content` is a zlib stream. Where `size`
-- is NULL, `content` is the text itself: it was stored earlier, or it would not shrink.
ALTER TABLE blobs ADD COLUMN size INTEGER;
