//! Making an edit to markers: first in the text, and only then in the review's records.

use anyhow::{Result, ensure};

use super::document::Document;
use super::seen;
use crate::markers::{self, Marker, MarkerEdit};
use crate::model::{CommentId, Error, RelPath, Status};
use crate::review::context::Context;
use crate::review::current;
use crate::review::writing::{self, Writing};

/// A document's text once an action is done.
pub struct Edited {
    pub text: Vec<u8>,
    pub record: EditRecord,
}

/// What the review should remember of an edit.
pub enum EditRecord {
    Nothing,
    Status(CommentId, Status),
    Removal(Vec<CommentId>),
}

impl Edited {
    pub fn unrecorded(text: Vec<u8>) -> Edited {
        let record = EditRecord::Nothing;
        Edited { text, record }
    }
}

/// Edits a file on disk. Returns what is left for [`record`] to do.
pub fn rewrite_file(
    context: &Context,
    path: &RelPath,
    edit: impl FnOnce(&Document) -> Result<Edited>,
) -> Result<(Document, EditRecord)> {
    ensure!(context.caller.review.is_none(), Error::ReviewIsOnlyRead);
    let workspace = &context.workspace;
    let _lock = workspace.lock_files()?;
    let document = Document::open(workspace, path)?;
    let edited = edit(&document)?;
    if edited.text != *document.text {
        workspace.replace(path, &document.text, &edited.text)?;
    }
    Ok((document, edited.record))
}

/// Notes an edit of `document` in the review, if there is one. The text is a marker's only state,
/// so a failure here undoes nothing.
pub fn record(context: &Context, document: &Document, record: &EditRecord) {
    let write = |review: &Writing| match record {
        EditRecord::Status(id, status) => seen::set_status(review, document, id, *status),
        EditRecord::Removal(ids) => seen::forget(review, ids),
        EditRecord::Nothing => Ok(()),
    };
    let is_empty = match record {
        EditRecord::Status(..) => false,
        EditRecord::Removal(ids) => ids.is_empty(),
        EditRecord::Nothing => true,
    };
    let write_if_stored = || {
        if is_empty || current::open(context)?.record.is_none() {
            return Ok(());
        }
        writing::write(context, write)
    };
    if let Err(error) = write_if_stored() {
        tracing::warn!("a change to a marker was not noted in the review: {error:#}");
    }
}

pub fn with_status(
    document: &Document,
    marker: &Marker,
    id: &CommentId,
    status: Status,
) -> Result<Edited> {
    if marker.status == status {
        return Ok(Edited::unrecorded(document.text.to_vec()));
    }
    let edit = MarkerEdit {
        status: Some(status),
        ..MarkerEdit::default()
    };
    Ok(Edited {
        text: markers::rewrite(&document.text, document.language, marker, &edit)?,
        record: EditRecord::Status(id.clone(), status),
    })
}

/// The document without the markers that `goes` picks.
pub fn without(document: &Document, goes: impl Fn(&Marker) -> bool) -> Result<Edited> {
    let going = document.pairs().filter(|(marker, _)| goes(marker));
    let (markers, ids): (Vec<_>, _) = going.map(|(marker, it)| (marker, it.id.clone())).unzip();
    Ok(Edited {
        text: markers::remove(&document.text, document.language, &markers)?,
        record: EditRecord::Removal(ids),
    })
}
