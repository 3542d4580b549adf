//! Gemini CLI.

use anyhow::Result;
use serde::Deserialize;

use super::commands;
use super::input::EventText;
use super::{Adapter, Event, HookInput};

pub struct Gemini;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    prompt: EventText,
    prompt_response: EventText,
}

impl Adapter for Gemini {
    fn event(&self, input: &HookInput) -> Result<Option<Event>> {
        let fields: Fields = input.fields()?;
        Ok(match input.name.as_str() {
            "BeforeAgent" => Some(Event::Prompt(fields.prompt.0)),
            "AfterAgent" => Some(Event::Stop(fields.prompt_response.0)),
            "SessionEnd" => Some(Event::SessionEnd),
            "BeforeTool" | "AfterTool" => commands::gemini::read(input)?.map(Event::Command),
            _ => None,
        })
    }
}
