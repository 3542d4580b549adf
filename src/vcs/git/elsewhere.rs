//! The work that is not checked out here: other work trees, and branches that have none.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::default_branch::default_branch;
use super::repository::{Git, StandIn};
use crate::model::CommitId;

/// Read from git's own records, since `git worktree list` cannot give every name before git 2.36.
pub fn worktrees(git: &Git) -> Vec<PathBuf> {
    let mut roots = vec![git.root.clone()];
    if git.common_folder.ends_with(".git") {
        roots.extend(git.common_folder.parent().map(PathBuf::from));
    }
    if let Ok(records) = fs::read_dir(git.common_folder.join("worktrees")) {
        for record in records.flatten() {
            roots.extend(root_of_linked(&record.path()));
        }
    }
    // A work tree that was deleted by hand is still on record.
    roots.retain(|root| Git::at(root).is_some_and(|it| it.common_folder == git.common_folder));
    roots.sort();
    roots.dedup();
    roots
}

fn root_of_linked(record: &Path) -> Option<PathBuf> {
    let dot_git = fs::read_to_string(record.join("gitdir")).ok()?;
    let dot_git = record.join(dot_git.trim_end_matches('\n'));
    dot_git.parent()?.canonicalize().ok()
}

/// The branch whose work `revision` is. `None` if it is already here, or on no branch.
pub fn branch_of(git: &Git, revision: &str, commit: &CommitId) -> Result<Option<String>> {
    let checkout = git.head()?;
    if let Some(head) = &checkout.commit
        && git.is_ancestor(commit, head)?
    {
        return Ok(None);
    }
    let contains = format!("--contains={commit}");
    // Of branches that are stacked, the one with the oldest tip is the nearest to the commit.
    let args = [
        &contains,
        "--sort=committerdate",
        "refs/heads",
        "refs/remotes",
    ];
    let mut holders = git.refs("%(refname)", &args)?;
    holders.retain(|name| !name.ends_with("/HEAD"));

    // In `feature~2`, the branch that was named wins over others that have the commit too.
    let named = revision.split(['~', '^']).next().unwrap_or(revision);
    let is_named = |name: &&String| *name == named || name.splitn(3, '/').last() == Some(named);
    let default_refs = default_branch(git)?.map(|it| it.refs).unwrap_or_default();
    let holder = holders
        .iter()
        .find(is_named)
        .or(holders.iter().find(|name| default_refs.contains(name)))
        .or(holders.first());
    let branch = holder.and_then(|name| local_name(name));
    Ok(branch.filter(|branch| Some(branch) != checkout.branch.as_ref()))
}

/// A branch that is only on a remote goes by the name that checking it out would give it.
pub fn as_if_on(git: &Git, branch: &str) -> Result<Option<Git>> {
    let mut names = git.refs("%(refname)", &["refs/heads", "refs/remotes"])?;
    names.retain(|name| local_name(name).as_deref() == Some(branch));
    let Some(name) = names.first() else {
        return Ok(None);
    };
    let stand_in = git.resolve(name)?.map(|tip| StandIn {
        branch: branch.into(),
        tip,
    });
    Ok(stand_in.map(|stand_in| git.standing_in(stand_in)))
}

/// `feature`, for both `refs/heads/feature` and `refs/remotes/origin/feature`.
fn local_name(full_name: &str) -> Option<String> {
    let on_remote = || Some(full_name.strip_prefix("refs/remotes/")?.split_once('/')?.1);
    let name = full_name.strip_prefix("refs/heads/").or_else(on_remote)?;
    Some(name.into())
}
