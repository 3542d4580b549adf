//! Seeing who waits, and answering.

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::live;
use crate::model::{Agent, ByteString, Error, HoldId, TurnId, Verdict};
use crate::review::context::Context;
use crate::review::request::{Allowed, Request};
use crate::store::{HoldRecord, Store, Subject, Writer};
use crate::summary;
use crate::workspace::PlanCopy;

/// An agent that waits for a verdict.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Waiting {
    pub id: HoldId,
    #[serde(flatten)]
    pub agent: Agent,
    /// The program, and enough of the session to tell it from another.
    name: String,
    /// The first line of its prompt, or of its plan.
    pub label: Option<String>,
    pub since: String,
    /// It is either a turn or a plan that waits.
    pub turn: Option<TurnId>,
    pub plan: Option<HeldPlan>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Plan")]
pub struct HeldPlan {
    /// The stored copy, which takes the reviewer's comments.
    pub file: ByteString,
    pub version: u32,
}

/// Who waits in this workspace, newest first. In a plan's copy, only that plan's agent can.
pub fn waiting(context: &Context) -> Result<Vec<Waiting>> {
    let Some(store) = context.repository_store()? else {
        return Ok(Vec::new());
    };
    match context.workspace.plan() {
        Some(copy) => described(store, |hold| hold.subject == Subject::Plan(copy.id)),
        None => {
            let worktree = context.workspace.worktree();
            described(store, |hold| hold.worktree == worktree)
        }
    }
}

/// The agent that `name` names: by its program, or by either end of its session's id. With no name
/// it is the one that stopped last, but a plan is never picked from several by default.
pub struct PickWaiting<'a> {
    pub name: Option<&'a str>,
}

impl Request for PickWaiting<'_> {
    const NAME: &'static str = "pick_waiting";
    const ALLOWED: Allowed = Allowed::Reviewer("give a verdict or release an agent");
    type Answer = Option<Waiting>;

    fn answer(self, context: &Context) -> Result<Option<Waiting>> {
        let all = waiting(context)?;
        let names = Vec::from_iter(all.iter().map(|it| it.agent.to_string())).join(", ");
        let Some(name) = self.name else {
            let has_plan = all.iter().any(|it| it.plan.is_some());
            ensure!(all.len() < 2 || !has_plan, Error::SeveralWait(names));
            return Ok(all.into_iter().next());
        };
        ensure!(!all.is_empty(), "no agent waits here");
        let mut named = all;
        named.retain(|it| it.agent.is_named(name));
        match named.len() {
            0 => bail!("{name:?} is not one of the agents that wait: {names}"),
            1 => Ok(named.pop()),
            _ => bail!(Error::SeveralWait(names)),
        }
    }
}

/// Gives a verdict to one hook. Returns its agent, or `None` if it no longer waits.
pub fn deliver(
    writer: &Writer,
    id: &HoldId,
    verdict: Verdict,
    message: Option<&str>,
) -> Result<Option<Agent>> {
    let Some(hold) = live_hold(writer, id)? else {
        return Ok(None);
    };
    writer.answer_hold(id, Some(verdict), message)?;
    match hold.subject {
        Subject::Turn(turn) => writer.mark_turn_answered(turn)?,
        Subject::Plan(plan) => writer.set_plan_verdict(plan, verdict)?,
        Subject::Idle => {}
    }
    Ok(Some(hold.agent))
}

/// Lets a hook end with no decision. Returns its agent, or `None` if it no longer waits.
pub fn release(writer: &Writer, id: &HoldId) -> Result<Option<Agent>> {
    let Some(hold) = live_hold(writer, id)? else {
        return Ok(None);
    };
    writer.remove_hold(id)?;
    if let Subject::Turn(turn) = hold.subject {
        writer.mark_turn_answered(turn)?;
    }
    Ok(Some(hold.agent))
}

fn live_hold(store: &Store, id: &HoldId) -> Result<Option<HoldRecord>> {
    Ok(live(store)?.into_iter().find(|hold| hold.id == *id))
}

fn described(store: &Store, is_wanted: impl Fn(&HoldRecord) -> bool) -> Result<Vec<Waiting>> {
    let holds = live(store)?.into_iter().filter(is_wanted);
    holds.map(|hold| describe(store, hold)).collect()
}

fn describe(store: &Store, hold: HoldRecord) -> Result<Waiting> {
    let mut waiting = Waiting {
        id: hold.id,
        name: hold.agent.to_string(),
        agent: hold.agent,
        label: None,
        since: hold.created_at,
        turn: None,
        plan: None,
    };
    match hold.subject {
        Subject::Turn(id) => {
            let mut turns = store.turns(&hold.worktree)?.into_iter();
            waiting.label = turns.find(|turn| turn.id == id).and_then(|turn| turn.label);
            waiting.turn = Some(id);
        }
        Subject::Plan(id) => {
            if let Some(plan) = store.plan(id)? {
                waiting.label = summary::first_line(plan.text.trim_start_matches(['#', '\n']));
                waiting.plan = Some(HeldPlan {
                    file: PlanCopy::new(store.folder(), id).file().into(),
                    version: plan.version,
                });
            }
        }
        Subject::Idle => {}
    }
    Ok(waiting)
}
