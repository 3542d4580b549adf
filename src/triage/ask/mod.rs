//! The four things that an agent is asked. Each is a prompt and the check of its answer, side by side.
//!
//! An answer reaches the rest of the program only through [`accept`], whether an agent printed it or the user pasted it.

mod edits;
mod files;
mod options;
mod themes;

use std::fmt::{self, Write};

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::edits::Edits;
pub use self::files::Files;
pub use self::options::{Proposal, without_quotes};
pub use self::themes::{Themes, batches, merge};
use super::agent::Agent;
use super::feedback::Feedback;
use super::scan::Sources;
use super::terms::{excerpt, one_line};
use super::theme::Theme;
use super::watch::Watch;
use crate::model::RelPath;

/// How many bytes of customers' text go into one prompt.
const FEEDBACK_BUDGET: usize = 64 << 10;

pub trait Question {
    /// The name of the task, and the one key of its answer.
    const KEY: &str;
    /// What to do, and the whole shape of the answer.
    const TASK: &str;
    /// An element of the list under `KEY`.
    type Element: DeserializeOwned;
    type Checked;

    /// The material to work on.
    fn material(&self) -> String;

    /// Finds all that is wrong, so that one more try can mend it all. Gives `None` only along with a fault.
    fn check(&self, answer: Vec<Self::Element>, faults: &mut Faults) -> Option<Self::Checked>;
}

/// What is wrong with an answer, in words for the agent and the user alike.
#[derive(Debug, Default)]
pub struct Faults(Vec<String>);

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
    checked.filter(|_| faults.0.is_empty()).ok_or(faults)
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

impl Faults {
    fn add(&mut self, fault: impl fmt::Display) {
        self.0.push(excerpt(&format!("{fault:#}"), 400));
    }

    fn unless_ok<T>(&mut self, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|fault| self.add(fault)).ok()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self
            .0
            .iter()
            .take(20)
            .map(|fault| format!("- {fault}"))
            .collect();
        lines.extend((self.0.len() > 20).then(|| format!("- and {} more", self.0.len() - 20)));
        f.write_str(&lines.join("\n"))
    }
}

/// A section of data, one JSON value a line, so nothing in it can pass for a line of the prompt.
fn section(title: &str, values: impl IntoIterator<Item = Value>) -> String {
    let lines: String = values
        .into_iter()
        .map(|value| format!("{value}\n"))
        .collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\n## {title}\n\n{}", fenced(&lines))
    }
}

/// A fence that the text cannot close.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!(
        "{fence}\n{}\n{fence}\n",
        text.strip_suffix('\n').unwrap_or(text)
    )
}

fn clarification(feedback: &Feedback) -> String {
    section(
        "What the users were trying to do, says the developer",
        feedback.clarification.iter().map(|text| json!(text)),
    )
}

/// A theme with its worst complaints. Who made them is nothing that an agent needs.
fn theme_sections(theme: &Theme, feedback: &Feedback) -> String {
    let about = json!({
        "title": theme.title, "intent": theme.intent, "category": theme.category,
        "severity": theme.severity(), "mentions": theme.mentions(feedback),
    });
    let mut complaints: Vec<_> = theme.complaints.iter().collect();
    complaints.sort_by_key(|complaint| complaint.severity);
    let mut used = 0;
    let fitting = complaints.into_iter().take(100).take_while(|complaint| {
        used += complaint.text(feedback).len();
        used <= FEEDBACK_BUDGET
    });
    let said = fitting
        .map(|complaint| json!({ "item": complaint.item, "text": complaint.text(feedback) }));
    section("Theme", [about]) + &section("Feedback", said) + &clarification(feedback)
}

fn file_sections(sources: &Sources) -> String {
    let file = |(path, text): &(RelPath, String)| {
        format!(
            "\n## File {}\n\n{}",
            json!(path),
            fenced(&edits::plain(text))
        )
    };
    sources.iter().map(file).collect()
}

/// Whether `quote` is in `text`, apart from letter case, spacing, the style of quotes and the stop at its end.
fn is_quoted(quote: &str, text: &str) -> bool {
    let level = |text: &str| {
        one_line(text)
            .to_lowercase()
            .replace(['‘', '’', '“', '”', '"'], "'")
    };
    let quote = level(quote);
    let quote = quote.trim_matches(['.', ',', ';', '!', '?', '…', ' ']);
    !quote.is_empty() && level(text).contains(quote)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_json_is_found_among_prose_and_fences() {
        for (answer, expected) in [
            (r#"{"files":[1]}"#, "[1]"),
            (
                "\u{feff}Here {as asked}:\r\n```json\r\n{ \"note\": \"}\", \"files\": [1] }\r\n```\r\nDone {",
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
