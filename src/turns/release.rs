//! `release`: letting an agent that waits go on, with no verdict.

use anyhow::{Context as _, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::holds;
use crate::model::{Agent, HoldId};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};

const GONE: &str = "that agent no longer waits";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub to: HoldId,
}

impl Request for Release {
    const NAME: &'static str = "release";
    const ALLOWED: Allowed = Allowed::Reviewer("release an agent");
    const EFFECT: Effect = Effect::Writes;
    type Answer = Agent;

    fn answer(self, context: &Context) -> Result<Agent> {
        let store = context.repository_store()?.context(GONE)?;
        store.write(|writer| holds::release(writer, &self.to)?.context(GONE))
    }
}
