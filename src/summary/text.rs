//! The small pieces of wording that every view shares.

use std::borrow::Cow;

use crate::model::{Code, Comment, Flag, Side, Status};

/// A comment on one line, for the quickfix list: `@ada [Bug, Major] (addressed) The limit is never checked`.
pub fn headline(comment: &Comment) -> String {
    let tags = [
        comment.category.map(|word| word.to_string()),
        comment.severity.map(|word| word.to_string()),
    ];
    let tags: Vec<_> = tags.into_iter().flatten().collect();
    let parts = [
        comment.author.as_ref().map(|author| format!("@{author}")),
        (!tags.is_empty()).then(|| format!("[{}]", tags.join(", "))),
        state(comment).map(|state| format!("({state})")),
        Some(comment.text.chars().take(500).collect()),
    ];
    one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// What sets a comment apart from an open one on untouched code, if anything does.
pub fn state(comment: &Comment) -> Option<String> {
    let status = (comment.status != Status::Open).then(|| comment.status.to_string());
    let code = match (comment.flag, comment.code) {
        (Some(Flag::Vanished), _) => return Some("marker removed, code unchanged".into()),
        (Some(Flag::Unchanged), _) => Some("code unchanged"),
        (None, Some(Code::Edited)) => Some("code edited"),
        (None, Some(Code::Deleted)) => Some("code deleted"),
        (None, _) => None,
    };
    let side = (comment.side == Some(Side::Old)).then_some("in the base");
    let parts: Vec<_> = [status.as_deref(), code, side]
        .into_iter()
        .flatten()
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// `1 score`, `2 scores`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` with each control character but tab and newline shown as its picture, so a terminal cannot act on it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_active) {
        return text.into();
    }
    let picture = |c: char| {
        char::from_u32(0x2400 + c as u32)
            .filter(|_| c < ' ')
            .unwrap_or(char::REPLACEMENT_CHARACTER)
    };
    text.replace("\r\n", "\n")
        .chars()
        .map(|c| if is_active(c) { picture(c) } else { c })
        .collect()
}

/// Printable, with line ends and tabs as spaces.
pub fn one_line(text: &str) -> String {
    printable(text)
        .split(['\n', '\t'])
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
