//! Who makes a request, and what others than the reviewer did to a comment.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each client's name, and the variables that it sets for the commands that it runs.
const CLIENT_VARIABLES: [(&str, &[&str]); 5] = [
    ("claude", &["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"]),
    (
        "codex",
        &["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_CI"],
    ),
    ("gemini", &["GEMINI_CLI"]),
    ("opencode", &["OPENCODE", "OPENCODE_PID"]),
    (UNNAMED_AGENT, &[AGENT_VARIABLE]),
];

const UNNAMED_AGENT: &str = "agent";

/// Any agent may set this variable, and each agent that we start is given it.
const AGENT_VARIABLE: &str = "AI_AGENT";

/// Who makes a request. The default is an agent, since an agent may do less.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    Reviewer,
    /// Holds the name of the agent's client, such as `claude`.
    Agent(String),
}

impl Default for Actor {
    fn default() -> Actor {
        Actor::Agent(UNNAMED_AGENT.into())
    }
}

impl Actor {
    /// Who runs a command, by the variables of its environment.
    pub fn of_environment(is_set: impl Fn(&str) -> bool) -> Actor {
        for (name, variables) in CLIENT_VARIABLES {
            if variables.iter().any(|variable| is_set(variable)) {
                return Actor::Agent(name.into());
            }
        }
        Actor::Reviewer
    }

    /// The variable and its value that make any program's commands an agent's.
    pub fn agent_environment() -> [(&'static str, &'static str); 1] {
        [(AGENT_VARIABLE, UNNAMED_AGENT)]
    }

    /// Every variable that makes a command an agent's.
    pub fn variables() -> impl Iterator<Item = &'static str> {
        let lists = CLIENT_VARIABLES.into_iter().map(|(_, variables)| variables);
        lists.flatten().copied()
    }

    /// A known client has one name everywhere, so `codex-mcp-client` is `codex`.
    pub fn of_mcp_client(introduced_as: &str) -> Actor {
        let mut names = CLIENT_VARIABLES.iter().map(|(name, _)| *name);
        let known = names.find(|name| introduced_as.to_lowercase().starts_with(name));
        Actor::Agent(known.unwrap_or(introduced_as).into())
    }
}

/// An action on a comment that is reserved for the reviewer, and that an agent took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Intervention {
    pub actor: String,
    /// `edit`, `resolve`, `reopen` or `delete`.
    pub action: String,
    /// What an edit replaced.
    pub was: Option<String>,
    pub round: u32,
}

impl Intervention {
    /// As in `resolved by codex`.
    pub fn label(&self) -> String {
        let stem = self.action.trim_end_matches('e');
        format!("{stem}ed by {}", self.actor)
    }
}
