//! An agent's hook: one event on stdin, and at most one decision on stdout.
//!
//! To an agent, exit code 2 means "block", and any other failure is only reported. A decision is
//! the last thing to be written, so a hook that fails, panics or is killed has decided nothing.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::agents::clients::{self, Decision, Event, HookInput, Idle};
use crate::agents::hook::Hook;
use crate::agents::under_question::is_under_question;
use crate::agents::waking::Listen;
use crate::agents::whereabouts;
use crate::model::{Actor, Agent, parse_word};
use crate::review::context::{Caller, Context};
use crate::turns::holds::WaitLimit;

const MAX_EVENT_BYTES: u64 = 64 << 20;

/// With this exit code a listener wakes its agent, which is given the listener's stderr.
const WAKE: u8 = 2;

pub enum Mode {
    Record,
    /// Also holds the agent for a verdict, for at most this long.
    Wait(Duration),
    /// Only listens for a prompt, for at most this long.
    Listen(Duration),
}

/// `folder` stands in for the event's own.
pub fn run(client: Option<&str>, folder: Option<&Path>, mode: Mode) -> Result<ExitCode> {
    let input = read_event()?;
    if is_under_question() {
        return Ok(ExitCode::SUCCESS);
    }
    let program = match client {
        Some(name) => parse_word("agent", name)?,
        None => clients::unnamed(&input),
    };
    let adapter = clients::adapter(program);
    let Some(event) = adapter.event(&input)? else {
        return Ok(ExitCode::SUCCESS);
    };
    let agent = input.agent(program)?;
    let folder = folder.or(input.cwd.as_deref()).unwrap_or(Path::new("."));
    let _span = tracing::info_span!("hook", event = input.name).entered();
    let workspace = match event {
        Event::Prompt(_) => whereabouts::of_new_turn(&agent, folder)?,
        _ => whereabouts::of_last_turn(&agent, folder)?,
    };
    let caller = Caller {
        actor: Actor::Agent(program.to_string()),
        ..Caller::default()
    };
    let context = Context::new(workspace, caller);

    let limit = match mode {
        Mode::Record => None,
        Mode::Wait(timeout) => Some(limit_of(timeout)),
        Mode::Listen(timeout) => return listen(&context, &input, agent, timeout),
    };
    let output = match context.run(Hook {
        agent,
        event,
        limit,
    })? {
        None => return Ok(ExitCode::SUCCESS),
        // A client that was not named is only guessed, so it gets the answer that every client
        // takes.
        Some(Decision::GoOn { prompt, .. }) if client.is_none() => clients::block(&prompt),
        Some(decision) => adapter.output(&input, decision)?,
    };
    io::stdout().write_all(format!("{output}\n").as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn listen(
    context: &Context,
    input: &HookInput,
    agent: Agent,
    timeout: Duration,
) -> Result<ExitCode> {
    let Some(idle) = clients::adapter(agent.program).until_idle(input, is_agent_gone)? else {
        return Ok(ExitCode::SUCCESS);
    };
    if idle == Idle::Failed {
        context.run(Hook {
            agent: agent.clone(),
            event: Event::Interrupt,
            limit: None,
        })?;
    }
    let limit = limit_of(timeout);
    let Some(prompt) = context.run(Listen { agent, limit })? else {
        return Ok(ExitCode::SUCCESS);
    };
    io::stderr().write_all(prompt.as_bytes())?;
    Ok(ExitCode::from(WAKE))
}

fn limit_of(timeout: Duration) -> WaitLimit {
    WaitLimit {
        timeout,
        is_agent_gone,
    }
}

fn read_event() -> Result<HookInput> {
    ensure!(
        !io::stdin().is_terminal(),
        "an agent runs this, with a hook event on stdin"
    );
    let mut bytes = Vec::new();
    let mut stdin = io::stdin().take(MAX_EVENT_BYTES + 1);
    stdin.read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_EVENT_BYTES,
        "the event is over the limit of {} MiB",
        MAX_EVENT_BYTES >> 20
    );
    HookInput::parse(bytes)
}

/// Whether the other end of stdout is closed. A hook outlives an agent that is killed, and a
/// verdict must not go to such a hook.
fn is_agent_gone() -> bool {
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    let is_answered = poll(&mut watched, Some(&Timespec::default())).is_ok();
    is_answered
        && watched[0]
            .revents()
            .intersects(PollFlags::ERR | PollFlags::HUP)
}
