//! Which commits are a branch's own work. Once upstream has them too, only the reflogs can tell.

use std::collections::HashSet;

use anyhow::Result;

use super::default_branch::default_branch;
use super::intakes::{Commits, History};
use super::reflog::{self, ReflogEntry};
use super::repository::Git;
use super::visits::{self, MAX_MOVES};
use crate::model::{Checkout, CommitId};
use crate::vcs::Intake;

/// What came from upstream, as the base moved from the commit `from` to `onto`.
pub fn intakes(
    git: &Git,
    checkout: &Checkout,
    from: &CommitId,
    onto: &CommitId,
    upstream: Option<&str>,
) -> Result<Vec<Intake>> {
    let log = moves_of(git, checkout)?;
    let from = reset_below(git, &log, from, onto)?.unwrap_or(from);
    // Of a branch that was deleted along with its work tree, only the last commit is known.
    let is_unlogged = log.is_empty() && is_gone(git, checkout)?;
    let tips = log.iter().rev().map(|entry| &entry.commit);
    let tips: Vec<_> = tips.chain(&checkout.commit).collect();
    let history = History::read(git, from, onto, &tips)?;
    let default = default_branch(git)?.map(|default| default.name);
    let is_upstream = |name: &str| {
        let mut upstreams = default.as_deref().into_iter().chain(upstream);
        upstreams.any(|it| name == it || name.ends_with(&format!("/{it}")))
    };

    let mut own = Commits::from_iter(checkout.commit.iter().flat_map(|tip| history.up_to(tip)));
    if !is_unlogged {
        // What upstream lacks is the branch's own, even if the log of it has expired.
        own = &own - &history.up_to(onto);
    }
    // These came from a branch that is not upstream, and may have been made for this one.
    let mut borrowed = Commits::new();
    for (index, entry) in log.iter().enumerate() {
        if let Some(start) = entry.rebased_onto() {
            let below = history.up_to(&start);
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

/// The older commit that the branch was reset to from `from`, if upstream went on from there. To
/// drop the commits between them was then the branch's own work.
fn reset_below<'l>(
    git: &Git,
    log: &'l [ReflogEntry],
    from: &CommitId,
    onto: &CommitId,
) -> Result<Option<&'l CommitId>> {
    let leaves_from = |step: &&[ReflogEntry]| step[0].commit == *from && step[1].is_reset();
    let Some([_, ReflogEntry { commit, .. }]) = log.windows(2).rfind(leaves_from) else {
        return Ok(None);
    };
    let has_dropped = !git.is_ancestor(from, onto)?
        && git.is_ancestor(commit, from)?
        && git.is_ancestor(commit, onto)?;
    Ok(has_dropped.then_some(commit))
}

/// The commits that were made on each of `owners`, oldest first. Merges are left out, and so are
/// all but the last of the commits that one rebase made.
pub fn commits_of_each(git: &Git, owners: &[&Checkout]) -> Result<Vec<Vec<CommitId>>> {
    let (logs, visits) = (reflog::of_branches(git)?, visits::read(git));
    let is_own = |entry: &&ReflogEntry| match entry.rebased_onto() {
        Some(start) => start != entry.commit,
        None => entry.makes_a_commit() && entry.taken_in().is_none(),
    };
    let mut all = Vec::new();
    for owner in owners {
        let branch = owner.branch.as_deref();
        let log = branch.and_then(|branch| logs.get(branch));
        let log = visits::with_earlier(&visits, owner, log.map_or(&[], Vec::as_slice));
        let mut commits = Vec::from_iter(log.iter().filter(is_own).map(|it| it.commit.clone()));

        // A branch that was worked on in another work tree and then deleted left only its merge.
        let merges_it = |entry: &&ReflogEntry| branch.is_some() && entry.merged_branch() == branch;
        let mut moves = visits.iter().flat_map(|visit| &visit.moves);
        if log.is_empty()
            && let Some(merged) = moves.rfind(merges_it).and_then(ReflogEntry::taken_in)
        {
            commits.extend(git.resolve(&merged)?);
        }
        all.push(commits);
    }
    Ok(all)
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
    let is_at_commit = |entry: &ReflogEntry| entry.commit == *commit;
    Ok(git.is_ancestor(commit, head)?
        || moves_of(git, checkout)?.iter().any(is_at_commit)
        || *commit == git.empty_tree()?)
}

/// The moves of the branch, and HEAD's while it was on a branch that is gone or on none. Oldest first.
fn moves_of(git: &Git, checkout: &Checkout) -> Result<Vec<ReflogEntry>> {
    let log = match &checkout.branch {
        Some(branch) if !is_gone(git, checkout)? => {
            reflog::of_ref(git, &format!("refs/heads/{branch}"))?
        }
        _ => Vec::new(),
    };
    let log = &log[log.len().saturating_sub(MAX_MOVES)..];
    Ok(visits::with_earlier(&visits::read(git), checkout, log))
}

fn is_gone(git: &Git, checkout: &Checkout) -> Result<bool> {
    match &checkout.branch {
        Some(branch) => Ok(git.branch_tip(branch)?.is_none()),
        None => Ok(false),
    }
}
