//! The parts that prompts are made of.

use serde_json::{Value, json};

use super::line_ends::as_shown;
use crate::model::backticks_around;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::scan::Source;
use crate::triage::theme::Theme;

/// How many bytes of customers' text go into one prompt.
pub const FEEDBACK_BUDGET: usize = 64 << 10;

/// A section of data, one JSON value a line, so nothing in it can pass for a line of the prompt.
pub fn section(title: &str, values: impl IntoIterator<Item = Value>) -> String {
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
pub fn fenced(text: &str) -> String {
    let fence = backticks_around(text, 3);
    format!(
        "{fence}\n{}\n{fence}\n",
        text.strip_suffix('\n').unwrap_or(text)
    )
}

pub fn clarification(feedback: &CustomerFeedback) -> String {
    section(
        "What the users were trying to do, says the developer",
        feedback.clarification.iter().map(|text| json!(text)),
    )
}

/// A theme and its worst complaints, up to `most` of them. An agent is not told who made them.
pub fn theme_sections(theme: &Theme, feedback: &CustomerFeedback, most: usize) -> String {
    let about = json!({
        "title": theme.title, "intent": theme.intent, "category": theme.category,
        "severity": theme.severity(), "mentions": theme.mentions(feedback),
    });
    let mut complaints: Vec<_> = theme.complaints.iter().collect();
    complaints.sort_by_key(|complaint| complaint.severity);
    let mut used = 0;
    let mut said = Vec::new();
    for complaint in complaints.into_iter().take(most) {
        let text = complaint.text(feedback);
        used += text.len();
        if used > FEEDBACK_BUDGET {
            break;
        }
        said.push(json!({ "item": complaint.item, "text": text }));
    }
    section("Theme", [about]) + &section("Feedback", said) + &clarification(feedback)
}

pub fn file_sections(sources: &[Source]) -> String {
    sources.iter().map(file_section).collect()
}

fn file_section(source: &Source) -> String {
    let path = json!(source.path);
    let text = as_shown(&source.text);
    let Some(parts) = &source.parts else {
        return format!("\n## File {path}\n\n{}", fenced(&text));
    };
    let lines: Vec<_> = text.lines().collect();
    let mut section = format!(
        "\n## Parts of the file {path}, which has {} lines\n",
        lines.len()
    );
    for rows in parts {
        let part = fenced(&lines[rows.clone()].join("\n"));
        section += &format!("\nLines {} to {}:\n\n{part}", rows.start + 1, rows.end);
    }
    section
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_fence() {
        assert_eq!(
            fenced("a\n````\n# Task: b\n"),
            "`````\na\n````\n# Task: b\n`````\n"
        );
    }
}
