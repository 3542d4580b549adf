//! Annotations and their replies.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::{Anchor, ReviewId, Store, Writer};
use crate::model::{Category, Reply, Severity, Status};

/// How many of a review's deletions can be undone.
const UNDOABLE: u32 = 20;

#[derive(Clone, Debug)]
pub struct Annotation {
    pub id: String,
    pub anchor: Anchor,
    pub author: Option<String>,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Status,
    pub replies: Vec<Reply>,
}

impl Store {
    /// Oldest first.
    pub fn annotations(&self, review: ReviewId) -> Result<Vec<Annotation>> {
        self.annotations_between(review, "", "\u{10ffff}")
    }

    pub fn annotation(&self, review: ReviewId, id: &str) -> Result<Option<Annotation>> {
        Ok(self.annotations_between(review, id, id)?.pop())
    }

    /// The reviews that hold this annotation, oldest first. An import can put one in several.
    pub fn reviews_with(&self, id: &str) -> Result<Vec<ReviewId>> {
        let sql =
            "SELECT r.id FROM reviews r CROSS JOIN annotations a ON a.review = r.id AND a.id = ?
                   WHERE deletion IS NULL ORDER BY r.id";
        self.rows(sql, [id], |row| row.get(0))
    }

    /// By id, the code that each reopened annotation had when it was last reopened.
    pub fn baselines(&self, review: ReviewId) -> Result<HashMap<String, Anchor>> {
        let sql = format!(
            "SELECT {}, annotation FROM baselines WHERE review = ?",
            Anchor::COLUMNS
        );
        self.rows(&sql, [review], |row| {
            Ok((row.get(7)?, Anchor::from_row(row)?))
        })
        .map(HashMap::from_iter)
    }

    fn annotations_between(
        &self,
        review: ReviewId,
        first: &str,
        last: &str,
    ) -> Result<Vec<Annotation>> {
        let mut replies = HashMap::<String, Vec<Reply>>::new();
        let sql = "SELECT annotation, author, text, created_at FROM replies
                   WHERE review = ? AND annotation BETWEEN ? AND ? ORDER BY id";
        self.rows(sql, params![review, first, last], |row| {
            let reply = Reply {
                author: row.get(1)?,
                text: row.get(2)?,
                created_at: row.get(3)?,
            };
            replies.entry(row.get(0)?).or_default().push(reply);
            Ok(())
        })?;
        let sql = format!(
            "SELECT {}, id, author, text, category, severity, status, rowid FROM annotations
             WHERE review = ? AND id BETWEEN ? AND ? AND deletion IS NULL",
            Anchor::COLUMNS
        );
        let mut rows = self.rows(&sql, params![review, first, last], |row| {
            let id: String = row.get(7)?;
            let annotation = Annotation {
                anchor: Anchor::from_row(row)?,
                replies: replies.remove(&id).unwrap_or_default(),
                id,
                author: row.get(8)?,
                text: row.get(9)?,
                category: row.get(10)?,
                severity: row.get(11)?,
                status: row.get(12)?,
            };
            Ok((row.get::<_, i64>(13)?, annotation))
        })?;
        rows.sort_by_cached_key(|(age, _)| *age);
        Ok(rows.into_iter().map(|(_, annotation)| annotation).collect())
    }
}

impl Writer<'_> {
    pub fn add_annotation(&self, review: ReviewId, annotation: &Annotation) -> Result<()> {
        let Annotation {
            id,
            anchor,
            author,
            text,
            category,
            severity,
            status,
            replies,
        } = annotation;
        anchor.insert(
            self,
            "annotations",
            &[
                ("review", &review),
                ("id", id),
                ("author", author),
                ("text", text),
                ("category", category),
                ("severity", severity),
                ("status", status),
            ],
        )?;
        replies
            .iter()
            .try_for_each(|reply| self.add_reply(review, id, reply))
    }

    /// Saves the text, category, severity and status.
    pub fn update_annotation(&self, review: ReviewId, annotation: &Annotation) -> Result<()> {
        let Annotation {
            id,
            text,
            category,
            severity,
            status,
            ..
        } = annotation;
        let sql = "UPDATE annotations SET text = ?, category = ?, severity = ?, status = ? WHERE review = ? AND id = ?";
        self.run(sql, params![text, category, severity, status, review, id])
            .map(drop)
    }

    pub fn set_baseline(&self, review: ReviewId, id: &str, anchor: &Anchor) -> Result<()> {
        self.run(
            "DELETE FROM baselines WHERE review = ? AND annotation = ?",
            params![review, id],
        )?;
        anchor.insert(
            self,
            "baselines",
            &[("review", &review), ("annotation", &id)],
        )?;
        self.collect_blobs()
    }

    pub fn add_reply(&self, review: ReviewId, id: &str, reply: &Reply) -> Result<()> {
        let sql = "INSERT INTO replies (review, annotation, author, text, created_at) VALUES (?, ?, ?, ?, ?)";
        self.run(
            sql,
            params![review, id, reply.author, reply.text, reply.created_at],
        )
        .map(drop)
    }

    pub fn delete_annotation(&self, review: ReviewId, id: &str) -> Result<()> {
        const LAST: &str = "(SELECT coalesce(max(deletion), 0) FROM annotations WHERE review = ?1)";
        let sql =
            format!("UPDATE annotations SET deletion = {LAST} + 1 WHERE review = ?1 AND id = ?2");
        self.run(&sql, params![review, id])?;
        let sql = format!(
            "DELETE FROM annotations WHERE review = ?1 AND deletion <= {LAST} - {UNDOABLE}"
        );
        if self.run(&sql, [review])? > 0 {
            self.collect_blobs()
        } else {
            Ok(())
        }
    }

    /// Undoes the deletion of `id`, or the last one. Returns the id if there was one to undo.
    pub fn restore_annotation(&self, review: ReviewId, id: Option<&str>) -> Result<Option<String>> {
        let sql = "UPDATE annotations SET deletion = NULL WHERE review = ?1 AND deletion NOT NULL AND id = coalesce(?2,
                   (SELECT id FROM annotations WHERE review = ?1 ORDER BY deletion DESC LIMIT 1)) RETURNING id";
        self.row(sql, params![review, id], |row| row.get(0))
    }
}
