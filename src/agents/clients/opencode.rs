//! OpenCode. Its hooks are JavaScript, so these events are written by our own plugin for it, in
//! `agent-plugins/opencode/`. Most are named after the hooks of OpenCode 1.

use anyhow::Result;
use serde::Deserialize;

use super::commands;
use super::input::EventText;
use super::{Adapter, AskClient, Event, HookInput, Idle};

/// OpenCode is given an agent of our own, since an agent's permissions win over the user's global
/// ones. Sharing is turned off, or the feedback and the source could be published.
const WITH_NO_TOOLS: &str = concat!(
    r#"env 'OPENCODE_CONFIG_CONTENT={"share":"disabled","agent":{"review-summary":"#,
    r#"{"mode":"primary","permission":{"*":"deny"}}}}' "#,
    "opencode run --agent review-summary",
);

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
            "session.busy" => Some(Event::Resume),
            "subagent.idle" => Some(Event::SubagentStop),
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

    fn resuming_arguments(&self) -> &[&str] {
        &["--continue", "-c", "--session", "-s"]
    }

    /// With no title, the prompt would also go to the model that makes titles.
    fn preset(&self) -> Option<String> {
        Some(format!("{WITH_NO_TOOLS} --title review-summary"))
    }

    fn fork(&self, session: &str) -> Option<String> {
        Some(format!("{WITH_NO_TOOLS} --session {session} --fork"))
    }

    /// Without this flag OpenCode 2 hands the prompt to a shared service, which either lacks our
    /// settings or would keep them. OpenCode 1 refuses the flag.
    fn safeguards(&self, ask_client: AskClient) -> Result<Vec<String>> {
        const STANDALONE: &str = "--standalone";
        let is_known = ask_client(&["run", "--help"])?.contains(STANDALONE);
        Ok(Vec::from_iter(is_known.then(|| STANDALONE.into())))
    }
}
