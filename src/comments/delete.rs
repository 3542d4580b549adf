//! `delete`: removing a comment.

use std::slice;

use anyhow::Result;

use super::markers::Document;
use super::markers::editing::{self, Edited};
use super::markers::seen::{self, Moment};
use crate::markers::Marker;
use crate::model::Actor;
use crate::review::context::Context;
use crate::review::last_round;
use crate::review::writing::{self, Writing};
use crate::store::Annotation;

/// `restore` can bring it back.
pub fn annotation(review: &Writing, annotation: &Annotation) -> Result<()> {
    review.writer.delete_annotation(review.id, &annotation.id)
}

/// A marker that an agent deletes stays on record, so that it can be written back.
pub fn marker(context: &Context, document: &Document, marker: &Marker) -> Result<Edited> {
    let edited = editing::without(document, |other| other == marker)?;
    if context.caller.actor == Actor::Reviewer {
        return Ok(edited);
    }
    writing::write(context, |review| {
        let snapshot = last_round::snapshot_for_comment(review)?;
        seen::record(
            review,
            slice::from_ref(document),
            snapshot,
            Moment::WithinRound,
        )
    })?;
    Ok(Edited::unrecorded(edited.text))
}
