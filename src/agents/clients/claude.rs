//! Claude Code.

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::input::EventText;
use super::{Adapter, Decision, Event, HookInput};

pub struct Claude;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    prompt: EventText,
    last_assistant_message: EventText,
    /// Only a subagent sends it.
    agent_id: Option<IgnoredAny>,
    tool_name: String,
    /// Kept as it came, since an approval must hand it back unchanged.
    tool_input: Option<Box<RawValue>>,
}

impl Adapter for Claude {
    fn event(&self, input: &HookInput) -> Result<Option<Event>> {
        let fields: Fields = input.fields()?;
        Ok(match input.name.as_str() {
            // What a subagent does is part of its parent's turn.
            _ if fields.agent_id.is_some() => None,
            "UserPromptSubmit" => Some(Event::Prompt(fields.prompt.0)),
            "Stop" => Some(Event::Stop(fields.last_assistant_message.0)),
            "Interrupt" | "StopFailure" | "SessionEnd" => Some(Event::Interrupt),
            "PermissionRequest" | "PreToolUse" => fields.plan().map(Event::Plan),
            _ => None,
        })
    }

    fn output(&self, input: &HookInput, decision: Decision) -> Result<Value> {
        let event = input.name.as_str();
        // Claude Code drops an approval of a plan that does not repeat the tool's input.
        let tool_input = serde_json::to_value(input.fields::<Fields>()?.tool_input)?;
        let mut output = match (event, decision) {
            ("Stop", Decision::Instruct(reason)) => {
                return Ok(json!({ "decision": "block", "reason": reason }));
            }
            ("PreToolUse", Decision::Instruct(reason)) => {
                json!({ "permissionDecision": "deny", "permissionDecisionReason": reason })
            }
            ("PreToolUse", Decision::Approve) => {
                json!({ "permissionDecision": "allow", "updatedInput": tool_input })
            }
            (_, Decision::Instruct(reason)) => {
                json!({ "decision": { "behavior": "deny", "message": reason } })
            }
            (_, Decision::Approve) => {
                json!({ "decision": { "behavior": "allow", "updatedInput": tool_input } })
            }
        };
        output["hookEventName"] = event.into();
        Ok(json!({ "hookSpecificOutput": output }))
    }
}

impl Fields {
    fn plan(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct ToolInput {
            plan: String,
        }
        if self.tool_name != "ExitPlanMode" {
            return None;
        }
        let ToolInput { plan } = serde_json::from_str(self.tool_input.as_ref()?.get()).ok()?;
        (!plan.trim().is_empty()).then_some(plan)
    }
}
