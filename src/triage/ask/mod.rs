//! The four things that an agent is asked. Each is a prompt and the check of its answer, side by
//! side.
//!
//! An answer reaches the rest of the program only through [`accept`], whether an agent printed it
//! or the user pasted it.

mod edits;
mod files;
mod line_ends;
mod options;
mod question;
mod quotes;
mod reply;
mod sections;
mod themes;

use std::fmt::Write;

use anyhow::Result;
use serde::Deserialize;

pub use self::edits::Edits;
pub use self::files::FilesQuestion;
pub use self::options::Proposal;
use self::question::Faults;
pub use self::question::Question;
pub use self::quotes::without_quotes;
pub use self::reply::Reply;
use self::sections::fenced;
pub use self::themes::{Themes, batches, merge};
use crate::agents::command::AgentCommand;
use crate::agents::json_answer::{find_json, take_out_stand_ins};
use crate::agents::watch::Watch;
use crate::summary::{StandIns, attaching_nothing};

/// The agent works, but could not answer one question.
#[derive(Debug, thiserror::Error)]
#[error("the agent's answer was rejected twice, and changed nothing:\n{0}")]
pub struct Rejected(Faults);

/// Asks the agent. An answer that is rejected goes back once, with its faults.
pub fn ask<Q: Question>(
    question: &Q,
    rules: &str,
    agent: &AgentCommand,
    watch: &Watch,
) -> Result<Reply<Q::Checked>> {
    let plain = plain_prompt(question, rules);
    let stand_ins = StandIns::of(&plain);
    let prompt = stand_ins.put_in_with_legend(&plain);
    let answer = agent.run(&prompt, watch)?;
    let faults = match accept(question, rules, &answer) {
        Ok(reply) => return Ok(reply),
        Err(faults) => faults,
    };
    watch.tell("Sending the answer back with what is wrong in it")?;
    let rejection = format!(
        "\n## Your last answer was rejected\n\n{}\nThe reasons:\n{faults}\n\n\
         Give the whole answer again, mended.\n",
        fenced(&answer)
    );
    let answer = agent.run(&(prompt + &stand_ins.put_in(&rejection)), watch)?;
    Ok(accept(question, rules, &answer).map_err(Rejected)?)
}

pub fn prompt<Q: Question>(question: &Q, rules: &str) -> String {
    attaching_nothing(&plain_prompt(question, rules))
}

fn plain_prompt<Q: Question>(question: &Q, rules: &str) -> String {
    let mut prompt = format!(
        "# Task: {}\n\n{}\n{}",
        Q::KEY,
        include_str!("preamble.md"),
        Q::TASK
    );
    prompt.extend(question.looks().map(reply::offer));
    if !rules.trim().is_empty() {
        _ = write!(
            prompt,
            "\n## The developer's standing rules\n\n{}",
            fenced(rules)
        );
    }
    prompt + &question.material()
}

/// Takes an answer to the [`prompt`] of `question` and `rules`.
pub fn accept<Q: Question>(
    question: &Q,
    rules: &str,
    answer: &str,
) -> Result<Reply<Q::Checked>, Faults> {
    let stand_ins = StandIns::of(&plain_prompt(question, rules));
    let mut faults = Faults::default();
    let reply = read_reply(question, answer, &stand_ins, &mut faults);
    reply.filter(|_| faults.is_empty()).ok_or(faults)
}

fn read_reply<Q: Question>(
    question: &Q,
    answer: &str,
    stand_ins: &StandIns,
    faults: &mut Faults,
) -> Option<Reply<Q::Checked>> {
    let keys = match question.looks() {
        Some(_) => &[Q::KEY, reply::NEED, reply::DECLINE][..],
        None => &[Q::KEY],
    };
    let mut object = faults.ok_or_add(find_json(answer, keys))?;
    take_out_stand_ins(&mut object, stand_ins);
    if let Some(looks) = question.looks() {
        let given = |key| Some(&object[key]).filter(|value| !reply::is_blank(value));
        if let Some(need) = given(reply::NEED) {
            return faults.ok_or_add(reply::need(need, looks)).map(Reply::Need);
        }
        if let (None, Some(decline)) = (given(Q::KEY), given(reply::DECLINE)) {
            return faults
                .ok_or_add(reply::decline(decline))
                .map(Reply::Decline);
        }
        if object.get(Q::KEY).is_none() {
            faults.add("the need or the decline is empty");
            return None;
        }
    }
    let elements = Vec::deserialize(&object[Q::KEY])
        .map_err(|error| format!("the JSON does not have the shape asked for: {error}"));
    let elements = faults.ok_or_add(elements)?;
    question.check(elements, faults).map(Reply::Answer)
}
