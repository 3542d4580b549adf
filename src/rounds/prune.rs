//! `prune`: giving back the space of closed reviews, whose comments, quotes and figures stay, and
//! of old turns, plans, runs and coverage.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use bstr::ByteSlice;

use crate::model::{self, Checkout, LineRange};
use crate::review::context::Context;
use crate::review::index::ReviewIndex;
use crate::review::request::{Allowed, Effect, Request};
use crate::store::{AnchoredText, ReviewRecord, Subject, Writer};
use crate::turns::holds::{self, plans};

const MIN_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A text of up to this size stays whole. It costs little, and its comments are placed as before.
const MAX_WHOLE_TEXT_BYTES: usize = 16 << 10;

/// Of a larger text, this many lines stay on either side of a comment, so that its code can still
/// be found.
const CONTEXT_LINES: usize = 20;

#[derive(Default)]
pub struct Pruned {
    pub reviews: usize,
    pub turns: usize,
    pub plans: usize,
    pub runs: usize,
    pub covered_files: usize,
    pub bytes_before: u64,
    pub bytes_after: u64,
}

/// Prunes the reviews that were closed over 30 days ago or, with `is_all`, every closed one.
pub struct Prune {
    pub is_all: bool,
}

impl Request for Prune {
    const NAME: &'static str = "prune";
    const ALLOWED: Allowed = Allowed::Reviewer("prune");
    const EFFECT: Effect = Effect::Writes;
    type Answer = Pruned;

    fn answer(self, context: &Context) -> Result<Pruned> {
        let is_all = self.is_all;
        let Some(store) = context.store()? else {
            return Ok(Pruned::default());
        };
        let bytes_before = store.bytes_on_disk()?;
        let mut pruned = store.write(|writer| {
            let all = ReviewIndex::read(context, store)?.all;
            let due: Vec<_> = all.iter().filter(|it| is_due(it, is_all)).collect();
            for review in &due {
                writer.drop_evidence(review.id)?;
                prune_snapshots(writer, review, &all)?;
                prune_texts(writer, review)?;
            }
            let age = if is_all { Duration::ZERO } else { MIN_AGE };
            let newest_due = model::timestamp(SystemTime::now() - age);
            Ok(Pruned {
                reviews: due.len(),
                turns: prune_turns(writer, is_all)?,
                plans: prune_plans(writer, is_all)?,
                runs: writer.remove_runs_until(&newest_due)?,
                covered_files: writer.remove_coverage_until(&newest_due)?,
                bytes_before,
                bytes_after: bytes_before,
            })
        })?;
        if pruned.reviews + pruned.turns + pruned.plans + pruned.runs + pruned.covered_files > 0 {
            store.compact()?;
            pruned.bytes_after = store.bytes_on_disk()?;
        }
        Ok(pruned)
    }
}

fn is_due(review: &ReviewRecord, is_all: bool) -> bool {
    let Some(closed_at) = &review.closed_at else {
        return false;
    };
    is_all || model::is_older(closed_at, MIN_AGE)
}

/// Returns how many turns were removed. A turn that is under way, or that an agent waits on, stays.
fn prune_turns(writer: &Writer, is_all: bool) -> Result<usize> {
    let held = holds::live(writer)?;
    let mut due = writer.turns_anywhere()?;
    due.retain(|turn| !held.iter().any(|it| it.subject == Subject::Turn(turn.id)));
    due.retain(|turn| match &turn.end {
        Some(end) => is_all || model::is_older(&end.at, MIN_AGE),
        None => model::is_older(&turn.started_at, MIN_AGE),
    });
    for turn in &due {
        writer.remove_turn(turn.id)?;
    }
    Ok(due.len())
}

/// Returns how many plans were removed.
fn prune_plans(writer: &Writer, is_all: bool) -> Result<usize> {
    let mut count = 0;
    for (id, created_at) in writer.plan_times()? {
        if is_all || model::is_older(&created_at, MIN_AGE) {
            count += usize::from(plans::remove_unless_held(writer, id)?);
        }
    }
    Ok(count)
}

/// Drops a closed review's snapshots, except what its branch's next review needs of the accept.
fn prune_snapshots(writer: &Writer, review: &ReviewRecord, all: &[ReviewRecord]) -> Result<()> {
    // Hashes are enough to count the files that were reviewed.
    if let Some(read_text) = writer.read_text(review.id)? {
        writer.set_read_text(review.id, writer.add_snapshot_of_hashes(read_text)?)?;
    }

    let mut is_latest_accept = true;
    let mut is_in_use = false;
    for other in all {
        if !is_same_branch(&other.owner, &review.owner) {
            continue;
        }
        if other.closed_at.is_some() {
            is_latest_accept &= other.id <= review.id;
        } else {
            // An open review uses the accepted snapshot as its last round and as its read text,
            // until it has its own.
            is_in_use |= other.rounds == 0 || writer.read_text(other.id)?.is_none();
        }
    }
    let kept = match writer.round_snapshot(review.id, review.rounds)? {
        Some(accepted) if is_latest_accept && is_in_use => Some(accepted),
        // The branch's next review must know which files are still as they were accepted.
        Some(accepted) if is_latest_accept => Some(writer.add_snapshot_of_hashes(accepted)?),
        _ => None,
    };
    writer.drop_snapshots(review.id, kept)
}

fn is_same_branch(one: &Checkout, other: &Checkout) -> bool {
    if one.is_stack() && other.is_stack() {
        return one.shares_a_change(other);
    }
    one.branch == other.branch && (one.branch.is_some() || one.worktree == other.worktree)
}

fn prune_texts(writer: &Writer, review: &ReviewRecord) -> Result<()> {
    for AnchoredText { blob, ranges } in writer.anchored_texts(review.id)? {
        let text = writer.blob(&blob)?;
        if text.len() > MAX_WHOLE_TEXT_BYTES {
            let excerpts = writer.add_blob(&excerpts(&text, &ranges))?;
            if excerpts != blob {
                writer.replace_anchored_text(review.id, &blob, &excerpts)?;
            }
        }
    }
    Ok(())
}

/// `text` with every line that is far from `ranges` emptied. The others keep their numbers.
fn excerpts(text: &[u8], ranges: &[LineRange]) -> Vec<u8> {
    let mut is_kept = vec![false; text.lines().count()];
    for range in ranges {
        let rows = range.rows();
        let end = (rows.end + CONTEXT_LINES).min(is_kept.len());
        let start = rows.start.saturating_sub(CONTEXT_LINES).min(end);
        is_kept[start..end].fill(true);
    }
    let mut excerpts = Vec::new();
    for (line, is_kept) in text.lines_with_terminator().zip(is_kept) {
        excerpts.extend_from_slice(if is_kept { line } else { b"\n" });
    }
    excerpts
}
