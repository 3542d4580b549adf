//! A work tree's turns, as they are shown.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::holds::Waiting;
use super::{holds, overlap};
use crate::model::{Agent, Ending, TurnId};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::{Allowed, Request};
use crate::store::Subject;

/// What the agents of this work tree have done, and which of them wait.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetAgents {}

/// Each list has the newest first.
#[derive(Serialize, JsonSchema)]
pub struct Agents {
    location: Location,
    pub turns: Vec<Turn>,
    pub waiting: Vec<Waiting>,
    /// Whether the workspace is a plan's copy.
    is_plan: bool,
}

impl Request for GetAgents {
    const NAME: &'static str = "agents";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Agents;

    fn answer(self, context: &Context) -> Result<Agents> {
        Ok(Agents {
            location: Location::of(context),
            turns: list(context)?,
            waiting: holds::waiting(context)?,
            is_plan: context.workspace.plan().is_some(),
        })
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Turn {
    /// `turn:ID` names its diff.
    pub id: TurnId,
    /// `None` for a checkpoint that was taken by hand.
    pub agent: Option<Agent>,
    /// The first line of its prompt, or a checkpoint's label.
    pub label: Option<String>,
    pub started_at: String,
    /// `None` while its diff runs to the work tree.
    pub ended_at: Option<String>,
    pub ending: Option<Ending>,
    /// `None` while its diff runs to the work tree.
    pub has_changes: Option<bool>,
    /// An agent is at work on it.
    pub is_running: bool,
    /// Another agent was at work at the same time, so its diff may hold that one's edits too.
    pub is_overlapping: bool,
    /// Its agent has stopped, and waits for a verdict.
    pub is_waiting: bool,
}

/// Newest first. No program is started, so the inbox can ask this of any number of work trees.
pub fn list(context: &Context) -> Result<Vec<Turn>> {
    let Some(store) = context.store()? else {
        return Ok(Vec::new());
    };
    let records = store.turns(&context.workspace.worktree())?;
    let held = holds::live(store)?;
    let mut turns = Vec::new();
    for record in records.iter().rev() {
        let end = record.end.as_ref();
        let expired = record.is_overdue().then_some(Ending::Expired);
        let ending = end.map(|end| end.ending).or(expired);
        turns.push(Turn {
            id: record.id,
            agent: record.agent.clone(),
            label: record.label.clone(),
            started_at: record.started_at.clone(),
            ended_at: end.map(|end| end.at.clone()),
            ending,
            has_changes: end.map(|end| end.has_changes),
            is_running: record.agent.is_some() && ending.is_none(),
            is_overlapping: records.iter().any(|other| overlap(record, other)),
            is_waiting: held.iter().any(|it| it.subject == Subject::Turn(record.id)),
        });
    }
    Ok(turns)
}
