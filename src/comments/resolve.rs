//! `resolve`: the reviewer agrees that a comment is dealt with.

use anyhow::Result;

use super::fixed_findings;
use super::markers::Document;
use super::markers::editing::{self, Edited};
use crate::markers::Marker;
use crate::model::{CommentId, OriginKind, Status};
use crate::review::writing::Writing;
use crate::store::Annotation;

pub fn annotation(review: &Writing, mut annotation: Annotation) -> Result<()> {
    if annotation.status == Status::Resolved {
        return Ok(());
    }
    if annotation.origin.as_ref().map(|origin| origin.kind) == Some(OriginKind::Finding) {
        fixed_findings::note_resolution(review, &annotation)?;
    }
    annotation.status = Status::Resolved;
    let writer = review.writer;
    writer.add_status_change(review.id, review.round(), annotation.status, &annotation.id)?;
    writer.update_annotation(review.id, &annotation)
}

pub fn marker(document: &Document, marker: &Marker, id: &CommentId) -> Result<Edited> {
    editing::with_status(document, marker, id, Status::Resolved)
}
