//! `submit`, for a plan. It ends no round and closes no review.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::holds::{self, plans};
use crate::model::{Agent, Error, HoldId, PlanId, Verdict};
use crate::review::context::Context;
use crate::review::input::checked_message;
use crate::review::request::{Allowed, Effect, Request};
use crate::store::{Store, Subject};
use crate::summary::counted;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubmitPlan {
    pub to: HoldId,
    pub verdict: Verdict,
    pub message: Option<String>,
}

impl Request for SubmitPlan {
    const NAME: &'static str = "submit_plan";
    const ALLOWED: Allowed = Allowed::Reviewer("give a verdict");
    const EFFECT: Effect = Effect::Writes;
    type Answer = Agent;

    fn answer(self, context: &Context) -> Result<Agent> {
        let (id, verdict) = (&self.to, self.verdict);
        let message = checked_message(self.message.as_deref())?;
        let (store, plan) = held_plan(context, id)?;
        if verdict != Verdict::Accept {
            // The hook reads the feedback itself. It is read here too, so that the reviewer hears
            // of a failure.
            plans::feedback(context, plan)?;
        }
        store.write(|writer| {
            let agent = holds::deliver(writer, id, verdict, message.as_deref())?;
            Ok(agent.ok_or(Error::PlanNotHeld)?)
        })
    }
}

/// The feedback that an accept would not pass on, since an approval can carry no words.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnsentOnPlan {
    pub to: HoldId,
}

impl Request for UnsentOnPlan {
    const NAME: &'static str = "unsent_on_plan";
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        let feedback = plans::feedback(context, held_plan(context, &self.to)?.1)?;
        let counts = [
            (feedback.comments.len(), "comment"),
            (feedback.edits.hunks.len(), "edit"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        Ok(counts.map(|(count, noun)| counted(count, noun)).collect())
    }
}

fn held_plan<'a>(context: &'a Context, id: &HoldId) -> Result<(&'a Store, PlanId)> {
    let store = context.repository_store()?.ok_or(Error::PlanNotHeld)?;
    match store.hold(id)?.map(|hold| hold.subject) {
        Some(Subject::Plan(plan)) => Ok((store, plan)),
        _ => bail!(Error::PlanNotHeld),
    }
}
