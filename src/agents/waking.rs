//! Handing the prompt to an idle agent.
//!
//! The client runs `hook --listen` in the background, where it blocks nothing, and ends that hook
//! with the session. So an agent can be woken for as long as its listener has a hold.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::clients;
use super::command::AgentCommand;
use super::watch::Watch;
use crate::model::{Agent, Error, HoldId, Program, is_older};
use crate::platform::{self, Process};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};
use crate::rounds::prompt::prompt;
use crate::store::Subject;
use crate::turns;
use crate::turns::holds::{self, WaitLimit};

/// A prompt may be one argument of a command, which Linux limits to 128 KiB.
const MAX_PROMPT_BYTES: usize = 100_000;

const WAKE_TIMEOUT: Duration = Duration::from_secs(30);

/// A turn's end and a process's age are each rounded down to a second.
const ROUNDING: Duration = Duration::from_secs(2);

const NO_LONGER_IDLE: &str = "that agent is no longer idle";

/// `hook --listen`. The answer is the prompt, if the hook is to pass one on.
pub struct Listen {
    pub agent: Agent,
    pub limit: WaitLimit,
}

impl Request for Listen {
    const NAME: &'static str = "listen";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = Option<String>;

    fn answer(self, context: &Context) -> Result<Option<String>> {
        let context = &mut context.fresh();
        let vcs = context.workspace.vcs();
        if !vcs.is_some_and(|vcs| vcs.allows_agent_hooks()) || context.store()?.is_none() {
            return Ok(None);
        }
        let hold = holds::hold(context, &self.agent, Subject::Idle, &self.limit)?;
        Ok(hold.and_then(|hold| hold.message))
    }
}

/// The agents of this work tree that can be woken. The one that stopped last comes first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListIdle {}

#[derive(Serialize, JsonSchema)]
pub struct IdleAgent {
    pub id: HoldId,
    #[serde(skip)]
    pub agent: Agent,
    /// The program, and enough of the session to tell it from another.
    name: String,
    /// The first line of its last prompt.
    label: Option<String>,
    /// A session can outlive its terminal, and would then work unseen.
    pub has_window: bool,
    /// The terminals of which one is its window. Nothing tells apart a client's windows.
    terminals: Vec<PathBuf>,
}

impl Request for ListIdle {
    const NAME: &'static str = "idle_agents";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Vec<IdleAgent>;

    fn answer(self, context: &Context) -> Result<Vec<IdleAgent>> {
        let Some(store) = context.store()? else {
            return Ok(Vec::new());
        };
        let (root, waiting) = (context.workspace.root(), holds::live(store)?);
        let mut idle = Vec::new();
        for hold in holds::listeners(store)? {
            let is_here = hold.worktree == context.workspace.worktree();
            let waits = waiting.iter().any(|it| it.agent == hold.agent);
            let last = turns::last_of(context, &hold.agent)?;
            let Some(turn) = last.filter(|_| is_here && !waits) else {
                continue;
            };
            let Some(end) = turn.end else {
                continue;
            };
            let terminals = terminals_of(hold.agent.program, root, &end.at);
            idle.push(IdleAgent {
                id: hold.id,
                name: hold.agent.to_string(),
                agent: hold.agent,
                label: turn.label,
                has_window: !terminals.is_empty(),
                terminals,
            });
        }
        Ok(idle)
    }
}

/// The idle agent that `name` names, unless it also names one that waits for a verdict.
pub struct PickIdle<'a> {
    pub name: &'a str,
}

impl Request for PickIdle<'_> {
    const NAME: &'static str = "pick_idle";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Option<IdleAgent>;

    fn answer(self, context: &Context) -> Result<Option<IdleAgent>> {
        let waiting = holds::waiting(context)?;
        if waiting.iter().any(|it| it.agent.is_named(self.name)) {
            return Ok(None);
        }
        let mut named = context.run(ListIdle {})?;
        named.retain(|it| it.agent.is_named(self.name));
        let names = Vec::from_iter(named.iter().map(|it| it.name.as_str())).join(", ");
        ensure!(named.len() < 2, Error::SeveralWait(names));
        Ok(named.pop())
    }
}

/// Gives an idle agent the prompt, on which it starts a turn.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wake {
    pub to: HoldId,
}

impl Request for Wake {
    const NAME: &'static str = "wake";
    const ALLOWED: Allowed = Allowed::Reviewer("wake an agent");
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let store = context.store()?.context(NO_LONGER_IDLE)?;
        let prompt = prompt(context, Some(MAX_PROMPT_BYTES))?;
        let mut listeners = holds::listeners(store)?.into_iter();
        let listener = listeners
            .find(|hold| hold.id == self.to)
            .context(NO_LONGER_IDLE)?;
        let Agent { program, session } = listener.agent;
        let Some(words) = clients::adapter(program).wake_command(&session, &prompt) else {
            return store.write(|writer| {
                ensure!(writer.hold(&self.to)?.is_some(), NO_LONGER_IDLE);
                writer.answer_hold(&self.to, None, Some(&prompt))
            });
        };
        let (line, root) = (shell_words::join(words), context.workspace.root());
        let command = AgentCommand::named(Some(&line), root, WAKE_TIMEOUT)?;
        command
            .context(NO_LONGER_IDLE)?
            .run("", &Watch::default())?;
        store.write(|writer| writer.remove_hold(&self.to))
    }
}

/// The terminals in which this client runs in `root`, and could show a session that stopped at
/// `stopped_at`. A client that was started later has a new session, unless it was told to resume.
fn terminals_of(program: Program, root: &Path, stopped_at: &str) -> Vec<PathBuf> {
    let name = program.to_string();
    let is_client = |word: &String| Path::new(word).file_stem() == Some(name.as_ref());
    let resuming = clients::adapter(program).resuming_arguments();
    let resumes = |word: &String| resuming.contains(&word.as_str());
    let mut terminals = BTreeSet::new();
    for process in Process::all() {
        // The client may be a script, whose name follows that of its interpreter.
        let runs_client =
            is_client(&process.program) || process.arguments.first().is_some_and(is_client);
        let is_newer = is_older(stopped_at, process.age + ROUNDING);
        if runs_client
            && (!is_newer || process.arguments.iter().any(resumes))
            && platform::folder_of(process.id).is_some_and(|folder| folder.starts_with(root))
        {
            terminals.insert(process.terminal);
        }
    }
    Vec::from_iter(terminals)
}
