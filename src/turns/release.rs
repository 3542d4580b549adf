//! `release`: letting an agent that waits go on, with no verdict.

use anyhow::{Context as _, Result};

use super::holds;
use crate::model::{Agent, HoldId};
use crate::review::context::Context;

const GONE: &str = "that agent no longer waits";

pub fn release(context: &Context, id: &HoldId) -> Result<Agent> {
    let store = context.repository_store()?.context(GONE)?;
    store.write(|writer| holds::release(writer, id)?.context(GONE))
}
