//! An agent's hook: one event on stdin, and at most one decision on stdout.
//!
//! To an agent, exit code 2 means "block", and any other failure is only reported. A decision is
//! the last thing to be written, so a hook that fails, panics or is killed has decided nothing.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::agents::clients::{self, HookInput};
use crate::agents::hook::Hook;
use crate::model::parse_word;
use crate::review::context::{Caller, Context};
use crate::turns::holds::WaitLimit;
use crate::workspace::Workspace;

const MAX_EVENT_BYTES: u64 = 64 << 20;

/// With `wait`, it holds the agent for at most that long. `folder` stands in for the event's own.
pub fn run(client: Option<&str>, folder: Option<&Path>, wait: Option<Duration>) -> Result<()> {
    let input = read_event()?;
    let program = match client {
        Some(name) => parse_word("agent", name)?,
        None => clients::unnamed(&input),
    };
    let adapter = clients::adapter(program);
    let Some(event) = adapter.event(&input)? else {
        return Ok(());
    };
    let agent = input.agent(program)?;
    let folder = folder.or(input.cwd.as_deref()).unwrap_or(Path::new("."));
    let folder = folder
        .canonicalize()
        .with_context(|| format!("cannot run in {}", folder.display()))?;

    let _span = tracing::info_span!("hook", event = input.name).entered();
    let limit = wait.map(|timeout| WaitLimit {
        timeout,
        is_agent_gone,
    });
    let context = Context::new(Workspace::holding(&folder, &folder)?, Caller::default());
    let decision = context.run(Hook {
        agent,
        event,
        limit,
    })?;
    if let Some(decision) = decision {
        let json = adapter.output(&input, decision)?;
        io::stdout().write_all(format!("{json}\n").as_bytes())?;
    }
    Ok(())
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

/// Whether the other end of stdout is closed. An agent that is killed does not take its hooks with
/// it, and a verdict must not go to one of those.
fn is_agent_gone() -> bool {
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    let is_answered = poll(&mut watched, Some(&Timespec::default())).is_ok();
    is_answered
        && watched[0]
            .revents()
            .intersects(PollFlags::ERR | PollFlags::HUP)
}
