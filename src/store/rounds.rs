//! What each round recorded when it ended.

use anyhow::Result;
use rusqlite::params;

use super::columns::Json;
use super::{BlobId, ReviewId, Store, Writer};
use crate::model::{Comment, Line, RelPath, Status};
use crate::summary::Round;

/// A changed file as it was when a round ended.
pub struct RoundFile {
    pub path: RelPath,
    pub fingerprint: String,
    /// `None` if it was deleted or had no text.
    pub blob: Option<BlobId>,
}

/// A marker as it was when the last round ended.
#[derive(Clone)]
pub struct SeenMarker {
    pub comment: Comment,
    /// Its file without the markers.
    pub blob: BlobId,
    /// The line of `blob` that it was about. `None` too if it was first seen addressed, when `blob` had the fix.
    pub subject: Option<Line>,
}

impl Store {
    /// Oldest first.
    pub fn rounds(&self, review: ReviewId) -> Result<Vec<Round>> {
        let sql = "SELECT record FROM rounds WHERE review = ? ORDER BY round";
        self.rows(sql, [review], |row| row.get(0).map(|Json(round)| round))
    }

    /// The newest commit that the work shared with its upstream when `round` ended.
    pub fn round_upstream(&self, review: ReviewId, round: u32) -> Result<Option<String>> {
        let sql = "SELECT upstream FROM rounds WHERE review = ? AND round = ?";
        Ok(self
            .row(sql, params![review, round], |row| row.get(0))?
            .flatten())
    }

    /// A number that grows with every round of any review.
    pub fn rounds_ended(&self) -> Result<i64> {
        Ok(self
            .row("SELECT count(*) FROM rounds", [], |row| row.get(0))?
            .unwrap_or(0))
    }

    /// The comments that were resolved in `round`, or with `Open`, reopened.
    pub fn turned(&self, review: ReviewId, round: u32, status: Status) -> Result<Vec<String>> {
        let sql = "SELECT comment FROM turns WHERE review = ?1 AND round = ?2 AND status = ?3
                   EXCEPT SELECT id FROM annotations WHERE review = ?1 AND deletion NOT NULL";
        self.rows(sql, params![review, round, status], |row| row.get(0))
    }

    pub fn round_files(&self, review: ReviewId, round: u32) -> Result<Vec<RoundFile>> {
        let sql = "SELECT path, fingerprint, blob FROM round_files WHERE review = ? AND round = ?";
        self.rows(sql, params![review, round], |row| {
            Ok(RoundFile {
                path: row.get(0)?,
                fingerprint: row.get(1)?,
                blob: row.get(2)?,
            })
        })
    }

    pub fn seen_markers(&self, review: ReviewId) -> Result<Vec<SeenMarker>> {
        self.rows(
            "SELECT comment, blob, subject FROM markers WHERE review = ? ORDER BY rowid",
            [review],
            |row| {
                Ok(SeenMarker {
                    comment: row.get::<_, Json<_>>(0)?.0,
                    blob: row.get(1)?,
                    subject: row.get(2)?,
                })
            },
        )
    }
}

impl Writer<'_> {
    /// Records a round. Its markers replace the last round's, and deletions can no longer be undone.
    pub fn add_round(
        &self,
        review: ReviewId,
        round: &Round,
        upstream: Option<&str>,
        files: &[RoundFile],
        markers: &[SeenMarker],
    ) -> Result<()> {
        let number = round.round;
        let sql = "INSERT INTO rounds (review, round, record, upstream) VALUES (?, ?, ?, ?)";
        self.run(sql, params![review, number, Json(round), upstream])?;
        for RoundFile {
            path,
            fingerprint,
            blob,
        } in files
        {
            self.run(
                "INSERT INTO round_files VALUES (?, ?, ?, ?, ?)",
                params![review, number, path, fingerprint, blob],
            )?;
        }
        self.run(
            "DELETE FROM annotations WHERE review = ? AND deletion NOT NULL",
            [review],
        )?;
        self.set_markers(review, markers)
    }

    pub fn add_turn(&self, review: ReviewId, round: u32, status: Status, id: &str) -> Result<()> {
        self.run(
            "INSERT OR IGNORE INTO turns VALUES (?, ?, ?, ?)",
            params![review, round, status, id],
        )
        .map(drop)
    }

    /// Replaces the markers that the last round saw.
    pub fn set_markers(&self, review: ReviewId, markers: &[SeenMarker]) -> Result<()> {
        self.run("DELETE FROM markers WHERE review = ?", [review])?;
        for SeenMarker {
            comment,
            blob,
            subject,
        } in markers
        {
            let values = params![review, comment.id, blob, subject, Json(comment)];
            self.run(
                "INSERT OR REPLACE INTO markers VALUES (?, ?, ?, ?, ?)",
                values,
            )?;
        }
        self.collect_blobs()
    }
}
