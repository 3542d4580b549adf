//! The parts that prompts are made of, and how an answer's quotes are held against them.

use serde_json::{Value, json};

use super::line_ends::plain;
use crate::model::RelPath;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::scan::FileTexts;
use crate::triage::terms::one_line;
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
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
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

/// A theme with its worst complaints. Who made them is nothing that an agent needs.
pub fn theme_sections(theme: &Theme, feedback: &CustomerFeedback) -> String {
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

pub fn file_sections(sources: &FileTexts) -> String {
    let file = |(path, text): &(RelPath, String)| {
        format!("\n## File {}\n\n{}", json!(path), fenced(&plain(text)))
    };
    sources.iter().map(file).collect()
}

/// Whether `quote` is in `text`, apart from letter case, spacing, the style of quotes and the stop
/// at its end.
pub fn is_quoted(quote: &str, text: &str) -> bool {
    let level = |text: &str| {
        one_line(text)
            .to_lowercase()
            .replace(['‘', '’', '“', '”', '"'], "'")
    };
    let quote = level(quote);
    let quote = quote.trim_matches(['.', ',', ';', '!', '?', '…', ' ']);
    !quote.is_empty() && level(text).contains(quote)
}
