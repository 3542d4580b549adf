//! `hook`: what each event in an agent's life does to its turn, and what the agent is told.

use anyhow::Result;

use super::clients::{Decision, Event};
use super::whereabouts;
use crate::comments::markers::seen;
use crate::model::{Agent, Ending, Verdict};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};
use crate::rounds::prompt::{pointer_to_prompt, prompt};
use crate::runs::hooked;
use crate::store::{HoldRecord, Subject, TurnRecord, TurnWords};
use crate::summary;
use crate::turns::holds::{self, WaitLimit, plans};
use crate::turns::{self, NewTurn};

/// Claude Code passes on 10,000 characters from a hook, and Codex about 2,500 tokens of four bytes.
const MAX_INSTRUCTION_BYTES: usize = 9000;

/// The label of a turn on our prompt, which has no words of the user's to go by.
const ON_THE_REVIEW: &str = "address the review";

/// The hook waits for a verdict only if it has a `limit`.
pub struct Hook {
    pub agent: Agent,
    pub event: Event,
    pub limit: Option<WaitLimit>,
}

impl Request for Hook {
    const NAME: &'static str = "hook";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = Option<Decision>;

    fn answer(self, context: &Context) -> Result<Option<Decision>> {
        let (agent, event, limit) = (&self.agent, self.event, self.limit.as_ref());
        if let Event::Command(command) = event {
            // Most commands are not recorded, and must cost the agent next to nothing.
            return hooked::record(context, agent, command).map(|()| None);
        }
        let context = &mut context.fresh();
        let vcs = context.workspace.vcs();
        if !vcs.is_some_and(|vcs| vcs.allows_agent_hooks()) {
            return Ok(None);
        }
        if !matches!(event, Event::Prompt(_) | Event::Plan(_)) {
            turns::follow(context, agent)?;
        }
        whereabouts::remember(agent, context.workspace.root());
        match (event, limit) {
            (Event::Prompt(prompt), _) if summary::is_prompt(&prompt) => {
                resume(context, agent, Some(ON_THE_REVIEW.into()))?;
            }
            (Event::Prompt(prompt), _) => {
                start_turn(context, agent, &prompt)?;
                let words = TurnWords {
                    prompt: Some(prompt),
                    ..TurnWords::default()
                };
                keep_words(context, agent, words)?;
            }
            (Event::Resume, _) => resume(context, agent, None)?,
            (Event::Stop(account), limit) => {
                let words = TurnWords {
                    account: Some(account).filter(|text| !text.trim().is_empty()),
                    ..TurnWords::default()
                };
                keep_words(context, agent, words)?;
                match limit {
                    Some(limit) => return hold_turn(context, agent, limit),
                    None => _ = stop(context, agent)?,
                }
            }
            (Event::SubagentStop, _) => {
                // If the turn has ended, ending it again takes in the subagent's edits.
                if let Some(end) = turns::last_of(context, agent)?.and_then(|turn| turn.end) {
                    turns::end(context, agent, end.ending)?;
                }
            }
            (Event::Interrupt, _) => interrupt(context, agent, |it| it != Subject::Idle)?,
            (Event::SessionEnd, _) => interrupt(context, agent, |_| true)?,
            (Event::PlanApproved(plan), _) => {
                let words = TurnWords {
                    plan: Some(plan),
                    ..TurnWords::default()
                };
                keep_words(context, agent, words)?;
            }
            (Event::Plan(_), None) | (Event::Command(_), _) => {}
            (Event::Plan(text), Some(limit)) => {
                return hold_plan(context, agent, &text, limit);
            }
        }
        Ok(None)
    }
}

/// A turn that is running goes on. After one that has ended, a new one works on the same prompt,
/// and has the same label unless it is given another.
fn resume(context: &Context, agent: &Agent, label: Option<String>) -> Result<()> {
    let last = turns::last_of(context, agent)?;
    if last
        .as_ref()
        .is_some_and(|it| it.end.is_none() && !it.is_overdue())
    {
        return Ok(());
    }
    let words = TurnWords {
        prompt: prompt_of(context, last.as_ref())?,
        ..TurnWords::default()
    };
    let label = label.or(last.and_then(|turn| turn.label));
    start_turn(context, agent, &label.unwrap_or_default())?;
    keep_words(context, agent, words)
}

/// Ends the turn if it is running, and those of the agent's holds that `is_over` picks.
fn interrupt(context: &Context, agent: &Agent, is_over: fn(Subject) -> bool) -> Result<()> {
    holds::drop_if(context, agent, is_over)?;
    if turns::last_of(context, agent)?.is_some_and(|turn| turn.end.is_none()) {
        turns::end(context, agent, Ending::Interrupted)?;
    }
    Ok(())
}

