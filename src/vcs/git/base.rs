//! Choosing the commit that a changeset is measured against. `doc/reviews.md` has the rules.

use anyhow::{Context, Result};

use super::reflog;
use super::repository::Git;
use crate::model::{Base, Checkout, CommitId};

const SHALLOW: &str = "this clone is shallow and has no merge base, so the changed files may be \
    the wrong ones; run `git fetch --unshallow`, and fetch the base branch if it is not here";

/// The base of a review that begins now.
pub fn fresh(git: &Git, checkout: &Checkout) -> Result<Base> {
    let base = |commit, name| Base {
        commit,
        name,
        fork: None,
        is_fixed: false,
    };
    let Some(head) = &checkout.commit else {
        return Ok(base(empty_tree(git)?, Some("empty tree".into())));
    };
    if let Some(fork) = fork_point(git, checkout)? {
        return Ok(fork);
    }
    if let Some(upstream) = tracked_ref(git, checkout)?
        && let Some(shared) = shared_with(git, &[&upstream])?
    {
        // `refs/remotes/origin/main` is `origin/main` to a person.
        let name = upstream.splitn(3, '/').last().map(String::from);
        return Ok(base(shared, name));
    }
    Ok(base(head.clone(), None))
}

/// What `pinned` has become. It advances with the merge base, so upstream's work never counts.
pub fn advanced(git: &Git, checkout: &Checkout, pinned: &Base) -> Result<Base> {
    if pinned.is_fixed || checkout.commit.is_none() {
        return Ok(pinned.clone());
    }
    let Some(mut base) = fork_point(git, checkout)?.filter(|base| base.fork != pinned.fork) else {
        return Ok(pinned.clone());
    };
    // If the merge base is HEAD itself, the default branch may have been fast-forwarded to this
    // one. Advancing all the way would then empty the review.
    let may_have_landed = checkout.branch.is_some() && base.fork == checkout.commit;
    if may_have_landed && git.resolve(pinned.commit.as_str())?.is_some() {
        base.commit = past_upstream(git, checkout, &pinned.commit, &base.commit)?;
    }
    Ok(base)
}

/// The base that a user named. A branch stands for where HEAD left it, as in a pull request.
pub fn named(git: &Git, revision: &str) -> Result<Base> {
    let mut commit = git
        .resolve(revision)?
        .with_context(|| format!("the base {revision:?} is not a commit here"))?;
    let is_id = commit.as_str().starts_with(revision);
    let is_relative = revision.starts_with('@') || revision.starts_with("HEAD");
    if is_branch(git, revision)? && git.resolve("HEAD")?.is_some() {
        commit = shared_with(git, &[commit.as_str()])?.unwrap_or(commit);
    }
    Ok(Base {
        commit,
        name: (!is_id && !is_relative).then(|| revision.into()),
        fork: None,
        is_fixed: true,
    })
}

pub fn warning(git: &Git, checkout: &Checkout, base: &Base) -> Result<Option<String>> {
    Ok(is_cut_off(git, checkout, base)?.then(|| SHALLOW.into()))
}

/// The newest commit here that is also upstream. `None` if there is no upstream.
pub fn shared_with_upstream(git: &Git, checkout: &Checkout) -> Result<Option<CommitId>> {
    if checkout.commit.is_none() {
        return Ok(None);
    }
    // A fresh base has a name exactly when it was taken from another branch.
    let base = fresh(git, checkout)?;
    Ok(base.name.is_some().then_some(base.commit))
}

/// Advances `from` towards `to`, past merged or rebased upstream commits only.
pub fn past_upstream(
    git: &Git,
    checkout: &Checkout,
    from: &CommitId,
    to: &CommitId,
) -> Result<CommitId> {
    let Some(taken_in) = last_taken_in(git, checkout)? else {
        return Ok(from.clone());
    };
    let reached = git.merge_base(to.as_str(), &[from.as_str(), taken_in.as_str()])?;
    match reached {
        Some(reached) if !is_ancestor(git, &reached, from)? => Ok(reached),
        _ => Ok(from.clone()),
    }
}

/// The commit that the branch last took in from elsewhere, by a rebase, a merge or a reset.
fn last_taken_in(git: &Git, checkout: &Checkout) -> Result<Option<CommitId>> {
    let Some(branch) = &checkout.branch else {
        return Ok(None);
    };
    // A merge or a rebase that stopped at a conflict is not in the reflog yet.
    if let Some(commit) = git.merging().or_else(|| git.rebase_state("onto")) {
        return git.resolve(&commit);
    }
    let log = reflog::of_ref(git, &format!("refs/heads/{branch}"))?;
    match log.iter().rev().find_map(reflog::ReflogEntry::taken_in) {
        Some(revision) => git.resolve(&revision),
        None => Ok(None),
    }
}

