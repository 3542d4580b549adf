//! The methods about the repository's work trees, and the commits and turns of this one.

use std::os::unix::ffi::OsStrExt;

use anyhow::Result;
use nvim_rs::Value;
use serde::Serialize;
use serde_bytes::ByteBuf;

use super::call::{Call, Method};
use super::codec::encode;
use super::location::Location;
use crate::agents::inbox::InboxEntry;
use crate::frontend::inbox as words;
use crate::model::Party;
use crate::turns::Turn;
use crate::vcs::Commit;

pub fn method(name: &str) -> Option<Method> {
    Some(match name {
        "inbox" => inbox,
        "history" => history,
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

fn history(call: &Call) -> Result<Value> {
    #[derive(Serialize)]
    struct Answer {
        commits: Vec<Commit>,
        turns: Vec<Turn>,
    }
    let session = call.session_on_disk()?;
    // A turn is read in its own work tree, which a commit of another branch has led away from.
    let is_elsewhere = session.workspace().is_reached_from_another();
    encode(Answer {
        commits: session.commits()?,
        turns: if is_elsewhere {
            Vec::new()
        } else {
            session.turns()?
        },
    })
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