fn prompt_of(context: &Context, turn: Option<&TurnRecord>) -> Result<Option<String>> {
    Ok(match (turn, context.store()?) {
        (Some(turn), Some(store)) => store.turn_words(turn.id)?.prompt,
        _ => None,
    })
}

/// Adds the prompt, the plan or the agent's account to its last turn, for the brief.
fn keep_words(context: &Context, agent: &Agent, mut words: TurnWords) -> Result<()> {
    let (Some(store), Some(vcs)) = (context.store()?, context.workspace.vcs()) else {
        return Ok(());
    };
    words.branch = vcs.checkout()?.branch;
    store.write(|writer| match turns::last_of(context, agent)? {
        Some(turn) => writer.add_turn_words(turn.id, &words),
        None => Ok(()),
    })
}

fn stop(context: &Context, agent: &Agent) -> Result<Option<TurnRecord>> {
    // A hold on the turn stays, since another hook may have made it for this same event.
    holds::drop_if(context, agent, |it| matches!(it, Subject::Plan(_)))?;
    turns::end(context, agent, Ending::Stopped)
}

fn hold_turn(context: &mut Context, agent: &Agent, limit: &WaitLimit) -> Result<Option<Decision>> {
    let Some(turn) = stop(context, agent)? else {
        return Ok(None);
    };
    let end = turn.end.as_ref();
    let needs_verdict = end.is_some_and(|end| end.has_changes && !end.is_answered);
    if !needs_verdict {
        return Ok(None);
    }
    let answered = holds::hold(context, agent, Subject::Turn(turn.id), limit)?;
    let Some((verdict @ (Verdict::Revise | Verdict::Reject), message)) = verdict_of(answered)
    else {
        return Ok(None);
    };
    let decision = Decision::GoOn {
        prompt: prompt(context, Some(MAX_INSTRUCTION_BYTES))?,
        pointer: pointer_to_prompt(context, verdict)?,
    };
    let label = label_for(verdict, message.as_deref());
    start_turn_after_verdict(context, agent, &label);
    Ok(Some(decision))
}

fn hold_plan(
    context: &mut Context,
    agent: &Agent,
    text: &str,
    limit: &WaitLimit,
) -> Result<Option<Decision>> {
    let plan = plans::store(context, agent, text)?;
    let answered = holds::hold(context, agent, Subject::Plan(plan), limit)?;
    let Some((verdict, message)) = verdict_of(answered) else {
        return Ok(None);
    };
    let decision = match verdict {
        Verdict::Accept => Decision::ApprovePlan,
        Verdict::Revise | Verdict::Reject => {
            let message = message.as_deref();
            let instruction =
                plans::instruction(context, plan, verdict, message, MAX_INSTRUCTION_BYTES)?;
            Decision::TurnDownPlan(instruction)
        }
    };
    // The work that follows is still on the prompt that asked for the plan.
    let last = turns::last_of(context, agent)?;
    let prompt = prompt_of(context, last.as_ref())?;
    let label = last.and_then(|turn| turn.label);
    let label = label.unwrap_or_else(|| label_for(verdict, message.as_deref()));
    start_turn_after_verdict(context, agent, &label);
    let plan = (verdict == Verdict::Accept).then(|| text.to_owned());
    let words = TurnWords {
        prompt,
        plan,
        ..TurnWords::default()
    };
    if let Err(error) = keep_words(context, agent, words) {
        tracing::warn!("the plan was not kept: {error:#}");
    }
    Ok(Some(decision))
}

fn verdict_of(hold: Option<HoldRecord>) -> Option<(Verdict, Option<String>)> {
    let hold = hold?;
    Some((hold.verdict?, hold.message))
}

fn label_for(verdict: Verdict, message: Option<&str>) -> String {
    format!("{verdict}: {}", message.unwrap_or(ON_THE_REVIEW))
}

fn start_turn(context: &Context, agent: &Agent, prompt: &str) -> Result<()> {
    let new = NewTurn {
        agent: Some(agent),
        prompt,
    };
    seen::record_before_turn(context);
    // A file that the checkpoint did not keep says so in the turn's diff.
    turns::start(context, &new).map(|_note| ())
}

/// The verdict is delivered even if no checkpoint can be taken. The last turn then grows longer.
fn start_turn_after_verdict(context: &Context, agent: &Agent, label: &str) {
    if let Err(error) = start_turn(context, agent, label) {
        tracing::warn!("no turn was started: {error:#}");
    }
}
