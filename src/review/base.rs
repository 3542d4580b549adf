//! A review's base: where it was pinned, and what upstream has brought to it since.
//!
//! The base's commit can come to hold the review's own work, once that is pushed or merged. So the
//! base's files are not that commit's, but the pinned commit's with only upstream's work merged in.

use anyhow::{Result, ensure};

use super::current::Review;
use crate::compare::{self, Conflicts, Snapshot};
use crate::model::{Base, CommitId, Error};
use crate::vcs::{BaseMove, Intake};

/// Today's base. `None` outside a repository.
pub(super) fn find(review: &Review) -> Result<Option<Base>> {
    let Some((vcs, checkout)) = review.repository()? else {
        return Ok(None);
    };
    let pinned = review.pinned_base()?;
    let base = match pinned {
        // What is checked out here says nothing about the base of another branch's review.
        Some(pinned) if review.context.caller.review.is_some() => pinned.clone(),
        _ => vcs.base(checkout, pinned)?,
    };
    if pinned == Some(&base) {
        ensure!(vcs.has_commit(&base.commit)?, Error::BaseGone(base.commit));
    }
    Ok(Some(base))
}

/// The base of a review that is not stored yet, if a turn is under way whose commits a new base
/// would hide. They are hidden on a default branch with no upstream, and once they are pushed.
pub(super) fn before_turn(review: &Review) -> Result<Option<Base>> {
    let Ok(store) = review.sources.store() else {
        return Ok(None);
    };
    let turns = store.turns(&review.context.workspace.worktree())?;
    let Some(turn) = turns.iter().find(|turn| turn.end.is_none()) else {
        return Ok(None);
    };
    let (Some((vcs, checkout)), (Some(mut start), _)) = (
        review.repository()?,
        store.snapshot_commits(turn.checkpoint)?,
    ) else {
        return Ok(None);
    };
    if checkout.commit.as_ref() == Some(&start) || !vcs.has_commit(&start)? {
        return Ok(None);
    }
    if let Some(accepted) = review
        .earlier
        .last()
        .and_then(|it| it.owner.commit.as_ref())
        && vcs.shared_commit(&start, accepted)?.as_ref() == Some(&start)
    {
        start = accepted.clone();
    }
    let fresh = vcs.base(checkout, None)?.commit;
    // A reset, perhaps with a forced push, has taken commits off the default branch.
    let has_dropped_commits = checkout.commit.as_ref() == Some(&fresh)
        && fresh != start
        && vcs
            .plain_git()
            .map_or(Ok(false), |git| git.is_on_default_branch(checkout))?;
    let hides_nothing = !has_dropped_commits && vcs.shared_commit(&fresh, &start)? == Some(fresh);
    if hides_nothing || !vcs.went_on_from(checkout, &start)? {
        return Ok(None);
    }
    Ok(Some(Base::new(start, None)))
}

/// The commit that today's base has advanced from. It is today's own if the user chose that, or if
/// the pinned one was pruned.
pub fn first_commit(review: &Review) -> Result<Option<CommitId>> {
    let (Some((vcs, _)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(None);
    };
    if let Some(pinned) = review.pinned_base()?
        && !base.is_fixed
        && pinned.commit != base.commit
        && vcs.has_commit(&pinned.commit)?
    {
        return Ok(Some(pinned.commit.clone()));
    }
    Ok(Some(base.commit.clone()))
}

pub(super) fn files(review: &Review) -> Result<Snapshot> {
    carry_to_today(review, Snapshot::of(first_commit(review)?))
}

/// `snapshot` on today's base, with upstream's work merged in.
pub fn carry_to_today(review: &Review, mut snapshot: Snapshot) -> Result<Snapshot> {
    let (Some((vcs, _)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(snapshot);
    };
    match snapshot.base.clone() {
        Some(then) if then != base.commit && vcs.has_commit(&then)? => {
            let moved = match base.is_fixed {
                true => BaseMove::whole(&then, &base.commit),
                false => review.base_move(&then, &base.commit)?,
            };
            compare::rebase(&review.sources, snapshot, &moved, Conflicts::ShowResolution)
        }
        // With the old base pruned nothing can be merged, and upstream's work shows as a change.
        _ => {
            snapshot.base = Some(base.commit.clone());
            Ok(snapshot)
        }
    }
}

pub(super) fn find_move(review: &Review, from: &CommitId, onto: &CommitId) -> Result<BaseMove> {
    let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(BaseMove::whole(from, onto));
    };
    let upstream = base.name.as_deref();
    // The base goes back after a reset, and once all the work has landed. Only upstream's steps
    // are undone.
    if vcs.is_ancestor(onto, from)? {
        let steps = vcs
            .intakes(checkout, onto, from, upstream)?
            .into_iter()
            .rev();
        return Ok(BaseMove {
            intakes: steps.map(|it| Intake::new(&it.onto, &it.from)).collect(),
            ..BaseMove::whole(from, onto)
        });
    }
    // The user may have pinned a later base since, and nothing before that is under review.
    let pinned = review.pinned_base()?.map(|base| &base.commit);
    let start = match pinned.filter(|&pinned| pinned != from && !base.is_fixed) {
        Some(pinned) if vcs.shared_commit(from, pinned)?.as_ref() == Some(from) => pinned,
        _ => from,
    };
    let mut moved = BaseMove::whole(from, start);
    if start != onto {
        let intakes = vcs.intakes(checkout, start, onto, upstream)?;
        moved.intakes.extend(intakes);
        moved.onto = onto.clone();
    }
    Ok(moved)
}
