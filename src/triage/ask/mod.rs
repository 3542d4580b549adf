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
mod sections;
mod themes;

use std::fmt::Write;

use anyhow::{Result, anyhow};
use serde_json::Value;

pub use self::edits::Edits;
pub use self::files::FilesQuestion;
pub use self::options::{Proposal, without_quotes};
use self::question::Faults;
pub use self::question::Question;
use self::sections::fenced;
pub use self::themes::{Themes, batches, merge};
use super::agent::Agent;
use super::watch::Watch;

/// Asks, and sends an answer that fails back once.
pub fn ask<Q: Question>(
    question: &Q,
    rules: &str,
    agent: &Agent,
    watch: &Watch,
) -> Result<Q::Checked> {
    let prompt = prompt(question, rules);
    let answer = agent.run(&prompt, watch)?;
    accept(question, &answer).or_else(|faults| {
        watch.tell("Sending the answer back with what is wrong in it")?;
        let again = format!(
            "{prompt}\n## Your last answer was rejected\n\n{}\nThe reasons:\n{faults}\n\n\
             Give the whole answer again, mended.\n",
            fenced(&answer)
        );
        accept(question, &agent.run(&again, watch)?).map_err(|faults| {
            anyhow!("the agent's answer was rejected twice, and changed nothing:\n{faults}")
        })
    })
}

pub fn prompt<Q: Question>(question: &Q, rules: &str) -> String {
    let mut prompt = format!(
        "# Task: {}\n\n{}\n{}",
        Q::KEY,
        include_str!("preamble.md"),
        Q::TASK
    );
    if !rules.trim().is_empty() {
        _ = write!(
            prompt,
            "\n## The developer's standing rules\n\n{}",
            fenced(rules)
        );
    }
    prompt + &question.material()
}

pub fn accept<Q: Question>(question: &Q, answer: &str) -> Result<Q::Checked, Faults> {
    let elements = find_json(answer, Q::KEY).and_then(|list| {
        serde_json::from_value(list)
            .map_err(|error| format!("the JSON does not have the shape asked for: {error}"))
    });
    let mut faults = Faults::default();
    let checked = faults
        .unless_ok(elements)
        .and_then(|elements| question.check(elements, &mut faults));
    checked.filter(|_| faults.is_empty()).ok_or(faults)
}

/// The value of `key` in the last JSON object that has it, whatever prose or code fence is around.
fn find_json(mut text: &str, key: &str) -> Result<Value, String> {
    let mut found = Err(format!(
        "the answer has no JSON object with the key {key:?}"
    ));
    while let Some(start) = text.find('{') {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let is_meant = text[start + 1..]
            .trim_start()
            .strip_prefix('"')
            .is_some_and(|rest| rest.starts_with(key));
        match values.next() {
            Some(Ok(mut object)) => {
                found = object.get_mut(key).map_or(found, |value| Ok(value.take()))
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
                find_json(answer, "files").map_or_else(|fault| fault, |value| value.to_string()),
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
