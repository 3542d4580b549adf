//! Which reviews have work in a commit, itself or as a copy.

use anyhow::Result;

use crate::compare::Revision;
use crate::model::{Checkout, CommitId};
use crate::review::current::Review;
use crate::review::same_edits;
use crate::store::{PassedOn, ReviewRecord};
use crate::vcs::OwnCommits;

pub struct Found {
    pub record: ReviewRecord,
    /// The commit that it was found in.
    pub target: CommitId,
    /// The last commit of its work.
    pub tip: CommitId,
    /// The newest commit that `tip` shares with `target`.
    pub start: CommitId,
    /// The last commit of its work that has landed, itself or as a copy.
    pub last_landed: CommitId,
    /// The record of that commit's being passed on, if it was.
    pub passed_on: Option<PassedOn>,
}

/// Those of `records` that have one of their commits in `target`, or a copy of its edits in `files`.
pub fn find(
    review: &Review,
    records: &[ReviewRecord],
    target: &CommitId,
    files: Revision,
) -> Result<Vec<Found>> {
    let records = candidates(review, records, target)?;
    let Some((vcs, _)) = review.repository()?.filter(|_| !records.is_empty()) else {
        return Ok(Vec::new());
    };
    let owners = Vec::from_iter(records.iter().map(|(record, _)| &record.owner));
    let mut works = Vec::new();
    for (&(record, base), mut commits) in records.iter().zip(vcs.own_commits(&owners)?) {
        if commits.is_empty() && record.has_commits() {
            // No log goes back that far, so only the review knows of a commit.
            commits.extend(record.owner.commit.clone());
        }
        works.push(OwnCommits { base, commits });
    }
    let landings = vcs.landings(target, &works)?;
    let are_squashed = same_edits::are_squashed(&review.sources, vcs, &landings, target, &files)?;
    let judged = Vec::from_iter(landings.iter().zip(are_squashed));

    let passed_on = review.sources.store()?.passed_on()?;
    let mut found = Vec::new();
    for of_work in judged.chunk_by(|(a, _), (b, _)| a.work == b.work) {
        let (newest, _) = of_work[0];
        let landed = of_work
            .iter()
            .find(|(landing, is_squashed)| landing.is_there || *is_squashed);
        let Some((landed, _)) = landed else { continue };
        let (record, _) = records[newest.work];
        // Upstream's later edits can hide the copy of a newer commit, which was passed on already.
        let commits = works[newest.work].commits.iter();
        let not_older = Vec::from_iter(commits.skip_while(|it| **it != landed.tip));
        let is_it = |it: &&PassedOn| it.review == record.id && not_older.contains(&&it.last_commit);
        found.push(Found {
            record: record.clone(),
            target: target.clone(),
            tip: newest.tip.clone(),
            start: newest.start.clone(),
            last_landed: landed.tip.clone(),
            passed_on: passed_on.iter().find(is_it).cloned(),
        });
    }
    Ok(found)
}

/// Those of `records` that this checkout would answer for, each with the commit that it began on.
fn candidates<'r>(
    review: &Review,
    records: &'r [ReviewRecord],
    target: &CommitId,
) -> Result<Vec<(&'r ReviewRecord, &'r CommitId)>> {
    let (Some((_, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(Vec::new());
    };
    // Whoever chose a base wants nothing from before it.
    if records.is_empty() || base.is_fixed || base.follows.is_some() {
        return Ok(Vec::new());
    }
    // Agents that work side by side take in each other's work, and only one place should ask.
    let answers_for_all = match checkout.is_stack() {
        true => checkout.worktree == Checkout::FIRST_WORKTREE,
        false => is_on_default_branch(review)?,
    };
    let mut candidates = Vec::new();
    for record in records {
        let owner = &record.owner;
        // The default branch keeps its own work under review.
        let is_upstream = !owner.is_stack() && owner.branch.is_some() && owner.branch == base.name;
        if let Some(their_base) = record.base.as_ref().filter(|it| it.commit != *target)
            && (answers_for_all || owner.worktree == checkout.worktree)
            && !is_upstream
        {
            candidates.push((record, &their_base.commit));
        }
    }
    Ok(candidates)
}

pub fn is_on_default_branch(review: &Review) -> Result<bool> {
    let Some((vcs, checkout)) = review.repository()? else {
        return Ok(false);
    };
    match vcs.plain_git() {
        Some(git) => git.is_on_default_branch(checkout),
        None => Ok(false),
    }
}
