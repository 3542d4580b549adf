//! The versions of files that only the history has. A merge brings those along too.

use std::collections::HashSet;

use anyhow::Result;

use super::changed_paths::OPTIONS;
use super::listing::path_named;
use super::output::entries_by_commit;
use super::repository::Git;
use crate::model::CommitId;
use crate::vcs::{Keeper, Recorded};

const MAX_COMMITS: &str = "--max-count=500";

/// What the commits between `from` and `tips` wrote and then replaced or deleted, oldest first.
pub fn since(git: &Git, from: &CommitId, tips: &[&str]) -> Result<Vec<Recorded>> {
    let mut changed_later = HashSet::new();
    let mut versions = Vec::new();
    for version in all_versions(git, from, tips)?.into_iter().rev() {
        let is_superseded = !changed_later.insert(version.path.clone());
        if is_superseded && version.entry.as_ref().is_some_and(|it| it.mode.is_file()) {
            versions.push(version);
        }
    }
    versions.reverse();
    Ok(versions)
}

/// What those commits wrote or deleted, oldest first.
pub fn all_versions(git: &Git, from: &CommitId, tips: &[&str]) -> Result<Vec<Recorded>> {
    let mut args = vec!["log", MAX_COMMITS, "--topo-order", "--no-merges", "--root"];
    args.extend(["--raw", "--no-abbrev", "--format=%H", "--no-show-signature"]);
    // HEAD may have no commit yet.
    args.push("--ignore-missing");
    args.extend(OPTIONS.iter().chain(tips));
    args.extend(["--not", from.as_str(), "--"]);
    let output = git.run(&args)?;

    let mut versions = Vec::new();
    for (commit, entries) in entries_by_commit(&output) {
        for entry in entries {
            versions.extend(path_named(entry.name).map(|path| Recorded {
                path,
                keeper: Keeper::History(commit.clone()),
                entry: entry.new,
            }));
        }
    }
    versions.reverse();
    Ok(versions)
}
