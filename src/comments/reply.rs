//! `reply`: answering a comment, and perhaps claiming that it is addressed.

use anyhow::{Context as _, Result};

use super::markers::Document;
use super::markers::editing::Edited;
use crate::markers::{self, Marker, MarkerEdit};
use crate::model::{self, Reply, Status};
use crate::review::context::Context;
use crate::review::writing::Writing;
use crate::store::Annotation;

pub fn to_annotation(
    review: &Writing,
    mut annotation: Annotation,
    text: String,
    addressed: bool,
) -> Result<()> {
    let reply = Reply {
        author: Some(review.context.author()),
        text,
        created_at: Some(model::now()),
        origin: None,
    };
    review.writer.add_reply(review.id, &annotation.id, &reply)?;
    annotation.status = status_after(annotation.status, addressed);
    review.writer.update_annotation(review.id, &annotation)
}

pub fn to_marker(
    context: &Context,
    document: &Document,
    marker: &Marker,
    text: &str,
    addressed: bool,
) -> Result<Edited> {
    let language = document.language;
    let replied = markers::reply(&document.text, language, marker, &context.author(), text)?;
    let status = status_after(marker.status, addressed);
    if status == marker.status {
        return Ok(Edited::unrecorded(replied));
    }
    // The marker has one more reply now, so it is read again before its status is set.
    let marker = markers::parse(&replied, language)
        .into_iter()
        .find(|other| (other.line, other.column) == (marker.line, marker.column))
        .context("the marker did not read back")?;
    let edit = MarkerEdit {
        status: Some(status),
        ..MarkerEdit::default()
    };
    markers::rewrite(&replied, language, &marker, &edit).map(Edited::unrecorded)
}

/// A late claim does not overrule a reviewer who has resolved the comment.
fn status_after(status: Status, addressed: bool) -> Status {
    if addressed && status == Status::Open {
        Status::Addressed
    } else {
        status
    }
}
