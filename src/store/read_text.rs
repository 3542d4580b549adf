//! What the reviewer has read.

use anyhow::Result;
use rusqlite::params;

use super::{SnapshotId, Store, Writer};
use crate::model::{ContentHash, RelPath, ReviewId};

impl Store {
    /// `None` until something is marked as reviewed.
    pub fn read_text(&self, review: ReviewId) -> Result<Option<SnapshotId>> {
        let sql = "SELECT read_text FROM reviews WHERE id = ?";
        Ok(self.row(sql, [review], |row| row.get(0))?.flatten())
    }

    /// The marks of format 1, each the hash that a file had. A deleted file has none.
    pub fn hash_marks(&self, review: ReviewId) -> Result<Vec<(RelPath, Option<ContentHash>)>> {
        let sql = "SELECT path, nullif(fingerprint, 'missing') FROM hash_marks WHERE review = ?";
        self.rows(sql, [review], |row| row.try_into())
    }
}

impl Writer<'_> {
    pub fn set_read_text(&self, review: ReviewId, snapshot: SnapshotId) -> Result<()> {
        let sql = "UPDATE reviews SET read_text = ? WHERE id = ?";
        self.run_and_tidy(sql, [snapshot, review])?;
        Ok(())
    }

    pub fn delete_hash_mark(&self, review: ReviewId, path: &RelPath) -> Result<()> {
        let sql = "DELETE FROM hash_marks WHERE review = ? AND path = ?";
        self.run_and_tidy(sql, params![review, path])?;
        Ok(())
    }
}
