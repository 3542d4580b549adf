//! Which commits are a branch's own work. Once upstream has them too, only the reflogs can tell.

use std::collections::HashSet;

use anyhow::Result;

use super::default_branch::default_branch;
use super::intakes::{Commits, History};
use super::reflog::{self, ReflogEntry};
use super::repository::Git;
use crate::model::{Checkout, CommitId};
use crate::vcs::Intake;

/// How many of a ref's moves are searched.
const MAX_MOVES: usize = 2000;

/// What came from upstream, as the base moved from the commit `from` to `onto`.
pub fn intakes(
    git: &Git,
    checkout: &Checkout,
    from: &CommitId,
    onto: &CommitId,
    upstream: Option<&str>,
) -> Result<Vec<Intake>> {
    let log = moves_of(git, checkout)?;
    let tips: Vec<_> = log.iter().rev().map(|entry| &entry.commit).collect();
    let history = History::read(git, from, onto, &tips)?;
    let default = default_branch(git)?.map(|default| default.name);
    let is_upstream = |name: &str| {
        let mut upstreams = default.as_deref().into_iter().chain(upstream);
        upstreams.any(|it| name == it || name.ends_with(&format!("/{it}")))
    };

    let mut own = Commits::new();
    // These came from a branch that is not upstream, and may have been made for this one.
    let mut borrowed = Commits::new();
    for (index, entry) in log.iter().enumerate() {
        if let Some(foot) = entry.rebased_onto() {
            let below = history.up_to(&foot);
            let rebased = history.up_to(&entry.commit).into_iter();
            own.extend(rebased.filter(|commit| !below.contains(commit)));
        } else if entry.makes_a_commit() {
            own.insert(&entry.commit);
        }
        match entry.created_from() {
            Some(start) if start == "HEAD" || is_upstream(start) => {
                borrowed.extend(history.up_to(&entry.commit));
            }
            Some(_) => own.extend(history.up_to(&entry.commit)),
            None => {}
        }
        if index > 0 && entry.merged_branch().is_some_and(|name| !is_upstream(name)) {
            let had = history.up_to(&log[index - 1].commit);
            borrowed.extend(history.up_to(&entry.commit).difference(&had));
        }
    }
    if !borrowed.is_empty() {
        let made_here = commits_made_here(git)?;
        own.extend(borrowed.into_iter().filter(|it| made_here.contains(*it)));
    }
    Ok(history.intakes(&own))
}

/// The commits that git made in this work tree, on any branch.
pub fn commits_made_here(git: &Git) -> Result<HashSet<CommitId>> {
    let log = reflog::of_head(git, MAX_MOVES)?.into_iter();
    let made = log.filter(ReflogEntry::makes_a_commit);
    Ok(made.map(|entry| entry.commit).collect())
}

/// Whether what is checked out went on from `commit`, even if that was then rewritten.
pub fn went_on_from(git: &Git, checkout: &Checkout, commit: &CommitId) -> Result<bool> {
    let Some(head) = &checkout.commit else {
        return Ok(false);
    };
    let is_it = |entry: &ReflogEntry| entry.commit == *commit;
    Ok(git.is_ancestor(commit, head)?
        || moves_of(git, checkout)?.iter().any(is_it)
        || *commit == git.empty_tree()?)
}

/// The moves of the branch, or of a detached HEAD since it was detached. Oldest first.
fn moves_of(git: &Git, checkout: &Checkout) -> Result<Vec<ReflogEntry>> {
    let Some(branch) = &checkout.branch else {
        let mut log = reflog::of_head(git, MAX_MOVES)?;
        let last_switch = log.iter().rposition(|entry| entry.switch().is_some());
        return Ok(log.split_off(last_switch.unwrap_or(0)));
    };
    if git.branch_tip(branch)?.is_none() {
        return Ok(Vec::new());
    }
    let mut log = reflog::of_ref(git, &format!("refs/heads/{branch}"))?;
    Ok(log.split_off(log.len().saturating_sub(MAX_MOVES)))
}
