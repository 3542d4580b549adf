//! Claude Code.

use std::env;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::commands;
use super::input::EventText;
use super::{Adapter, Decision, Event, HookInput, Idle};
use crate::platform;

pub struct Claude;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    prompt: EventText,
    last_assistant_message: EventText,
    /// Only a subagent sends it.
    agent_id: Option<IgnoredAny>,
    background_tasks: Vec<Task>,
    tool_name: String,
    /// Kept as it came, since an approval must hand it back unchanged.
    tool_input: Option<Box<RawValue>>,
    tool_response: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct Task {
    #[serde(rename = "type", default)]
    kind: String,
}

impl Adapter for Claude {
    fn event(&self, input: &HookInput) -> Result<Option<Event>> {
        let fields: Fields = input.fields()?;
        Ok(match input.name.as_str() {
            _ if fields.tool_name == "Bash" => commands::claude::read(input)?.map(Event::Command),
            // What a subagent does is part of its parent's turn.
            _ if fields.agent_id.is_some() => None,
            "UserPromptSubmit" if fields.prompt.0.starts_with("<task-notification>") => {
                Some(Event::Resume)
            }
            "UserPromptSubmit" => Some(Event::Prompt(fields.prompt.0)),
            // The subagent's end wakes the agent, which then stops again.
            "Stop" if fields.awaits_subagent() => None,
            "Stop" => Some(Event::Stop(fields.last_assistant_message.0)),
            "Interrupt" | "StopFailure" => Some(Event::Interrupt),
            "SessionEnd" => Some(Event::SessionEnd),
            "PermissionRequest" | "PreToolUse" => {
                fields.plan_in(&fields.tool_input).map(Event::Plan)
            }
            "PostToolUse" => fields
                .plan_in(&fields.tool_response)
                .map(Event::PlanApproved),
            _ => None,
        })
    }

    fn output(&self, input: &HookInput, decision: Decision) -> Result<Value> {
        let event = input.name.as_str();
        // Claude Code drops an approval of a plan that does not repeat the tool's input.
        let tool_input = serde_json::to_value(input.fields::<Fields>()?.tool_input)?;
        let mut output = match (event, decision) {
            // The reason for a block would reach the model twice, once as an error.
            (_, Decision::GoOn { prompt, .. }) => json!({ "additionalContext": prompt }),
            ("PreToolUse", Decision::TurnDownPlan(reason)) => {
                json!({ "permissionDecision": "deny", "permissionDecisionReason": reason })
            }
            ("PreToolUse", Decision::ApprovePlan) => {
                json!({ "permissionDecision": "allow", "updatedInput": tool_input })
            }
            (_, Decision::TurnDownPlan(reason)) => {
                json!({ "decision": { "behavior": "deny", "message": reason } })
            }
            (_, Decision::ApprovePlan) => {
                json!({ "decision": { "behavior": "allow", "updatedInput": tool_input } })
            }
        };
        output["hookEventName"] = event.into();
        Ok(json!({ "hookSpecificOutput": output }))
    }

    fn until_idle(&self, input: &HookInput, _is_gone: fn() -> bool) -> Result<Option<Idle>> {
        let has_stopped = matches!(self.event(input)?, Some(Event::Stop(_)));
        Ok((has_stopped && takes_more_prompts()).then_some(Idle::Stopped))
    }

    /// `--tools ""` leaves the tools of MCP servers, which `--strict-mcp-config` takes away.
    fn preset(&self) -> Option<String> {
        Some(r#"claude --print --tools "" --strict-mcp-config --no-session-persistence"#.into())
    }

    fn fork(&self, session: &str) -> Option<String> {
        Some(format!(
            "claude --print --resume {session} --fork-session --no-session-persistence \
             --tools Read,Grep,Glob --strict-mcp-config --settings '{{\"disableAllHooks\":true}}'"
        ))
    }
}

/// A script's session must have no listener, since Claude Code would wait 30 s for it on exit.
fn takes_more_prompts() -> bool {
    let entry = env::var("CLAUDE_CODE_ENTRYPOINT").unwrap_or_default();
    if entry != "sdk-cli" {
        return !entry.starts_with("sdk-");
    }
    // That is `--print`, which lasts only if it reads a stream of prompts.
    let process = env::var("CLAUDE_PID").ok().and_then(|id| id.parse().ok());
    let line = process
        .and_then(platform::command_line_of)
        .unwrap_or_default();
    line.replace('=', " ")
        .contains("--input-format stream-json")
}

impl Fields {
    /// A shell in the background does not count, since it may be a server that never ends.
    fn awaits_subagent(&self) -> bool {
        let is_agent = |task: &Task| matches!(task.kind.as_str(), "subagent" | "workflow");
        self.background_tasks.iter().any(is_agent)
    }

    fn plan_in(&self, field: &Option<Box<RawValue>>) -> Option<String> {
        #[derive(Deserialize)]
        struct WithPlan {
            plan: String,
        }
        if self.tool_name != "ExitPlanMode" {
            return None;
        }
        let WithPlan { plan } = serde_json::from_str(field.as_ref()?.get()).ok()?;
        (!plan.trim().is_empty()).then_some(plan)
    }
}
