//! Waiting for a verdict.

use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::Result;

use crate::model::{self, Agent, HoldId};
use crate::review::context::Context;
use crate::store::{self, HoldRecord, Subject, Writer};

const PAUSE: Duration = Duration::from_millis(50);

/// The store is opened when its stamp changes, and this often in case a change went unseen.
const LONGEST_BETWEEN_READS: Duration = Duration::from_secs(5);

/// When a hook gives up waiting.
pub struct WaitLimit {
    pub timeout: Duration,
    /// Whether nobody is left to read the hook's answer.
    pub is_agent_gone: fn() -> bool,
}

/// Waits until the reviewer answers or the limit is reached, and returns the hold. After a time-out
/// it has no verdict. `None` if it was released or replaced.
pub fn hold(
    context: &mut Context,
    agent: &Agent,
    subject: Subject,
    limit: &WaitLimit,
) -> Result<Option<HoldRecord>> {
    let hold = HoldRecord {
        id: HoldId::random(),
        worktree: context.workspace.worktree(),
        agent: agent.clone(),
        subject,
        created_at: model::now(),
        verdict: None,
        message: None,
    };
    let _lock = context.store_for_writing()?.write(|writer| {
        // One stop may start both a hook that waits and one that listens.
        let is_idle = subject == Subject::Idle;
        drop_earlier(writer, agent, |it| (it == Subject::Idle) == is_idle)?;
        writer.add_hold(&hold)
    })?;
    wait(context, &hold.id, limit)?;
    let Some(store) = context.store()? else {
        return Ok(None);
    };
    // Read and removed in one write, so that a verdict given at the last moment is not lost.
    store.write(|writer| {
        let answered = writer.hold(&hold.id)?;
        writer.remove_hold(&hold.id)?;
        Ok(answered)
    })
}

/// Removes those of an agent's holds that `is_over` picks, since an agent that has moved on no
/// longer heeds its earlier hooks. The holds of hooks that were killed go too.
pub fn drop_earlier(
    writer: &Writer,
    agent: &Agent,
    is_over: impl Fn(Subject) -> bool,
) -> Result<()> {
    for hold in writer.holds()? {
        if (hold.agent == *agent && is_over(hold.subject)) || !writer.is_hook_alive(&hold.id) {
            writer.remove_hold(&hold.id)?;
        }
    }
    Ok(())
}

/// Removes those of an agent's holds that `is_over` picks. The user may have answered in the
/// agent's own window, which does not always end the hook.
pub fn drop_if(context: &Context, agent: &Agent, is_over: fn(Subject) -> bool) -> Result<()> {
    let Some(store) = context.store()? else {
        return Ok(());
    };
    for hold in store.holds()? {
        if hold.agent == *agent && is_over(hold.subject) {
            store.write(|writer| writer.remove_hold(&hold.id))?;
        }
    }
    Ok(())
}

fn wait(context: &mut Context, id: &HoldId, limit: &WaitLimit) -> Result<()> {
    let stamp = store::stamp_file(context.workspace.store_folder());
    let written_at = || fs::metadata(&stamp).and_then(|it| it.modified()).ok();
    let started = Instant::now();
    loop {
        let (seen, read_at) = (written_at(), Instant::now());
        // A store that was opened earlier would show nothing new.
        context.look_again();
        let hold = context.store()?.map(|store| store.hold(id)).transpose()?;
        // The store is closed for the wait, since an open store keeps its log from being emptied.
        context.look_again();
        if hold.flatten().is_none_or(|hold| hold.is_answered()) {
            return Ok(());
        }
        while written_at() == seen && read_at.elapsed() < LONGEST_BETWEEN_READS {
            if started.elapsed() >= limit.timeout || (limit.is_agent_gone)() {
                return Ok(());
            }
            thread::sleep(PAUSE);
        }
    }
}
