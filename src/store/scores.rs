//! Scores, and the marks on files that were reviewed.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::params;

use super::{Anchor, ReviewId, Store, Writer};
use crate::model::{RelPath, Score};

#[derive(Clone, Debug)]
pub struct StoredScore {
    pub id: String,
    pub anchor: Anchor,
    pub author: Option<String>,
    pub score: Score,
}

impl Store {
    /// Oldest first.
    pub fn scores(&self, review: ReviewId) -> Result<Vec<StoredScore>> {
        let sql = format!(
            "SELECT {}, id, author, score FROM scores WHERE review = ? ORDER BY rowid",
            Anchor::COLUMNS
        );
        self.rows(&sql, [review], |row| {
            Ok(StoredScore {
                anchor: Anchor::from_row(row)?,
                id: row.get(7)?,
                author: row.get(8)?,
                score: row.get(9)?,
            })
        })
    }

    /// The fingerprint that each marked file had.
    pub fn reviewed(&self, review: ReviewId) -> Result<BTreeMap<RelPath, String>> {
        let sql = "SELECT path, fingerprint FROM reviewed WHERE review = ?";
        Ok(self
            .rows(sql, [review], |row| Ok((row.get(0)?, row.get(1)?)))?
            .into_iter()
            .collect())
    }
}

impl Writer<'_> {
    pub fn add_score(
        &self,
        review: ReviewId,
        StoredScore {
            id,
            anchor,
            author,
            score,
        }: &StoredScore,
    ) -> Result<()> {
        anchor.insert(
            self,
            "scores",
            &[
                ("review", &review),
                ("id", id),
                ("author", author),
                ("score", score),
            ],
        )
    }

    pub fn delete_scores(&self, review: ReviewId, ids: &[&str]) -> Result<()> {
        for id in ids {
            self.run(
                "DELETE FROM scores WHERE review = ? AND id = ?",
                params![review, id],
            )?;
        }
        if ids.is_empty() {
            Ok(())
        } else {
            self.collect_blobs()
        }
    }

    /// Marks a file at this fingerprint, or unmarks it.
    pub fn set_reviewed(
        &self,
        review: ReviewId,
        path: &RelPath,
        fingerprint: Option<&str>,
    ) -> Result<()> {
        match fingerprint {
            Some(hash) => self.run(
                "INSERT OR REPLACE INTO reviewed VALUES (?, ?, ?)",
                params![review, path, hash],
            ),
            None => self.run(
                "DELETE FROM reviewed WHERE review = ? AND path = ?",
                params![review, path],
            ),
        }
        .map(drop)
    }
}
