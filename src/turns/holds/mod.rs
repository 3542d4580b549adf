//! Holds: an agent's hook that waits for the reviewer's verdict, on a turn or on a plan.
//!
//! The hook and the reviewer meet in the store. The hook adds a row, the reviewer's `submit` writes
//! a verdict in it, and the hook takes the row away, so a verdict reaches one agent, once.

mod hook_side;
pub mod plans;
mod reviewer_side;

use anyhow::Result;

pub use hook_side::{WaitLimit, drop_earlier, drop_if, hold};
pub use reviewer_side::{HeldPlan, PickWaiting, Waiting, deliver, release, waiting};

use crate::store::{HoldRecord, Store, Subject};

/// The holds of every work tree whose hooks are still there and have no verdict yet, newest first.
pub fn live(store: &Store) -> Result<Vec<HoldRecord>> {
    unanswered(store, |subject| subject != Subject::Idle)
}

/// Likewise the holds of idle agents, which keep nobody waiting.
pub fn listeners(store: &Store) -> Result<Vec<HoldRecord>> {
    unanswered(store, |subject| subject == Subject::Idle)
}

fn unanswered(store: &Store, is_wanted: fn(Subject) -> bool) -> Result<Vec<HoldRecord>> {
    let mut holds = store.holds()?;
    holds.retain(|it| is_wanted(it.subject) && !it.is_answered() && store.is_hook_alive(&it.id));
    Ok(holds)
}
