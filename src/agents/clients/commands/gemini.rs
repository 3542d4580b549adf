//! Gemini CLI has a command's status only in the text that it gives its model:
//!
//! ```text
//! Output: 1 failed
//! Exit Code: 7
//! Process Group PGID: 4242
//! ```

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{CommandEnd, EventText, HookInput, ShellCommand};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    tool_input: ToolInput,
    tool_response: ToolResponse,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolInput {
    command: EventText,
    dir_path: EventText,
    is_background: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolResponse {
    llm_content: EventText,
    error: Option<IgnoredAny>,
}

pub fn read(input: &HookInput) -> Result<Option<ShellCommand>> {
    if !super::is_of_tool(input, "run_shell_command")? {
        return Ok(None);
    }
    let Fields {
        tool_input,
        tool_response,
    } = input.fields()?;
    let is_unfinished = tool_input.is_background == Some(true) || tool_response.error.is_some();
    let end = (input.name == "AfterTool").then(|| {
        let (status, output) = status_and_output(&tool_response.llm_content.0);
        let status = status.filter(|&status| status != 0 || !is_unfinished);
        CommandEnd::new(status, output.into())
    });
    let folder = &tool_input.dir_path.0;
    Ok(Some(super::command(input, tool_input.command, folder, end)))
}

/// There is no `Exit Code` for 0.
fn status_and_output(text: &str) -> (Option<i32>, &str) {
    let text = text.trim().trim_start_matches("<untrusted_context>");
    let text = text.trim_end_matches("</untrusted_context>").trim();
    // A command that was cancelled, or moved to the background, has other words.
    let Some(mut output) = text.strip_prefix("Output:") else {
        return (None, text);
    };
    let (mut status, mut was_killed) = (Some(0), false);
    while let Some((rest, last_line)) = output.rsplit_once('\n') {
        match last_line.split_once(": ") {
            Some(("Exit Code", number)) => {
                // Anything above this line is the command's own.
                (status, output) = (number.parse().ok(), rest);
                break;
            }
            Some(("Signal", _)) => was_killed = true,
            Some(("Background PIDs" | "Process Group PGID", _)) => {}
            _ => break,
        }
        output = rest;
    }
    (status.filter(|_| !was_killed), output.trim_start())
}
