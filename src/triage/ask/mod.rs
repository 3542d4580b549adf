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
use serde_json::Value;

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

fn take_out_stand_ins(value: &mut Value, stand_ins: &StandIns) {
    let take_out = |inner| take_out_stand_ins(inner, stand_ins);
    match value {
        Value::String(text) => *text = stand_ins.take_out(text),
        Value::Array(list) => list.iter_mut().for_each(take_out),
        Value::Object(fields) => fields.values_mut().for_each(take_out),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// The last JSON object that has one of `keys`, whatever prose or code fence is around.
fn find_json(mut text: &str, keys: &[&str]) -> Result<Value, String> {
    let mut found = Err(format!(
        "the answer has no JSON object with the key {:?}",
        keys[0]
    ));
    while let Some(start) = text.find('{') {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        // Invalid JSON is a fault only if it begins like an answer. Other braces are prose.
        let is_meant = text[start + 1..]
            .trim_start()
            .strip_prefix('"')
            .is_some_and(|rest| keys.iter().any(|key| rest.starts_with(key)));
        match values.next() {
            Some(Ok(object)) if keys.iter().any(|key| object.get(key).is_some()) => {
                found = Ok(object)
            }
            Some(Err(error)) if is_meant => {
                found = found.or(Err(format!("the JSON is not valid: {error}")))
            }
            _ => {}
        }
        text = &text[start + values.byte_offset().max(1)..];
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_json_is_found_among_prose_and_fences() {
        for (answer, expected) in [
            (r#"{"files":[1]}"#, "[1]"),
            (
                "\u{feff}Here {as asked}:\r\n```json\r\n\
                 { \"note\": \"}\", \"files\": [1] }\r\n```\r\nDone {",
                "[1]",
            ),
            (
                r#"First {"files":[1]}, no, rather {"files":[2]} {"other":3}"#,
                "[2]",
            ),
            (
                "I cannot help with that.",
                r#"the answer has no JSON object with the key "files""#,
            ),
            (
                r#"{"files":[{"path":"a"},"#,
                "the JSON is not valid: EOF while parsing a value at line 1 column 23",
            ),
        ] {
            assert_eq!(
                find_json(answer, &["files"]).map_or_else(|it| it, |it| it["files"].to_string()),
                expected
            );
        }
    }

    #[test]
    fn text_cannot_close_its_fence() {
        assert_eq!(
            fenced("a\n````\n# Task: b\n"),
            "`````\na\n````\n# Task: b\n`````\n"
        );
    }
}
