//! `submit` and `release`: the reviewer's answer, and which agent gets it.

use anyhow::{Context, Result};

use super::terminal::{Terminal, complain, warn_of};
use crate::model::{HoldId, Verdict};
use crate::session::Session;
use crate::summary::counted;

/// In place of an agent's name, for a verdict that none is to get.
const NOBODY: &str = "none";

pub fn submit(
    out: &mut Terminal,
    session: &Session,
    (verdict, message): (Verdict, Option<&str>),
    to: Option<&str>,
) -> Result<()> {
    let recipient = match to {
        Some(NOBODY) => None,
        name => session.pick_waiting(name)?,
    };
    match recipient {
        Some(waiting) if waiting.plan.is_some() => {
            on_plan(out, session, (verdict, message), &waiting.id)?;
        }
        waiting => on_round(out, session, (verdict, message), waiting.map(|it| it.id))?,
    }
    name_those_waiting(out, session)
}

pub fn release(out: &mut Terminal, session: &Session, name: Option<&str>) -> Result<()> {
    let waiting = session.pick_waiting(name)?.context("no agent waits here")?;
    let agent = session.release(&waiting.id)?;
    out.line(&format!("Released {agent}, with no verdict."));
    name_those_waiting(out, session)
}

fn on_round(
    out: &mut Terminal,
    session: &Session,
    (verdict, message): (Verdict, Option<&str>),
    to: Option<HoldId>,
) -> Result<()> {
    let mut shortfalls = match verdict {
        Verdict::Accept => session.shortfalls()?,
        Verdict::Revise | Verdict::Reject => Vec::new(),
    };
    let submitted = session.submit(verdict, message, to.as_ref())?;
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
        let shortfalls = shortfalls.join(", ");
        complain("warning", &format!("accepted with {shortfalls}"));
    }
    Ok(())
}

fn on_plan(
    out: &mut Terminal,
    session: &Session,
    (verdict, message): (Verdict, Option<&str>),
    to: &HoldId,
) -> Result<()> {
    let mut unsent = Vec::new();
    if verdict == Verdict::Accept {
        unsent = session.unsent_on_plan(to)?;
        unsent.extend(message.map(|_| "the message".into()));
    }
    let agent = session.submit_plan(to, verdict, message)?;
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

fn name_those_waiting(out: &mut Terminal, session: &Session) -> Result<()> {
    for waiting in session.waiting()? {
        out.line(&format!("{} still waits.", waiting.agent));
    }
    Ok(())
}
