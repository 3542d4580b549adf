//! What is known of each finding beyond its annotation, to tell what a later report adds.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{CommentId, ContentHash, ReviewId, Severity};

#[derive(Clone, Default, PartialEq)]
pub struct FindingRecord {
    /// The highest severity that the tool has reported. The annotation may have the reviewer's own.
    pub severity: Option<Severity>,
    /// Its lines when they were last reported or fixed. `None` stands for the lines of its anchor.
    pub lines: Option<ContentHash>,
    /// Whether it was fixed after the last report that had it.
    pub is_fixed: bool,
}

impl Store {
    pub fn finding(&self, review: ReviewId, id: &CommentId) -> Result<FindingRecord> {
        let sql =
            "SELECT severity, lines, is_fixed FROM findings WHERE review = ? AND annotation = ?";
        let found = self.row(sql, params![review, id], |row| {
            Ok(FindingRecord {
                severity: row.get(0)?,
                lines: row.get(1)?,
                is_fixed: row.get(2)?,
            })
        })?;
        Ok(found.unwrap_or_default())
    }
}

impl Writer<'_> {
    pub fn save_finding(
        &self,
        review: ReviewId,
        id: &CommentId,
        record: &FindingRecord,
    ) -> Result<()> {
        self.run(
            "REPLACE INTO findings (review, annotation, severity, lines, is_fixed)
             VALUES (?, ?, ?, ?, ?)",
            params![review, id, record.severity, record.lines, record.is_fixed],
        )?;
        Ok(())
    }
}
