//! A decision, in the form that its event takes.

use anyhow::Result;
use serde_json::{Value, json};

use super::event::HookInput;
use crate::agents::hook::Decision;

/// `None` if nothing is to be printed.
pub fn encode(input: &HookInput, decision: Decision) -> Result<Option<Value>> {
    let event = input.hook_event_name.as_str();
    let (behavior, reason, tool_input) = match decision {
        Decision::None => return Ok(None),
        Decision::Notice(notice) => return Ok(Some(json!({ "systemMessage": notice }))),
        // Codex takes no other form, and Claude Code takes this one too.
        Decision::Instruct(reason) if event == "Stop" => {
            return Ok(Some(json!({ "decision": "block", "reason": reason })));
        }
        Decision::Instruct(reason) => ("deny", Some(reason), None),
        // Claude Code drops an approval of a plan that does not repeat the tool's input.
        Decision::ApprovePlan => ("allow", None, input.tool_input.as_ref()),
    };

    let (behavior_key, reason_key) = match event {
        "PreToolUse" => ("permissionDecision", "permissionDecisionReason"),
        _ => ("behavior", "message"),
    };
    let mut fields = json!({ behavior_key: behavior });
    if let Some(reason) = reason {
        fields[reason_key] = reason.into();
    }
    if let Some(tool_input) = tool_input {
        fields["updatedInput"] = serde_json::from_str(tool_input.get())?;
    }
    let mut output = match event {
        "PreToolUse" => fields,
        _ => json!({ "decision": fields }),
    };
    output["hookEventName"] = event.into();
    Ok(Some(json!({ "hookSpecificOutput": output })))
}
