//! Choosing the commit that a changeset is measured against. `doc/reviews.md` has the rules.

use anyhow::{Context, Result, ensure};

use super::default_branch::default_branch;
use super::reflog;
use super::repository::Git;
use crate::model::{Base, Checkout, CommitId};

const SHALLOW: &str = "this clone is shallow and has no merge base, so the changed files may be \
    the wrong ones; run `git fetch --unshallow`, and fetch the base branch if it is not here";

/// The base of a review that begins now.
pub fn fresh(git: &Git, checkout: &Checkout) -> Result<Base> {
    let Some(head) = &checkout.commit else {
        return Ok(Base::new(git.empty_tree()?, Some("empty tree".into())));
    };
    if let Some(fork) = fork_point(git, checkout)? {
        return Ok(fork);
    }
    if let Some(upstream) = upstream_of(git, checkout.branch.as_deref())?
        && let Some(shared) = shared_with(git, &[&upstream])?
    {
        return Ok(Base::new(shared, short_name(&upstream)));
    }
    Ok(Base::new(head.clone(), None))
}

/// What `pinned` has become. It advances with the merge base, so upstream's work never counts.
pub fn advanced(git: &Git, checkout: &Checkout, pinned: &Base) -> Result<Base> {
    if pinned.is_fixed || checkout.commit.is_none() {
        return Ok(pinned.clone());
    }
    if let Some(parent) = &pinned.follows {
        return Ok(Base {
            commit: along_parent(git, checkout, parent, &pinned.commit)?,
            ..pinned.clone()
        });
    }
    let Some(mut base) = fork_point(git, checkout)? else {
        return past_pulls(git, checkout.branch.as_deref(), pinned);
    };
    // The merge base has moved since the base was pinned, as after a rebase or a merge.
    if base.fork != pinned.fork {
        base.commit = short_of_own_work(git, checkout, &pinned.commit, base.commit)?;
        return Ok(base);
    }
    if base.commit == pinned.commit {
        return Ok(pinned.clone());
    }
    // The review began on the default branch, and what was pulled there still does not count.
    past_pulls(git, base.name.as_deref(), pinned)
}

/// The base that a user named. A branch stands for where HEAD left it, as in a pull request.
pub fn named(git: &Git, revision: &str) -> Result<Base> {
    let mut commit = git.resolve(revision)?.with_context(|| {
        let cause = match is_shallow(git) {
            true => "; this clone is shallow, so fetch it with its history",
            false => "",
        };
        format!("the base {revision:?} is not a commit here{cause}")
    })?;
    // An id needs no name beside it, and a name such as `HEAD~2` will soon mean another commit.
    let is_id = commit.as_str().starts_with(revision);
    let is_relative = revision.starts_with('@') || revision.starts_with("HEAD");
    if branch_ref(git, revision)?.is_some() && git.resolve(git.head_name())?.is_some() {
        commit = shared_with(git, &[commit.as_str()])?.unwrap_or(commit);
    }
    Ok(Base {
        is_fixed: true,
        ..Base::new(commit, (!is_id && !is_relative).then(|| revision.into()))
    })
}

/// A base that keeps to the merge base with `branch`.
pub fn following(git: &Git, checkout: &Checkout, branch: &str) -> Result<Base> {
    let commit = named(git, branch)?.commit;
    let parent = branch_ref(git, branch)?
        .with_context(|| format!("{branch:?} is not a branch, so it cannot be followed"))?;
    ensure!(
        !is_checked_out(checkout, &parent),
        "{branch} is the branch under review, so it cannot be followed"
    );
    let base = Base {
        follows: Some(parent.clone()),
        ..Base::new(commit, short_name(&parent))
    };
    advanced(git, checkout, &base)
}

/// Why the changes since `base` may not be the ones that the user means.
pub fn warning(git: &Git, checkout: &Checkout, base: &Base) -> Result<Option<String>> {
    if is_cut_off(git, checkout, base)? {
        return Ok(Some(SHALLOW.into()));
    }
    let (Some(name), Some(_)) = (&base.name, &checkout.commit) else {
        return Ok(None);
    };
    if let Some(parent) = &base.follows
        && git.resolve(parent)?.is_none()
    {
        return Ok(Some(format!(
            "{name}, which the base follows, is gone, so its work may count as changed; \
             `start --base` sets another"
        )));
    }
    if base.is_fixed
        && let Some(parent) = branch_ref(git, name)?
        && !is_checked_out(checkout, &parent)
        && along_parent(git, checkout, &parent, &base.commit)? != base.commit
    {
        return Ok(Some(format!(
            "{name} has moved on from the base, and its newer work counts as changed; \
             `start --base {name} --follow` leaves that out"
        )));
    }
    Ok(None)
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
        Some(reached) if !git.is_ancestor(&reached, from)? => Ok(reached),
        _ => Ok(from.clone()),
    }
}

/// Where the work leaves the branch `parent` now, given that it once left it at `pinned`.
fn along_parent(
    git: &Git,
    checkout: &Checkout,
    parent: &str,
    pinned: &CommitId,
) -> Result<CommitId> {
    if git.resolve(parent)?.is_none() {
        return Ok(pinned.clone());
    }
    // The work may be rebased on the parent's upstream, or still stand on commits that the parent
    // has since rewritten. So the newest commit that it shares with any of these counts.
    let mut candidates = vec![parent.to_owned()];
    candidates.extend(upstream_of(git, parent.strip_prefix("refs/heads/"))?);
    candidates.extend(git.ask(&["merge-base", "--fork-point", parent, git.head_name()])?);
    candidates.extend(git.resolve(pinned.as_str())?.map(|it| it.to_string()));
    let candidates: Vec<_> = candidates.iter().map(String::as_str).collect();
    match shared_with(git, &candidates)? {
        Some(shared) => short_of_own_work(git, checkout, pinned, shared),
        None => Ok(pinned.clone()),
    }
}

