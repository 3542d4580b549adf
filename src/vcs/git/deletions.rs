//! The commits that deleted some files. The two ends of a history may show no trace of those files.

use std::collections::HashSet;

use anyhow::Result;

use super::changed_paths::OPTIONS;
use super::listing::path_named;
use super::output::entries_by_commit;
use super::repository::Git;
use crate::model::{CommitId, RelPath};
use crate::vcs::Deletion;

/// Naming the paths spares git most of each commit, but a command line holds only so many.
const MAX_NAMED_PATHS: usize = 1000;

/// The commits between `from` and `onto` that deleted any of `paths`, oldest first.
pub fn between(
    git: &Git,
    from: &CommitId,
    onto: &CommitId,
    paths: &[&RelPath],
) -> Result<Vec<Deletion>> {
    let mut args = vec!["log", "--reverse", "--topo-order", "--no-merges"];
    args.extend(["--full-history", "--no-follow", "--diff-filter=D"]);
    args.extend(["--raw", "--no-abbrev", "--no-show-signature"]);
    args.push("--format=%H %P");
    args.extend(OPTIONS);
    args.extend([onto.as_str(), "--not", from.as_str(), "--"]);
    if paths.len() <= MAX_NAMED_PATHS {
        args.extend(paths.iter().map(|path| path.as_str()));
    }
    let output = git.run(&args)?;

    let wanted = HashSet::<_>::from_iter(paths.iter().copied());
    let mut deletions = Vec::new();
    for (ids, entries) in entries_by_commit(&output) {
        let mut paths = Vec::from_iter(entries.iter().filter_map(|it| path_named(it.name)));
        paths.retain(|path| wanted.contains(path));
        if let Some((commit, parent)) = ids.as_str().split_once(' ')
            && !paths.is_empty()
        {
            deletions.push(Deletion {
                commit: commit.to_owned().into(),
                parent: parent.to_owned().into(),
                paths,
            });
        }
    }
    Ok(deletions)
}
