//! The text whose markers a request from Neovim is about, and how an edit gets back there.

use anyhow::Result;
use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Serialize;

use super::editing::{Applied, Surface};
use super::{Document, Undo, scan};
use crate::model::{ByteString, Side};
use crate::review::context::Context;
use crate::tracking;

/// Neovim changes a buffer itself, so it is given the lines to set.
#[derive(Serialize, JsonSchema)]
pub struct EditMade {
    /// The last comes first, so that making one does not shift the others.
    splices: Vec<Splice>,
    /// For an edit that was made on disk.
    undo: Option<Undo>,
}

#[derive(Serialize, JsonSchema)]
struct Splice {
    start: usize,
    stop: usize,
    lines: Vec<ByteString>,
}

/// Where the markers are edited: in the buffer if the request has one, else on disk.
pub fn surface(context: &Context) -> Result<Surface> {
    Ok(match context.buffer() {
        Some(buffer) => Surface::Buffer(context.file().ok(), buffer.clone()),
        None => Surface::File(context.file()?),
    })
}

/// The buffer's text as it is shown, else the file's.
pub fn document(context: &Context) -> Result<Document> {
    match context.buffer() {
        Some(buffer) => Ok(Document::of_buffer(context.file().ok(), buffer)),
        None => Document::open(&context.workspace, &context.file()?),
    }
}

/// The text whose markers are drawn. The base's pane and a copy have none of the work tree's.
pub fn document_on(context: &Context, side: Side) -> Result<Document> {
    match (side, &context.caller.copy) {
        (Side::New, None) => document(context),
        _ => Ok(Document::empty(context.file().ok())),
    }
}

impl EditMade {
    pub fn new(context: &Context, applied: Applied) -> EditMade {
        match applied {
            Applied::InBuffer { before, after } => EditMade {
                splices: splices(&before, &after),
                undo: None,
            },
            Applied::OnDisk(undo) => {
                if let Ok(path) = context.file() {
                    scan::note_written(context, &path);
                }
                let splices = Vec::new();
                EditMade { splices, undo }
            }
        }
    }
}

/// The fewest line changes from `before` to `after`, so that marks and folds elsewhere stay.
fn splices(before: &[u8], after: &[u8]) -> Vec<Splice> {
    let lines: Vec<_> = after.split_str("\n").collect();
    let hunks = tracking::hunks(before, after).into_iter().rev();
    let splices = hunks.map(|hunk| Splice {
        start: hunk.old.start,
        stop: hunk.old.end,
        lines: lines[hunk.new].iter().map(|&line| line.into()).collect(),
    });
    splices.collect()
}
