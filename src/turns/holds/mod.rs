//! Holds: an agent's hook that waits for the reviewer's verdict, on a turn or on a plan.
//!
//! The two meet in the store. The hook adds a row, the reviewer's `submit` writes a verdict in it,
//! and the hook takes the row away, so a verdict reaches one agent, once.

mod hook_side;
pub mod plans;
mod reviewer_side;

use anyhow::Result;

pub use hook_side::{WaitLimit, drop_earlier, drop_if, hold};
pub use reviewer_side::{HeldPlan, PickWaiting, Waiting, deliver, release, waiting};

use crate::store::{HoldRecord, Store};

/// The holds of every work tree whose hooks are still there and have no verdict yet, newest first.
pub fn live(store: &Store) -> Result<Vec<HoldRecord>> {
    let mut holds = store.holds()?;
    holds.retain(|hold| hold.verdict.is_none() && store.is_hook_alive(&hold.id));
    Ok(holds)
}
