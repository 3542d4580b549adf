//! Claude Code has one event for a command that passed, and another for one that failed.

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{CommandEnd, EventText, HookInput, ShellCommand};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    tool_input: ToolInput,
    tool_response: ToolResponse,
    error: EventText,
    is_interrupt: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolInput {
    command: EventText,
    run_in_background: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolResponse {
    stdout: EventText,
    stderr: EventText,
    interrupted: bool,
    /// The command goes on in the background, as after a timeout.
    background_task_id: Option<IgnoredAny>,
    /// A status other than 0 was taken for a success, as that of `grep` is.
    return_code_interpretation: Option<IgnoredAny>,
}

pub fn read(input: &HookInput) -> Result<Option<ShellCommand>> {
    let fields: Fields = input.fields()?;
    let end = match input.name.as_str() {
        "PreToolUse" => None,
        "PostToolUse" => {
            let response = fields.tool_response;
            let has_passed = !response.interrupted
                && fields.tool_input.run_in_background != Some(true)
                && response.background_task_id.is_none()
                && response.return_code_interpretation.is_none();
            let output = format!("{}\n{}", response.stdout.0, response.stderr.0);
            Some(CommandEnd::new(has_passed.then_some(0), output))
        }
        "PostToolUseFailure" => {
            let error = fields.error.0;
            let (first_line, rest) = error.split_once('\n').unwrap_or((&error, ""));
            let status = first_line.strip_prefix("Exit code ");
            let status = status.and_then(|number| number.trim().parse().ok());
            let output = if status.is_some() { rest } else { &error };
            let status = status.filter(|_| fields.is_interrupt != Some(true));
            Some(CommandEnd::new(status, output.into()))
        }
        _ => return Ok(None),
    };
    Ok(Some(super::command(
        input,
        fields.tool_input.command,
        "",
        end,
    )))
}
