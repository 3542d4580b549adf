//! `submit`: ending a round with a verdict.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::markers::remarks;
use crate::comments::markers::seen::{self, Moment};
use crate::compare::Budget;
use crate::listing::overview::{self, Survey};
use crate::listing::trend;
use crate::model::{self, Agent, Error, HoldId, Status, Verdict};
use crate::review::context::Context;
use crate::review::input::checked_message;
use crate::review::request::{Allowed, Effect, Request};
use crate::review::{landed, last_round, writing};
use crate::store::RoundRecord;
use crate::turns::holds;
use crate::verify::unanswered;

#[derive(Serialize, JsonSchema)]
pub struct Submitted {
    /// The round that ended.
    pub round: u32,
    /// What its snapshot left out.
    pub notes: Vec<String>,
    /// How many comments nobody had answered or resolved.
    #[serde(skip)]
    pub still_open: usize,
    /// The agent whose hook was given the verdict.
    pub delivered_to: Option<Agent>,
}

/// `Accept` closes the review. The verdict goes to the hook `to`, if that still waits.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Submit {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub to: Option<HoldId>,
}

impl Request for Submit {
    const NAME: &'static str = "submit";
    const ALLOWED: Allowed = Allowed::Reviewer("give a verdict");
    const EFFECT: Effect = Effect::Writes;
    type Answer = Submitted;

    fn answer(self, context: &Context) -> Result<Submitted> {
        let (verdict, to) = (self.verdict, self.to.as_ref());
        ensure!(context.workspace.plan().is_none(), Error::PlanNotHeld);
        let message = checked_message(self.message.as_deref())?;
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
            remarks::settle(context, review.writer, &documents)?;
            review.writer.add_round(review.id, &round)?;
            review.writer.forget_deletions(review.id)?;
            review.writer.clear_verified(review.id)?;
            unanswered::note_threads(review, &overview)?;
            let worktree = context.workspace.worktree();
            review.writer.mark_ended_turns_answered(&worktree)?;
            seen::record(review, &documents, round.snapshot, Moment::EndOfRound)?;
            if verdict == Verdict::Accept {
                landed::pass_on_all(review)?;
                review.update_record(|record| record.closed_at = Some(round.submitted_at))?;
            }
            let delivered_to = match to {
                Some(to) => holds::deliver(review.writer, to, verdict, round.message.as_deref())?,
                None => None,
            };
            let open = overview
                .existing_comments()
                .filter(|it| it.status == Status::Open && !it.is_answered);
            Ok(Submitted {
                still_open: open.count(),
                delivered_to,
                round: round.number,
                notes,
            })
        })
    }
}
