//! Who made each write. Writes that differ only in their time share a row, which has the last time.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{CommentId, Intervention, ReviewId, now};

/// The comments of the review `?1` that someone other than the reviewer deleted.
pub(super) const DELETED_BY_OTHERS: &str =
    "(SELECT comment FROM writes WHERE review = ?1 AND action = 'delete' AND actor != '')";

/// What is recorded of a write.
#[derive(Clone, Default)]
pub struct WriteRecord {
    /// `None` is the reviewer.
    pub actor: Option<String>,
    /// The request's name, or what was done to the comment.
    pub action: &'static str,
    /// Whether an agent is refused this by default.
    pub is_reserved: bool,
    /// The review that was written to, and its round.
    pub round: Option<(ReviewId, u32)>,
    pub comment: Option<CommentId>,
    /// What an edit replaced.
    pub was: Option<String>,
}

impl Store {
    pub fn was_annotated_by(&self, review: ReviewId, id: &CommentId, actor: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM writes
                   WHERE review = ? AND comment = ? AND actor = ? AND action = 'annotate'";
        self.exists(sql, params![review, id, actor])
    }

    /// Whether anyone but `actor` has done more to a comment than reply to it.
    pub fn was_changed_by_another(
        &self,
        review: ReviewId,
        id: &CommentId,
        actor: &str,
    ) -> Result<bool> {
        let sql = "SELECT 1 FROM writes WHERE review = ? AND comment = ? AND actor != ?
                   AND action IN ('edit', 'resolve', 'reopen', 'delete')";
        self.exists(sql, params![review, id, actor])
    }

    /// Each name that the reviewer has signed an annotation with.
    pub fn reviewer_signatures(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT author FROM writes
                   JOIN annotations ON annotations.review = writes.review AND annotations.id = comment
                   WHERE actor = '' AND action = 'annotate' AND author NOT NULL";
        self.rows(sql, [], |row| row.get(0))
    }

    /// By comment, oldest first. A resolution is left out once anyone has set the status again.
    pub fn interventions(&self, review: ReviewId) -> Result<HashMap<CommentId, Vec<Intervention>>> {
        let sql = "SELECT comment, actor, action, nullif(was, ''), round FROM writes AS this
                   WHERE review = ?1 AND comment != '' AND actor != '' AND is_reserved
                   AND NOT (action = 'resolve' AND EXISTS (
                       SELECT 1 FROM writes WHERE review = ?1 AND comment = this.comment
                       AND id > this.id AND action IN ('resolve', 'reopen')
                   )) ORDER BY id";
        let mut by_comment = HashMap::<_, Vec<_>>::new();
        for (id, actor, action, was, round) in self.rows(sql, [review], |row| row.try_into())? {
            by_comment.entry(id).or_default().push(Intervention {
                actor,
                action,
                was,
                round,
            });
        }
        Ok(by_comment)
    }

    /// The comment that someone other than the reviewer deleted last, among `candidates`.
    pub fn last_deleted_by_another(
        &self,
        review: ReviewId,
        candidates: &[&CommentId],
    ) -> Result<Option<CommentId>> {
        let sql = "SELECT comment FROM writes
                   WHERE review = ? AND action = 'delete' AND actor != '' ORDER BY id";
        let deleted: Vec<CommentId> = self.rows(sql, [review], |row| row.get(0))?;
        Ok(deleted.into_iter().rfind(|id| candidates.contains(&id)))
    }

    /// By agent, the actions that it took in a round although they are reserved for the reviewer.
    pub fn reserved_actions(
        &self,
        review: ReviewId,
        round: u32,
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let sql = "SELECT actor, action FROM writes
                   WHERE review = ? AND round = ? AND actor != '' AND is_reserved
                   GROUP BY actor, action ORDER BY min(id)";
        let mut by_actor = BTreeMap::<_, Vec<_>>::new();
        for (actor, action) in self.rows(sql, params![review, round], |row| row.try_into())? {
            by_actor.entry(actor).or_default().push(action);
        }
        Ok(by_actor)
    }
}

impl Writer<'_> {
    /// Adds detail to what is recorded of this write when it ends.
    pub fn describe(&self, change: impl FnOnce(&mut WriteRecord)) {
        change(&mut self.record.borrow_mut());
    }

    pub(super) fn save_record(&self) -> Result<()> {
        let record = self.record.borrow();
        let (review, round) = record.round.unwrap_or((ReviewId(0), 0));
        self.run(
            "INSERT OR REPLACE INTO writes
             (review, comment, round, actor, action, was, is_reserved, written_at)
             VALUES (?, coalesce(?, ''), ?, coalesce(?, ''), ?, coalesce(?, ''), ?, ?)",
            params![
                review,
                record.comment,
                round,
                record.actor,
                record.action,
                record.was,
                record.is_reserved,
                now()
            ],
        )?;
        Ok(())
    }
}
