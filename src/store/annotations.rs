//! Annotations and their replies.
//!
//! Private annotations and withheld texts are left out here, below every request, so that no
//! request can leak one to an agent.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;

use super::writes::DELETED_BY_OTHERS;
use super::{Anchor, Store, Writer, origins};
use crate::model::{
    Category, CommentId, CommentOrigin, Reply, ReviewId, Severity, SnapshotId, Status, exactly_now,
    is_withheld,
};

/// How many of the reviewer's deletions can be undone. An agent's deletion can always be undone.
const UNDOABLE: u32 = 20;

/// The number of the review `?1`'s latest deletion.
const LAST_DELETION: &str =
    "(SELECT coalesce(max(deletion), 0) FROM annotations WHERE review = ?1)";

#[derive(Clone, Debug)]
pub struct Annotation {
    pub id: CommentId,
    pub anchor: Anchor,
    pub author: Option<String>,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Status,
    /// When the status or the severity last changed. The store keeps it up to date.
    pub changed_at: Option<String>,
    pub replies: Vec<Reply>,
    /// The changeset when it was made or last reopened.
    pub snapshot: Option<SnapshotId>,
    pub origin: Option<CommentOrigin>,
    pub is_private: bool,
    /// It goes to a pull request only if the reviewer picks it.
    pub needs_picking: bool,
    /// A question that was asked and answered. Any later reply or change makes it unresolved again.
    pub is_answered: bool,
}

impl Annotation {
    /// Whether `rewrite_annotation` would store the same for both.
    pub fn says_the_same(&self, other: &Annotation) -> bool {
        self.text == other.text
            && self.category == other.category
            && self.severity == other.severity
            && self.origin == other.origin
            && self.needs_picking == other.needs_picking
            && self.replies == other.replies
    }
}

impl Store {
    /// Oldest first, as the audience may see them.
    pub fn annotations(&self, review: ReviewId) -> Result<Vec<Annotation>> {
        let all = self.unfiltered_annotations(review)?.into_iter();
        Ok(all.filter_map(|it| self.as_seen(it)).collect())
    }

    pub fn annotation(&self, review: ReviewId, id: &CommentId) -> Result<Option<Annotation>> {
        let annotation = self.unfiltered_annotation(review, id)?;
        Ok(annotation.and_then(|it| self.as_seen(it)))
    }

    /// Includes what the audience may not see, so it is for copying and comparing, never showing.
    pub fn unfiltered_annotations(&self, review: ReviewId) -> Result<Vec<Annotation>> {
        // Every id sorts between these two.
        self.annotations_between(review, "", "\u{10ffff}")
    }

    pub fn unfiltered_annotation(
        &self,
        review: ReviewId,
        id: &CommentId,
    ) -> Result<Option<Annotation>> {
        let mut found = self.annotations_between(review, id.as_str(), id.as_str())?;
        Ok(found.pop())
    }

    /// Whether the review has this annotation, or could still restore it.
    pub fn has_had(&self, review: ReviewId, id: &CommentId) -> Result<bool> {
        let sql = "SELECT 1 FROM annotations WHERE review = ? AND id = ?";
        self.exists(sql, params![review, id])
    }

    /// The reviews that hold this annotation, oldest first. An import can put one in several.
    pub fn reviews_with(&self, id: &CommentId) -> Result<Vec<ReviewId>> {
        // The cross join makes SQLite look the id up in each review, and not read every annotation.
        let sql = "SELECT r.id FROM reviews r
                   CROSS JOIN annotations a ON a.review = r.id AND a.id = ?
                   WHERE deletion IS NULL AND (? OR NOT is_private) ORDER BY r.id";
        self.rows(sql, params![id, self.audience.sees_private()], |row| {
            row.get(0)
        })
    }

    /// By id, the code that each reopened annotation had when it was last reopened.
    pub fn baselines(&self, review: ReviewId) -> Result<HashMap<CommentId, Anchor>> {
        let columns = Anchor::COLUMNS;
        let sql = format!("SELECT {columns}, annotation FROM baselines WHERE review = ?");
        let rows = self.rows(&sql, [review], |row| {
            Ok((row.get(8)?, Anchor::from_row(row)?))
        })?;
        Ok(rows.into_iter().collect())
    }

