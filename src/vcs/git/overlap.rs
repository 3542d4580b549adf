//! Whether the commits of another checkout's review are also here.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use bstr::ByteSlice;
use rayon::prelude::*;

use super::ancestry::Ancestry;
use super::default_branch::default_branch;
use super::reflog::{self, ReflogEntry, Reflogs};
use super::repository::Git;
use crate::model::CommitId;
use crate::vcs::{Overlap, Work};

/// With no upstream a branch's own commits go back to the first, and only recent ones matter.
const MAX_OWN_COMMITS: &str = "--max-count=10000";

/// How `head` stands to each of `works`.
pub fn with_each(git: &Git, head: &CommitId, works: &[Work]) -> Result<Vec<Overlap>> {
    read_ancestry(git, head, works)?;
    let logs = reflog::of_branches(git)?;
    let overlap = |work| with_one(git, head, work, &logs);
    works.par_iter().map(overlap).collect()
}

/// Reads at once the history that comparing `head` with all of `works` will ask about.
pub fn read_ancestry(git: &Git, head: &CommitId, works: &[Work]) -> Result<()> {
    let mut tips = BTreeSet::from([head.to_string()]);
    for name in default_branch(git)?.map_or(Vec::new(), |it| it.refs) {
        tips.insert(git.known_commit(&name).map_or(name, CommitId::to_string));
    }
    for Work { owner, base } in works {
        tips.insert(base.to_string());
        tips.extend(owner.commit.as_ref().map(CommitId::to_string));
        if let Some(branch) = &owner.branch {
            tips.extend(git.branch_tip(branch)?.as_ref().map(CommitId::to_string));
        }
    }
    let ancestry = Ancestry::read(git, &Vec::from_iter(tips.iter().map(String::as_str)))?;
    git.answers().ancestry = ancestry;
    Ok(())
}

fn with_one(
    git: &Git,
    head: &CommitId,
    &Work { owner, base }: &Work,
    logs: &Reflogs,
) -> Result<Overlap> {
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
        if is_own_work(git, logs, live_branch, end, &shared)? {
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
fn is_own_work(
    git: &Git,
    logs: &Reflogs,
    branch: Option<&str>,
    end: &CommitId,
    commit: &CommitId,
) -> Result<bool> {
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
    let taken_in = match branch.and_then(|branch| logs.get(branch)) {
        Some(log) => reflog::last_taken_in_by(git, log)?,
        None => None,
    };
    match taken_in {
        Some(taken_in) => Ok(!git.is_ancestor(commit, &taken_in)?),
        None => Ok(true),
    }
}
