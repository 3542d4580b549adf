//! `submit`: ending a round with a verdict.

use anyhow::Result;

use crate::compare::Budget;
use crate::model::{self, Verdict};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::markers::seen;
use crate::review::overview::{self, Survey};
use crate::review::{last_round, trend, writing};
use crate::store::RoundRecord;

/// `Accept` closes the review. Returns the number of the round that ended.
pub fn submit(context: &Context, verdict: Verdict, message: Option<&str>) -> Result<u32> {
    let message = match message {
        Some(text) if !text.trim().is_empty() => Some(checked_text("message", text)?),
        _ => None,
    };
    writing::write(context, |review| {
        let Survey {
            mut overview,
            documents,
            mut lapsed,
        } = overview::survey(review)?;
        // A score belongs to its round even if its lines did not last until the end of it.
        lapsed.retain(|scored| scored.round == Some(review.round()));
        overview.scores.extend(lapsed);

        let snapshot = last_round::snapshot_changeset(review, Budget::ROUND)?;
        let round = RoundRecord {
            number: review.round(),
            verdict,
            message,
            submitted_at: model::now(),
            base: overview.base.clone(),
            snapshot: Some(snapshot.save(review.writer)?),
            figures: trend::to_figures(&trend::round_so_far(review, &overview)?),
        };
        review.writer.add_round(review.id, &round)?;
        review.writer.forget_deletions(review.id)?;
        seen::record(review, &documents)?;
        if verdict == Verdict::Accept {
            review.update_record(|record| record.closed_at = Some(round.submitted_at))?;
        }
        Ok(round.number)
    })
}
