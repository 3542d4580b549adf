//! One adapter for each agent's client. Nothing else knows how the clients differ.

mod claude;
mod codex;
mod commands;
mod gemini;
mod input;
mod opencode;

use anyhow::{Result, bail};
use serde_json::{Value, json};

pub use input::HookInput;

use crate::model::Program;
use crate::runs::hooked::ShellCommand;

/// What a client tells a hook, in our words.
pub enum Event {
    Prompt(String),
    /// The agent goes on with no prompt from the user, as when a job in the background wakes it.
    Resume,
    /// With the agent's last message, which may be empty.
    Stop(String),
    /// A subagent has stopped, perhaps after its parent did.
    SubagentStop,
    /// The turn was cut short.
    Interrupt,
    SessionEnd,
    /// The agent asks whether it may carry out this plan.
    Plan(String),
    /// The user has approved this plan, perhaps in the agent's own window.
    PlanApproved(String),
    /// The agent, or a subagent of its, is about to run a command or has run it.
    Command(ShellCommand),
}

/// What a hook tells a client. With no decision, the agent does what it would with no hook.
pub enum Decision {
    /// The agent is to act on the review, in place of stopping.
    GoOn {
        prompt: String,
        /// A line that tells the agent how to fetch the prompt.
        pointer: String,
    },
    /// The agent is to act on this, in place of carrying out its plan.
    TurnDownPlan(String),
    ApprovePlan,
}

/// How an agent came to be idle.
#[derive(PartialEq)]
pub enum Idle {
    Stopped,
    /// Its turn failed, and no event has said so.
    Failed,
}

/// Runs a client's program with these arguments, and gives what it prints.
pub type AskClient<'a> = &'a dyn Fn(&[&str]) -> Result<String>;

pub trait Adapter {
    /// `None` for an event that means nothing to a review.
    fn event(&self, input: &HookInput) -> Result<Option<Event>>;

    /// What the hook prints in answer to `input`.
    fn output(&self, _input: &HookInput, decision: Decision) -> Result<Value> {
        match decision {
            Decision::GoOn { prompt, .. } => Ok(block(&prompt)),
            _ => bail!("this agent presents no plans"),
        }
    }

    /// For `hook --listen`: returns once the agent is idle. `None` if it cannot be woken.
    fn until_idle(&self, _input: &HookInput, _is_gone: fn() -> bool) -> Result<Option<Idle>> {
        Ok(None)
    }

    /// The command that gives an idle agent a prompt. With none, its listener passes the prompt on.
    fn wake_command(&self, _session: &str, _prompt: &str) -> Option<Vec<String>> {
        None
    }

    /// Each of these makes a new window show a session that has outlived its last window.
    fn resuming_arguments(&self) -> &[&str] {
        &[]
    }

    /// The command line that answers a prompt on stdin, prints only its answer, and uses no tool.
    fn preset(&self) -> Option<String> {
        None
    }

    /// The command line that answers a prompt on stdin in a copy of a conversation, and can change
    /// no file. `session` is quoted as for a shell.
    fn fork(&self, _session: &str) -> Option<String> {
        None
    }

    /// The last arguments of `preset` and `fork`, which depend on what the user has installed.
    fn safeguards(&self, _ask_client: AskClient) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// The one answer to a stop that every client takes.
pub fn block(reason: &str) -> Value {
    json!({ "decision": "block", "reason": reason })
}

pub fn adapter(program: Program) -> &'static dyn Adapter {
    match program {
        Program::Claude => &claude::Claude,
        Program::Codex => &codex::Codex,
        Program::Gemini => &gemini::Gemini,
        Program::OpenCode => &opencode::OpenCode,
    }
}

/// Guesses the client of a hook that has no `--agent`. Only Claude Code and Codex can be set up
/// that way.
pub fn unnamed(input: &HookInput) -> Program {
    if codex::is_sender_of(input) {
        Program::Codex
    } else {
        Program::Claude
    }
}
