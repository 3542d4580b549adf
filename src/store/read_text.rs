//! What the reviewer has read.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{ReviewId, SnapshotId};

impl Store {
    /// `None` until something is marked as reviewed.
    pub fn read_text(&self, review: ReviewId) -> Result<Option<SnapshotId>> {
        let sql = "SELECT read_text FROM reviews WHERE id = ?";
        Ok(self.row(sql, [review], |row| row.get(0))?.flatten())
    }
}

impl Writer<'_> {
    pub fn set_read_text(&self, review: ReviewId, snapshot: SnapshotId) -> Result<()> {
        let sql = "UPDATE reviews SET read_text = ? WHERE id = ?";
        self.run_and_tidy(sql, params![snapshot, review])?;
        Ok(())
    }
}
