//! Codex gives a hook no exit status, but has it in the session's transcript.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;
use serde::Deserialize;
use serde_json::Value;

use super::{CommandEnd, EventText, HookInput, ShellCommand};

/// The command has just ended, so its item is within this much of the transcript's end.
const MAX_TRANSCRIPT_BYTES: u64 = 8 << 20;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    tool_input: ToolInput,
    tool_response: EventText,
    tool_use_id: String,
    transcript_path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolInput {
    command: EventText,
    workdir: EventText,
}

pub fn read(input: &HookInput) -> Result<Option<ShellCommand>> {
    if !super::is_of_tool(input, "Bash")? {
        return Ok(None);
    }
    let fields: Fields = input.fields()?;
    let (transcript, id) = (fields.transcript_path, fields.tool_use_id);
    let end = (input.name == "PostToolUse").then(|| CommandEnd {
        output: fields.tool_response.0,
        status: Box::new(move || status_in(&transcript?, &id)),
    });
    let ToolInput { command, workdir } = fields.tool_input;
    Ok(Some(super::command(input, command, &workdir.0, end)))
}

fn status_in(transcript: &Path, id: &str) -> Option<i32> {
    let metadata = fs::metadata(transcript).ok().filter(|it| it.is_file())?;
    let mut file = File::open(transcript).ok()?;
    let start = metadata.len().saturating_sub(MAX_TRANSCRIPT_BYTES);
    file.seek(SeekFrom::Start(start)).ok()?;
    let mut end = Vec::new();
    file.read_to_end(&mut end).ok()?;
    let mut lines = end.lines().rev().filter(|line| line.contains_str(id));
    lines.find_map(|line| exit_code(&serde_json::from_slice(line).ok()?, id))
}

/// The exit code of the item with this id, however deep in a line of the transcript the item is.
fn exit_code(value: &Value, id: &str) -> Option<i32> {
    if value["type"] == "CommandExecution" && value["id"] == id {
        return value["exit_code"].as_i64()?.try_into().ok();
    }
    value.as_object()?.values().find_map(|it| exit_code(it, id))
}
