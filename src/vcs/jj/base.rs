//! Choosing the commit that a stack is measured against. `doc/jujutsu.md` has the rules.

use anyhow::{Context, Result, ensure};

use super::files;
use super::repository::{Jj, quoted};
use super::revisions::{self, in_git};
use crate::model::{Base, Checkout, CommitId};

const STALE: &str = "this workspace is stale, so the changed files may be the wrong ones; \
    run `jj workspace update-stale`";

/// The base of a review that begins now, or what a `pinned` one has become.
pub fn find(jj: &Jj, checkout: &Checkout, pinned: Option<&Base>) -> Result<Base> {
    if let Some(pinned) = pinned {
        if pinned.is_fixed {
            return Ok(pinned.clone());
        }
        if let Some(parent) = &pinned.follows {
            return Ok(Base {
                commit: fork_from(jj, parent)?.unwrap_or_else(|| pinned.commit.clone()),
                ..pinned.clone()
            });
        }
    }
    match (on_trunk(jj, checkout, pinned)?, pinned) {
        (Some(base), _) => Ok(base),
        (None, Some(pinned)) => Ok(pinned.clone()),
        (None, None) => Ok(Base::new(in_git(jj, jj.graph()?.head())?, None)),
    }
}

/// The newest commit of the trunk below the review's own changes. `None` if there is no trunk.
pub fn on_trunk(jj: &Jj, checkout: &Checkout, pinned: Option<&Base>) -> Result<Option<Base>> {
    let graph = jj.graph()?;
    let mut pinned_change = None;
    // Once a merge of the trunk has landed, what it took in is behind its second parent.
    for commit in graph.whole_trunk_below() {
        if !checkout.changes.contains(&commit.change) {
            let commit = in_git(jj, &commit.id)?;
            return Ok(Some(Base {
                fork: Some(commit.clone()),
                ..Base::new(commit, graph.trunk_name().map(String::from))
            }));
        }
        // The work was squashed into the base's own change, so only the old commit is without it.
        let find_change = || Some(revisions::find_one(jj, pinned?.commit.as_str())?.change);
        if pinned_change.get_or_insert_with(find_change).as_ref() == Some(&commit.change) {
            return Ok(pinned.cloned());
        }
    }
    Ok(None)
}

/// The base that a user named. A bookmark stands for where the stack leaves it.
pub fn named(jj: &Jj, revision: &str) -> Result<Base> {
    let commit = revisions::resolve(jj, revision)?;
    let commit = commit.with_context(|| format!("the base {revision:?} is not a commit here"))?;
    // Any other revset would mislead as a name, since it may soon mean another commit.
    let base = match bookmark_ref(jj, revision)? {
        Some(bookmark) => Base::new(
            fork_from(jj, &bookmark)?.unwrap_or(commit),
            Some(revision.into()),
        ),
        None => Base::new(commit, None),
    };
    Ok(Base {
        is_fixed: true,
        ..base
    })
}

/// A base that keeps to where the stack leaves `bookmark`.
pub fn following(jj: &Jj, bookmark: &str) -> Result<Base> {
    let base = named(jj, bookmark)?;
    let parent = bookmark_ref(jj, bookmark)?
        .with_context(|| format!("{bookmark:?} is not a bookmark, so it cannot be followed"))?;
    let on_working_copy = format!("{} & {}", jj.here(), revset_of(&parent));
    ensure!(
        revisions::find(jj, &on_working_copy)?.is_empty(),
        "{bookmark} is on the working copy, so it cannot be followed"
    );
    Ok(Base {
        is_fixed: false,
        follows: Some(parent),
        ..base
    })
}

pub fn warnings(jj: &Jj, checkout: &Checkout, base: &Base) -> Result<Vec<String>> {
    let mut warnings = Vec::from_iter(is_stale(jj)?.then(|| STALE.to_owned()));
    if let Some(parent) = &base.follows
        && fork_from(jj, parent)?.is_none()
    {
        warnings.push(format!(
            "{}, which the base follows, is gone, so its work may count as changed; \
             `start --base` sets another",
            base.name.as_deref().unwrap_or(parent)
        ));
    }
    if base.is_fixed && is_left_behind(jj, checkout, &base.commit)? {
        warnings.push(format!(
            "the stack was rebased off its base, {base}, so upstream's newer work counts as \
             changed; `start --base` sets another"
        ));
    }
    Ok(warnings)
}

/// Whether a commit was rewritten on a newer trunk, along with the stack above it.
fn is_left_behind(jj: &Jj, checkout: &Checkout, base: &CommitId) -> Result<bool> {
    let (Some(head), Some(trunk)) = (&checkout.commit, on_trunk(jj, checkout, None)?) else {
        return Ok(false);
    };
    let shared = jj.git.shared_commit(base, head)?;
    Ok(shared.is_some_and(|it| it != *base) && !jj.git.is_ancestor(&trunk.commit, base)?)
}

/// Whether another workspace has moved this one's commit, and the files have not followed.
fn is_stale(jj: &Jj) -> Result<bool> {
    let on_disk = jj.location.working_copy().filter(|_| jj.stand_in.is_none());
    let Some(on_disk) = on_disk.filter(|it| it.operation != jj.operation()) else {
        return Ok(false);
    };
    let graph = jj.graph()?;
    let now = graph.working_copy();
    let then = revisions::find_one(jj, &format!("at_operation({}, @)", on_disk.operation));
    match then {
        // A new description moves it too, but changes no file.
        Some(then) if then.parents != now.parents => {
            Ok(!files::between(jj, &then.id, &now.id)?.paths.is_empty())
        }
        _ => Ok(false),
    }
}

/// Where the stack leaves a bookmark. `None` if that is gone.
fn fork_from(jj: &Jj, bookmark_ref: &str) -> Result<Option<CommitId>> {
    let fork = format!("heads(::{}- & ::{})", jj.here(), revset_of(bookmark_ref));
    let found = revisions::find(jj, &fork)?;
    found.first().map(|fork| in_git(jj, &fork.id)).transpose()
}

/// Git's full name for the bookmark that `revision` names, if it names one. It is stored in that
/// form, so that either back end can read it.
fn bookmark_ref(jj: &Jj, revision: &str) -> Result<Option<String>> {
    let candidates = match revision.rsplit_once('@') {
        Some((name, remote)) => vec![format!("refs/remotes/{remote}/{name}")],
        None => vec![
            format!("refs/heads/{revision}"),
            format!("refs/remotes/{revision}"),
        ],
    };
    for candidate in candidates {
        if !revisions::find(jj, &revset_of(&candidate))?.is_empty() {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}

fn revset_of(bookmark_ref: &str) -> String {
    if let Some(name) = bookmark_ref.strip_prefix("refs/heads/") {
        return format!("bookmarks(exact:{})", quoted(name));
    }
    let remote_and_name = bookmark_ref.strip_prefix("refs/remotes/");
    match remote_and_name.and_then(|it| it.split_once('/')) {
        Some((remote, name)) => {
            let (name, remote) = (quoted(name), quoted(remote));
            format!("remote_bookmarks(exact:{name}, exact:{remote})")
        }
        None => "none()".into(),
    }
}
