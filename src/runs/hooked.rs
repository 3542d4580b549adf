//! The commands that an agent's hooks report. Only those that test, lint or build are recorded.

use std::path::PathBuf;

use anyhow::Result;

use super::checks::Checked;
use super::record::{BeginRun, EndRun, NOT_RECORDED};
use crate::model::{self, Agent};
use crate::review::context::Context;
use crate::workspace::{self, Workspace};

/// A longer command most likely writes a file from a here-document, and parsing it would hold up
/// the agent.
const MAX_SCRIPT_BYTES: usize = 64 << 10;

/// A command that an agent is about to run, or has run.
pub struct ShellCommand {
    pub script: String,
    /// Where it starts.
    pub folder: PathBuf,
    /// `None` before it has run.
    pub end: Option<CommandEnd>,
}

pub struct CommandEnd {
    pub output: String,
    /// Gives `None` if the client hides the status. It may have to read a file, so it is called
    /// only for a command that is recorded.
    pub status: Box<dyn FnOnce() -> Option<i32>>,
}

impl CommandEnd {
    pub fn new(status: Option<i32>, output: String) -> CommandEnd {
        let status = Box::new(move || status);
        CommandEnd { output, status }
    }
}

pub fn record(context: &Context, agent: &Agent, command: ShellCommand) -> Result<()> {
    let ShellCommand { script, end, .. } = command;
    let Some(vcs) = context.workspace.vcs() else {
        return Ok(());
    };
    if script.len() > MAX_SCRIPT_BYTES {
        return Ok(());
    }
    let Some(checked) = Checked::of(&script, &vcs.extra_checks()) else {
        return Ok(());
    };
    // In a sandbox `run` cannot write to the store, while a hook can.
    let has_failed_to_record = end
        .as_ref()
        .is_some_and(|it| it.output.contains(NOT_RECORDED));
    if (checked.is_our_run && !has_failed_to_record) || !vcs.allows_agent_hooks() {
        return Ok(());
    }
    let start = workspace::resolve(&command.folder);
    // The folder is missing if it is named by a variable, or the event is from after the `cd`.
    let folder = Some(start.join(&checked.folder)).filter(|it| it.is_dir());
    let folder = folder.map_or(start.clone(), |it| workspace::resolve(&it));
    let workspace = Workspace::holding(&folder, &start)?;
    if workspace.store_folder() != context.workspace.store_folder() {
        // It ran in another repository.
        return Ok(());
    }
    let context = Context::new(workspace, context.caller.clone());

    let ticket = &model::short_id(&[&agent.session, &script]);
    let root = context.workspace.root();
    let is_start_here = Workspace::holding(&start, &start)?.root() == root;
    let (command, folder) = match &checked.given_to_run {
        // The record is the one that `run` would have made.
        Some(given) => (given, folder),
        None if is_start_here => (&script, start),
        None => (&script, root.into()),
    };
    let begin = BeginRun {
        ticket,
        command,
        folder,
    };
    let Some(end) = end else {
        return context.run(begin);
    };
    let has_begun = match context.store()? {
        Some(store) => store.has_begun_run(ticket)?,
        None => false,
    };
    // After `cargo fmt && cargo test`, the text that was tested is the one at the end.
    let needs_text_at_end = checked.may_edit_before || !has_begun;
    if needs_text_at_end {
        context.run(begin)?;
    }
    // After `git stash && cargo test && git stash pop`, the text that was tested is neither the one
    // at the start nor the one at the end.
    let is_text_lost = needs_text_at_end && checked.may_edit_after;
    let output = end.output.lines().filter(|it| !it.contains(NOT_RECORDED));
    context.run(EndRun {
        ticket,
        command: &script,
        status: (end.status)().filter(|&status| status != 0 || !is_text_lost),
        output: &Vec::from_iter(output).join("\n"),
    })
}
