//! Reading on: marking exactly the lines that were displayed, and taking that back.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::compare::{self, Budget, ChangedFile, FileDiff, Snapshot};
use crate::model::{Line, RelPath, Side};
use crate::review::context::Context;
use crate::review::reading::{Comparison, Displayed, ReadRows, Reading, Sitting};
use crate::review::writing::{self, Writing};
use crate::review::{current, read_text};
use crate::store::Store;

/// What the reviewer saw of one file.
#[derive(Deserialize)]
pub struct Seen {
    path: RelPath,
    /// Of the texts that were on display.
    digest: String,
    /// `None` is all that the comparison has of the file.
    lines: Option<SeenLines>,
}

/// Each list is in order.
#[derive(Deserialize)]
struct SeenLines {
    old: Vec<Line>,
    new: Vec<Line>,
}

/// Applies to the read text the unread changes that were seen, and no others. Returns notes on
/// what the read text left out.
pub fn read_on(
    context: &Context,
    comparison: &Comparison,
    sitting: &mut Sitting,
    seen: &[Seen],
) -> Result<Vec<String>> {
    // The sitting changes only if the store does.
    let mut next = sitting.clone();
    let notes = writing::write(context, |review| {
        let reading = Reading::new(review, comparison, sitting)?;
        let mut read_text = reading.read_text.clone();
        next.follow_base(&read_text);

        let by_path: HashMap<_, _> = seen.iter().map(|seen| (&seen.path, seen)).collect();
        let paths: Vec<_> = seen.iter().map(|seen| &seen.path).collect();
        let mut changed_since = by_path.clone();
        let mut touched = Vec::new();
        let mut whole_files = Vec::new();
        let mut partly_read = Vec::new();
        reading.for_each_choice(&paths, |choices| {
            let was_seen = |it: &&Displayed| by_path[&it.diff.file.path].digest == it.digest();
            let Some(displayed) = choices.iter().find(was_seen) else {
                return;
            };
            let path = &displayed.diff.file.path;
            changed_since.remove(path);
            if comparison.is_unread() {
                next.keep_on_display(&displayed.diff);
            }
            if let Some(unread) = &displayed.unread {
                touched.extend([unread.file.path.clone(), unread.file.old_path.clone()]);
                let seen = by_path[path];
                let whole = apply(&mut read_text, displayed, unread, seen, &mut partly_read);
                whole_files.extend(whole);
            }
        })?;
        if let Some(path) = changed_since.keys().min() {
            bail!("{path} has changed since it was displayed, so nothing was marked");
        }

        let (sources, writer) = (&review.sources, review.writer);
        next.add_step(sources, &reading.read_text, &Vec::from_iter(&touched))?;
        for (path, rows) in partly_read {
            next.set_read_rows(path, rows);
        }
        let files: Vec<_> = whole_files.iter().collect();
        let budget = Budget::READ_TEXT;
        let note = compare::take_snapshot(&mut read_text, &files, sources, writer, budget)?;
        touched.extend(reading.adopted);
        save(review, &read_text, &touched)?;
        Ok(note.into_iter().collect())
    })?;
    *sitting = next;
    Ok(notes)
}

/// Takes back the sitting's last mark.
pub fn take_back(context: &Context, sitting: &mut Sitting) -> Result<()> {
    let nothing = "there is no mark to take back";
    ensure!(current::open(context)?.record.is_some(), nothing);
    let mut next = sitting.clone();
    writing::write(context, |review| {
        let mut read_text = read_text::load(review)?;
        next.follow_base(&read_text.snapshot);
        ensure!(next.take_back(&mut read_text.snapshot), nothing);
        save(review, &read_text.snapshot, &read_text.adopted)
    })?;
    *sitting = next;
    Ok(())
}

/// Applies what was seen of one file. Returns the file instead if it is to be taken whole from the
/// work tree, which is done within a budget.
fn apply(
    read_text: &mut Snapshot,
    displayed: &Displayed,
    unread: &FileDiff,
    seen: &Seen,
    partly_read: &mut Vec<(RelPath, ReadRows)>,
) -> Option<ChangedFile> {
    let (rows, diff) = displayed.with_picked(unread, |side, row| seen.has(side, row));
    let has_all_lines = rows.are_all_of(diff);
    let has_the_rest = !unread.has_change_beside_hunks() || displayed.has_unread_note();
    let content = if has_all_lines && has_the_rest {
        if seen.lines.is_none() || unread.hunks.is_empty() {
            return Some(unread.file.clone());
        }
        unread.new.clone()
    } else {
        let content = rows.applied_to(diff)?;
        if displayed.read_rows.is_some() {
            partly_read.push((unread.file.path.clone(), rows));
        }
        content
    };
    read_text.set(&unread.file.old_path, None);
    read_text.set(&unread.file.path, content.as_ref());
    None
}

/// Stores the read text, in place of any mark of format 1 on the `touched` files.
fn save(review: &Writing, read_text: &Snapshot, touched: &[RelPath]) -> Result<()> {
    let writer = review.writer;
    for (path, _) in review.stored(Store::hash_marks)? {
        if touched.contains(&path) {
            writer.delete_hash_mark(review.id, &path)?;
        }
    }
    writer.set_read_text(review.id, read_text.save(writer)?)
}

impl Seen {
    fn has(&self, side: Side, row: usize) -> bool {
        let lines = match (&self.lines, side) {
            (None, _) => return true,
            (Some(lines), Side::Old) => &lines.old,
            (Some(lines), Side::New) => &lines.new,
        };
        lines.binary_search(&Line::from_row(row)).is_ok()
    }
}
