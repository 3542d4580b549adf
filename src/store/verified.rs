//! What the reviewer has passed in `verify` since the last round.

use std::collections::HashSet;

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{Digest, ReviewId};

impl Store {
    pub fn verified(&self, review: ReviewId) -> Result<HashSet<Digest>> {
        let sql = "SELECT digest FROM verified WHERE review = ?";
        let digests = self.rows(sql, [review], |row| row.get(0))?;
        Ok(digests.into_iter().collect())
    }
}

impl Writer<'_> {
    pub fn add_verified(&self, review: ReviewId, digest: &Digest) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO verified VALUES (?, ?)";
        self.run(sql, params![review, digest])?;
        Ok(())
    }

    pub fn clear_verified(&self, review: ReviewId) -> Result<()> {
        self.run("DELETE FROM verified WHERE review = ?", [review])?;
        Ok(())
    }
}
