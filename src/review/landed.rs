//! The other open reviews whose work has been merged or squashed into this review's base.
//!
//! What is unread in one of them is unread here too, or a merge would hide it. The first mark or
//! accept here passes that work on to this review, so that it is asked for only once.

use anyhow::Result;

use super::current::{self, Review};
use super::same_edits;
use super::writing::Writing;
use crate::compare::{self, Conflicts, Diff, Revision, Snapshot};
use crate::model::{Checkout, CommitId};
use crate::store::{PassedOn, ReviewRecord, Store};
use crate::vcs::{BaseMove, Landing, OwnCommits, Vcs};

pub struct Landed<'a> {
    /// Measured against this review's base.
    pub review: Review<'a>,
    /// That base, with whatever of the work has not landed.
    pub whole_work: Snapshot,
    /// The part of the work that is in the base.
    pub landed_part: Diff<'a>,
}

struct Found {
    record: ReviewRecord,
    landing: Landing,
    /// The last commit of its work that has landed, itself or as a copy.
    last_landed: CommitId,
    /// The record of that commit's being passed on, if it was.
    passed_on: Option<PassedOn>,
}

/// Those whose unread work this review's stored read text does not account for.
pub fn pending<'a>(review: &Review<'a>) -> Result<Vec<Landed<'a>>> {
    if !has_new_base(review)? {
        return Ok(Vec::new());
    }
    load(review, |found| found.passed_on.is_none())
}

/// Also those that were passed on to this review.
pub fn all<'a>(review: &Review<'a>) -> Result<Vec<Landed<'a>>> {
    let id = review.record.as_ref().map(|record| record.id);
    load(review, |found| {
        let passed_on = found.passed_on.as_ref();
        passed_on.is_none_or(|it| Some(it.heir) == id)
    })
}

/// Call it before a read text is stored, which then holds what was pending.
pub fn pass_on_at_mark(review: &Writing) -> Result<()> {
    match review.repository()? {
        // The default branch also answers for what was merged into it and is not pushed yet.
        Some((vcs, checkout)) if is_on_default_branch(vcs, checkout)? => pass_on_all(review),
        _ if has_new_base(review)? => pass_on(review, in_base(review)?),
        _ => Ok(()),
    }
}

/// Passes on all the work that is here, be it in the base or in the changeset.
pub fn pass_on_all(review: &Writing) -> Result<()> {
    match review.repository()?.and_then(|(_, it)| it.commit.as_ref()) {
        Some(head) => pass_on(review, find(review, head, Revision::WorkTree)?),
        None => Ok(()),
    }
}

fn pass_on(review: &Writing, found: Vec<Found>) -> Result<()> {
    for found in found.into_iter().filter(|it| it.passed_on.is_none()) {
        review.writer.pass_on(&PassedOn {
            review: found.record.id,
            last_commit: found.last_landed,
            heir: review.id,
        })?;
    }
    Ok(())
}

/// False if a read text was stored on today's base, so that nothing can have landed since.
fn has_new_base(review: &Review) -> Result<bool> {
    let Some(read_text) = review.stored(Store::read_text)? else {
        return Ok(true);
    };
    let (then, _upstream) = review.sources.store()?.snapshot_commits(read_text)?;
    Ok(then.as_ref() != review.base()?.map(|base| &base.commit))
}

fn load<'a>(review: &Review<'a>, is_wanted: impl Fn(&Found) -> bool) -> Result<Vec<Landed<'a>>> {
    let Some(base) = review.base()? else {
        return Ok(Vec::new());
    };
    let mut all = Vec::new();
    for found in in_base(review)?.into_iter().filter(is_wanted) {
        let (mut record, Landing { start, tip, .. }) = (found.record, found.landing);
        record.owner.commit = Some(tip.clone());
        let other = current::on_base_of(review, record)?;
        let in_commit = Revision::Commit(base.commit.clone());
        let landed_part = Diff::new(&review.sources, other.base_revision()?, in_commit)?;
        if landed_part.files().is_empty() {
            continue;
        }
        let (work, moved) = (
            Snapshot::of(Some(tip)),
            BaseMove::whole(&start, &base.commit),
        );
        all.push(Landed {
            review: other,
            whole_work: compare::rebase(&review.sources, work, &moved, Conflicts::TakeUpstream)?,
            landed_part,
        });
    }
    Ok(all)
}

fn in_base(review: &Review) -> Result<Vec<Found>> {
    match review.base()? {
        Some(base) => find(review, &base.commit, Revision::Commit(base.commit.clone())),
        None => Ok(Vec::new()),
    }
}

/// The reviews that have one of their commits in `target`, or a copy of their edits in `files`.
fn find(review: &Review, target: &CommitId, files: Revision) -> Result<Vec<Found>> {
    let records = candidates(review, target)?;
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
    let (mut with_commits, mut landings) = (Vec::new(), Vec::new());
    for ((record, _), landing) in records.iter().zip(vcs.landings(target, &works)?) {
        if let Some(landing) = landing {
            with_commits.push(*record);
            landings.push(landing);
        }
    }

    let are_squashed = same_edits::are_squashed(&review.sources, vcs, &landings, target, &files)?;
    let passed_on = review.sources.store()?.passed_on()?;
    let mut found = Vec::new();
    for (index, landing) in landings.into_iter().enumerate() {
        let record = with_commits[index];
        let squashed = are_squashed[index].then(|| landing.tip.clone());
        let Some(last_landed) = squashed.or(landing.merged.clone()) else {
            continue;
        };
        let is_it = |it: &&PassedOn| it.review == record.id && it.last_commit == last_landed;
        found.push(Found {
            passed_on: passed_on.iter().find(is_it).cloned(),
            record: record.clone(),
            landing,
            last_landed,
        });
    }
    Ok(found)
}

/// The reviews whose work this checkout would answer for, each with the commit that it began on.
fn candidates<'r>(
    review: &'r Review,
    target: &CommitId,
) -> Result<Vec<(&'r ReviewRecord, &'r CommitId)>> {
    let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(Vec::new());
    };
    // Whoever chose a base wants nothing from before it.
    if review.elsewhere.is_empty() || base.is_fixed || base.follows.is_some() {
        return Ok(Vec::new());
    }
    // Agents that work side by side take in each other's work, and only one place should ask.
    let answers_for_all = match checkout.is_stack() {
        true => checkout.worktree == Checkout::FIRST_WORKTREE,
        false => is_on_default_branch(vcs, checkout)?,
    };
    let mut candidates = Vec::new();
    for other in review.elsewhere.iter().filter(|it| !it.is_hidden) {
        let (record, owner) = (&other.record, &other.record.owner);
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

fn is_on_default_branch(vcs: &dyn Vcs, checkout: &Checkout) -> Result<bool> {
    match vcs.plain_git() {
        Some(git) => git.is_on_default_branch(checkout),
        None => Ok(false),
    }
}
