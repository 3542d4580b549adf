//! `submit` and `release`: the reviewer's answer, and which agent gets it.

use anyhow::{Context as _, Result, ensure};

use super::terminal::{Terminal, complain, warn_of};
use crate::agents::waking::{PickIdle, Wake};
use crate::model::{HoldId, Verdict};
use crate::review::context::Context;
use crate::rounds::accept::GetShortfalls;
use crate::rounds::submit::Submit;
use crate::summary::counted;
use crate::turns::GetAgents;
use crate::turns::holds::PickWaiting;
use crate::turns::release::Release;
use crate::turns::submit_plan::{SubmitPlan, UnsentOnPlan};

/// In place of an agent's name, for a verdict that none is to get.
const NOBODY: &str = "none";

pub fn submit(
    out: &mut Terminal,
    context: &Context,
    verdict: Verdict,
    message: Option<String>,
    to: Option<&str>,
) -> Result<()> {
    let idle = match to {
        Some(NOBODY) | None => None,
        Some(name) => context.run(PickIdle { name })?,
    };
    let recipient = match to {
        Some(name) if name == NOBODY || idle.is_some() => None,
        name => context.run(PickWaiting { name })?,
    };
    match recipient {
        Some(waiting) if waiting.plan.is_some() => {
            // A plan may have arrived just now, and an approval cannot be taken back.
            let is_meant = to.is_some() || context.workspace.plan().is_some();
            ensure!(
                is_meant || verdict != Verdict::Accept,
                "a plan by {} waits; accept the code with --to {NOBODY}, or the plan with --to {}",
                waiting.agent,
                waiting.agent.program
            );
            on_plan(out, context, verdict, message, waiting.id)?;
        }
        waiting => on_round(out, context, verdict, message, waiting.map(|it| it.id))?,
    }
    if let Some(idle) = idle.filter(|_| verdict != Verdict::Accept) {
        context.run(Wake { to: idle.id })?;
        let unseen = if idle.has_window {
            ""
        } else {
            ", which has no window"
        };
        out.line(&format!("Woke {}{unseen}.", idle.agent));
    }
    name_those_waiting(out, context)
}

pub fn release(out: &mut Terminal, context: &Context, name: Option<&str>) -> Result<()> {
    let waiting = context
        .run(PickWaiting { name })?
        .context("no agent waits here")?;
    let agent = context.run(Release { to: waiting.id })?;
    out.line(&format!("Released {agent}, with no verdict."));
    name_those_waiting(out, context)
}

fn on_round(
    out: &mut Terminal,
    context: &Context,
    verdict: Verdict,
    message: Option<String>,
    to: Option<HoldId>,
) -> Result<()> {
    let mut shortfalls = match verdict {
        Verdict::Accept => context.run(GetShortfalls {})?.phrases,
        Verdict::Revise | Verdict::Reject => Vec::new(),
    };
    let submitted = context.run(Submit {
        verdict,
        message,
        to,
    })?;
    warn_of(&submitted.notes);
    out.line(&format!("Round {} ended: {verdict}.", submitted.round));
    if let Some(agent) = submitted.delivered_to {
        out.line(&format!("The verdict went to {agent}."));
    }
    if verdict == Verdict::Accept && submitted.still_open > 0 {
        shortfalls.push(format!(
            "{} still open",
            counted(submitted.still_open, "comment")
        ));
    }
    if !shortfalls.is_empty() {
        let shortfalls = shortfalls.join("; ");
        complain("warning", &format!("accepted anyway: {shortfalls}"));
    }
    Ok(())
}

fn on_plan(
    out: &mut Terminal,
    context: &Context,
    verdict: Verdict,
    message: Option<String>,
    to: HoldId,
) -> Result<()> {
    let mut unsent = Vec::new();
    if verdict == Verdict::Accept {
        unsent = context.run(UnsentOnPlan { to: to.clone() })?;
        unsent.extend(message.as_ref().map(|_| "the message".into()));
    }
    let agent = context.run(SubmitPlan {
        to,
        verdict,
        message,
    })?;
    out.line(&format!(
        "The verdict on the plan went to {agent}: {verdict}."
    ));
    if !unsent.is_empty() {
        let unsent = unsent.join(", ");
        complain(
            "warning",
            &format!("an approval carries no words; not sent: {unsent}"),
        );
    }
    Ok(())
}

fn name_those_waiting(out: &mut Terminal, context: &Context) -> Result<()> {
    for waiting in context.run(GetAgents {})?.waiting {
        out.line(&format!("{} still waits.", waiting.agent));
    }
    Ok(())
}
