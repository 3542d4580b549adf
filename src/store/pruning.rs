//! Letting go of what a closed review no longer needs. `rounds/prune.rs` decides what that is.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::params;

use super::on_disk::OnDisk;
use super::{Store, Writer};
use crate::model::{ContentHash, LineRange, ReviewId, SnapshotId};

/// The tables whose rows point into a stored text.
const ANCHORED_TABLES: [&str; 5] = ["annotations", "scores", "baselines", "pointers", "markers"];

/// A stored text, with the lines of it that a review's feedback is about.
pub struct AnchoredText {
    pub blob: ContentHash,
    pub ranges: Vec<LineRange>,
}

impl Store {
    pub fn anchored_texts(&self, review: ReviewId) -> Result<Vec<AnchoredText>> {
        // Feedback on a whole file counts as being on its first line.
        let sql = "SELECT blob, coalesce(line, 1), coalesce(end_line, 1) FROM (
                       SELECT review, blob, line, end_line FROM annotations
                       UNION ALL SELECT review, blob, line, end_line FROM scores
                       UNION ALL SELECT review, blob, line, end_line FROM baselines
                       UNION ALL SELECT review, blob, line, end_line FROM pointers
                       UNION ALL SELECT review, blob, subject, subject_end FROM markers
                   ) WHERE review = ? AND blob NOT NULL";
        let mut by_blob = BTreeMap::<ContentHash, Vec<_>>::new();
        for (blob, first, last) in self.rows(sql, [review], |row| row.try_into())? {
            let ranges = by_blob.entry(blob).or_default();
            ranges.push(LineRange::new(first, last));
        }
        let texts = by_blob.into_iter();
        Ok(texts
            .map(|(blob, ranges)| AnchoredText { blob, ranges })
            .collect())
    }

    /// Whether a stored text is only what pruning left of one.
    pub fn is_excerpt(&self, blob: &ContentHash) -> Result<bool> {
        let sql = "SELECT is_excerpt FROM blobs WHERE hash = ?";
        Ok(self.row(sql, [blob], |row| row.get(0))? == Some(true))
    }

    /// The size of the store and its log.
    pub fn bytes_on_disk(&self) -> Result<u64> {
        let on_disk = OnDisk::of(&self.path)?;
        Ok(on_disk.store_bytes + on_disk.log_bytes)
    }

    /// Packs the store's pages and empties its log, so that both files shrink.
    pub fn compact(&self) -> Result<()> {
        self.batch("COMMIT; VACUUM")?;
        self.row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
        self.batch("BEGIN")
    }
}

impl Writer<'_> {
    /// Points one review's feedback at excerpts of a text. Other reviews keep it whole.
    pub fn replace_anchored_text(
        &self,
        review: ReviewId,
        old: &ContentHash,
        new: &ContentHash,
    ) -> Result<()> {
        self.run("UPDATE blobs SET is_excerpt = 1 WHERE hash = ?", [new])?;
        for table in ANCHORED_TABLES {
            let sql = format!("UPDATE {table} SET blob = ? WHERE review = ? AND blob = ?");
            self.run_and_tidy(&sql, params![new, review, old])?;
        }
        Ok(())
    }

    /// A snapshot of the same files, each known only by its hash. The original is left as it is,
    /// since an open review may share it.
    pub fn add_snapshot_of_hashes(&self, original: SnapshotId) -> Result<SnapshotId> {
        let mut snapshot = self.snapshot(original)?;
        for file in &mut snapshot.files {
            file.blob = None;
        }
        self.add_snapshot(&snapshot)
    }

    /// Drops what only the evidence of a review's comments needs.
    pub fn drop_evidence(&self, review: ReviewId) -> Result<()> {
        for sql in [
            "UPDATE annotations SET snapshot = NULL WHERE review = ?",
            "UPDATE markers SET snapshot = NULL WHERE review = ?",
            "UPDATE guides SET snapshot = NULL WHERE review = ?",
            "DELETE FROM claims WHERE review = ?",
            "DELETE FROM verified WHERE review = ?",
            "DELETE FROM reverted_hunks WHERE review = ?",
        ] {
            self.run_and_tidy(sql, [review])?;
        }
        Ok(())
    }

    /// Drops the snapshots of a review's rounds. Its last round gets `last` in their place.
    pub fn drop_snapshots(&self, review: ReviewId, last: Option<SnapshotId>) -> Result<()> {
        let sql = "UPDATE rounds SET snapshot = CASE
                       WHEN round = (SELECT max(round) FROM rounds WHERE review = ?1) THEN ?2
                   END WHERE review = ?1";
        self.run_and_tidy(sql, params![review, last])?;
        Ok(())
    }
}
