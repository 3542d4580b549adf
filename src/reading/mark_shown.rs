//! Reading on: marking exactly the lines that were displayed, and taking that back.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::read_text::{self, NewReadText};
use super::{Comparison, Displayed, ReadRows, Reading, Tab, TabMemory};
use crate::compare::FileDiff;
use crate::model::{Audience, ChangeKind, Digest, Line, RelPath, Side};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Effect, Files, Request};
use crate::review::writing::{self, Writing};

/// What the reviewer saw of one file.
#[derive(Deserialize, JsonSchema)]
pub struct Seen {
    path: RelPath,
    /// Of the texts that were on display.
    digest: Digest,
    /// `None` is all that the comparison has of the file.
    lines: Option<SeenLines>,
}

/// Each list is in order.
#[derive(Deserialize, JsonSchema)]
struct SeenLines {
    old: Vec<Line>,
    new: Vec<Line>,
}

/// Applies to the read text the unread changes that were seen, and no others. Returns notes on
/// what the read text left out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkShown {
    tab: Tab,
    seen: Vec<Seen>,
}

impl Request for MarkShown {
    const NAME: &'static str = "read_on";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::AsDisplayed;
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        let (comparison, seen) = (&self.tab.comparison()?, &self.seen);
        self.tab.with_memory(context, |memory| {
            // The tab's memory changes only if the store does.
            let mut next = memory.clone();
            let note = writing::write(context, |review| {
                mark_seen(review, comparison, &mut next, seen)
            })?;
            *memory = next;
            Ok(Vec::from_iter(note))
        })
    }
}

/// Takes back the tab's last mark.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TakeBack {
    tab: Tab,
}

impl Request for TakeBack {
    const NAME: &'static str = "take_back";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let nothing = "there is no mark to take back";
        ensure!(current::open(context)?.record.is_some(), nothing);
        self.tab.with_memory(context, |memory| {
            let mut next = memory.clone();
            writing::write(context, |review| {
                let mut read_text = read_text::load(review)?;
                next.follow_base(&read_text.snapshot);
                ensure!(next.take_back(&mut read_text.snapshot), nothing);
                NewReadText::new(read_text.snapshot).save(review).map(drop)
            })?;
            *memory = next;
            Ok(())
        })
    }
}

fn mark_seen(
    review: &Writing,
    comparison: &Comparison,
    memory: &mut TabMemory,
    seen: &[Seen],
) -> Result<Option<String>> {
    let reading = Reading::new(review, comparison, memory)?;
    memory.follow_base(&reading.read_text);
    let mut new = NewReadText::new(reading.read_text.clone());

    let by_path: HashMap<_, _> = seen.iter().map(|seen| (&seen.path, seen)).collect();
    let paths: Vec<_> = seen.iter().map(|seen| &seen.path).collect();
    let mut changed_since = by_path.clone();
    let mut touched = Vec::new();
    let mut partly_read = Vec::new();
    reading.for_each_choice(&paths, |choices| {
        let was_seen = |it: &&Displayed| by_path[&it.diff.file.path].digest == it.digest();
        let Some(displayed) = choices.iter().find(was_seen) else {
            return;
        };
        let path = &displayed.diff.file.path;
        changed_since.remove(path);
        if comparison.is_unread() {
            memory.keep_on_display(&displayed.diff);
        }
        if let Some(unread) = &displayed.unread {
            touched.extend([unread.file.path.clone(), unread.file.old_path.clone()]);
            if let Some(rows) = mark_file(&mut new, displayed, unread, by_path[path]) {
                partly_read.push((unread.file.path.clone(), rows));
            }
        }
    })?;
    if let Some(path) = changed_since.keys().min() {
        bail!("{path} has changed since it was displayed, so nothing was marked");
    }

    // The step records the rows from before this mark, so the new ones are set after it.
    let touched_paths = Vec::from_iter(&touched);
    memory.add_step(&review.sources, &reading.read_text, &touched_paths)?;
    for (path, rows) in partly_read {
        memory.set_read_rows(path, rows);
    }
    new.save(review)
}

/// Marks what was seen of one file. For a file that stays partly read, returns the displayed rows
/// that are read, if they are known.
fn mark_file(
    new: &mut NewReadText,
    displayed: &Displayed,
    unread: &FileDiff,
    seen: &Seen,
) -> Option<ReadRows> {
    let (rows, diff) = displayed.with_picked(unread, |side, row| seen.has(side, row));
    let has_all_lines = rows.are_all_of(diff);
    let has_the_rest = !unread.has_change_beside_hunks() || displayed.has_unread_note();
    if !has_all_lines || !has_the_rest {
        // With no lines, the mark is of the file's new name alone.
        let is_rename_seen = unread.file.kind == ChangeKind::Renamed && displayed.has_unread_note();
        let only_renamed = is_rename_seen.then(|| unread.old.clone());
        let content = rows.applied_to(diff).or(only_renamed)?;
        new.set(&unread.file, content.as_ref());
        return displayed.read_rows.is_some().then_some(rows);
    }
    if seen.lines.is_none() || unread.hunks.is_empty() {
        new.whole_files.push(unread.file.clone());
    } else {
        new.set(&unread.file, unread.new.as_ref());
    }
    None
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
