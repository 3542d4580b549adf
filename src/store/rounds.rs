//! What each round recorded when it ended.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use anyhow::Result;
use rusqlite::params;
use rusqlite::types::FromSql;

use super::{Store, Writer};
use crate::model::{
    Category, CommentId, CommitId, ReviewId, Severity, SnapshotId, Status, Verdict,
};

pub struct RoundRecord {
    pub number: u32,
    pub verdict: Verdict,
    pub message: Option<String>,
    pub submitted_at: String,
    pub base: Option<CommitId>,
    /// The files as they were.
    pub snapshot: Option<SnapshotId>,
    pub figures: RoundFigures,
}

#[derive(Default)]
pub struct RoundFigures {
    // The whole review, as it stood.
    pub comments: u32,
    pub scores: u32,
    pub average_score: f64,
    pub lapsed_scores: u32,
    /// By score, from `1` to `5`.
    pub score_counts: BTreeMap<String, u32>,
    pub files: u32,
    pub files_reviewed: u32,
    pub files_with_feedback: u32,
    // What happened to comments in this round.
    pub raised: u32,
    pub resolved: u32,
    pub reopened: u32,
    /// By score, those that were given in this round. Empty for a round of an earlier release.
    pub scores_given: BTreeMap<String, u32>,
    // The comments that were raised.
    pub categories: BTreeMap<Category, u32>,
    pub severities: BTreeMap<Severity, u32>,
}

impl Store {
    /// Oldest first.
    pub fn rounds(&self, review: ReviewId) -> Result<Vec<RoundRecord>> {
        let sql = "SELECT * FROM rounds WHERE review = ? ORDER BY round";
        let rows = self.rows(sql, [review], |row| {
            let figures = RoundFigures {
                comments: row.get("comments")?,
                scores: row.get("scores")?,
                average_score: row.get("average_score")?,
                lapsed_scores: row.get("lapsed_scores")?,
                files: row.get("files")?,
                files_reviewed: row.get("files_reviewed")?,
                files_with_feedback: row.get("files_with_feedback")?,
                raised: row.get("raised")?,
                resolved: row.get("resolved")?,
                reopened: row.get("reopened")?,
                ..RoundFigures::default()
            };
            let round = RoundRecord {
                number: row.get("round")?,
                verdict: row.get("verdict")?,
                message: row.get("message")?,
                submitted_at: row.get("submitted_at")?,
                base: row.get("base")?,
                snapshot: row.get("snapshot")?,
                figures,
            };
            Ok((row.get("id")?, round))
        })?;
        let mut rounds = Vec::new();
        for (id, mut round) in rows {
            round.figures.categories = self.chart(id, "category")?;
            round.figures.severities = self.chart(id, "severity")?;
            round.figures.score_counts = self.chart(id, "score")?;
            round.figures.scores_given = self.chart(id, "score given")?;
            rounds.push(round);
        }
        Ok(rounds)
    }

    /// The files as they were when a round ended.
    pub fn round_snapshot(&self, review: ReviewId, round: u32) -> Result<Option<SnapshotId>> {
        let sql = "SELECT snapshot FROM rounds WHERE review = ? AND round = ?";
        let snapshot = self.row(sql, params![review, round], |row| row.get(0))?;
        Ok(snapshot.flatten())
    }

    /// A number that grows with every round of any review.
    pub fn rounds_ended(&self) -> Result<i64> {
        let count = self.row("SELECT count(*) FROM rounds", [], |row| row.get(0))?;
        Ok(count.unwrap_or(0))
    }

    /// The comments that were given `status` in `round`: resolved, or with `Open`, reopened.
    pub fn given_status(
        &self,
        review: ReviewId,
        round: u32,
        status: Status,
    ) -> Result<Vec<CommentId>> {
        let sql = "SELECT comment FROM status_changes
                   WHERE review = ?1 AND round = ?2 AND status = ?3
                   EXCEPT SELECT id FROM annotations
                   WHERE review = ?1 AND (deletion NOT NULL OR (is_private AND NOT ?4))";
        let sees_private = self.audience.sees_private();
        self.rows(sql, params![review, round, status, sees_private], |row| {
            row.get(0)
        })
    }

    /// For each comment that was ever resolved, the last round in which it was.
    pub fn rounds_resolved_in(&self, review: ReviewId) -> Result<HashMap<CommentId, u32>> {
        let sql = "SELECT comment, max(round) FROM status_changes
                   WHERE review = ? AND status = 'resolved' GROUP BY comment";
        let rows: Vec<(CommentId, u32)> = self.rows(sql, [review], |row| row.try_into())?;
        Ok(rows.into_iter().collect())
    }

    fn chart<Bar: FromSql + Ord>(&self, round: i64, chart: &str) -> Result<BTreeMap<Bar, u32>> {
        let sql = "SELECT bar, count FROM round_counts WHERE round = ? AND chart = ?";
        let bars: Vec<(Bar, u32)> = self.rows(sql, params![round, chart], |row| row.try_into())?;
        Ok(bars.into_iter().collect())
    }
}

impl Writer<'_> {
    pub fn add_round(&self, review: ReviewId, round: &RoundRecord) -> Result<()> {
        let figures = &round.figures;
        self.run(
            "INSERT INTO rounds (review, round, verdict, message, submitted_at, base, snapshot,
             comments, scores, average_score, files, files_reviewed, files_with_feedback,
             raised, resolved, reopened, lapsed_scores)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                review,
                round.number,
                round.verdict,
                round.message,
                round.submitted_at,
                round.base,
                round.snapshot,
                figures.comments,
                figures.scores,
                figures.average_score,
                figures.files,
                figures.files_reviewed,
                figures.files_with_feedback,
                figures.raised,
                figures.resolved,
                figures.reopened,
                figures.lapsed_scores
            ],
        )?;
        let id = self.connection.last_insert_rowid();
        self.add_chart(id, "category", &figures.categories)?;
        self.add_chart(id, "severity", &figures.severities)?;
        self.add_chart(id, "score given", &figures.scores_given)?;
        self.add_chart(id, "score", &figures.score_counts)
    }

    pub fn add_status_change(
        &self,
        review: ReviewId,
        round: u32,
        status: Status,
        id: &CommentId,
    ) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO status_changes VALUES (?, ?, ?, ?)";
        self.run(sql, params![review, round, status, id])?;
        Ok(())
    }

    fn add_chart(&self, round: i64, chart: &str, bars: &BTreeMap<impl Display, u32>) -> Result<()> {
        for (bar, count) in bars {
            let sql = "INSERT INTO round_counts VALUES (?, ?, ?, ?)";
            self.run(sql, params![round, chart, bar.to_string(), count])?;
        }
        Ok(())
    }
}
