//! An entry of the inbox in words, as the command line and Neovim both show it.

use std::time::SystemTime;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inbox::{InboxEntry, ListWorkTrees};
use crate::model::{ByteString, Party, parse_time};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::Request;
use crate::runs::RunPhrase;
use crate::summary::counted;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetInbox {}

#[derive(Serialize, JsonSchema)]
pub struct Inbox {
    location: Location,
    entries: Vec<ShownEntry>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "InboxEntry")]
struct ShownEntry {
    root: ByteString,
    name: String,
    waiting_on: Option<Party>,
    /// Whose turn it is, in words.
    turn: &'static str,
    /// What is unread, answered and unresolved. Each may be empty.
    counts: [String; 3],
    age: String,
    runs: Vec<RunPhrase>,
    has_answers: bool,
    is_current: bool,
    /// Why it could not be read.
    note: Option<String>,
}

impl Request for GetInbox {
    const NAME: &'static str = "inbox";
    type Answer = Inbox;

    fn answer(self, context: &Context) -> Result<Inbox> {
        let shown = |entry: InboxEntry| ShownEntry {
            name: name(&entry),
            waiting_on: entry.waiting_on,
            turn: turn(&entry),
            counts: counts(&entry),
            age: age(&entry),
            runs: entry.runs.phrases(),
            has_answers: entry.answered > 0,
            is_current: entry.current,
            note: entry.note,
            root: entry.worktree.into(),
        };
        let entries = context.run(ListWorkTrees)?.into_iter().map(shown);
        Ok(Inbox {
            location: Location::of(context),
            entries: entries.collect(),
        })
    }
}

/// The branch, else the work tree's folder.
pub fn name(entry: &InboxEntry) -> String {
    let folder = || entry.worktree.file_name().unwrap_or_default().display();
    entry
        .branch
        .clone()
        .unwrap_or_else(|| format!("({})", folder()))
}

pub fn turn(entry: &InboxEntry) -> &'static str {
    match entry.waiting_on {
        _ if entry.note.is_some() => "unreadable",
        Some(Party::Reviewer) if entry.held => "agent waits",
        Some(Party::Reviewer) => "your turn",
        Some(Party::Author) if entry.running => "agent works",
        Some(Party::Author) => "author's turn",
        None => "idle",
    }
}

/// What is unread, answered and unresolved. Each is empty if there is none.
pub fn counts(entry: &InboxEntry) -> [String; 3] {
    let unread = match (entry.unread, entry.unread_files) {
        (0, 0) => String::new(),
        (0, files) => format!("{} unread", counted(files, "file")),
        (lines, _) => format!("{lines} unread"),
    };
    let unless_none = |count: usize, word: &str| match count {
        0 => String::new(),
        count => format!("{count} {word}"),
    };
    let answered = unless_none(entry.answered, "answered");
    [
        unread,
        answered,
        unless_none(entry.unresolved, "unresolved"),
    ]
}

/// How long ago its last activity was, such as `5 min ago`.
pub fn age(entry: &InboxEntry) -> String {
    let Some(then) = entry.last_activity.as_deref().and_then(parse_time) else {
        return String::new();
    };
    let elapsed = SystemTime::now().duration_since(then).unwrap_or_default();
    let minutes = elapsed.as_secs() / 60;
    match (minutes / 60, minutes) {
        (0, 0) => "just now".into(),
        (0, minutes) => format!("{minutes} min ago"),
        (hours @ ..48, _) => format!("{hours} h ago"),
        (hours, _) => format!("{} days ago", hours / 24),
    }
}
