//! Whether the commits of another checkout's review are also here.

use std::collections::HashSet;

use anyhow::Result;
use bstr::ByteSlice;

use super::default_branch::default_branch;
use super::reflog::{self, ReflogEntry};
use super::repository::Git;
use crate::model::{Checkout, CommitId};
use crate::vcs::Overlap;

/// With no upstream a branch's own commits go back to the first, and only recent ones matter.
const MAX_OWN_COMMITS: &str = "--max-count=10000";

/// How `head` stands to the work that `owner` has done since `base`.
pub fn with(git: &Git, head: &CommitId, owner: &Checkout, base: &CommitId) -> Result<Overlap> {
    let branch_tip = match &owner.branch {
        Some(branch) => git.branch_tip(branch)?,
        None => None,
    };
    let live_branch = owner.branch.as_deref().filter(|_| branch_tip.is_some());
    let mut overlap = Overlap {
        is_at_head: branch_tip.as_ref().or(owner.commit.as_ref()) == Some(head),
        shared_work: None,
        start: base.clone(),
    };

    // The branch may have been rewritten since the feedback was given, so both commits count.
    let mut ends = Vec::from_iter(branch_tip.iter().chain(&owner.commit));
    ends.dedup();
    for end in ends {
        let Some(shared) = git.shared_commit(head, end)? else {
            continue;
        };
        if git.is_ancestor(&shared, &overlap.start)? {
            continue;
        }
        if is_own_work(git, live_branch, end, &shared)? {
            overlap.shared_work = Some(shared);
            break;
        }
        overlap.start = shared;
    }
    Ok(overlap)
}

/// Whether `branch` has no commit since `start`, and HEAD's reflog does not show that its work was
/// committed, stashed or reset.
pub fn may_have_carried(git: &Git, branch: &str, start: &CommitId) -> Result<bool> {
    if git.branch_tip(branch)?.is_some_and(|tip| tip != *start) {
        return Ok(false);
    }
    let log = reflog::of_ref(git, "HEAD")?;
    let first_switch = log.iter().find_map(ReflogEntry::switch);
    let mut is_on_branch = first_switch.is_some_and(|switch| switch.from == branch);
    for entry in &log {
        if let Some(switch) = entry.switch() {
            is_on_branch = switch.to == branch;
        } else if is_on_branch && (entry.is_commit() || entry.is_reset()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The commits of HEAD that `upstream` lacks.
pub fn commits_since(git: &Git, upstream: Option<&CommitId>) -> Result<HashSet<CommitId>> {
    let mut args = vec!["rev-list", MAX_OWN_COMMITS, git.head_name(), "--not"];
    args.extend(upstream.map(CommitId::as_str));
    args.push("--");
    let output = git.run(&args)?;
    let ids = output.lines().map(|id| id.to_str_lossy().into_owned());
    Ok(ids.map(CommitId::from).collect())
}

/// Whether `commit`, which lies between a review's pinned base and `end`, is part of its work. It
/// may instead have come from the default branch, by a rebase or a merge.
fn is_own_work(git: &Git, branch: Option<&str>, end: &CommitId, commit: &CommitId) -> Result<bool> {
    let Some(default) = default_branch(git)? else {
        return Ok(true);
    };
    if !default.has(git, commit)? {
        return Ok(true);
    }
    // Work that was merged into the default branch is there up to its end.
    if commit != end && branch != Some(&default.name) {
        return Ok(false);
    }
    let taken_in = match branch {
        Some(branch) => reflog::last_taken_in(git, branch)?,
        None => None,
    };
    match taken_in {
        Some(taken_in) => Ok(!git.is_ancestor(commit, &taken_in)?),
        None => Ok(true),
    }
}
