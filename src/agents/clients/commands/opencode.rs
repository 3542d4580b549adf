//! Our own plugin for OpenCode sends the exit status as it is.

use anyhow::Result;
use serde::Deserialize;

use super::{CommandEnd, EventText, HookInput, ShellCommand};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    command: EventText,
    workdir: EventText,
    exit: Option<i32>,
    output: EventText,
}

pub fn read(input: &HookInput) -> Result<ShellCommand> {
    let fields: Fields = input.fields()?;
    let has_run = input.name == "tool.execute.after";
    let end = has_run.then(|| CommandEnd::new(fields.exit, fields.output.0));
    Ok(super::command(
        input,
        fields.command,
        &fields.workdir.0,
        end,
    ))
}
