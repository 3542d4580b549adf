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
    pub fn add_reverted_hunk(&self, review: ReviewId, hunk: &RevertedHunk) -> Result<()> {
        let sql = "INSERT INTO reverted_hunks VALUES (?, ?, ?, ?)";
        self.run(sql, params![review, hunk.path, hunk.deleted, hunk.added])?;
        Ok(())
    }
}
