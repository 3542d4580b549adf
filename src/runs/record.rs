//! Recording a run. Its snapshot is stored when it begins, and its outcome when it ends.

use std::path::PathBuf;

use anyhow::Result;

use super::checks::Checked;
use crate::model;
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};
use crate::store::RunRecord;
use crate::summary::cut;
use crate::turns::uncommitted::Uncommitted;

/// What `run` says if it could not use the store. An agent's hook then records the run.
pub const NOT_RECORDED: &str = "the run was not recorded";

const MAX_COMMAND_CHARS: usize = 2000;
const MAX_OUTPUT_LINES: usize = 20;
const MAX_OUTPUT_LINE_CHARS: usize = 200;

pub struct BeginRun<'a> {
    /// Names the run until it ends.
    pub ticket: &'a str,
    /// As a shell would take it.
    pub command: &'a str,
    pub folder: PathBuf,
}

impl Request for BeginRun<'_> {
    const NAME: &'static str = "begin_run";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::Writes;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let uncommitted = Uncommitted::list(context, "there are no runs")?;
        let folder = context.workspace.relative(&self.folder)?;
        context.store_for_writing()?.write(|writer| {
            let (snapshot, _note) = uncommitted.save(writer, &[])?;
            let run = RunRecord {
                worktree: uncommitted.checkout.worktree.clone(),
                branch: uncommitted.checkout.branch.clone(),
                folder,
                command: cut(self.command.trim(), MAX_COMMAND_CHARS),
                agent: context.actor_name(),
                started_at: model::now(),
                snapshot,
                status: None,
                output: String::new(),
            };
            writer.begin_run(self.ticket, &run)
        })
    }
}

pub struct EndRun<'a> {
    pub ticket: &'a str,
    pub command: &'a str,
    /// The status of the whole command, which may hide that of a check in it.
    pub status: Option<i32>,
    pub output: &'a str,
}

impl Request for EndRun<'_> {
    const NAME: &'static str = "end_run";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::Writes;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let extra = context.require_vcs("there are no runs")?.extra_checks();
        let status = match Checked::of(self.command, &extra) {
            Some(checked) => self.status.and_then(|status| checked.status(status)),
            None => self.status,
        };
        let store = context.store_for_writing()?;
        store.write(|writer| writer.end_run(self.ticket, status, &last_lines(self.output)))
    }
}

/// As a terminal would leave them: without colours, and with only the last of a progress bar.
fn last_lines(output: &str) -> String {
    let mut lines = Vec::new();
    for line in output.trim_end().lines().rev().take(MAX_OUTPUT_LINES) {
        let last_drawn = line.trim_end().rsplit('\r').next().unwrap_or_default();
        let plain = anstream::adapter::strip_str(last_drawn).to_string();
        lines.push(cut(plain.trim_end(), MAX_OUTPUT_LINE_CHARS));
    }
    lines.reverse();
    lines.join("\n")
}
