//! `reopen`: the reviewer turns an answer down, or takes back a resolution.

use anyhow::Result;

use crate::markers::{self, Draft, Marker};
use crate::model::{Comment, CommentId, Line, Status};
use crate::review::claims;
use crate::review::context::Context;
use crate::review::markers::Document;
use crate::review::markers::editing::{self, EditRecord, Edited};
use crate::review::writing::Writing;
use crate::store::Annotation;

pub fn annotation(review: &Writing, mut annotation: Annotation) -> Result<()> {
    if annotation.status == Status::Open {
        return Ok(());
    }
    annotation.status = Status::Open;
    claims::keep_baseline(review, &annotation)?;
    let writer = review.writer;
    writer.add_status_change(review.id, review.round(), annotation.status, &annotation.id)?;
    writer.update_annotation(review.id, &annotation)
}

pub fn marker(document: &Document, marker: &Marker, id: &CommentId) -> Result<Edited> {
    editing::with_status(document, marker, id, Status::Open)
}

/// Writes the marker back, under the line that it was about.
pub fn vanished_marker(context: &Context, document: &Document, marker: Comment) -> Result<Edited> {
    let draft = Draft {
        author: marker.author.unwrap_or_else(|| context.author()),
        text: marker.text,
        category: marker.category,
        severity: marker.severity,
        commentstring: context.caller.commentstring.clone(),
    };
    let line = marker.line.unwrap_or(Line::FIRST);
    let (text, _) = markers::insert(&document.text, document.language, line, &draft)?;
    let record = EditRecord::Status(marker.id, Status::Open);
    Ok(Edited { text, record })
}
