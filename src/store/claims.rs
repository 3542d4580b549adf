//! Who last said that a comment is addressed, and what the files were when the reviewer answered.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{CommentId, ReviewId, SnapshotId};

impl Store {
    pub fn claimant(&self, review: ReviewId, id: &CommentId) -> Result<Option<String>> {
        let sql = "SELECT author FROM claims WHERE review = ? AND comment = ?";
        self.row(sql, params![review, id], |row| row.get(0))
    }

    /// For each comment that was called addressed again after the reviewer replied to a claim, the
    /// files as they were at that reply.
    pub fn repeated_claims(&self, review: ReviewId) -> Result<HashMap<CommentId, SnapshotId>> {
        let sql = "SELECT comment, since FROM claims WHERE review = ? AND since NOT NULL";
        let rows = self.rows(sql, [review], |row| row.try_into())?;
        Ok(rows.into_iter().collect())
    }
}

impl Writer<'_> {
    pub fn add_claim(&self, review: ReviewId, id: &CommentId, author: &str) -> Result<()> {
        let sql = "INSERT INTO claims (review, comment, author) VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET author = excluded.author, since = answered";
        self.run_and_tidy(sql, params![review, id, author])?;
        Ok(())
    }

    pub fn set_claim_answered(
        &self,
        review: ReviewId,
        id: &CommentId,
        snapshot: Option<SnapshotId>,
    ) -> Result<()> {
        let sql = "UPDATE claims SET answered = ? WHERE review = ? AND comment = ?";
        self.run_and_tidy(sql, params![snapshot, review, id])?;
        Ok(())
    }
}
