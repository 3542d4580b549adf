//! Some of a diff's changed lines, and the text that they make of its old side.

use std::collections::HashSet;

use crate::compare::{FileDiff, Hunk};
use crate::model::{Content, Side};

#[derive(Clone, Default)]
pub struct ReadRows {
    pub old: HashSet<usize>,
    pub new: HashSet<usize>,
}

impl ReadRows {
    pub fn has(&self, side: Side, row: usize) -> bool {
        match side {
            Side::Old => self.old.contains(&row),
            Side::New => self.new.contains(&row),
        }
    }

    pub fn are_all_of(&self, diff: &FileDiff) -> bool {
        self.old.len() == diff.deleted() && self.new.len() == diff.added()
    }

    /// The diff's old content with these lines applied. `None` if there are none, and `Some(None)`
    /// if they delete the file.
    pub fn applied_to(&self, diff: &FileDiff) -> Option<Option<Content>> {
        if self.old.is_empty() && self.new.is_empty() {
            return None;
        }
        // A line that is left unread for its whitespace must stay in its place among the others.
        let mut in_parts = diff.clone();
        let parts = diff.split_at_whitespace().into_iter();
        in_parts.hunks = parts.map(|part| part.hunk).collect();
        in_parts.with_lines(|hunk: &Hunk| {
            let removed = hunk.old.clone().map(|row| self.old.contains(&row));
            let added = hunk.new.clone().map(|row| self.new.contains(&row));
            [removed.collect(), added.collect()]
        })
    }

    /// Whether these are just the lines of `displayed` that are not in `unread`.
    pub fn account_for(&self, displayed: &FileDiff, unread: &FileDiff) -> bool {
        let mode = |diff: &FileDiff| diff.old.as_ref().or(diff.new.as_ref()).map(|it| it.mode);
        if displayed.new_text != unread.new_text || mode(displayed) != mode(unread) {
            return false;
        }
        let read = match self.applied_to(displayed) {
            None => displayed.old_text.clone(),
            Some(content) => content.and_then(|it| it.text().ok()).unwrap_or_default(),
        };
        !unread.hunks.is_empty() && !displayed.hunks.is_empty() && read == unread.old_text
    }
}