/// Advances `pinned` to `merge_base`, but not past the branch's own commits.
///
/// If the merge base is HEAD itself, the other branch may have been fast-forwarded to this one.
/// Advancing all the way would then empty the review.
fn short_of_own_work(
    git: &Git,
    checkout: &Checkout,
    pinned: &CommitId,
    merge_base: CommitId,
) -> Result<CommitId> {
    let may_have_landed =
        checkout.branch.is_some() && checkout.commit.as_ref() == Some(&merge_base);
    if may_have_landed && git.resolve(pinned.as_str())?.is_some() {
        return past_upstream(git, checkout, pinned, &merge_base);
    }
    Ok(merge_base)
}

/// Advances `pinned` to the newest commit that HEAD has from the upstream of `branch`. What went
/// the other way, by a push, is the work under review and does not move it.
fn past_pulls(git: &Git, branch: Option<&str>, pinned: &Base) -> Result<Base> {
    let (Some(branch), Some(upstream)) = (branch, upstream_of(git, branch)?) else {
        return Ok(pinned.clone());
    };
    if shared_with(git, &[&upstream])?.is_none_or(|shared| shared == pinned.commit) {
        return Ok(pinned.clone());
    }
    let upstream_log = reflog::of_ref(git, &upstream)?;
    let branch_log = reflog::of_ref(git, &format!("refs/heads/{branch}"))?;
    let pushed = upstream_log.iter().filter(|entry| entry.is_push());
    let committed = branch_log.iter().filter(|entry| entry.is_commit());
    let ours: Vec<_> = pushed.chain(committed).map(|entry| &entry.commit).collect();

    for fetched in upstream_log.iter().rev().filter(|entry| !entry.is_push()) {
        let Some(shared) = shared_with(git, &[fetched.commit.as_str()])? else {
            break;
        };
        if git.is_ancestor(&shared, &pinned.commit)? {
            break;
        }
        if !ours.contains(&&shared) {
            return Ok(Base::new(shared, short_name(&upstream)));
        }
    }
    Ok(pinned.clone())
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
    reflog::last_taken_in(git, branch)
}

/// Whether `base` stands in for a merge base that a shallow clone does not reach back to.
pub fn is_cut_off(git: &Git, checkout: &Checkout, base: &Base) -> Result<bool> {
    let Some(head) = checkout.commit.as_ref().filter(|_| is_shallow(git)) else {
        return Ok(false);
    };
    let shares_nothing_with = |other: &str| Ok(git.merge_base(head.as_str(), &[other])?.is_none());
    if base.is_fixed || base.follows.is_some() {
        return match &base.name {
            Some(name) if branch_ref(git, name)?.is_some() => {
                shares_nothing_with(base.commit.as_str())
            }
            _ => Ok(false),
        };
    }
    let default = default_branch(git)?;
    if default.is_none_or(|default| checkout.branch != Some(default.name)) {
        return Ok(base.fork.is_none());
    }
    match upstream_of(git, checkout.branch.as_deref())? {
        Some(upstream) => shares_nothing_with(&upstream),
        None => Ok(false),
    }
}

pub fn is_shallow(git: &Git) -> bool {
    git.common_folder.join("shallow").exists()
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
        ..Base::new(commit, Some(default.name))
    }))
}

/// The newest commit that the work tree shares with any of `others`.
fn shared_with(git: &Git, others: &[&str]) -> Result<Option<CommitId>> {
    let Some(through_head) = git.merge_base(git.head_name(), others)? else {
        return Ok(None);
    };
    // In the middle of a merge, the work tree also holds what is being merged.
    if let Some(merging) = git.merging()
        && let Some(through_merge) = git.merge_base(&merging, others)?
        && git.is_ancestor(&through_head, &through_merge)?
    {
        return Ok(Some(through_merge));
    }
    Ok(Some(through_head))
}

/// The ref that `branch` tracks, if that exists.
fn upstream_of(git: &Git, branch: Option<&str>) -> Result<Option<String>> {
    let refs = git.usual_refs()?;
    let upstream = branch.and_then(|branch| refs.branch(branch)?.upstream.clone());
    match upstream {
        Some(name) => Ok(refs.existing(git, &[name])?.pop()),
        None => Ok(None),
    }
}

/// The full name of the local or remote branch that `revision` names, if it names one.
fn branch_ref(git: &Git, revision: &str) -> Result<Option<String>> {
    let args = ["rev-parse", "-q", "--verify", "--symbolic-full-name"];
    let name = git.ask(&[&args[..], &["--end-of-options", revision]].concat())?;
    Ok(name.filter(|name| name.starts_with("refs/heads/") || name.starts_with("refs/remotes/")))
}

/// `refs/remotes/origin/main` is `origin/main` to a person.
fn short_name(full_name: &str) -> Option<String> {
    full_name.splitn(3, '/').last().map(String::from)
}

/// Whether a branch's full name is that of the one checked out.
fn is_checked_out(checkout: &Checkout, full_name: &str) -> bool {
    let name = full_name.strip_prefix("refs/heads/");
    name.is_some() && name == checkout.branch.as_deref()
}