    fn as_seen(&self, mut annotation: Annotation) -> Option<Annotation> {
        if annotation.is_private && !self.audience.sees_private() {
            return None;
        }
        self.audience
            .withhold(&mut annotation.text, &annotation.origin);
        for reply in &mut annotation.replies {
            self.audience.withhold(&mut reply.text, &reply.origin);
        }
        Some(annotation)
    }

    /// A range of ids lets one query, and its index, serve both for one annotation and for all.
    fn annotations_between(
        &self,
        review: ReviewId,
        first: &str,
        last: &str,
    ) -> Result<Vec<Annotation>> {
        let ids = params![review, first, last];
        let mut replies = HashMap::<CommentId, Vec<Reply>>::new();
        let sql = "SELECT annotation, author, text, created_at, origin FROM replies
                   WHERE review = ? AND annotation BETWEEN ? AND ? ORDER BY id";
        let rows = self.rows(sql, ids, |row| {
            let reply = Reply {
                author: row.get(1)?,
                text: row.get(2)?,
                created_at: row.get(3)?,
                origin: origins::from_column(row, 4)?,
            };
            Ok((row.get(0)?, reply))
        })?;
        for (id, reply) in rows {
            replies.entry(id).or_default().push(reply);
        }

        let sql = format!(
            "SELECT {}, id, author, text, category, severity, status, snapshot, origin,
                    is_private, needs_picking, changed_at, is_answered, rowid
             FROM annotations WHERE review = ? AND id BETWEEN ? AND ? AND deletion IS NULL",
            Anchor::COLUMNS
        );
        let mut rows = self.rows(&sql, ids, |row| {
            let id = row.get(8)?;
            let annotation = Annotation {
                anchor: Anchor::from_row(row)?,
                replies: replies.remove(&id).unwrap_or_default(),
                id,
                author: row.get(9)?,
                text: row.get(10)?,
                category: row.get(11)?,
                severity: row.get(12)?,
                status: row.get(13)?,
                snapshot: row.get(14)?,
                origin: origins::from_column(row, 15)?,
                is_private: row.get(16)?,
                needs_picking: row.get(17)?,
                changed_at: row.get(18)?,
                is_answered: row.get(19)?,
            };
            let rowid: i64 = row.get(20)?;
            Ok((rowid, annotation))
        })?;
        // Sorting here is quicker than `ORDER BY`, which would copy every text.
        rows.sort_by_cached_key(|(rowid, _)| *rowid);
        Ok(rows.into_iter().map(|(_, annotation)| annotation).collect())
    }
}

