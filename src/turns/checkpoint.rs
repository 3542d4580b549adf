//! `checkpoint`: a snapshot of the work tree, which starts a turn that is no agent's.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::NewTurn;
use crate::comments::markers::seen;
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};
use crate::turns;

/// The answer says what the snapshot left out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Checkpoint {
    pub label: Option<String>,
}

impl Request for Checkpoint {
    const NAME: &'static str = "checkpoint";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::Writes;
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        let new = NewTurn {
            agent: None,
            prompt: self.label.as_deref().unwrap_or_default(),
        };
        let note = turns::start(context, &new)?;
        seen::record_before_turn(context);
        Ok(Vec::from_iter(note))
    }
}
