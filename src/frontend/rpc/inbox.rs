//! The methods about the repository's work trees, and the commits of this one.

use std::os::unix::ffi::OsStrExt;

use anyhow::Result;
use nvim_rs::Value;
use serde::Serialize;
use serde_bytes::ByteBuf;

use super::call::{Call, Method};
use super::codec::encode;
use super::location::Location;
use crate::frontend::inbox as words;
use crate::model::Party;
use crate::review::InboxEntry;

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "inbox" => inbox,
        "commits" => commits,
        _ => return None,
    })
}

#[derive(Serialize)]
struct ShownEntry {
    root: ByteBuf,
    name: String,
    waiting_on: Option<Party>,
    turn: &'static str,
    counts: [String; 3],
    age: String,
    has_answers: bool,
    is_current: bool,
    note: Option<String>,
}

fn inbox(call: &Call) -> Result<Value> {
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        entries: Vec<ShownEntry>,
    }
    let session = call.session_on_disk()?;
    encode(Answer {
        location: call.location(&session),
        entries: session.inbox()?.iter().map(ShownEntry::from).collect(),
    })
}

fn commits(call: &Call) -> Result<Value> {
    encode(call.session_on_disk()?.commits()?)
}

impl From<&InboxEntry> for ShownEntry {
    fn from(entry: &InboxEntry) -> ShownEntry {
        ShownEntry {
            root: ByteBuf::from(entry.worktree.as_os_str().as_bytes()),
            name: words::name(entry),
            waiting_on: entry.waiting_on,
            turn: words::turn(entry),
            counts: words::counts(entry),
            age: words::age(entry),
            has_answers: entry.answered > 0,
            is_current: entry.current,
            note: entry.note.clone(),
        }
    }
}
