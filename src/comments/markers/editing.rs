//! Making an edit to markers: first in the text, and only then in the review's records.

use std::slice;

use anyhow::{Result, ensure};

use super::document::Document;
use super::undo::Undo;
use super::{remarks, seen, transcode};
use crate::markers::{self, Marker, MarkerEdit};
use crate::model::{CommentId, RelPath, Status, Text};
use crate::review::context::Context;
use crate::review::current;
use crate::review::writing::{self, Writing};
use crate::workspace::Buffer;

/// Where an edit is made.
pub enum Surface {
    /// The path is `None` for a buffer without a name.
    Buffer(Option<RelPath>, Buffer),
    File(RelPath),
}

pub enum Applied {
    /// The editor is to make this change to the buffer.
    InBuffer { before: Text, after: Vec<u8> },
    /// There is nothing to undo if the file stayed as it was.
    OnDisk(Option<Undo>),
}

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

/// Makes an edit, and notes it in the review. One that is refused leaves no trace there.
pub fn apply(
    context: &Context,
    surface: Surface,
    edit: impl FnOnce(&Document) -> Result<Edited>,
) -> Result<Applied> {
    writing::ensure_at_origin(context)?;
    match surface {
        Surface::Buffer(path, buffer) => {
            let document = Document::of_buffer(path, &buffer);
            let edited = edit(&document)?;
            ensure_buffer_takes(context, &document, &buffer, &edited.text)?;
            record(context, slice::from_ref(&document), &edited.record);
            let text = edited.text.clone().into();
            let now = Document::of_buffer(document.path.clone(), &Buffer { text, ..buffer });
            record_words(context, &document, &now, &edited.record);
            let (before, after) = (document.text, edited.text);
            Ok(Applied::InBuffer { before, after })
        }
        Surface::File(path) => {
            let (document, done, undo) = rewrite_file(context, &path, edit)?;
            record(context, slice::from_ref(&document), &done);
            if let Ok(now) = Document::read(&context.workspace, &path) {
                record_words(context, &document, &now, &done);
                record_new_markers(context, &document, &now);
            }
            Ok(Applied::OnDisk(undo))
        }
    }
}

/// An edit of the code itself, for the editor to make.
pub fn in_buffer(
    context: &Context,
    document: Document,
    buffer: &Buffer,
    after: Vec<u8>,
) -> Result<Applied> {
    ensure_buffer_takes(context, &document, buffer, &after)?;
    let before = document.text;
    Ok(Applied::InBuffer { before, after })
}

fn ensure_buffer_takes(
    context: &Context,
    document: &Document,
    buffer: &Buffer,
    text: &[u8],
) -> Result<()> {
    let (name, layout) = (document.name(), &buffer.layout);
    ensure!(
        !buffer.is_locked || *buffer.text == text,
        "{name} is read-only"
    );
    ensure!(
        layout.can_hold(text) || !layout.can_hold(&buffer.text),
        "{name} is in {}, which lacks a character of this text",
        layout.encoding.as_deref().unwrap_or_default()
    );
    let workspace = &context.workspace;
    let would_garble = |path| workspace.would_garble(path, buffer, text);
    ensure!(
        !document.path.as_ref().is_some_and(would_garble),
        "git declares another encoding for {name} than its buffer has; reopen it with :edit ++enc="
    );
    Ok(())
}

/// Edits a file on disk. Returns it as it was, and what is left for [`record`] to do.
pub fn rewrite_file(
    context: &Context,
    path: &RelPath,
    edit: impl FnOnce(&Document) -> Result<Edited>,
) -> Result<(Document, EditRecord, Option<Undo>)> {
    let workspace = &context.workspace;
    let _lock = workspace.lock_files()?;
    let document = Document::open(workspace, path)?;
    let edited = edit(&document)?;
    if edited.text == *document.text {
        return Ok((document, edited.record, None));
    }
    ensure!(
        context.editor.is_some() || !workspace.is_utf16(path),
        "{path} is UTF-16; edit its markers in Neovim"
    );
    let stored = transcode::as_stored(&document, &edited.text)?;
    workspace.replace(path, &document.stored, &stored)?;
    let undo = Undo::new(path, &document.stored, &stored);
    Ok((document, edited.record, Some(undo)))
}

/// Notes an edit of `documents` in the review, if there is one. The text is a marker's only state,
/// so a failure here undoes nothing.
pub fn record(context: &Context, documents: &[Document], record: &EditRecord) {
    let write = |review: &Writing| match record {
        EditRecord::Status(id, status) => seen::set_status(review, &documents[0], id, *status),
        EditRecord::Removal(ids) => seen::forget(review, documents, ids),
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

/// Notes what the reviewer wrote or saw in an edit. After a failure, those words may be unread.
fn record_words(context: &Context, before: &Document, now: &Document, record: &EditRecord) {
    let decided = match record {
        EditRecord::Removal(_) => return,
        EditRecord::Status(id, _) => Some(id),
        EditRecord::Nothing => None,
    };
    if let Err(error) = remarks::record_edit(context, before, now, decided) {
        tracing::warn!("a marker's words were not noted as seen: {error:#}");
    }
}

/// An edit in a buffer is recorded when that is saved, and one on disk at once.
fn record_new_markers(context: &Context, before: &Document, now: &Document) {
    if now.markers.len() > before.markers.len()
        && let Err(error) = seen::record_save(context, before, now)
    {
        tracing::warn!("a new marker was not noted in the review: {error:#}");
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

/// The document without the markers that `is_removed` picks.
pub fn without(document: &Document, is_removed: impl Fn(&Marker) -> bool) -> Result<Edited> {
    let (mut removed, mut ids) = (Vec::new(), Vec::new());
    for (marker, comment) in document.pairs() {
        if is_removed(marker) {
            removed.push(marker);
            ids.push(comment.id.clone());
        }
    }
    Ok(Edited {
        text: markers::remove(&document.text, document.language, &removed)?,
        record: EditRecord::Removal(ids),
    })
}
