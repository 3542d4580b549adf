//! `show`: one comment with its evidence.

use anyhow::Result;

use super::{Gatherer, claims, digests_of};
use crate::comments::by_id::{self, Home};
use crate::comments::markers::{Document, outcomes};
use crate::comments::{anchoring, annotations, placing};
use crate::model::{Code, Comment, CommentId, Error, LineRange, Lines, NoText, Side};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::summary::{CommentedLines, Detail, Evidence, Excerpt};

pub struct Showing {
    pub detail: Detail,
    /// Names the changes that it shows, so that just those can be passed later.
    pub digests: Vec<String>,
}

/// Any comment on disk or in one of this branch's reviews, closed ones too.
pub fn show(context: &Context, id: &CommentId) -> Result<Showing> {
    let path = match by_id::home_of(context, id)? {
        Home::Review(review) => return annotation(&current::open_by_id(context, review)?, id),
        Home::File(path) => path,
    };
    // The last round may have seen a marker in a file that is gone.
    let document = match Document::read(&context.workspace, &path) {
        Err(NoText::Missing) => Document::empty(Some(path)),
        _ => Document::open(&context.workspace, &path)?,
    };
    marker(context, &document, id)
}

pub fn marker(context: &Context, document: &Document, id: &CommentId) -> Result<Showing> {
    let outcomes = outcomes::in_document(context, document);
    let (comment, thread) = match document.marker(id) {
        Some((marker, comment)) => (
            comment.clone(),
            LineRange::new(marker.line, marker.last_line),
        ),
        None => {
            let mut removed = outcomes::removed(document, &outcomes).into_iter();
            let comment = removed.find(|comment| comment.id == *id);
            let comment = comment.ok_or_else(|| Error::UnknownComment(id.clone()))?;
            let place = comment.range().expect("a marker has a line");
            (comment, place)
        }
    };
    let text = Lines::new(&document.text);
    let mut lines = CommentedLines {
        was: None,
        now: Some(text.quote(thread)),
        in_place: Some(Excerpt::in_place(
            document.path.clone(),
            &document.text,
            thread,
        )),
    };
    if let Some(outcome) = outcomes.iter().find(|outcome| outcome.seen.id == *id)
        && let Some(now) = outcome.now.filter(|now| now.code != Code::Unchanged)
    {
        lines.was = Some(outcome.was.clone());
        lines.now = (now.code == Code::Edited).then(|| text.quote(now.range));
    }
    // A marker works without a store, so one that cannot be read only costs it its evidence.
    let evidence = current::open(context).and_then(|review| evidence_of(&review, &comment));
    Ok(shown(comment, lines, evidence))
}

pub fn annotation(review: &Review, id: &CommentId) -> Result<Showing> {
    let annotation = review.stored(|store, review| store.annotation(review, id))?;
    let annotation = annotation.ok_or_else(|| Error::UnknownComment(id.clone()))?;
    let place = placing::place(review, &[&annotation.anchor])?.remove(0);
    let comment = annotations::as_comment(annotation, place);

    let mut lines = CommentedLines::default();
    if let (Some(path), Some(range), Some(code)) = (&comment.path, comment.range(), comment.code) {
        let side = comment.side.unwrap_or(Side::New);
        let text = anchoring::text_on(review, side, path)?.unwrap_or_default();
        lines = CommentedLines {
            was: comment.quote.clone().filter(|_| code != Code::Unchanged),
            now: (code != Code::Deleted).then(|| Lines::new(&text).quote(range)),
            in_place: Some(Excerpt::in_place(Some(path.clone()), &text, range)),
        };
    }
    let evidence = evidence_of(review, &comment);
    Ok(shown(comment, lines, evidence))
}

fn evidence_of(review: &Review, comment: &Comment) -> Result<Evidence> {
    Gatherer::new(review)?.evidence(comment)
}

fn shown(mut comment: Comment, lines: CommentedLines, evidence: Result<Evidence>) -> Showing {
    let evidence = evidence.unwrap_or_else(|error| Evidence::unknown(format!("{error:#}")));
    claims::judge(&mut comment, &evidence);
    Showing {
        detail: Detail::new(comment, lines, &evidence),
        digests: digests_of(&evidence),
    }
}
