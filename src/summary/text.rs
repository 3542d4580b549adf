//! The small pieces of wording that every view shares.

use std::borrow::Cow;

use super::markdown::cut;
use super::short_text;
use crate::model::{Code, Comment, Flag, Reach, Side, Status, is_withheld};

/// A headline has at most this much of a comment's text.
const MAX_HEADLINE_CHARS: usize = 500;

const MAX_FIRST_LINE_CHARS: usize = 200;

/// Unicode has a picture of each control character, in the same order, from here on.
const CONTROL_PICTURES: u32 = 0x2400;

/// A comment on one line, for the quickfix list:
/// `@ada [Bug, Major] (addressed) The limit is never checked`.
pub fn headline(comment: &Comment) -> String {
    let mut tags = Vec::new();
    tags.extend(comment.category.map(|category| category.to_string()));
    tags.extend(comment.severity.map(|severity| severity.to_string()));

    let mut parts = Vec::new();
    if let Some(author) = &comment.author {
        parts.push(format!("@{author}"));
    }
    if !tags.is_empty() {
        parts.push(format!("[{}]", tags.join(", ")));
    }
    if let Some(state) = state(comment) {
        parts.push(format!("({state})"));
    }
    parts.push(
        short_text(comment)
            .chars()
            .take(MAX_HEADLINE_CHARS)
            .collect(),
    );
    if let Some(heading) = comment.subheading() {
        parts.push(format!("§ {heading}"));
    }
    one_line(&parts.join(" "))
}

/// What sets a comment apart from an open one on untouched code, if anything does.
pub fn state(comment: &Comment) -> Option<String> {
    if comment.is_removed {
        let code = if comment.flag.is_some() {
            ", code unchanged"
        } else {
            ""
        };
        return Some(format!("marker removed{code}"));
    }
    let status = match comment.resolution_by_another() {
        Some(resolution) => Some(resolution.label()),
        None => (comment.status != Status::Open).then(|| comment.status.to_string()),
    };
    let last_edit = comment.interventions.iter().rfind(|it| it.action == "edit");
    let edited = last_edit.map(|edit| edit.label());
    let status = status.or(comment.is_answered.then(|| "answered".into()));
    let code = code_state(comment);
    let side = (comment.side == Some(Side::Old)).then_some("in the base");
    let private = comment.is_private.then_some("private");
    let withheld = if is_withheld(&comment.origin) {
        Some("not admitted")
    } else if comment.replies.iter().any(|it| is_withheld(&it.origin)) {
        Some("a reply is not admitted")
    } else {
        None
    };
    let parts: Vec<_> = [
        private,
        withheld,
        edited.as_deref(),
        status.as_deref(),
        code,
        side,
    ]
    .into_iter()
    .flatten()
    .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// What has become of the code that a comment is about, if that is worth saying.
fn code_state(comment: &Comment) -> Option<&'static str> {
    match (comment.reach, comment.code) {
        (Some(Reach::OthersLines), _) => Some("only other comments' lines changed"),
        (Some(Reach::OnlyFormat), _) => Some("only formatting changed"),
        (Some(Reach::OnlyComments), _) => Some("only comments changed"),
        (Some(Reach::BeforeReply), _) => Some("unchanged since the reviewer's reply"),
        _ if comment.flag == Some(Flag::Unchanged) => Some("code unchanged"),
        (Some(Reach::Nearby), _) => Some("changed nearby"),
        (Some(Reach::Elsewhere), _) => Some("changed elsewhere"),
        (_, Some(Code::Edited)) => Some("code edited"),
        (_, Some(Code::Deleted)) => Some("code deleted"),
        (Some(Reach::OwnLines), _) if comment.path.is_none() => Some("files changed"),
        (Some(Reach::OwnLines), _) if comment.line.is_none() => Some("file changed"),
        (Some(Reach::OwnLines), Some(Code::Unchanged)) => Some("changed here"),
        _ => None,
    }
}

/// `1 score`, `2 scores`, `2 new replies`.
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix("reply") {
        _ if count == 1 => format!("1 {noun}"),
        Some(start) => format!("{count} {start}replies"),
        None => format!("{count} {noun}s"),
    }
}

/// `text` with each control character but tab and newline shown as its picture, so that a terminal
/// cannot act on it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_active) {
        return text.into();
    }
    let picture = |c: char| match char::from_u32(CONTROL_PICTURES + u32::from(c)) {
        Some(picture) if c < ' ' => picture,
        _ => char::REPLACEMENT_CHARACTER,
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

/// The first line that is not blank, made printable and cut short, to stand for the whole text.
pub fn first_line(text: &str) -> Option<String> {
    let line = text.trim().lines().next()?;
    Some(one_line(&cut(line.trim_end(), MAX_FIRST_LINE_CHARS)))
}
