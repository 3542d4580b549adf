//! The other reviews whose work has been merged or squashed into this checkout.
//!
//! What is unread in one of them is unread here too, or a merge would hide it. What is read there
//! is read here. The first mark or accept here passes that work on to this review, so that it is
//! asked for only once.

mod search;

use anyhow::Result;

use self::search::{Found, find, is_on_default_branch};
use super::current::{self, Review};
use super::writing::Writing;
use crate::compare::{self, Conflicts, Diff, Revision, Snapshot};
use crate::model::{Base, CommitId};
use crate::store::{PassedOn, ReviewRecord, Store};
use crate::vcs::BaseMove;

/// A branch is merged soon after it is accepted, so only this many accepts are looked at.
const MAX_ACCEPTED_REVIEWS: usize = 10;

pub struct Landed<'a> {
    /// Measured against the commit that the work has landed in.
    pub review: Review<'a>,
    /// That commit.
    pub target: Snapshot,
    /// The work's last commit.
    pub tip: CommitId,
    /// The last commit of the work that has landed, itself or as a copy.
    pub last_landed: CommitId,
    /// The target, with whatever of the work has not landed.
    pub whole_work: Snapshot,
    /// The part of the work that has landed.
    pub landed_part: Diff<'a>,
}

/// Those in the base whose unread work this review's stored read text does not account for.
pub fn pending<'a>(review: &Review<'a>) -> Result<Vec<Landed<'a>>> {
    if !has_new_base(review)? {
        return Ok(Vec::new());
    }
    let mut found = in_base(review, &open_reviews(review))?;
    found.retain(|it| it.passed_on.is_none());
    load(review, found)
}

/// Those whose work was in an earlier base already, measured against that.
pub fn in_commit<'a>(review: &Review<'a>, commit: &CommitId) -> Result<Vec<Landed<'a>>> {
    let files = Revision::Commit(commit.clone());
    load(review, find(review, &open_reviews(review), commit, files)?)
}

/// Also those that were passed on to this review.
pub fn all<'a>(review: &Review<'a>) -> Result<Vec<Landed<'a>>> {
    let id = review.record.as_ref().map(|record| record.id);
    let mut found = in_base(review, &open_reviews(review))?;
    found.retain(|it| it.passed_on.as_ref().is_none_or(|it| Some(it.heir) == id));
    load(review, found)
}

/// Those that were merged into the default branch and are still in its changeset, as before a
/// push. Their read text is not yet in this review's stored one.
pub fn above_base<'a>(review: &Review<'a>) -> Result<Vec<Landed<'a>>> {
    let (Some(head), Some(base)) = (head(review)?, review.base()?) else {
        return Ok(Vec::new());
    };
    if *head == base.commit {
        return Ok(Vec::new());
    }
    let records = with_accepted_reviews(review)?;
    if records.is_empty() || !is_on_default_branch(review)? {
        return Ok(Vec::new());
    }
    let mut found = find(review, &records, head, Revision::Commit(head.clone()))?;
    found.retain(|it| it.passed_on.is_none());
    let records = Vec::from_iter(found.iter().map(|it| it.record.clone()));
    for older in in_base(review, &records)? {
        found.retain(|it| it.record.id != older.record.id || it.last_landed != older.last_landed);
    }
    load(review, found)
}

/// Call it before a read text is stored, which then holds what was pending.
pub fn pass_on_at_mark(review: &Writing) -> Result<()> {
    // The default branch also answers for what was merged into it and is not pushed yet.
    if is_on_default_branch(review)? {
        pass_on_all(review)
    } else if has_new_base(review)? {
        pass_on(review, in_base(review, &open_reviews(review))?)
    } else {
        Ok(())
    }
}

/// Passes on all the work that is here, be it in the base or in the changeset.
pub fn pass_on_all(review: &Writing) -> Result<()> {
    let Some(head) = head(review)? else {
        return Ok(());
    };
    let is_above_base = review.base()?.is_some_and(|base| base.commit != *head);
    let records = match is_above_base && is_on_default_branch(review)? {
        true => with_accepted_reviews(review)?,
        false => open_reviews(review),
    };
    pass_on(review, find(review, &records, head, Revision::WorkTree)?)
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

fn load<'a>(review: &Review<'a>, found: Vec<Found>) -> Result<Vec<Landed<'a>>> {
    let Some(base) = review.base()? else {
        return Ok(Vec::new());
    };
    let mut all = Vec::new();
    for found in found {
        let (mut record, target) = (found.record, found.target);
        record.owner.commit = Some(found.tip.clone());
        let other = current::on_base_of(review, record)?.against(Base {
            commit: target.clone(),
            ..base.clone()
        });
        let in_commit = Revision::Commit(target.clone());
        let landed_part = Diff::new(&review.sources, other.base_revision()?, in_commit)?;
        if landed_part.files().is_empty() {
            continue;
        }
        let work = Snapshot::of(Some(found.tip.clone()));
        let moved = BaseMove::whole(&found.start, &target);
        all.push(Landed {
            review: other,
            target: Snapshot::of(Some(target)),
            tip: found.tip,
            last_landed: found.last_landed,
            whole_work: compare::rebase(&review.sources, work, &moved, Conflicts::TakeUpstream)?,
            landed_part,
        });
    }
    Ok(all)
}

fn in_base(review: &Review, records: &[ReviewRecord]) -> Result<Vec<Found>> {
    let Some(Base { commit, .. }) = review.base()? else {
        return Ok(Vec::new());
    };
    find(review, records, commit, Revision::Commit(commit.clone()))
}

fn head<'r>(review: &'r Review) -> Result<Option<&'r CommitId>> {
    let checkout = review.repository()?.map(|(_, checkout)| checkout);
    Ok(checkout.and_then(|it| it.commit.as_ref()))
}

fn open_reviews(review: &Review) -> Vec<ReviewRecord> {
    let visible = review.elsewhere.iter().filter(|it| !it.is_hidden);
    visible.map(|it| it.record.clone()).collect()
}

/// The open reviews of other branches, and the last ones that were accepted there.
fn with_accepted_reviews(review: &Review) -> Result<Vec<ReviewRecord>> {
    let mut records = open_reviews(review);
    if let (Ok(store), None) = (review.sources.store(), review.context.caller.review) {
        let mut accepted = store.reviews()?;
        let is_ours = |record: &ReviewRecord| review.earlier.iter().any(|it| it.id == record.id);
        // A review that another one displaced is closed too, and has no checkout.
        accepted.retain(|it| it.closed_at.is_some() && it.owner.commit.is_some() && !is_ours(it));
        accepted.sort_by(|a, b| a.closed_at.cmp(&b.closed_at));
        records.extend(accepted.into_iter().rev().take(MAX_ACCEPTED_REVIEWS));
    }
    Ok(records)
}
