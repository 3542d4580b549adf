//! `submit`, for a plan. It ends no round and closes no review.

use anyhow::{Result, bail, ensure};

use super::holds::{self, plans};
use crate::model::{Agent, Error, HoldId, PlanId, Verdict};
use crate::review::context::Context;
use crate::review::input::checked_message;
use crate::store::{Store, Subject};
use crate::summary::counted;

pub fn submit_plan(
    context: &Context,
    id: &HoldId,
    verdict: Verdict,
    message: Option<&str>,
) -> Result<Agent> {
    ensure!(context.caller.review.is_none(), Error::ReviewIsOnlyRead);
    let message = checked_message(message)?;
    let (store, plan) = held_plan(context, id)?;
    if verdict != Verdict::Accept {
        // The hook reads it again. If it cannot be read, it is the reviewer who must hear of it.
        plans::feedback(context, plan)?;
    }
    store.write(|writer| {
        let agent = holds::deliver(writer, id, verdict, message.as_deref())?;
        Ok(agent.ok_or(Error::PlanNotHeld)?)
    })
}

/// The feedback that an accept would not pass on, since an approval can carry no words.
pub fn unsent(context: &Context, id: &HoldId) -> Result<Vec<String>> {
    let feedback = plans::feedback(context, held_plan(context, id)?.1)?;
    let counts = [
        (feedback.comments.len(), "comment"),
        (feedback.edits.hunks.len(), "edit"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    Ok(counts.map(|(count, noun)| counted(count, noun)).collect())
}

fn held_plan<'a>(context: &'a Context, id: &HoldId) -> Result<(&'a Store, PlanId)> {
    let store = context.repository_store()?.ok_or(Error::PlanNotHeld)?;
    match store.hold(id)?.map(|hold| hold.subject) {
        Some(Subject::Plan(plan)) => Ok((store, plan)),
        _ => bail!(Error::PlanNotHeld),
    }
}
