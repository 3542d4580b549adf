//! Scores.

use anyhow::Result;
use rusqlite::params;

use super::{Anchor, Store, Writer};
use crate::model::{CommentId, ReviewId, Score};

#[derive(Clone, Debug)]
pub struct ScoreRecord {
    pub id: CommentId,
    pub anchor: Anchor,
    pub author: Option<String>,
    pub score: Score,
}

impl Store {
    /// Oldest first.
    pub fn scores(&self, review: ReviewId) -> Result<Vec<ScoreRecord>> {
        let sql = format!(
            "SELECT {}, id, author, score FROM scores WHERE review = ? ORDER BY rowid",
            Anchor::COLUMNS
        );
        self.rows(&sql, [review], |row| {
            Ok(ScoreRecord {
                anchor: Anchor::from_row(row)?,
                id: row.get(8)?,
                author: row.get(9)?,
                score: row.get(10)?,
            })
        })
    }
}

impl Writer<'_> {
    pub fn add_score(&self, review: ReviewId, score: &ScoreRecord) -> Result<()> {
        score.anchor.insert(
            self,
            "scores",
            &[
                ("review", &review),
                ("id", &score.id),
                ("author", &score.author),
                ("score", &score.score),
            ],
        )
    }

    pub fn delete_score(&self, review: ReviewId, id: &CommentId) -> Result<()> {
        let sql = "DELETE FROM scores WHERE review = ? AND id = ?";
        self.run_and_tidy(sql, params![review, id])?;
        Ok(())
    }
}
