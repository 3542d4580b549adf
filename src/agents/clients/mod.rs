//! One adapter for each agent's client. Nothing else knows how the clients differ.

mod claude;
mod codex;
mod gemini;
mod input;
mod opencode;

use anyhow::Result;
use serde_json::{Value, json};

pub use input::HookInput;

use crate::model::Program;

/// What a client tells a hook, in our words.
pub enum Event {
    Prompt(String),
    /// With the agent's last message, which may be empty.
    Stop(String),
    /// The turn was cut short, or the session is over.
    Interrupt,
    /// The agent asks whether it may carry out this plan.
    Plan(String),
}

/// What a hook tells a client. With no decision, the agent does what it would with no hook.
pub enum Decision {
    /// The agent is to act on this, in place of stopping or of carrying out its plan.
    Instruct(String),
    /// The agent is to carry out its plan.
    Approve,
}

pub trait Adapter {
    /// `None` for an event that means nothing to a review.
    fn event(&self, input: &HookInput) -> Result<Option<Event>>;

    /// What the hook prints in answer to `input`. Most clients share this form.
    fn output(&self, _input: &HookInput, decision: Decision) -> Result<Value> {
        Ok(match decision {
            Decision::Instruct(reason) => json!({ "decision": "block", "reason": reason }),
            Decision::Approve => json!({}),
        })
    }
}

pub fn adapter(program: Program) -> &'static dyn Adapter {
    match program {
        Program::Claude => &claude::Claude,
        Program::Codex => &codex::Codex,
        Program::Gemini => &gemini::Gemini,
        Program::OpenCode => &opencode::OpenCode,
    }
}

/// The client of a hook that was set up without naming one, which only these two could be.
pub fn unnamed(input: &HookInput) -> Program {
    if codex::is_sender_of(input) {
        Program::Codex
    } else {
        Program::Claude
    }
}
