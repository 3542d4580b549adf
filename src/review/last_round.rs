//! The files as they were when a round ended, less any difference that upstream has made since.

use anyhow::{Result, ensure};

use super::context::Context;
use super::current::{self, Review};
use super::writing::Writing;
use crate::compare::{self, Budget, Conflicts, Diff, FileDiff, Revision, Snapshot};
use crate::model::{CommitId, Error, SnapshotId};
use crate::vcs::BaseMove;

/// A comment takes no snapshot of a larger changeset, which would make each comment slow.
const MAX_FILES_FOR_COMMENT: usize = 5000;

/// The review with the last round that ended on this branch: the current one, else the one that
/// was accepted before it.
pub fn review_with_last_round(context: &Context) -> Result<Review<'_>> {
    let review = current::open(context)?;
    Ok(accepted_before_first_round(&review)?.unwrap_or(review))
}

/// The review that was accepted before this one, or `None` if this one has ended a round itself.
pub fn accepted_before_first_round<'a>(review: &Review<'a>) -> Result<Option<Review<'a>>> {
    review.context.require_vcs("a round records no files")?;
    if review.rounds_ended() > 0 {
        return Ok(None);
    }
    let accepted = review.earlier.last().ok_or(Error::NoRound)?;
    current::open_by_id(review.context, accepted.id).map(Some)
}

/// From the review's last round to `to`.
pub fn since_last_round<'a>(review: &Review<'a>, to: Revision) -> Result<Diff<'a>> {
    let round = review.rounds_ended();
    let snapshot = review.stored(|store, id| store.round_snapshot(id, round))?;
    let is_pruned = round > 0 && snapshot.is_none();
    ensure!(!is_pruned, "the files of this review's rounds were pruned");
    let from = revision_of_round(review, round)?;
    Diff::new(&review.sources, from, to)
}

/// What has changed since the last round, if one has ended. Markers are left out.
pub fn changes(context: &Context) -> Result<Option<Diff<'_>>> {
    let review = match review_with_last_round(context) {
        Ok(review) => review,
        Err(error) => match Error::of(&error) {
            Some(Error::NoRound | Error::NoRepository { .. }) => return Ok(None),
            _ => return Err(error),
        },
    };
    let diff = since_last_round(&review, Revision::WorkTree)?;
    diff.ignoring_markers().map(Some)
}

/// Visits each file of [`changes`].
pub fn for_each_change(context: &Context, mut visit: impl FnMut(FileDiff)) -> Result<()> {
    if let Some(diff) = changes(context)? {
        for file in diff.load_each(&Vec::from_iter(diff.files())) {
            visit(file?);
        }
    }
    Ok(())
}

/// The files when `round` ended. Round 0 is the base.
pub fn revision_of_round(review: &Review, round: u32) -> Result<Revision> {
    match review.stored(|store, id| store.round_snapshot(id, round))? {
        Some(id) => load_with_upstream(review, id).map(Revision::Snapshot),
        None => review.base_revision(),
    }
}

/// Stores the changeset's files as they are now. If some do not fit, the review gets a note.
pub fn snapshot_changeset(review: &Writing, budget: Budget) -> Result<Snapshot> {
    let mut snapshot = review.base_files()?.clone();
    if let Some((vcs, checkout)) = review.repository()? {
        snapshot.upstream = vcs.upstream(checkout)?;
    }
    let files: Vec<_> = review.changeset()?.files().iter().collect();
    let note = compare::take_snapshot(
        &mut snapshot,
        &files,
        &review.sources,
        review.writer,
        budget,
    )?;
    review.notes.borrow_mut().extend(note);
    Ok(snapshot)
}

/// The changeset as it is now. Comments on the same state of it share one snapshot.
///
/// `None` where there is no changeset to be had, since a comment must be stored all the same.
pub fn snapshot_for_comment(review: &Writing) -> Result<Option<SnapshotId>> {
    let is_in_reach = review
        .changeset()
        .is_ok_and(|it| it.files().len() <= MAX_FILES_FOR_COMMENT);
    if !is_in_reach || review.context.workspace.vcs().is_none() {
        return Ok(None);
    }
    let snapshot = snapshot_changeset(review, Budget::ROUND)?;
    snapshot.save(review.writer).map(Some)
}

/// A stored snapshot, with what a rebase or a merge has brought in since.
pub fn load_with_upstream(review: &Review, id: SnapshotId) -> Result<Snapshot> {
    let mut snapshot = Snapshot::load(&review.sources, id)?;
    let (Some((vcs, _)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(snapshot);
    };
    let has_its_base = match &snapshot.base {
        Some(then) => *then == base.commit || vcs.has_commit(then)?,
        None => false,
    };
    if !has_its_base {
        // The snapshot's base commit was pruned, and today's base is the nearest substitute.
        snapshot.base = Some(base.commit.clone());
        return Ok(snapshot);
    }
    match upstream_move(review, snapshot.base.as_ref(), snapshot.upstream.as_ref())? {
        Some(moved) => {
            compare::rebase(&review.sources, snapshot, &moved, Conflicts::ShowResolution)
        }
        None => Ok(snapshot),
    }
}

/// From the upstream commit that the work stood on when a snapshot was taken to the one now. `None`
/// if that has not changed. `then` and `upstream` are the snapshot's two commits.
pub fn upstream_move(
    review: &Review,
    then: Option<&CommitId>,
    upstream: Option<&CommitId>,
) -> Result<Option<BaseMove>> {
    let (Some((vcs, checkout)), Some(base), Some(then)) =
        (review.repository()?, review.base()?, then)
    else {
        return Ok(None);
    };
    if *then != base.commit && vcs.has_commit(then)? {
        // A base that the user chose may hold the agent's own commits, which must still show.
        let now = if base.is_fixed {
            vcs.past_upstream(checkout, then, &base.commit)?
        } else {
            base.commit.clone()
        };
        return review.base_move(then, &now).map(Some);
    }
    // A base that has not moved says nothing of a rebase, so the upstream commit is asked.
    if let Some(then) = upstream
        && let Some(now) = vcs.upstream(checkout)?.filter(|now| now != then)
        && vcs.has_commit(then)?
    {
        let now = vcs.past_upstream(checkout, then, &now)?;
        return review.base_move(then, &now).map(Some);
    }
    Ok(None)
}
