//! The bytes of files, compressed, and kept once for each content.

use std::collections::BTreeMap;

use anyhow::Result;
use miniz_oxide::{deflate, inflate};
use rayon::prelude::*;
use rusqlite::params;

use super::{Store, Writer, errors};
use crate::model::{ContentHash, Text};

/// Higher levels take several times as long, and save little more.
const COMPRESSION_LEVEL: u8 = 2;

/// A text as the store holds it. Packing and unpacking need no store, so they can run in parallel.
struct PackedText {
    content: Vec<u8>,
    /// The text's own size, if `content` is compressed.
    size: Option<u32>,
}

impl PackedText {
    fn new(text: &[u8]) -> PackedText {
        let compressed = deflate::compress_to_vec_zlib(text, COMPRESSION_LEVEL);
        match u32::try_from(text.len()) {
            Ok(size) if compressed.len() < text.len() => PackedText {
                content: compressed,
                size: Some(size),
            },
            _ => PackedText {
                content: text.to_vec(),
                size: None,
            },
        }
    }

    /// `None` if it is damaged.
    fn unpack(self) -> Option<Text> {
        let Some(size) = self.size else {
            return Some(self.content.into());
        };
        let mut text = vec![0; size as usize];
        let input = std::iter::once(self.content.as_slice());
        let (has_zlib_header, ignores_checksum) = (true, false);
        let written = inflate::decompress_slice_iter_to_slice(
            &mut text,
            input,
            has_zlib_header,
            ignores_checksum,
        );
        (written == Ok(text.len())).then(|| text.into())
    }
}

impl Store {
    pub fn blob(&self, hash: &ContentHash) -> Result<Text> {
        let text = self.packed_blob(hash)?.unpack();
        text.ok_or_else(|| self.damaged_text())
    }

    /// Like `blob`, for many at once.
    pub fn blobs(&self, hashes: &[&ContentHash]) -> Result<Vec<Text>> {
        let packed = hashes.iter().map(|hash| self.packed_blob(hash));
        let packed = packed.collect::<Result<Vec<_>>>()?;
        let texts: Option<_> = packed.into_par_iter().map(PackedText::unpack).collect();
        texts.ok_or_else(|| self.damaged_text())
    }

    /// The size of a text, found without unpacking the text.
    pub fn blob_size(&self, hash: &ContentHash) -> Result<Option<u32>> {
        let sql = "SELECT coalesce(size, length(content)) FROM blobs WHERE hash = ?";
        self.row(sql, [hash], |row| row.get(0))
    }

    pub fn has_blob(&self, hash: &ContentHash) -> Result<bool> {
        self.exists("SELECT 1 FROM blobs WHERE hash = ?", [hash])
    }

    fn packed_blob(&self, hash: &ContentHash) -> Result<PackedText> {
        let sql = "SELECT content, size FROM blobs WHERE hash = ?";
        let packed = self.row(sql, [hash], |row| {
            Ok(PackedText {
                content: row.get(0)?,
                size: row.get(1)?,
            })
        })?;
        packed.ok_or_else(|| errors::corrupt(&self.path, "a file's text is missing"))
    }

    fn damaged_text(&self) -> anyhow::Error {
        errors::corrupt(&self.path, "a file's text is damaged")
    }
}

impl Writer<'_> {
    pub fn add_blob(&self, text: &[u8]) -> Result<ContentHash> {
        let hash = ContentHash::of(text);
        if !self.has_blob(&hash)? {
            self.insert_blob(&hash, PackedText::new(text))?;
        }
        Ok(hash)
    }

    /// Like `add_blob`, for many at once, each with its hash.
    pub fn add_blobs(&self, texts: &[(ContentHash, Text)]) -> Result<()> {
        let mut new = BTreeMap::new();
        for (hash, text) in texts {
            if !self.has_blob(hash)? {
                new.insert(hash, text);
            }
        }
        let pack = |(hash, text): (_, &Text)| (hash, PackedText::new(text));
        for (hash, packed) in new.into_par_iter().map(pack).collect::<Vec<_>>() {
            self.insert_blob(hash, packed)?;
        }
        Ok(())
    }

    fn insert_blob(&self, hash: &ContentHash, packed: PackedText) -> Result<()> {
        let sql = "INSERT INTO blobs (hash, content, size) VALUES (?, ?, ?)";
        self.run(sql, params![hash, packed.content, packed.size])?;
        Ok(())
    }

    pub(super) fn remove_unused_blobs(&self) -> Result<()> {
        self.batch(
            "DELETE FROM blobs WHERE hash NOT IN (
                SELECT blob FROM annotations WHERE blob NOT NULL
                UNION SELECT blob FROM scores
                UNION SELECT blob FROM baselines
                UNION SELECT blob FROM markers
                UNION SELECT blob FROM pointers WHERE blob NOT NULL
                UNION SELECT blob FROM snapshot_files WHERE blob NOT NULL
            )",
        )
    }
}
