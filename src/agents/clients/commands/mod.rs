//! How each client reports a shell command. An exit status is never guessed: if a client leaves it
//! out, or gives it in a form that is new to us, it is unknown.

pub mod claude;
pub mod codex;
pub mod gemini;
pub mod opencode;

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::HookInput;
use super::input::EventText;
use crate::runs::hooked::{CommandEnd, ShellCommand};

/// Other tools' inputs have other shapes, so the name is read first.
fn is_of_tool(input: &HookInput, name: &str) -> Result<bool> {
    #[derive(Deserialize)]
    struct Fields {
        #[serde(default)]
        tool_name: EventText,
    }
    Ok(input.fields::<Fields>()?.tool_name.0 == name)
}

/// `folder` is where the command starts, from the event's own folder. It may be empty.
fn command(
    input: &HookInput,
    script: EventText,
    folder: &str,
    end: Option<CommandEnd>,
) -> ShellCommand {
    ShellCommand {
        script: script.0,
        folder: input.cwd.as_deref().unwrap_or(Path::new(".")).join(folder),
        end,
    }
}
