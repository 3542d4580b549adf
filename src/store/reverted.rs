//! The hunks that the reviewer has reverted.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{RelPath, ReviewId};

/// As it was before the revert.
pub struct RevertedHunk {
    pub path: RelPath,
    pub deleted: Vec<u8>,
    pub added: Vec<u8>,
}

impl Store {
    pub fn reverted_hunks(&self, review: ReviewId) -> Result<Vec<RevertedHunk>> {
        let sql = "SELECT path, deleted, added FROM reverted_hunks WHERE review = ? ORDER BY rowid";
        self.rows(sql, [review], |row| {
            let (path, deleted, added) = row.try_into()?;
            Ok(RevertedHunk {
                path,
                deleted,
                added,
            })
        })
    }
}

impl Writer<'_> {
    /// Adds the hunks of one revert.
    pub fn add_revert(
        &self,
        review: ReviewId,
        path: &RelPath,
        hunks: &[RevertedHunk],
    ) -> Result<()> {
        let number = self.last_revert(review, path)? + 1;
        for hunk in hunks {
            let sql = "INSERT INTO reverted_hunks VALUES (?, ?, ?, ?, ?)";
            self.run(sql, params![review, path, number, hunk.deleted, hunk.added])?;
        }
        Ok(())
    }

    pub fn remove_last_revert(&self, review: ReviewId, path: &RelPath) -> Result<()> {
        let sql = "DELETE FROM reverted_hunks WHERE review = ? AND path = ? AND number = ?";
        self.run(sql, params![review, path, self.last_revert(review, path)?])?;
        Ok(())
    }

    fn last_revert(&self, review: ReviewId, path: &RelPath) -> Result<i64> {
        let sql =
            "SELECT coalesce(max(number), 0) FROM reverted_hunks WHERE review = ? AND path = ?";
        let number = self.row(sql, params![review, path], |row| row.get(0))?;
        Ok(number.unwrap_or(0))
    }
}