/// Whether `base` stands in for a merge base that a shallow clone does not reach back to.
fn is_cut_off(git: &Git, checkout: &Checkout, base: &Base) -> Result<bool> {
    let is_shallow = git.common_folder.join("shallow").exists();
    if !is_shallow || checkout.commit.is_none() {
        return Ok(false);
    }
    let shares_nothing_with = |other: &str| Ok(git.merge_base("HEAD", &[other])?.is_none());
    if base.is_fixed {
        return match &base.name {
            Some(name) if is_branch(git, name)? => shares_nothing_with(base.commit.as_str()),
            _ => Ok(false),
        };
    }
    let default = default_branch(git)?;
    if default.is_none_or(|default| checkout.branch != Some(default.name)) {
        return Ok(base.fork.is_none());
    }
    match tracked_ref(git, checkout)? {
        Some(upstream) => shares_nothing_with(&upstream),
        None => Ok(false),
    }
}

/// The merge base with the default branch. `None` on that branch, or if there is none.
fn fork_point(git: &Git, checkout: &Checkout) -> Result<Option<Base>> {
    let Some(default) = default_branch(git)? else {
        return Ok(None);
    };
    if checkout.branch.as_ref() == Some(&default.name) {
        return Ok(None);
    }
    let refs: Vec<_> = default.refs.iter().map(String::as_str).collect();
    Ok(shared_with(git, &refs)?.map(|commit| Base {
        fork: Some(commit.clone()),
        commit,
        name: Some(default.name),
        is_fixed: false,
    }))
}

/// The newest commit that the work tree shares with any of `others`.
fn shared_with(git: &Git, others: &[&str]) -> Result<Option<CommitId>> {
    let Some(through_head) = git.merge_base("HEAD", others)? else {
        return Ok(None);
    };
    // In the middle of a merge, the work tree also holds what is being merged.
    if let Some(merging) = git.merging()
        && let Some(through_merge) = git.merge_base(&merging, others)?
        && is_ancestor(git, &through_head, &through_merge)?
    {
        return Ok(Some(through_merge));
    }
    Ok(Some(through_head))
}

/// A commit counts as its own ancestor.
fn is_ancestor(git: &Git, older: &CommitId, newer: &CommitId) -> Result<bool> {
    let shared = git.merge_base(older.as_str(), &[newer.as_str()])?;
    Ok(shared.as_ref() == Some(older))
}

/// The ref that the branch tracks, if that exists.
fn tracked_ref(git: &Git, checkout: &Checkout) -> Result<Option<String>> {
    let Some(branch) = &checkout.branch else {
        return Ok(None);
    };
    let names = git.refs("%(upstream)", &[&format!("refs/heads/{branch}")])?;
    match names.into_iter().next() {
        Some(name) if !name.is_empty() && git.resolve(&name)?.is_some() => Ok(Some(name)),
        _ => Ok(None),
    }
}

struct DefaultBranch {
    name: String,
    /// Local and remote ones all count, since a branch may be rebased on either.
    refs: Vec<String>,
}

fn default_branch(git: &Git) -> Result<Option<DefaultBranch>> {
    // Each candidate is a remote and a name. What a remote declares comes before the usual names.
    let declared = git.refs("%(symref:lstrip=2)", &["refs/remotes/*/HEAD"])?;
    let mut candidates: Vec<_> = declared
        .iter()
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
        let mut refs = git.refs("%(refname)", &wanted.each_ref().map(String::as_str))?;
        // A pattern also matches the refs below it, such as `main/old`.
        refs.retain(|found| wanted.contains(found));
        if !refs.is_empty() {
            let name = name.into();
            return Ok(Some(DefaultBranch { name, refs }));
        }
    }
    Ok(None)
}

/// Whether `revision` names a local or remote branch.
fn is_branch(git: &Git, revision: &str) -> Result<bool> {
    let args = ["rev-parse", "-q", "--verify", "--symbolic-full-name"];
    let name = git.ask(&[&args[..], &["--end-of-options", revision]].concat())?;
    let name = name.unwrap_or_default();
    Ok(name.starts_with("refs/heads/") || name.starts_with("refs/remotes/"))
}

/// The base of a repository with no commit. Its id depends on the repository's hash function.
fn empty_tree(git: &Git) -> Result<CommitId> {
    let id = git.ask(&["hash-object", "-t", "tree", "--stdin"])?;
    Ok(id.context("git gave no id for the empty tree")?.into())
}
