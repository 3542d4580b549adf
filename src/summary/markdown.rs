//! Putting anyone's text in Markdown so that it cannot break out.

use super::{counted, one_line, printable};
use crate::model::backticks_around;

/// Quoted code is cut to these, since its place says where the rest is.
const MAX_QUOTED_LINES: usize = 80;
const MAX_QUOTED_WIDTH: usize = 400;

pub fn block_quote(text: &str) -> String {
    let quoted = |line| format!("> {line}").trim_end().to_owned();
    let text = printable(text);
    let lines: Vec<_> = text.lines().map(quoted).collect();
    if lines.is_empty() {
        return ">".into();
    }
    lines.join("\n")
}

/// A code span.
pub fn span(text: &str) -> String {
    let ticks = backticks_around(text, 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", one_line(text))
}

pub fn fence(code: &str) -> String {
    let ticks = backticks_around(code, 3);
    let shown = code.lines().take(MAX_QUOTED_LINES);
    let shown: Vec<_> = shown.map(|line| cut(line, MAX_QUOTED_WIDTH)).collect();
    let mut fence = format!("{ticks}\n{}\n{ticks}", shown.join("\n"));
    let left_out = code.lines().count() - shown.len();
    if left_out > 0 {
        fence += &format!("\n\n({} left out.)", counted(left_out, "more line"));
    }
    fence
}

/// For text that the reader can find nowhere else.
pub fn whole_fence(text: &str) -> String {
    let ticks = backticks_around(text, 3);
    format!("{ticks}\n{text}\n{ticks}")
}

/// The first `chars` characters of `text`, and an ellipsis if it has more.
pub fn cut(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
