//! The bytes of files, kept once for each content.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer, errors};
use crate::model::{ContentHash, Text};

impl Store {
    pub fn blob(&self, hash: &ContentHash) -> Result<Text> {
        let sql = "SELECT content FROM blobs WHERE hash = ?";
        let content: Option<Vec<u8>> = self.row(sql, [hash], |row| row.get(0))?;
        let missing = || errors::corrupt(&self.path, "a file's text is missing");
        Ok(content.ok_or_else(missing)?.into())
    }

    pub fn has_blob(&self, hash: &ContentHash) -> Result<bool> {
        let found = self.row("SELECT 1 FROM blobs WHERE hash = ?", [hash], |_| Ok(()))?;
        Ok(found.is_some())
    }
}

impl Writer<'_> {
    pub fn add_blob(&self, bytes: &[u8]) -> Result<ContentHash> {
        let hash = ContentHash::of(bytes);
        if !self.has_blob(&hash)? {
            self.run("INSERT INTO blobs VALUES (?, ?)", params![hash, bytes])?;
        }
        Ok(hash)
    }

    pub(super) fn remove_unused_blobs(&self) -> Result<()> {
        self.batch(
            "DELETE FROM blobs WHERE hash NOT IN (
                SELECT blob FROM annotations WHERE blob NOT NULL
                UNION SELECT blob FROM scores
                UNION SELECT blob FROM baselines
                UNION SELECT blob FROM markers
                UNION SELECT blob FROM snapshot_files WHERE blob NOT NULL
                UNION SELECT fingerprint FROM hash_marks
            )",
        )
    }
}
