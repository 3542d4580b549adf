//! A line that the work has moved, and that upstream has deleted from its old place.
//!
//! Merging file by file finds the line gone on both sides. It would stay read in its new place,
//! although keeping it there drops upstream's change.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::hunks::{exact_hunks, join, lines};
use super::merge::has_words;
use super::rebase::texts;
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{self, Content, RelPath};

/// The lines of `older` that each side has deleted, or moved away.
pub fn gone_on_both_sides([ours, older, theirs]: [Option<&Content>; 3]) -> Vec<Vec<u8>> {
    let Some([ours, older, theirs]) = texts([ours, older, theirs]) else {
        return Vec::new();
    };
    let deleted_rows = |side| exact_hunks(&older, side).into_iter().flat_map(|it| it.old);
    let our_rows = HashSet::<_>::from_iter(deleted_rows(&ours));
    let (older_lines, their_lines) = (lines(&older), HashSet::<_>::from_iter(lines(&theirs)));
    let rows = deleted_rows(&theirs).filter(|row| our_rows.contains(row));
    let gone = rows.map(|row| older_lines[row]);
    gone.filter(|line| has_words(line) && !their_lines.contains(line))
        .map(<[u8]>::to_vec)
        .collect()
}

/// Deletes each of the lines that are `gone` from the place where `snapshot` adds it to its base.
/// One that it adds in several places is only a common line.
pub fn delete(sources: &Sources, snapshot: &mut Snapshot, gone: &HashSet<Vec<u8>>) -> Result<()> {
    if gone.is_empty() {
        return Ok(());
    }
    let base = Snapshot::of(snapshot.base.clone());
    let paths = Vec::from_iter(snapshot.files.keys());
    let mut places = HashMap::<&[u8], Vec<(&RelPath, usize)>>::new();
    for batch in model::batches(&paths, sources.likely_sizes(None, &paths)) {
        let (old, new) = (
            base.contents(sources, batch)?,
            snapshot.contents(sources, batch)?,
        );
        for (index, &path) in batch.iter().enumerate() {
            let [old, new] = texts([old[index].as_ref(), new[index].as_ref()]).unwrap_or_default();
            let new_lines = lines(&new);
            for row in exact_hunks(&old, &new).into_iter().flat_map(|it| it.new) {
                if let Some(line) = gone.get(new_lines[row]) {
                    places.entry(line).or_default().push((path, row));
                }
            }
        }
    }

    let mut rows_by_path = HashMap::<RelPath, HashSet<usize>>::new();
    for places in places.into_values() {
        if let [(path, row)] = places[..] {
            rows_by_path.entry(path.clone()).or_default().insert(row);
        }
    }
    for (path, rows) in rows_by_path {
        if let Some(content) = snapshot.contents(sources, &[&path])?.remove(0)
            && let Ok(text) = content.text()
        {
            let kept = lines(&text).into_iter().enumerate();
            let kept = kept.filter(|(row, _)| !rows.contains(row));
            let text = join(kept.map(|(_, line)| line).collect::<Vec<_>>());
            snapshot.set(&path, Some(&Content::new(content.mode, text)));
        }
    }
    Ok(())
}
