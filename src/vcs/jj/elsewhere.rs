//! The work that is not checked out here: other workspaces, and stacks that have none.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::{Jj, quoted};
use super::{discovery, revisions, stacks};
use crate::model::{Checkout, CommitId};
use crate::vcs::BranchHistory;
use crate::vcs::git::Git;

const ROOTS: &str = r#"self.root() ++ "\0""#;

/// The tops of the workspaces that share a repository with `root`. `None` if that is not one
/// itself.
pub fn workspaces(root: &Path) -> Option<Vec<PathBuf>> {
    let location = discovery::at(root)?;
    let repo = location.repo.clone();
    let git = Git::apart(root, &location.git_folder)?;
    let listing = Jj::new(location, git, false).run(&["workspace", "list", "-T", ROOTS]);
    let listing = listing.unwrap_or_default();
    let listed = listing.split_str("\0").map(OsStr::from_bytes);

    // The first workspace has the repository at `.jj/repo`, so it is found without jj.
    let first = repo.ancestors().nth(2);
    let roots = listed.map(Path::new).chain(first);
    // One that was deleted by hand is still on record.
    let roots = roots.filter_map(|root| root.canonicalize().ok());
    let is_ours = |root: &PathBuf| discovery::at(root).is_some_and(|it| it.repo == repo);
    Some(roots.filter(is_ours).collect())
}

/// The stack that `commit` is in. `None` if that is this one, or the trunk.
pub fn owner_of(jj: &Jj, commit: &CommitId) -> Result<Option<Checkout>> {
    let there = jj.standing_in(commit);
    if there.graph()?.working_copy().is_in_trunk {
        return Ok(None);
    }
    let owner = stacks::checkout(&there)?;
    Ok((!stacks::Stacks::read(jj)?.is_here(&owner)).then_some(owner))
}

/// With the top of `owner`'s stack for its working copy. `None` once that has landed, or is gone.
pub fn as_if_on(jj: &Jj, owner: &Checkout) -> Result<Option<Jj>> {
    let changes = owner.changes.iter();
    let mut own: Vec<_> = changes.map(|id| format!("change_id({id})")).collect();
    if !owner.is_stack()
        && let Some(bookmark) = &owner.branch
    {
        own.push(format!("bookmarks(exact:{})", quoted(bookmark)));
    }
    let Some(newest) = revisions::find_one(jj, &own.join("|")) else {
        return Ok(None);
    };
    let graph = jj.standing_in(&newest.id).graph()?;
    let newest = graph.working_copy();
    let top = graph.on_top_of(newest).pop().unwrap_or(newest);
    Ok((!top.is_in_trunk).then(|| jj.standing_in(&top.id)))
}
