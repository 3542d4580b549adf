//! The reading tab's methods. `lua/review-summary/read/types.lua` describes the answers.

use std::sync::MutexGuard;

use anyhow::Result;
use nvim_rs::Value;
use serde::{Deserialize, Serialize};

use super::call::{Call, Method};
use super::codec::encode;
use super::location::Location;
use super::reads::Shown;
use crate::model::RelPath;
use crate::reading::file_list::{ListedFile, ReadQuery, WantedFile};
use crate::reading::file_view::{Drawing, FileView};
use crate::reading::mark_places::ReadPlace;
use crate::reading::mark_shown::Seen;
use crate::reading::{Comparison, Sitting};

/// The sitting of the reading tab that is open, and Lua's number for it.
#[derive(Default)]
pub struct OpenSitting {
    number: u64,
    sitting: Sitting,
}

pub fn read(name: &str) -> Option<Method> {
    Some(match name {
        "read" => read_list,
        "read_file" => read_file,
        "folders" => |call| encode(call.session()?.folders()),
        _ => return None,
    })
}

pub fn write(name: &str) -> Option<Method> {
    Some(match name {
        "read_on" => read_on,
        "take_back" => take_back,
        "unmark" => unmark,
        _ => return None,
    })
}

/// What every call of the tab says.
#[derive(Deserialize)]
struct Tab {
    sitting: u64,
    since: String,
    until: Option<String>,
    #[serde(default)]
    hides_whitespace: bool,
    /// The file to give in full. It need not be the call's own, which cannot be a link.
    path: Option<RelPath>,
}

/// One file's fields are the answer's own, since only those are sent in parts.
#[derive(Serialize)]
struct File {
    #[serde(flatten)]
    drawing: Drawing,
    comments: Vec<Shown>,
}

fn read_list(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        #[serde(default)]
        is_starting: bool,
    }
    #[derive(Serialize)]
    struct Answer {
        location: Location,
        label: String,
        files: Vec<ListedFile>,
        unread_elsewhere: usize,
        warnings: Vec<String>,
        #[serde(flatten)]
        file: Option<File>,
    }
    let (tab, Params { is_starting }): (Tab, _) = (call.params()?, call.params()?);
    let sitting = tab.sitting(call).sitting.clone();
    let session = call.session_as_displayed()?;
    let location = call.location(&session);
    let path = tab.path.clone().or_else(|| location.path.clone());
    let wanted = if is_starting {
        WantedFile::ToStartAt(path)
    } else {
        WantedFile::Exactly(path)
    };
    let list = session.read(&tab.query()?, &sitting, wanted)?;
    encode(Answer {
        location,
        label: list.label,
        files: list.files,
        unread_elsewhere: list.unread_elsewhere,
        warnings: list.notes,
        file: list.wanted.map(File::from),
    })
}

/// Answers with nothing if the comparison has no such file.
fn read_file(call: &Call) -> Result<Value> {
    let tab: Tab = call.params()?;
    let sitting = tab.sitting(call).sitting.clone();
    let session = call.session_as_displayed()?;
    let path = tab.path.clone().map_or_else(|| call.path(&session), Ok)?;
    let view = session.read_file(&tab.query()?, &sitting, &path)?;
    encode(view.map(File::from))
}

/// Answers with notes on what the read text left out.
fn read_on(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        seen: Vec<Seen>,
    }
    let (tab, Params { seen }): (Tab, _) = (call.params()?, call.params()?);
    let (session, comparison) = (call.session_as_displayed()?, tab.query()?.comparison);
    encode(session.read_on(&comparison, &mut tab.sitting(call).sitting, &seen)?)
}

fn take_back(call: &Call) -> Result<Value> {
    let tab: Tab = call.params()?;
    encode(call.session()?.take_back(&mut tab.sitting(call).sitting)?)
}

fn unmark(call: &Call) -> Result<Value> {
    #[derive(Deserialize)]
    struct Params {
        paths: Vec<RelPath>,
    }
    let Params { paths } = call.params()?;
    let places = paths.into_iter().map(|path| ReadPlace::Files(Some(path)));
    encode(call.session()?.reviewed(&Vec::from_iter(places), false)?)
}

impl Tab {
    fn query(&self) -> Result<ReadQuery> {
        Ok(ReadQuery {
            comparison: Comparison {
                since: self.since.parse()?,
                until: self.until.clone(),
            },
            hides_whitespace: self.hides_whitespace,
        })
    }

    /// A higher number starts a new sitting.
    fn sitting<'a>(&self, call: &'a Call) -> MutexGuard<'a, OpenSitting> {
        let mut open = call.sitting();
        if self.sitting > open.number {
            *open = OpenSitting {
                number: self.sitting,
                sitting: Sitting::default(),
            };
        }
        open
    }
}

impl From<FileView> for File {
    fn from(view: FileView) -> File {
        File {
            drawing: view.drawing,
            comments: view.comments.into_iter().map(Shown::from).collect(),
        }
    }
}