impl Writer<'_> {
    pub fn add_annotation(&self, review: ReviewId, annotation: &Annotation) -> Result<()> {
        annotation.anchor.insert(
            self,
            "annotations",
            &[
                ("review", &review),
                ("id", &annotation.id),
                ("author", &annotation.author),
                ("text", &annotation.text),
                ("category", &annotation.category),
                ("severity", &annotation.severity),
                ("status", &annotation.status),
                ("changed_at", &annotation.changed_at),
                ("snapshot", &annotation.snapshot),
                ("origin", &origins::to_column(&annotation.origin)),
                ("is_private", &annotation.is_private),
                ("needs_picking", &annotation.needs_picking),
            ],
        )?;
        for reply in &annotation.replies {
            self.add_reply(review, &annotation.id, reply)?;
        }
        self.set_answered(review, &annotation.id, annotation.is_answered)
    }

    pub fn set_answered(&self, review: ReviewId, id: &CommentId, is_answered: bool) -> Result<()> {
        let sql = "UPDATE annotations SET is_answered = ?1
                   WHERE review = ?2 AND id = ?3 AND is_answered != ?1";
        self.run(sql, params![is_answered, review, id])?;
        Ok(())
    }

    /// Saves the text, category, severity, status and privacy.
    pub fn update_annotation(&self, review: ReviewId, annotation: &Annotation) -> Result<()> {
        // The caller may have only the placeholder for a withheld text, so that text is not saved.
        let text = (!is_withheld(&annotation.origin)).then_some(&annotation.text);
        self.run(
            "UPDATE annotations
             SET text = coalesce(?1, text), category = ?2, severity = ?3, status = ?4,
                 is_private = ?5, changed_at = iif(severity IS ?3 AND status = ?4, changed_at, ?6)
             WHERE review = ?7 AND id = ?8",
            params![
                text,
                annotation.category,
                annotation.severity,
                annotation.status,
                annotation.is_private,
                exactly_now(),
                review,
                annotation.id
            ],
        )?;
        self.set_answered(review, &annotation.id, false)
    }

    pub fn set_origin(
        &self,
        review: ReviewId,
        id: &CommentId,
        origin: &Option<CommentOrigin>,
    ) -> Result<()> {
        let sql = "UPDATE annotations SET origin = ? WHERE review = ? AND id = ?";
        self.run(sql, params![origins::to_column(origin), review, id])?;
        Ok(())
    }

    /// Replaces its text, tags, origin and replies. It must have been read unfiltered.
    pub fn rewrite_annotation(&self, review: ReviewId, annotation: &Annotation) -> Result<()> {
        let id = &annotation.id;
        self.run(
            "UPDATE annotations
             SET text = ?, category = ?, severity = ?, origin = ?, needs_picking = ?
             WHERE review = ? AND id = ?",
            params![
                annotation.text,
                annotation.category,
                annotation.severity,
                origins::to_column(&annotation.origin),
                annotation.needs_picking,
                review,
                id
            ],
        )?;
        let sql = "DELETE FROM replies WHERE review = ? AND annotation = ?";
        self.run(sql, params![review, id])?;
        for reply in &annotation.replies {
            self.add_reply(review, id, reply)?;
        }
        Ok(())
    }

    pub fn set_snapshot_of(
        &self,
        review: ReviewId,
        id: &CommentId,
        snapshot: Option<SnapshotId>,
    ) -> Result<()> {
        let sql = "UPDATE annotations SET snapshot = ? WHERE review = ? AND id = ?";
        self.run_and_tidy(sql, params![snapshot, review, id])?;
        Ok(())
    }

    pub fn set_baseline(&self, review: ReviewId, id: &CommentId, anchor: &Anchor) -> Result<()> {
        let sql = "DELETE FROM baselines WHERE review = ? AND annotation = ?";
        self.run_and_tidy(sql, params![review, id])?;
        anchor.insert(
            self,
            "baselines",
            &[("review", &review), ("annotation", id)],
        )
    }

    pub fn add_reply(&self, review: ReviewId, id: &CommentId, reply: &Reply) -> Result<()> {
        self.run(
            "INSERT INTO replies (review, annotation, author, text, created_at, origin)
             VALUES (?, ?, ?, ?, ?, ?)",
            params![
                review,
                id,
                reply.author,
                reply.text,
                reply.created_at,
                origins::to_column(&reply.origin)
            ],
        )?;
        self.set_answered(review, id, false)
    }

    /// Hides an annotation. It is removed for good once it is too old to be restored.
    pub fn delete_annotation(&self, review: ReviewId, id: &CommentId) -> Result<()> {
        let hide = format!(
            "UPDATE annotations SET deletion = {LAST_DELETION} + 1 WHERE review = ?1 AND id = ?2"
        );
        self.run(&hide, params![review, id])?;
        let remove = format!(
            "DELETE FROM annotations WHERE review = ?1 AND deletion <= {LAST_DELETION} - {UNDOABLE}
             AND id NOT IN {DELETED_BY_OTHERS}"
        );
        self.run_and_tidy(&remove, [review])?;
        Ok(())
    }

    /// Removes for good the annotations that the reviewer deleted.
    pub fn forget_deletions(&self, review: ReviewId) -> Result<()> {
        let sql = format!(
            "DELETE FROM annotations
             WHERE review = ?1 AND deletion NOT NULL AND id NOT IN {DELETED_BY_OTHERS}"
        );
        self.run_and_tidy(&sql, [review])?;
        Ok(())
    }

    /// Undoes the deletion of `id`, or the last one. Returns the id if there was one to undo.
    pub fn restore_annotation(
        &self,
        review: ReviewId,
        id: Option<&CommentId>,
    ) -> Result<Option<CommentId>> {
        let sql = "UPDATE annotations SET deletion = NULL
                   WHERE review = ?1 AND deletion NOT NULL AND id = coalesce(?2,
                       (SELECT id FROM annotations WHERE review = ?1
                        ORDER BY deletion DESC LIMIT 1))
                   RETURNING id";
        self.row(sql, params![review, id], |row| row.get(0))
    }
}
