//! Which branch the others are merged into.

use anyhow::Result;

use super::repository::Git;
use crate::model::{Checkout, CommitId};

pub struct DefaultBranch {
    pub name: String,
    /// Local and remote ones all count, since a branch may be rebased on either.
    pub refs: Vec<String>,
}

pub fn default_branch(git: &Git) -> Result<Option<DefaultBranch>> {
    // Each candidate is a remote and a name. What a remote declares comes before the usual names.
    let known = git.usual_refs()?;
    let mut candidates: Vec<_> = known
        .declared_defaults()
        .filter_map(|target| target.split_once('/'))
        .collect();
    candidates.sort_by_key(|&(remote, _)| remote != "origin");
    let configured = git.setting("init.defaultbranch").unwrap_or_default();
    for name in ["main", "master", configured, "trunk", "develop"] {
        if !name.is_empty() {
            candidates.push(("origin", name));
        }
    }

    for (remote, name) in candidates {
        let wanted = [
            format!("refs/heads/{name}"),
            format!("refs/remotes/origin/{name}"),
            format!("refs/remotes/upstream/{name}"),
            format!("refs/remotes/{remote}/{name}"),
        ];
        let refs = known.existing(git, &wanted)?;
        if !refs.is_empty() {
            let name = name.into();
            return Ok(Some(DefaultBranch { name, refs }));
        }
    }
    Ok(None)
}

/// Whether the default branch is checked out, or HEAD is detached at one of its commits.
pub fn is_on(git: &Git, checkout: &Checkout) -> Result<bool> {
    let Some(default) = default_branch(git)? else {
        return Ok(false);
    };
    match (&checkout.branch, &checkout.commit) {
        (Some(branch), _) => Ok(*branch == default.name),
        (None, Some(head)) => default.has(git, head),
        (None, None) => Ok(false),
    }
}

impl DefaultBranch {
    pub fn has(&self, git: &Git, commit: &CommitId) -> Result<bool> {
        let refs: Vec<_> = self.refs.iter().map(String::as_str).collect();
        Ok(git.merge_base(commit.as_str(), &refs)?.as_ref() == Some(commit))
    }
}
