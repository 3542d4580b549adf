//! Whether the edits that a review's comments were made on are in the work tree.
//!
//! Commits cannot tell where the work was never committed, or was rebased, squashed or picked.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use bstr::ByteSlice;

use crate::compare::{Revision, Sources};
use crate::model::{CommitId, RelPath, Side, Text};
use crate::store::Annotation;

/// Compares what was changed since `their_start` in each annotated file with what is changed here
/// since `our_start`. `None` where no annotation is on a changed file, so there is no telling.
pub fn are_here(
    sources: &Sources,
    annotations: &[Annotation],
    their_start: &CommitId,
    our_start: &CommitId,
) -> Result<Option<bool>> {
    // The last text that was annotated is the likeliest to be here.
    let mut annotated = BTreeMap::new();
    for anchor in annotations.iter().map(|it| &it.anchor) {
        if let (Some(path), Some(blob), Side::New) = (&anchor.path, &anchor.blob, anchor.side) {
            annotated.insert(path, blob);
        }
    }
    let paths: Vec<_> = annotated.keys().copied().collect();
    let (Some(their_old), Some(our_old), Some(our_new)) = (
        texts(sources, Revision::Commit(their_start.clone()), &paths),
        texts(sources, Revision::Commit(our_start.clone()), &paths),
        texts(sources, Revision::WorkTree, &paths),
    ) else {
        return Ok(None);
    };

    let mut outcome = None;
    for (index, blob) in annotated.into_values().enumerate() {
        let their_new = sources.blob(blob)?;
        let theirs = edits(&their_old[index], &their_new);
        if theirs.is_empty() {
            continue;
        }
        // Unrelated work can add the same import, and the same work can have been edited since.
        // So it is enough that half of their changed lines are here.
        let ours = edits(&our_old[index], &our_new[index]);
        if 2 * theirs.intersection(&ours).count() >= theirs.len() {
            return Ok(Some(true));
        }
        outcome = Some(false);
    }
    Ok(outcome)
}

/// A file with no text counts as empty. `None` where the commit was pruned or never fetched.
fn texts(sources: &Sources, revision: Revision, paths: &[&RelPath]) -> Option<Vec<Text>> {
    let contents = revision.contents(sources, paths).ok()?;
    let texts = contents.into_iter().map(|content| content?.text().ok());
    Some(texts.map(Option::unwrap_or_default).collect())
}

/// The lines that only one of the texts has, each with whether it is the new one.
fn edits<'t>(old: &'t [u8], new: &'t [u8]) -> HashSet<(bool, &'t [u8])> {
    let (old, new) = (significant_lines(old), significant_lines(new));
    let changed = old.symmetric_difference(&new);
    changed.map(|&line| (new.contains(line), line)).collect()
}

/// Blank lines and lone brackets are in everyone's work.
fn significant_lines(text: &[u8]) -> HashSet<&[u8]> {
    let lines = text.lines().map(<[u8]>::trim_ascii);
    lines
        .filter(|line| line.chars().any(char::is_alphanumeric))
        .collect()
}
