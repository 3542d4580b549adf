//! Codex.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::commands;
use super::input::EventText;
use super::{Adapter, AskClient, Decision, Event, HookInput, Idle, block};

/// Between two looks at the end of a transcript.
const PAUSE: Duration = Duration::from_millis(200);

/// A command that the user's rules allow would run outside the sandbox.
const EXEC: &str = "codex exec --skip-git-repo-check --ephemeral --ignore-rules";

/// Whatever acts outside the sandbox, apart from MCP servers. An approval may be given by a model,
/// and a subagent may have settings of its own.
const NOTHING_OUTSIDE: &str = "-c approval_policy=never -c agents.enabled=false \
    -c web_search=disabled -c features.plugins=false -c features.apps=false -c features.hooks=false";

/// The patch tool has no switch, and its errors tell what a file holds. So the sandbox gets a
/// profile that reads only the system's files. The flag `--sandbox` would override that profile.
const NO_TOOLS: &str = "-c features.shell_tool=false -c features.view_image=false \
    -c sandbox_mode=read-only -c default_permissions=review-summary \
    -c 'permissions.review-summary.filesystem={\":minimal\"=\"read\"}'";

pub struct Codex;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    prompt: EventText,
    last_assistant_message: EventText,
    /// Claude Code sends none.
    turn_id: Option<String>,
    transcript_path: Option<PathBuf>,
    /// Only a subagent sends it.
    agent_id: Option<IgnoredAny>,
}

impl Adapter for Codex {
    fn event(&self, input: &HookInput) -> Result<Option<Event>> {
        let fields: Fields = input.fields()?;
        Ok(match input.name.as_str() {
            "SubagentStop" => Some(Event::SubagentStop),
            "PreToolUse" | "PostToolUse" => commands::codex::read(input)?.map(Event::Command),
            // What a subagent does is part of its parent's turn.
            _ if fields.agent_id.is_some() => None,
            "UserPromptSubmit" => Some(Event::Prompt(fields.prompt.0)),
            "Stop" => Some(Event::Stop(fields.last_assistant_message.0)),
            "Interrupt" => Some(Event::Interrupt),
            "SessionEnd" => Some(Event::SessionEnd),
            _ => None,
        })
    }

    /// Codex escapes a hook's words as XML, which would spoil the code that the prompt quotes.
    fn output(&self, _input: &HookInput, decision: Decision) -> Result<Value> {
        match decision {
            Decision::GoOn { pointer, .. } => Ok(block(&pointer)),
            _ => bail!("Codex presents no plans"),
        }
    }

    /// Codex sends no event when its provider fails. So its listener starts with the prompt, and
    /// follows the transcript until that has the turn's end.
    fn until_idle(&self, input: &HookInput, is_gone: fn() -> bool) -> Result<Option<Idle>> {
        let fields: Fields = input.fields()?;
        let (Some(turn), Some(path), None) =
            (fields.turn_id, fields.transcript_path, fields.agent_id)
        else {
            return Ok(None);
        };
        let (mut transcript, mut line) = (BufReader::new(File::open(path)?), Vec::new());
        loop {
            transcript.read_until(b'\n', &mut line)?;
            if line.ends_with(b"\n") {
                if let Some(idle) = end_of(&turn, &line) {
                    return Ok(Some(idle));
                }
                line.clear();
            } else if is_gone() {
                return Ok(None);
            } else {
                thread::sleep(PAUSE);
            }
        }
    }

    fn wake_command(&self, session: &str, prompt: &str) -> Option<Vec<String>> {
        let (thread, message) = (format!("--thread={session}"), format!("--message={prompt}"));
        Some(vec!["codex".into(), "queue".into(), thread, message])
    }

    fn resuming_arguments(&self) -> &[&str] {
        &["resume"]
    }

    fn preset(&self) -> Option<String> {
        Some(format!("{EXEC} - {NOTHING_OUTSIDE} {NO_TOOLS}"))
    }

    fn fork(&self, session: &str) -> Option<String> {
        Some(format!(
            "{EXEC} --sandbox read-only fork {session} - {NOTHING_OUTSIDE}"
        ))
    }

    /// No flag turns off the MCP servers and keeps the user's provider, so each is named.
    fn safeguards(&self, ask_client: AskClient) -> Result<Vec<String>> {
        // A plugin's servers go with their plugin, and cannot be named.
        let listing = ask_client(&["mcp", "list", "--json", "-c", "features.plugins=false"]);
        let setting = listing.and_then(|listing| all_servers_off(&listing));
        let setting = setting.context("cannot ask Codex for the MCP servers to turn off")?;
        Ok(vec!["-c".into(), setting])
    }
}

fn all_servers_off(listing: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Server {
        name: String,
    }
    let servers: Vec<Server> = serde_json::from_str(listing).context("that is no list of them")?;
    // A string of JSON is a key of TOML too, whatever dots or spaces the name has.
    let off = |server: Server| format!("{}={{enabled=false}}", Value::from(server.name));
    let entries = Vec::from_iter(servers.into_iter().map(off));
    Ok(format!("mcp_servers={{{}}}", entries.join(",")))
}

pub fn is_sender_of(input: &HookInput) -> bool {
    let fields = input.fields::<Fields>();
    fields.is_ok_and(|fields| fields.turn_id.is_some())
}

/// How the turn ended, if this line of a transcript says so.
fn end_of(turn: &str, line: &[u8]) -> Option<Idle> {
    #[derive(Deserialize)]
    struct Line {
        payload: Payload,
    }
    #[derive(Deserialize)]
    struct Payload {
        #[serde(rename = "type")]
        kind: String,
        turn_id: String,
        error: Option<IgnoredAny>,
    }
    let Line { payload } = serde_json::from_slice(line).ok()?;
    let is_end = matches!(payload.kind.as_str(), "task_complete" | "turn_aborted");
    (is_end && payload.turn_id == turn).then_some(match payload.error {
        Some(_) => Idle::Failed,
        None => Idle::Stopped,
    })
}
