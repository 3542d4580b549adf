//! Turns: an agent's work on one prompt, from a checkpoint until the agent stops.
//!
//! They belong to a work tree and not to a review. One that changes anything begins a review, so
//! that its work stays unread wherever it is committed.

mod changes;
pub mod checkpoint;
pub mod holds;
mod list;
mod moves;
mod record;
pub mod release;
pub mod submit_plan;

use std::time::Duration;

pub use changes::{chosen, diff};
pub use list::{GetAgents, Turn, list};
pub use moves::follow;
pub use record::{NewTurn, end, last_of, start};

use crate::model;
use crate::store::TurnRecord;

/// An agent that is interrupted may never say so. After this long its turn counts as over.
const MAX_TURN_TIME: Duration = Duration::from_secs(60 * 60);

/// Whether it is an agent's, and has gone on for too long with no end.
fn is_overdue(turn: &TurnRecord) -> bool {
    turn.agent.is_some() && turn.end.is_none() && model::is_older(&turn.started_at, MAX_TURN_TIME)
}

/// Whether both were under way at once. A checkpoint that was taken by hand is nobody's work.
fn overlap(one: &TurnRecord, other: &TurnRecord) -> bool {
    // Ids and the numbers of ends come from one counter, so they give the order of events.
    let started_before_end_of = |turn: &TurnRecord, other: &TurnRecord| {
        other.end.as_ref().is_none_or(|end| turn.id < end.number)
    };
    one.id != other.id
        && one.agent.is_some()
        && other.agent.is_some()
        && started_before_end_of(one, other)
        && started_before_end_of(other, one)
}
