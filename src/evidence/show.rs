//! `show`: one comment with its evidence.

use std::slice;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Gatherer, claims, digests_of};
use crate::comments::by_id::{self, Whereabouts};
use crate::comments::for_editor::ShownComment;
use crate::comments::markers::{Document, in_editor, outcomes};
use crate::comments::{anchoring, annotations, permission, placing};
use crate::model::{
    Audience, Code, Comment, CommentId, Digest, Error, Kind, LineRange, Lines, NoText, Side, Status,
};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::location::Location;
use crate::review::request::{Allowed, Files, Request};
use crate::summary::{CommentedLines, Detail, Evidence, Excerpt};

pub struct DetailWithEvidence {
    pub detail: Detail,
    pub evidence: Evidence,
}

/// Any comment on disk or in one of this branch's reviews, closed ones too.
pub struct Show {
    pub id: CommentId,
}

impl Request for Show {
    const NAME: &'static str = "show";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::WithPrivate;
    type Answer = Detail;

    fn answer(self, context: &Context) -> Result<Detail> {
        Ok(anywhere(context, &self.id)?.detail)
    }
}

/// An annotation of the current review, or a marker of the file that the user is in.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowInEditor {
    pub id: CommentId,
    pub kind: Kind,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Detail")]
pub struct ShownDetail {
    location: Location,
    comment: ShownComment,
    /// Those of the commented lines, as they were, that the excerpts do not show.
    was: Option<String>,
    /// Its evidence, its own file first.
    excerpts: Vec<Excerpt>,
    /// Why the evidence may not be whole.
    note: Option<String>,
    /// Names the changes that are shown, for `pass`.
    pub digests: Vec<Digest>,
}

impl Request for ShowInEditor {
    const NAME: &'static str = "show";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = ShownDetail;

    fn answer(self, context: &Context) -> Result<ShownDetail> {
        let DetailWithEvidence { detail, evidence } = self.with_evidence(context)?;
        Ok(ShownDetail {
            location: Location::of(context),
            comment: detail.comment.into(),
            was: detail.was,
            excerpts: detail.excerpts,
            note: detail.note,
            digests: digests_of(&evidence),
        })
    }
}

impl ShowInEditor {
    pub fn with_evidence(&self, context: &Context) -> Result<DetailWithEvidence> {
        if self.kind == Kind::Annotation {
            return annotation(&current::open(context)?, &self.id);
        }
        // A marker that went with its file can still be shown.
        let gone = |_| Document::empty(context.file().ok());
        let document = in_editor::document(context).unwrap_or_else(gone);
        marker(context, &document, &self.id)
    }
}

fn anywhere(context: &Context, id: &CommentId) -> Result<DetailWithEvidence> {
    let path = match by_id::whereabouts(context, id)? {
        Whereabouts::Review(review) => {
            return annotation(&current::open_by_id(context, review)?, id);
        }
        Whereabouts::File(path) => path,
    };
    // The last round may have seen a marker in a file that is gone.
    let document = match Document::read(&context.workspace, &path) {
        Err(NoText::Missing) => Document::empty(Some(path)),
        _ => Document::open(&context.workspace, &path)?,
    };
    marker(context, &document, id)
}

fn marker(context: &Context, document: &Document, id: &CommentId) -> Result<DetailWithEvidence> {
    let outcomes = outcomes::in_document(context, document);
    let (mut comment, thread) = match document.marker(id) {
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
        in_place: Some(Excerpt::in_place(document.path.clone(), &text, thread)),
    };
    if let Some(outcome) = outcomes.iter().find(|outcome| outcome.seen.id == *id)
        && let Some(now) = outcome.now.filter(|now| now.code != Code::Unchanged)
    {
        lines.was = Some(outcome.was.clone());
        lines.now = (now.code == Code::Edited).then(|| text.quote(now.range));
    }
    // A marker works without a store, so one that cannot be read only costs it its evidence.
    let evidence = current::open(context).and_then(|review| {
        permission::add_interventions(&review, slice::from_mut(&mut comment))?;
        evidence_of(&review, &comment)
    });
    Ok(shown(comment, lines, evidence))
}

fn annotation(review: &Review, id: &CommentId) -> Result<DetailWithEvidence> {
    let annotation = review.stored(|store, review| store.annotation(review, id))?;
    let annotation = annotation.ok_or_else(|| Error::UnknownComment(id.clone()))?;
    let place = placing::place(review, &[&annotation.anchor])?.remove(0);
    let mut comment = annotations::as_comment(annotation, place);
    permission::add_interventions(review, slice::from_mut(&mut comment))?;

    let mut lines = CommentedLines::default();
    if let (Some(path), Some(range), Some(code)) = (&comment.path, comment.range(), comment.code) {
        let side = comment.side.unwrap_or(Side::New);
        let text = anchoring::text_on(review, side, path)?.unwrap_or_default();
        let text = Lines::in_charset(&text, comment.encoding);
        lines = CommentedLines {
            was: comment.quote.clone().filter(|_| code != Code::Unchanged),
            now: (code != Code::Deleted).then(|| text.quote(range)),
            in_place: Some(Excerpt::in_place(Some(path.clone()), &text, range)),
        };
    }
    let evidence = evidence_of(review, &comment);
    Ok(shown(comment, lines, evidence))
}

fn evidence_of(review: &Review, comment: &Comment) -> Result<Evidence> {
    Gatherer::new(review)?.with_mechanical(comment)
}

fn shown(
    mut comment: Comment,
    lines: CommentedLines,
    evidence: Result<Evidence>,
) -> DetailWithEvidence {
    // No change can be missing from a marker that no agent has been given yet.
    let is_fresh_marker = comment.kind == Kind::Marker
        && comment.status == Status::Open
        && evidence.as_ref().is_ok_and(|it| it.files.is_empty());
    let evidence = evidence.unwrap_or_else(|error| Evidence::unknown(format!("{error:#}")));
    claims::judge(&mut comment, &evidence);
    let mut detail = Detail::new(comment, lines, &evidence);
    detail.note.take_if(|_| is_fresh_marker);
    DetailWithEvidence { detail, evidence }
}
