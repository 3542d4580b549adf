//! The places that replies point to.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::{Anchor, Store, Writer};
use crate::model::{CommentId, ReviewId};

impl Store {
    /// By the comment that was replied to, oldest first.
    pub fn pointers(&self, review: ReviewId) -> Result<HashMap<CommentId, Vec<Anchor>>> {
        let columns = Anchor::COLUMNS;
        let sql = format!("SELECT {columns}, comment FROM pointers WHERE review = ? ORDER BY id");
        let rows = self.rows(&sql, [review], |row| {
            Ok((row.get(8)?, Anchor::from_row(row)?))
        })?;
        let mut by_comment = HashMap::<_, Vec<_>>::new();
        for (id, anchor) in rows {
            by_comment.entry(id).or_default().push(anchor);
        }
        Ok(by_comment)
    }
}

impl Writer<'_> {
    pub fn add_pointer(&self, review: ReviewId, id: &CommentId, anchor: &Anchor) -> Result<()> {
        anchor.insert(self, "pointers", &[("review", &review), ("comment", id)])
    }

    pub fn clear_pointers(&self, review: ReviewId, id: &CommentId) -> Result<()> {
        let sql = "DELETE FROM pointers WHERE review = ? AND comment = ?";
        self.run_and_tidy(sql, params![review, id])?;
        Ok(())
    }
}
