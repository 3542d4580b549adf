//! The events of Claude Code and of Codex, which have nearly the same shape.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;

use crate::agents::hook::Event;
use crate::model::{Agent, Program};

const MAX_SESSION_BYTES: usize = 256;

/// The fields that matter here. Any others are ignored.
#[derive(Deserialize)]
pub struct HookInput {
    pub hook_event_name: String,
    pub cwd: Option<PathBuf>,
    /// Kept as it came, since an approval must hand it back unchanged.
    pub tool_input: Option<Box<RawValue>>,
    tool_name: Option<String>,
    #[serde(default)]
    session_id: String,
    /// Bytes, because JavaScript can write half a character, which no `String` may hold.
    prompt: Option<ByteBuf>,
    last_assistant_message: Option<ByteBuf>,
    /// Only Codex sends it.
    turn_id: Option<IgnoredAny>,
    /// Only a subagent sends it.
    agent_id: Option<IgnoredAny>,
}

impl HookInput {
    /// `None` for an event that means nothing to a review.
    pub fn event(&self) -> Option<Event> {
        // What a subagent does is part of its parent's turn.
        if self.agent_id.is_some() {
            return None;
        }
        let text = |bytes: &Option<ByteBuf>| Some(String::from_utf8_lossy(bytes.as_ref()?).into());
        match self.hook_event_name.as_str() {
            "UserPromptSubmit" => Some(Event::Prompt(text(&self.prompt).unwrap_or_default())),
            "Stop" => Some(Event::Stop(text(&self.last_assistant_message))),
            "Interrupt" | "StopFailure" | "SessionEnd" => Some(Event::Interrupt),
            "PermissionRequest" | "PreToolUse" => self.plan().map(Event::Plan),
            _ => None,
        }
    }

    pub fn agent(&self) -> Result<Agent> {
        ensure!(
            (1..=MAX_SESSION_BYTES).contains(&self.session_id.len()),
            "the event needs a session_id, of at most {MAX_SESSION_BYTES} bytes"
        );
        Ok(Agent {
            program: match self.turn_id {
                Some(_) => Program::Codex,
                None => Program::Claude,
            },
            session: self.session_id.clone(),
        })
    }

    fn plan(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct ToolInput {
            plan: String,
        }
        if self.tool_name.as_deref() != Some("ExitPlanMode") {
            return None;
        }
        let ToolInput { plan } = serde_json::from_str(self.tool_input.as_ref()?.get()).ok()?;
        (!plan.trim().is_empty()).then_some(plan)
    }
}
