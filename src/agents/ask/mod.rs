//! Asking an agent now, outside any turn: about a comment, or for a guide.
//!
//! The agent only prints its answer, and we store it. `doc/asking.md` has the rules.

mod author;
mod changes;
pub mod guide;
pub mod progress;
pub mod question;

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::command::AgentCommand;
use super::watch::Watch;
use crate::model::{Agent, ByteString, Error};
use crate::review::context::Context;

/// Completes the refusal that anyone but the reviewer gets.
pub const ASK_AN_AGENT: &str = "ask an agent";

/// The user's settings for asking.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Asking {
    /// The agent to ask if the author's conversation cannot be forked.
    pub agent: Option<String>,
    /// In seconds, for each answer.
    pub timeout: u64,
    /// Where a relative path to that agent starts.
    pub cwd: ByteString,
    /// Called with each step as it starts. Neovim polls for the step instead.
    #[serde(skip)]
    pub on_progress: Option<fn(&str)>,
}

/// An agent that can be asked.
struct Answerer {
    command: AgentCommand,
    /// The conversation that this agent is a fork of. With `None`, the agent knows only the prompt.
    author: Option<Agent>,
}

impl Asking {
    /// A fork of `author`'s conversation, and then the configured agent. There is at least one.
    fn answerers(&self, context: &Context, author: Option<Agent>) -> Result<Vec<Answerer>> {
        let timeout = Duration::from_secs(self.timeout);
        let mut answerers = Vec::new();
        if let Some(author) = author
            && let Some(fork) = AgentCommand::fork(&author, context.workspace.root(), timeout)?
        {
            answerers.push(Answerer {
                command: fork.under_question(),
                author: Some(author),
            });
        }
        let configured = AgentCommand::named(self.agent.as_deref(), self.cwd.as_path(), timeout)?;
        answerers.extend(configured.map(|command| Answerer {
            command: command.under_question(),
            author: None,
        }));
        ensure!(!answerers.is_empty(), Error::NoAgentToAsk);
        Ok(answerers)
    }
}

impl Answerer {
    fn is_author(&self) -> bool {
        self.author.is_some()
    }

    /// The reviewer must not take a stranger's guess for the author's word.
    fn signature(&self) -> String {
        match self.author {
            Some(_) => self.command.name.clone(),
            None => format!("{} (from the diff)", self.command.name),
        }
    }

    fn run(&self, prompt: &str, watch: &Watch) -> Result<String> {
        match &self.author {
            Some(author) => watch.tell(format_args!("Asking {author}"))?,
            None => watch.tell(format_args!("Asking {} with the diff", self.command.name))?,
        }
        let answer = self.command.run(prompt, watch)?;
        ensure!(!answer.trim().is_empty(), "the agent said nothing");
        Ok(answer)
    }
}

/// Tries each answerer until `ask` succeeds, since a conversation may be gone, or its client absent.
fn first_answer<'a, T>(
    answerers: &'a [Answerer],
    watch: &Watch,
    ask: impl Fn(&Answerer) -> Result<T>,
) -> Result<(&'a Answerer, T)> {
    let mut failures = Vec::new();
    for answerer in answerers {
        match ask(answerer) {
            Ok(answer) => return Ok((answerer, answer)),
            Err(error) => failures.push(format!("{}: {error:#}", answerer.signature())),
        }
        watch.check()?;
    }
    Err(anyhow!(failures.join("; ")))
}
