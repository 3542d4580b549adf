//! `submit`: ending a round with a verdict.

use anyhow::Result;
use serde::Serialize;

use crate::compare::Budget;
use crate::model::{self, Verdict};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::markers::seen;
use crate::review::overview::{self, Survey};
use crate::review::{last_round, trend, writing};
use crate::store::RoundRecord;

#[derive(Serialize)]
pub struct Submitted {
    /// The round that ended.
    pub round: u32,
    /// What its snapshot left out.
    pub notes: Vec<String>,
}

/// `Accept` closes the review.
pub fn submit(context: &Context, verdict: Verdict, message: Option<&str>) -> Result<Submitted> {
    let message = match message {
        Some(text) if !text.trim().is_empty() => Some(checked_text("message", text)?),
        _ => None,
    };
    writing::ensure_at_origin(context)?;
    writing::write(context, |review| {
        let Survey {
            mut overview,
            documents,
            mut lapsed,
            ..
        } = overview::survey(review)?;
        // A score belongs to its round even if its lines did not last until the end of it.
        lapsed.retain(|scored| scored.round == Some(review.round()));
        overview.lapsed_scores -= lapsed.len();
        overview.scores.extend(lapsed);

        let snapshot = last_round::snapshot_changeset(review, Budget::ROUND)?;
        let notes = review.notes.take().into_iter().collect();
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
        review.writer.clear_verified(review.id)?;
        seen::record(review, &documents, round.snapshot)?;
        if verdict == Verdict::Accept {
            review.update_record(|record| record.closed_at = Some(round.submitted_at))?;
        }
        Ok(Submitted {
            round: round.number,
            notes,
        })
    })
}
