//! Lines that upstream has deleted, and that merging file by file would leave in a snapshot.
//!
//! The work may have moved such a line, or have deleted it too and then brought it back. Keeping
//! it drops upstream's change, so it must not stay read.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::copied_work::Stretch;
use super::diff::Diff;
use super::hunks::{exact_hunks, join, lines};
use super::merge::has_words;
use super::rebase::texts;
use super::revision::Revision;
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{self, Content, RelPath, Text};

/// The lines that `stretch` deletes, and that merging it leaves alone: the snapshot had taken them
/// out of their place already, or their deletion passes for a copy of the work's.
pub fn find(sources: &Sources, snapshot: &Snapshot, stretch: &Stretch) -> Result<HashSet<Vec<u8>>> {
    let Stretch {
        from,
        onto,
        with_copies,
        ..
    } = stretch;
    let upstream = sources.changed_paths(from, Some(onto))?;
    let mut gone = HashSet::new();
    for side in [snapshot, with_copies] {
        let mut paths = Vec::from_iter(upstream.paths.iter().map(|file| &file.path));
        paths.retain(|path| side.files.contains_key(path));
        for batch in model::batches(&paths, sources.likely_sizes(Some(from), &paths)) {
            let ours = side.contents(sources, batch)?;
            let before = sources.in_commit(from, batch)?;
            let theirs = sources.in_commit(onto, batch)?;
            for index in 0..batch.len() {
                let sides = [&ours, &before, &theirs].map(|all| all[index].as_ref());
                gone.extend(deleted_by_both(texts(sides).unwrap_or_default()));
            }
        }
    }

    // The lines of a file that was renamed are not gone.
    let mut new_names = Vec::from_iter(stretch.renamed.values());
    let added = upstream.paths.iter().filter(|file| !file.is_in_old);
    new_names.extend(
        added
            .map(|file| &file.path)
            .filter(|it| with_copies.files.contains_key(it)),
    );
    for batch in model::batches(&new_names, sources.likely_sizes(Some(onto), &new_names)) {
        for content in sources.in_commit(onto, batch)?.into_iter().flatten() {
            for line in lines(&content.text().unwrap_or_default()) {
                gone.remove(line);
            }
        }
    }
    Ok(gone)
}

fn deleted_by_both([ours, before, theirs]: [Text; 3]) -> Vec<Vec<u8>> {
    let (old_lines, their_lines) = (lines(&before), HashSet::<_>::from_iter(lines(&theirs)));
    let mut deleted = Vec::<&[u8]>::new();
    for hunk in exact_hunks(&before, &ours) {
        deleted.extend(&old_lines[hunk.old]);
    }
    deleted.retain(|line| has_words(line) && !their_lines.contains(line));
    deleted.into_iter().map(<[u8]>::to_vec).collect()
}

/// Deletes each of the lines that are `gone` from the place where `snapshot` has it, its base does
/// not, and the work tree still does. Where the work tree lacks it, the deletion is the work's own,
/// and stays to be read. A line with several such places is only a common one.
pub fn delete(sources: &Sources, snapshot: &mut Snapshot, gone: &HashSet<Vec<u8>>) -> Result<()> {
    if gone.is_empty() {
        return Ok(());
    }
    let base = Snapshot::of(snapshot.base.clone());
    let paths = Vec::from_iter(snapshot.files.keys());
    let new_names = names_in_work_tree(sources, snapshot)?;
    let mut places = HashMap::<&[u8], Vec<(&RelPath, usize)>>::new();
    for batch in model::batches(&paths, sources.likely_sizes(None, &paths)) {
        let old = base.contents(sources, batch)?;
        let new = snapshot.contents(sources, batch)?;
        let names_now = batch
            .iter()
            .map(|&path| new_names.get(path).unwrap_or(path));
        let now = sources.in_work_tree(&Vec::from_iter(names_now))?;
        for (index, &path) in batch.iter().enumerate() {
            let sides = [&old, &new, &now].map(|all| all[index].as_ref());
            let [old, new, now] = texts(sides).unwrap_or_default();
            let new_lines = lines(&new);
            let dropped = exact_hunks(&new, &now).into_iter().flat_map(|it| it.old);
            let dropped = HashSet::<_>::from_iter(dropped);
            let added = exact_hunks(&old, &new).into_iter().flat_map(|it| it.new);
            for row in added.filter(|row| !dropped.contains(row)) {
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

/// The new name of each of the snapshot's own files that the work tree has renamed.
fn names_in_work_tree(sources: &Sources, snapshot: &Snapshot) -> Result<HashMap<RelPath, RelPath>> {
    let mut kept = snapshot.files.iter().filter(|(_, file)| file.is_some());
    if kept.all(|(path, _)| sources.workspace.has_file(path)) {
        return Ok(HashMap::new());
    }
    let from = Revision::Snapshot(snapshot.clone());
    let diff = Diff::new(sources, from, Revision::WorkTree)?;
    let names = diff.files().iter().cloned();
    Ok(names.map(|it| (it.old_path, it.path)).collect())
}
