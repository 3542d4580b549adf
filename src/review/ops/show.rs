//! `show`: one comment beside its code.

use anyhow::Result;

use crate::model::{Code, CommentId, Error, Flag, LineRange, Side, Status};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::locate::{self, Home};
use crate::review::markers::{Document, outcomes};
use crate::review::{anchoring, annotations, claims, placing};
use crate::summary::Detail;
use crate::tracking::Tracked;

/// Any comment on disk or in one of this branch's reviews, closed ones too.
pub fn show(context: &Context, id: &CommentId) -> Result<Detail> {
    match locate::home_of(context, id)? {
        Home::Review(review) => annotation(&current::open_by_id(context, review)?, id),
        Home::File(path) => marker(context, &Document::open(&context.workspace, &path)?, id),
    }
}

pub fn marker(context: &Context, document: &Document, id: &CommentId) -> Result<Detail> {
    let outcomes = outcomes::in_document(context, document);
    let outcome = outcomes.iter().find(|outcome| outcome.seen.id == *id);
    let text = &document.text;
    let detail = match (document.marker(id), outcome) {
        (Some((_, comment)), Some(outcome)) if outcome.now.code != Code::Unchanged => {
            Detail::new(comment.clone(), &outcome.was, text, outcome.now)
        }
        (Some((marker, comment)), _) => {
            let mut comment = comment.clone();
            if outcome.is_some() && comment.status == Status::Addressed {
                comment.flag = Some(Flag::Unchanged);
            }
            Detail::in_place(comment, text, LineRange::new(marker.line, marker.last_line))
        }
        (None, _) => {
            let mut vanished = outcomes::vanished(document, &outcomes).into_iter();
            let comment = vanished.find(|comment| comment.id == *id);
            let unknown = || Error::UnknownComment(id.clone());
            let (comment, outcome) = comment.zip(outcome).ok_or_else(unknown)?;
            Detail::in_place(comment, text, outcome.now.range.end().into())
        }
    };
    Ok(match outcome {
        Some(outcome) => detail.signed_since(&outcome.text, &document.without_markers()),
        None => detail,
    })
}

pub fn annotation(review: &Review, id: &CommentId) -> Result<Detail> {
    let annotation = review.stored(|store, review| store.annotation(review, id))?;
    let annotation = annotation.ok_or_else(|| Error::UnknownComment(id.clone()))?;
    let place = placing::place(review, &[&annotation.anchor])?.remove(0);
    let blob = annotation.anchor.blob.clone();
    let mut comment = annotations::as_comment(annotation, place.clone());
    claims::flag(review, std::slice::from_mut(&mut comment))?;
    let (Some(blob), Some(path), Some(range), Some(code), Some(was)) =
        (blob, place.path, place.range, place.code, place.quote)
    else {
        return Ok(Detail::without_code(comment));
    };
    let side = comment.side.unwrap_or(Side::New);
    let text = anchoring::text_on(review, side, &path)?.unwrap_or_default();
    let detail = Detail::new(comment, &was, &text, Tracked { range, code });
    Ok(detail.signed_since(&review.sources.blob(&blob)?, &text))
}
