//! `reopen`: the reviewer turns an answer down, or takes back a resolution, and may say why.

use anyhow::{Context as _, Result};

use super::evidence_start;
use super::markers::Document;
use super::markers::editing::{self, EditRecord, Edited};
use super::reply;
use crate::markers::{self, Draft, Marker};
use crate::model::{Comment, CommentId, Line, LineRange, Status};
use crate::review::context::Context;
use crate::review::writing::Writing;
use crate::store::Annotation;

pub fn annotation(review: &Writing, mut annotation: Annotation, why: Option<String>) -> Result<()> {
    let writer = review.writer;
    if annotation.status != Status::Open {
        annotation.status = Status::Open;
        evidence_start::restart(review, &annotation)?;
        let answer = evidence_start::reopened_digest(&annotation.id, annotation.replies.len());
        writer.add_verified(review.id, &answer)?;
        writer.add_status_change(review.id, review.round(), Status::Open, &annotation.id)?;
    }
    match why {
        Some(why) => reply::to_annotation(review, annotation, why, false),
        None => writer.update_annotation(review.id, &annotation),
    }
}

pub fn marker(
    context: &Context,
    document: &Document,
    marker: &Marker,
    id: &CommentId,
    why: Option<&str>,
) -> Result<Edited> {
    let mut edited = editing::with_status(document, marker, id, Status::Open)?;
    if let Some(why) = why {
        let index = document.markers.iter().position(|other| other == marker);
        let reopened = markers::parse(&edited.text, document.language);
        let reopened = index.and_then(|index| reopened.get(index));
        edited.text = with_reply(document, &edited.text, reopened, &context.author(), why)?;
    }
    Ok(edited)
}

/// Writes the marker back with its replies, under the lines that it was about.
pub fn vanished_marker(
    context: &Context,
    document: &Document,
    marker: Comment,
    about: Option<LineRange>,
    why: Option<&str>,
) -> Result<Edited> {
    let draft = Draft {
        author: marker.author.unwrap_or_else(|| context.author()),
        text: marker.text,
        category: marker.category,
        severity: marker.severity,
        commentstring: context.commentstring(),
    };
    let about = about.unwrap_or(Line::FIRST.into());
    let (mut text, line) = markers::insert(&document.text, document.language, about, &draft)?;
    let me = context.author();
    let earlier = marker.replies.iter();
    let earlier = earlier.map(|reply| (reply.author.as_ref().unwrap_or(&me), reply.text.as_str()));
    for (author, reply) in earlier.chain(why.map(|why| (&me, why))) {
        let all = markers::parse(&text, document.language);
        let written = all.iter().find(|marker| marker.line == line);
        text = with_reply(document, &text, written, author, reply)?;
    }
    let record = EditRecord::Status(marker.id, Status::Open);
    Ok(Edited { text, record })
}

/// `text` is the document's after the first half of the edit, and `marker` is as it reads there.
fn with_reply(
    document: &Document,
    text: &[u8],
    marker: Option<&Marker>,
    author: &str,
    reply: &str,
) -> Result<Vec<u8>> {
    let marker = marker.context("the marker did not read back")?;
    markers::reply(text, document.language, marker, author, reply)
}
