//! One file of a comparison, with each of its changed lines matched to the unread ones.

use std::collections::HashSet;
use std::rc::Rc;

use super::ReadRows;
use crate::compare::{FileDiff, Hunk, RowMap};
use crate::model::{Content, Digest, Side, short_id};

pub struct Displayed {
    pub diff: Rc<FileDiff>,
    /// From the read text to the work tree. `None` if the file is reviewed.
    pub unread: Option<Rc<FileDiff>>,
    /// The changed lines of `diff` that are read, where that is known for certain. Otherwise the
    /// two diffs are matched up, which may take one of two equal lines for the other.
    pub read_rows: Option<ReadRows>,
    /// From each displayed text to the same side of `unread`.
    old_rows: RowMap,
    new_rows: RowMap,
}

impl Displayed {
    /// `marked` is what this memory has marked in the file. It counts only if it still fits.
    pub fn new(
        diff: Rc<FileDiff>,
        unread: Option<Rc<FileDiff>>,
        marked: Option<&ReadRows>,
    ) -> Displayed {
        // If what was marked does not fit, it may still be that none of `diff` is read.
        let none = ReadRows::default();
        let candidates = marked.into_iter().chain([&none]);
        let read_rows = unread.as_ref().and_then(|unread| {
            let mut fitting = candidates.filter(|rows| rows.account_for(&diff, unread));
            fitting.next().cloned()
        });
        let other = unread.as_ref().unwrap_or(&diff);
        Displayed {
            old_rows: RowMap::new(&diff.old_text, &other.old_text),
            new_rows: RowMap::new(&diff.new_text, &other.new_text),
            read_rows,
            diff,
            unread,
        }
    }

    /// Names both its texts, so that a mark can say what was displayed.
    pub fn digest(&self) -> Digest {
        let name = |side: &Option<Content>| match side {
            Some(content) => format!("{} {:?}", content.mode, content.hash()),
            None => String::new(),
        };
        Digest(short_id(&[&name(&self.diff.old), &name(&self.diff.new)]))
    }

    /// The rows that `hunks` change on one side, and that are unread.
    pub fn unread_rows(&self, side: Side, hunks: &[Hunk]) -> Vec<usize> {
        let rows = hunks.iter().flat_map(|hunk| hunk.rows_on(side));
        let is_unread = |&row: &usize| match &self.read_rows {
            Some(read) => !read.has(side, row),
            None => self.row_in_unread(side, row).is_some(),
        };
        rows.filter(is_unread).collect()
    }

    /// How many of the lines in `hunks` are unread.
    pub fn count_unread(&self, hunks: &[Hunk]) -> usize {
        self.unread_rows(Side::Old, hunks).len() + self.unread_rows(Side::New, hunks).len()
    }

    /// How many of the file's unread lines this comparison lacks.
    pub fn count_left_out(&self) -> usize {
        if self.read_rows.is_some() {
            return 0;
        }
        let all = self
            .unread
            .as_ref()
            .map_or(0, |it| it.added() + it.deleted());
        all - self.count_unread(&self.diff.hunks)
    }

    /// Whether something is unread that is in no hunk, such as a mode, and this displays it.
    pub fn has_unread_note(&self) -> bool {
        let Some(unread) = &self.unread else {
            return false;
        };
        let mode = |side: &Option<Content>| side.as_ref().map(|content| content.mode);
        let hash = |side: &Option<Content>| side.as_ref().map(Content::hash);
        let has_same_end =
            mode(&self.diff.new) == mode(&unread.new) && hash(&self.diff.new) == hash(&unread.new);
        let shows_change = self.diff.has_change_beside_hunks()
            || mode(&self.diff.old) != mode(&self.diff.new)
            || (unread.hunks.is_empty() && mode(&unread.old) == mode(&unread.new));
        unread.has_change_beside_hunks() && has_same_end && shows_change
    }

    /// What is read once the picked lines are too, and the diff that those rows are in.
    pub fn with_picked<'a>(
        &'a self,
        unread: &'a FileDiff,
        is_picked: impl Fn(Side, usize) -> bool,
    ) -> (ReadRows, &'a FileDiff) {
        let Some(mut read) = self.read_rows.clone() else {
            let old = self.rows_in_unread(Side::Old, |row| is_picked(Side::Old, row));
            let new = self.rows_in_unread(Side::New, |row| is_picked(Side::New, row));
            return (ReadRows { old, new }, unread);
        };
        for (side, rows) in [(Side::Old, &mut read.old), (Side::New, &mut read.new)] {
            let unread_rows = self.unread_rows(side, &self.diff.hunks).into_iter();
            rows.extend(unread_rows.filter(|&row| is_picked(side, row)));
        }
        (read, &self.diff)
    }

    /// The rows of `unread` that these displayed rows are, where they are changed and unread.
    fn rows_in_unread(&self, side: Side, is_picked: impl Fn(usize) -> bool) -> HashSet<usize> {
        let rows = self.unread_rows(side, &self.diff.hunks).into_iter();
        rows.filter(|&row| is_picked(row))
            .filter_map(|row| self.row_in_unread(side, row))
            .collect()
    }

    fn row_in_unread(&self, side: Side, row: usize) -> Option<usize> {
        let hunks = &self.unread.as_ref()?.hunks;
        let row = match side {
            Side::Old => self.old_rows.get(row)?,
            Side::New => self.new_rows.get(row)?,
        };
        let next = hunks.partition_point(|hunk| hunk.rows_on(side).end <= row);
        let rows = hunks.get(next)?.rows_on(side);
        rows.contains(&row).then_some(row)
    }
}
