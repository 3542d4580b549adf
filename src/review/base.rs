//! Choosing the commit that a changeset is measured against.

use anyhow::{Context, Result, ensure};

use crate::store::Base;
use crate::workspace::{Git, Head, Workspace};

/// The base of a review that begins now.
pub(super) fn fresh(git: &Git, head: &Head) -> Result<Base> {
    let plain = |commit, name| Base {
        commit,
        name,
        fork: None,
        is_fixed: false,
    };
    let Some(commit) = &head.commit else {
        return Ok(plain(git.empty_tree()?, Some("empty tree".into())));
    };
    if let Some(base) = fork_point(git, head)? {
        return Ok(base);
    }
    if let Some(upstream) = upstream(git, head)?
        && let Some(shared) = shared_with(git, &[&upstream])?
    {
        return Ok(plain(
            shared,
            upstream.splitn(3, '/').last().map(String::from),
        ));
    }
    Ok(plain(commit.clone(), None))
}

/// What `pinned` has become. It moves on with the merge base, given the `head` of its branch.
pub(super) fn advanced(git: &Git, head: Option<&Head>, pinned: &Base) -> Result<Base> {
    if let Some(head) = head.filter(|head| !pinned.is_fixed && head.commit.is_some())
        && let Some(base) = fork_point(git, head)?.filter(|base| base.fork != pinned.fork)
    {
        // With HEAD as the merge base, the default branch may have taken in this one, and not the other way round.
        let may_have_landed = head.branch.is_some()
            && base.fork == head.commit
            && git.commit(&pinned.commit)?.is_some();
        let commit = if may_have_landed {
            caught_up(git, head, &pinned.commit, &base.commit)?
        } else {
            base.commit
        };
        return Ok(Base { commit, ..base });
    }
    ensure!(
        git.has_object(&pinned.commit)?,
        "the review's base {} no longer exists; set another with `start --base REV`",
        pinned.commit
    );
    Ok(pinned.clone())
}

/// The newest commit here that is also upstream, whatever the review's base is. `None` if there is no upstream.
pub(super) fn upstream_point(git: &Git, head: &Head) -> Result<Option<String>> {
    let base = head.commit.as_ref().map(|_| fresh(git, head)).transpose()?;
    Ok(base
        .filter(|base| base.name.is_some())
        .map(|base| base.commit))
}

/// `from`, moved on towards `to` as far as the branch took commits in. Those that it made itself are not passed.
pub(super) fn caught_up(git: &Git, head: &Head, from: &str, to: &str) -> Result<String> {
    let taken = head
        .branch
        .as_ref()
        .map(|branch| git.last_taken_in(branch))
        .transpose()?
        .flatten();
    let Some(taken) = taken else {
        return Ok(from.into());
    };
    Ok(git
        .merge_base(to, &[from, &taken])?
        .unwrap_or_else(|| from.into()))
}

/// Whether `base` stands in for a merge base that a shallow clone does not reach back to.
pub(super) fn is_cut_off(git: &Git, head: &Head, base: &Base) -> Result<bool> {
    if !git.is_shallow() || head.commit.is_none() {
        return Ok(false);
    }
    let wanted = match &base.name {
        Some(name) if base.is_fixed && git.is_branch(name)? => Some(base.commit.clone()),
        _ if base.is_fixed => None,
        _ if default_branch(git)?.is_some_and(|(name, _)| head.branch == Some(name)) => {
            upstream(git, head)?
        }
        _ => return Ok(base.fork.is_none()),
    };
    wanted.map_or(Ok(false), |other| {
        Ok(git.merge_base("HEAD", &[&other])?.is_none())
    })
}

/// The base that a user named. A branch stands for where HEAD left it, as in a pull request.
pub(super) fn named(workspace: &Workspace, revision: &str) -> Result<Base> {
    let git = workspace
        .git()
        .context("this folder is not in a git repository, so there is no base to set")?;
    let commit = git
        .commit(revision)?
        .with_context(|| format!("the base {revision:?} is not a commit here"))?;
    let is_branch = git.is_branch(revision)? && git.commit("HEAD")?.is_some();
    let shared = if is_branch {
        shared_with(git, &[&commit])?
    } else {
        None
    };
    let name = (!commit.starts_with(revision)
        && !revision.starts_with(['@'])
        && !revision.starts_with("HEAD"))
    .then(|| revision.into());
    Ok(Base {
        commit: shared.unwrap_or(commit),
        name,
        fork: None,
        is_fixed: true,
    })
}

/// The merge base with the default branch. `None` on that branch, or if there is none.
fn fork_point(git: &Git, head: &Head) -> Result<Option<Base>> {
    let Some((name, refs)) =
        default_branch(git)?.filter(|(name, _)| head.branch.as_ref() != Some(name))
    else {
        return Ok(None);
    };
    let shared = shared_with(git, &refs.iter().map(String::as_str).collect::<Vec<_>>())?;
    Ok(shared.map(|commit| Base {
        fork: Some(commit.clone()),
        commit,
        name: Some(name),
        is_fixed: false,
    }))
}

/// The newest commit that the work tree shares with any of `others`. In a merge, it holds what is being merged too.
fn shared_with(git: &Git, others: &[&str]) -> Result<Option<String>> {
    let ours = git.merge_base("HEAD", others)?;
    let Some((ours, merging)) = ours.as_ref().zip(git.merging()) else {
        return Ok(ours);
    };
    match git.merge_base(&merging, others)? {
        Some(theirs) if git.merge_base(ours, &[&theirs])?.as_ref() == Some(ours) => {
            Ok(Some(theirs))
        }
        _ => Ok(Some(ours.clone())),
    }
}

/// The ref that the branch tracks, if that exists.
fn upstream(git: &Git, head: &Head) -> Result<Option<String>> {
    let Some(branch) = &head.branch else {
        return Ok(None);
    };
    let name = git
        .refs("%(upstream)", &[&format!("refs/heads/{branch}")])?
        .into_iter()
        .next();
    let Some(name) = name.filter(|name| !name.is_empty()) else {
        return Ok(None);
    };
    Ok(git.commit(&name)?.and(Some(name)))
}

/// Its name and its refs. Local and remote ones all count, since a branch may be rebased on either.
fn default_branch(git: &Git) -> Result<Option<(String, Vec<String>)>> {
    let heads = git.refs("%(symref:lstrip=2)", &["refs/remotes/*/HEAD"])?;
    let mut declared: Vec<_> = heads
        .iter()
        .filter_map(|target| target.split_once('/'))
        .collect();
    declared.sort_by_key(|&(remote, _)| remote != "origin");
    let usual = [
        Some("main"),
        Some("master"),
        git.setting("init.defaultbranch"),
        Some("trunk"),
        Some("develop"),
    ];
    let usual = usual
        .into_iter()
        .flatten()
        .filter(|name| !name.is_empty())
        .map(|name| ("origin", name));
    for (remote, name) in declared.into_iter().chain(usual) {
        let places = [
            "heads",
            "remotes/origin",
            "remotes/upstream",
            &format!("remotes/{remote}"),
        ];
        let wanted = places.map(|place| format!("refs/{place}/{name}"));
        let mut refs = git.refs("%(refname)", &wanted.each_ref().map(String::as_str))?;
        refs.retain(|found| wanted.contains(found));
        if !refs.is_empty() {
            return Ok(Some((name.into(), refs)));
        }
    }
    Ok(None)
}
