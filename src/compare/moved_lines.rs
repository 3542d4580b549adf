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
use crate::model::{self, CommitId, Content, RelPath};

/// The lines of the snapshot's base that both it and `onto` have taken out of their place.
pub fn gone_on_both_sides(
    sources: &Sources,
    snapshot: &Snapshot,
    [from, onto]: [&CommitId; 2],
) -> Result<HashSet<Vec<u8>>> {
    let upstream = sources.changed_paths(from, Some(onto))?;
    let mut paths = Vec::from_iter(upstream.paths.iter().map(|file| &file.path));
    paths.retain(|path| snapshot.files.contains_key(path));
    let mut gone = HashSet::new();
    for batch in model::batches(&paths, sources.likely_sizes(Some(from), &paths)) {
        let ours = snapshot.contents(sources, batch)?;
        let older = sources.in_commit(from, batch)?;
        let theirs = sources.in_commit(onto, batch)?;
        for index in 0..batch.len() {
            let sides = [&ours, &older, &theirs].map(|all| all[index].as_ref());
            let [ours, older, theirs] = texts(sides).unwrap_or_default();
            let (older_lines, their_lines) = (lines(&older), lines(&theirs));
            let their_lines = HashSet::<_>::from_iter(their_lines);
            for hunk in exact_hunks(&older, &ours) {
                let deleted = older_lines[hunk.old].iter().filter(|line| has_words(line));
                let deleted_by_both = deleted.filter(|line| !their_lines.contains(*line));
                gone.extend(deleted_by_both.map(|line| line.to_vec()));
            }
        }
    }
    Ok(gone)
}

/// Deletes each of the lines that are `gone` from the place where `snapshot` adds it to its base.
/// One that it adds in several places is only a common line. One that the work tree lacks stays,
/// since upstream's deletion may be a copy of the work's own.
pub fn delete(sources: &Sources, snapshot: &mut Snapshot, gone: &HashSet<Vec<u8>>) -> Result<()> {
    if gone.is_empty() {
        return Ok(());
    }
    let base = Snapshot::of(snapshot.base.clone());
    let paths = Vec::from_iter(snapshot.files.keys());
    let mut places = HashMap::<&[u8], Vec<(&RelPath, usize)>>::new();
    for batch in model::batches(&paths, sources.likely_sizes(None, &paths)) {
        let old = base.contents(sources, batch)?;
        let new = snapshot.contents(sources, batch)?;
        let now = sources.in_work_tree(batch)?;
        for (index, &path) in batch.iter().enumerate() {
            let sides = [&old, &new, &now].map(|all| all[index].as_ref());
            let [old, new, now] = texts(sides).unwrap_or_default();
            let (new_lines, kept) = (lines(&new), HashSet::<_>::from_iter(lines(&now)));
            for row in exact_hunks(&old, &new).into_iter().flat_map(|it| it.new) {
                if let Some(line) = gone
                    .get(new_lines[row])
                    .filter(|_| kept.contains(new_lines[row]))
                {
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
