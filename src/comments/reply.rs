//! `reply`: answering a comment, and perhaps claiming that it is addressed.

use anyhow::{Context as _, Result};

use super::markers::Document;
use super::markers::editing::Edited;
use crate::markers::{self, Marker, MarkerEdit};
use crate::model::{self, Actor, CommentId, Reply, Status};
use crate::review::context::Context;
use crate::review::writing::{self, Writing};
use crate::review::{current, last_round};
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
    // An agent that adds to an answer asks for nothing, so the question stays answered.
    if annotation.is_answered && (addressed || review.context.caller.actor != Actor::Reviewer) {
        return review.writer.set_answered(review.id, &annotation.id, true);
    }
    record_claim(review, &annotation.id, addressed)?;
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

/// A marker works without a store, so one that is absent or cannot be written is no error.
pub fn record_claim_on_marker(context: &Context, id: &CommentId, addressed: bool) {
    if current::open(context).is_ok_and(|review| review.record.is_some()) {
        _ = writing::write(context, |review| record_claim(review, id, addressed));
    }
}

/// Keeps the files as they are when the reviewer answers a claim, to hold the next claim against.
fn record_claim(review: &Writing, id: &CommentId, addressed: bool) -> Result<()> {
    let (writer, caller) = (review.writer, &review.context.caller);
    if addressed {
        return writer.add_claim(review.id, id, &review.context.author());
    }
    let Some(claimant) = writer.claimant(review.id, id)? else {
        return Ok(());
    };
    // An agent that uses the command line is known only by the name that it gives.
    let is_claimant = caller.author.is_some() && review.context.author() == claimant;
    if caller.actor == Actor::Reviewer && !is_claimant {
        writer.set_claim_answered(review.id, id, last_round::snapshot_for_comment(review)?)?;
    }
    Ok(())
}

/// A late claim does not overrule a reviewer who has resolved the comment.
fn status_after(status: Status, addressed: bool) -> Status {
    if addressed && status == Status::Open {
        Status::Addressed
    } else {
        status
    }
}
