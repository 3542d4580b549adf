//! Codex.

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::input::EventText;
use super::{Adapter, Event, HookInput};

pub struct Codex;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    prompt: EventText,
    last_assistant_message: EventText,
    /// Claude Code sends none.
    turn_id: Option<String>,
    /// Only a subagent sends it.
    agent_id: Option<IgnoredAny>,
}

impl Adapter for Codex {
    fn event(&self, input: &HookInput) -> Result<Option<Event>> {
        let fields: Fields = input.fields()?;
        Ok(match input.name.as_str() {
            // What a subagent does is part of its parent's turn.
            _ if fields.agent_id.is_some() => None,
            "UserPromptSubmit" => Some(Event::Prompt(fields.prompt.0)),
            "Stop" => Some(Event::Stop(fields.last_assistant_message.0)),
            "Interrupt" | "SessionEnd" => Some(Event::Interrupt),
            _ => None,
        })
    }
}

pub fn is_sender_of(input: &HookInput) -> bool {
    let fields = input.fields::<Fields>();
    fields.is_ok_and(|fields| fields.turn_id.is_some())
}
