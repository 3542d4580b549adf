//! `restore`: undoing the deletion of a comment.

use anyhow::{Context as _, Result, ensure};

use super::markers::{Document, Undo};
use crate::model::CommentId;
use crate::review::context::Context;
use crate::review::{current, writing};

const NOTHING: &str = "there is no such deletion to undo in this round";

/// Without an id it undoes the last deletion. Returns the id that is back.
pub fn restore(context: &Context, id: Option<&CommentId>) -> Result<CommentId> {
    ensure!(current::open(context)?.record.is_some(), NOTHING);
    writing::write(context, |review| {
        let restored = review.writer.restore_annotation(review.id, id)?;
        restored.context(NOTHING)
    })
}

/// Undoes an edit to a marker that was made on disk.
pub fn marker(context: &Context, undo: &Undo) -> Result<()> {
    let workspace = &context.workspace;
    let _lock = workspace.lock_files()?;
    let text = Document::open(workspace, &undo.path)?.stored;
    workspace.replace(&undo.path, &text, &undo.applied_to(&text)?)
}
