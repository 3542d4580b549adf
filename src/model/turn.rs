//! Turns, and the agents that take them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words;

/// One conversation with a coding agent.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Agent {
    pub program: Program,
    /// The `session_id` of its hook events.
    pub session: String,
}

/// Names one wait of one hook. It is random, so a verdict cannot reach a later wait by mistake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HoldId(pub String);

words! {
    /// The client that an agent runs in.
    Program in "lowercase" { Claude, Codex, Gemini, OpenCode }

    /// Whose move it is.
    Party in "lowercase" { Reviewer, Author }

    /// What ended a turn.
    Ending in "lowercase" {
        Stopped,
        /// The agent said that it was cut short, or that its session is over.
        Interrupted,
        /// No hook reported the end, and the next checkpoint was taken.
        Superseded,
        /// No hook reported the end, and too much time has passed.
        Expired,
    }
}

impl Agent {
    /// Whether `name` is its program, either end of its session's id, or how it is displayed.
    pub fn is_named(&self, name: &str) -> bool {
        let is_session = self.session.starts_with(name) || self.session.ends_with(name);
        let is_program = name == self.program.to_string();
        !name.is_empty() && (is_session || is_program || name == self.to_string())
    }
}

impl HoldId {
    pub fn random() -> HoldId {
        HoldId(format!("{:016x}", fastrand::u64(..)))
    }
}

/// With the end of its session's id, as in `claude 9f3ac2d1`. Codex's ids begin with the time, so
/// their beginnings are alike.
impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN_CHARS: usize = 8;
        let start = self.session.char_indices().nth_back(SHOWN_CHARS - 1);
        let short = &self.session[start.map_or(0, |(at, _)| at)..];
        write!(f, "{} {short}", self.program)
    }
}
