//! Guides. A review has at most one.

use anyhow::Result;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::columns::Json;
use super::{Store, Writer};
use crate::model::{RelPath, ReviewId, SnapshotId};

pub struct GuideRecord {
    pub chapters: Vec<ChapterRecord>,
    /// The changeset when the guide was given, by which a renamed file is known again.
    pub snapshot: Option<SnapshotId>,
}

#[derive(Serialize, Deserialize)]
pub struct ChapterRecord {
    pub title: String,
    pub text: String,
    pub paths: Vec<RelPath>,
}

impl Store {
    pub fn guide(&self, review: ReviewId) -> Result<Option<GuideRecord>> {
        let sql = "SELECT chapters, snapshot FROM guides WHERE review = ?";
        self.row(sql, [review], |row| {
            let (Json(chapters), snapshot) = row.try_into()?;
            Ok(GuideRecord { chapters, snapshot })
        })
    }
}

impl Writer<'_> {
    pub fn set_guide(&self, review: ReviewId, guide: &GuideRecord) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO guides VALUES (?, ?, ?)";
        self.run_and_tidy(sql, params![review, Json(&guide.chapters), guide.snapshot])?;
        Ok(())
    }

    pub fn remove_guide(&self, review: ReviewId) -> Result<()> {
        self.run_and_tidy("DELETE FROM guides WHERE review = ?", [review])?;
        Ok(())
    }
}
