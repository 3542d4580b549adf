//! Following files through the renames in a stretch of history.
//!
//! Comparing its two ends would miss a file that was both added and renamed on the way, and would
//! take any new file that looks alike for it. So only the commits that deleted a file are compared.

use std::collections::{HashMap, HashSet};
use std::iter;

use anyhow::Result;

use super::diff::Diff;
use super::revision::Revision;
use super::sources::Sources;
use crate::model::{ChangeKind, CommitId, RelPath};

/// The last name of each of `paths` that a commit between `from` and `onto` renamed.
pub fn later_names(
    sources: &Sources,
    from: &CommitId,
    onto: &CommitId,
    paths: &[&RelPath],
) -> Result<HashMap<RelPath, RelPath>> {
    let Some(vcs) = sources.workspace.vcs() else {
        return Ok(HashMap::new());
    };
    let mut next_names = HashMap::new();
    let mut pending = Vec::from_iter(paths.iter().copied().cloned());
    let mut known = HashSet::<_>::from_iter(pending.clone());
    while !pending.is_empty() {
        let deletions = vcs.deletions(from, onto, &Vec::from_iter(&pending))?;
        pending.clear();
        for deletion in deletions {
            let [before, after] = [deletion.parent, deletion.commit].map(Revision::Commit);
            let diff = Diff::new(sources, before, after)?;
            let files = deletion.paths.iter().filter_map(|path| diff.file(path));
            for file in files.filter(|file| file.kind == ChangeKind::Renamed) {
                next_names.insert(file.old_path.clone(), file.path.clone());
                if known.insert(file.path.clone()) {
                    pending.push(file.path.clone());
                }
            }
        }
    }
    let last_name = |&path: &&RelPath| {
        let names = iter::successors(next_names.get(path), |&name| next_names.get(name));
        // Renames can go round in a circle.
        let last = names.take(next_names.len()).last()?;
        Some((path.clone(), last.clone()))
    };
    Ok(paths.iter().filter_map(last_name).collect())
}
