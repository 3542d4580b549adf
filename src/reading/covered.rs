//! Which of a file's added lines ran, by the last coverage report that had the file.
//!
//! The report is of the text that the file had when the report was imported. It holds for each
//! line that is unchanged since then, wherever that line is now.

use std::collections::HashMap;

use anyhow::Result;

use crate::compare::{FileDiff, Revision, RowMap, Snapshot, Sources};
use crate::model::{SnapshotId, Text};
use crate::review::current::Review;

/// A file's added lines. Those with nothing to run, such as comments, are in none of these.
#[derive(Default)]
pub struct AddedLines {
    pub ran: usize,
    /// Their rows, in order.
    pub never_ran: Vec<usize>,
    /// Lines that were edited since the report, or whose file is in no report.
    pub unknown: usize,
}

pub struct Reports<'a> {
    sources: Sources<'a>,
    /// The files as they were at each import.
    texts: HashMap<SnapshotId, Revision>,
}

impl<'a> Reports<'a> {
    pub fn of(review: &Review<'a>) -> Result<Reports<'a>> {
        let mut texts = HashMap::new();
        if let Some(store) = review.context.store()? {
            for id in store.coverage_snapshots(&review.context.workspace.worktree())? {
                let snapshot = Snapshot::load(&review.sources, id)?;
                texts.insert(id, Revision::Snapshot(snapshot));
            }
        }
        let sources = review.sources.clone();
        Ok(Reports { sources, texts })
    }

    pub fn added_lines(&self, diff: &FileDiff) -> AddedLines {
        let mut added = AddedLines::default();
        let Some((text, lines)) = self.reported(diff) else {
            added.unknown = diff.added();
            return added;
        };
        let to_reported = RowMap::new(&diff.new_text, &text);
        for row in diff.hunks.iter().flat_map(|hunk| hunk.new.clone()) {
            match to_reported.get(row).and_then(|row| lines.get(row)) {
                Some(Some(true)) => added.ran += 1,
                Some(Some(false)) => added.never_ran.push(row),
                Some(None) => {}
                None => added.unknown += 1,
            }
        }
        added
    }

    /// The text that a report was made for, and whether each of its lines ran. A text that cannot
    /// be read, as when its commit no longer exists, must not keep the file from being reviewed.
    fn reported(&self, diff: &FileDiff) -> Option<(Text, Vec<Option<bool>>)> {
        if self.texts.is_empty() || diff.added() == 0 {
            return None;
        }
        let sources = &self.sources;
        let (store, worktree) = (sources.store().ok()?, sources.workspace.worktree());
        let record_of = |path| Some((path, store.coverage(&worktree, path).ok()??));
        let (path, record) =
            record_of(&diff.file.path).or_else(|| record_of(&diff.file.old_path))?;
        let content = self.texts[&record.snapshot].content(sources, path).ok()??;
        Some((content.text().ok()?, record.lines))
    }
}
