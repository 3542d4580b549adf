//! OpenCode. Its hooks are JavaScript, so these events are written by our own plugin for it, in
//! `agent-plugins/opencode/`. They are named after OpenCode's hooks.

use anyhow::Result;
use serde::Deserialize;

use super::commands;
use super::input::EventText;
use super::{Adapter, Event, HookInput, Idle};
use crate::agents::command::OPENCODE_WITH_NO_TOOLS;

pub struct OpenCode;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    prompt: EventText,
    last_assistant_message: EventText,
}

impl Adapter for OpenCode {
    fn event(&self, input: &HookInput) -> Result<Option<Event>> {
        let fields: Fields = input.fields()?;
        Ok(match input.name.as_str() {
            "chat.message" => Some(Event::Prompt(fields.prompt.0)),
            "session.idle" => Some(Event::Stop(fields.last_assistant_message.0)),
            "session.error" => Some(Event::Interrupt),
            "session.deleted" => Some(Event::SessionEnd),
            "tool.execute.before" | "tool.execute.after" => {
                Some(Event::Command(commands::opencode::read(input)?))
            }
            _ => None,
        })
    }

    fn until_idle(&self, _input: &HookInput, _is_gone: fn() -> bool) -> Result<Option<Idle>> {
        Ok(Some(Idle::Stopped))
    }

    fn fork(&self, session: &str) -> Option<String> {
        Some(format!(
            "{OPENCODE_WITH_NO_TOOLS} --session {session} --fork"
        ))
    }
}
