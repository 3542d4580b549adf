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
pub mod uncommitted;

pub use changes::{chosen, diff};
pub use list::{GetAgents, Turn, list};
pub use moves::follow;
pub use record::{NewTurn, end, last_of, start};

use crate::store::TurnRecord;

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
