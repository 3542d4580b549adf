//! The commits that deleted some files. The two ends of a history may show no trace of those files.

use std::collections::HashSet;

use anyhow::Result;

use super::listing::path_named;
use super::output::entries_by_commit;
use super::repository::Git;
use super::steps;
use crate::model::{CommitId, RelPath};
use crate::vcs::Deletion;

/// The commits between `from` and `onto` that deleted any of `paths`, oldest first. A merge is
/// listed once for each of its parents.
pub fn between(
    git: &Git,
    from: &CommitId,
    onto: &CommitId,
    paths: &[&RelPath],
) -> Result<Vec<Deletion>> {
    let filters = ["--diff-merges=separate", "--diff-filter=D"];
    let output = steps::log(git, &filters, from, onto, paths)?;

    let wanted = HashSet::<_>::from_iter(paths.iter().copied());
    let mut deleted_before = HashSet::new();
    let mut deletions = Vec::new();
    for (ids, entries) in entries_by_commit(&output) {
        let ids = ids.as_str().split(' ').map(|id| id.to_owned().into());
        let ids: Vec<CommitId> = ids.collect();
        let (commit, parents) = (&ids[0], &ids[1..]);
        let mut paths = Vec::from_iter(entries.iter().filter_map(|it| path_named(it.name)));
        paths.retain(|path| wanted.contains(path));
        if parents.len() > 1 {
            // A merge repeats the deletions of the commits that it brings.
            paths.retain(|path| !deleted_before.contains(path));
        }
        deleted_before.extend(paths.clone());
        for parent in parents.iter().filter(|_| !paths.is_empty()) {
            deletions.push(Deletion {
                commit: commit.clone(),
                parent: parent.clone(),
                paths: paths.clone(),
            });
        }
    }
    Ok(deletions)
}
