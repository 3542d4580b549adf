-- Format 5 compresses texts: `content` is a zlib stream, and `size` is that of the text. Where
-- `size` is NULL, `content` is the text itself, which was stored earlier or would not shrink.
ALTER TABLE blobs ADD COLUMN size INTEGER;
