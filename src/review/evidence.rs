//! One comment beside its code.

use anyhow::{Context, Result};

use super::act::{Home, unknown};
use super::current::Review;
use super::placing::Placed;
use super::vanishing::{Fate, vanished};
use super::{Document, Session, scopes};
use crate::markers;
use crate::model::{Code, Flag, LineRange, Side, Status};
use crate::summary::Detail;
use crate::tracking::Tracked;

impl Session {
    /// Any comment on disk or in one of this branch's reviews, closed ones too.
    pub fn show(&self, id: &str) -> Result<Detail> {
        match self.home_of(id)? {
            Home::Review(review) => self.review_by_id(Some(review))?.show(id),
            Home::File(path) => self.show_marker(&self.document(&path)?, id),
        }
    }

    pub fn show_annotation(&self, id: &str) -> Result<Detail> {
        self.review()?.show(id)
    }

    pub fn show_marker(&self, document: &Document, id: &str) -> Result<Detail> {
        let fates = self
            .review()
            .and_then(|review| review.fates_in(document))
            .unwrap_or_default();
        let fate = fates.iter().find(|fate| fate.seen.comment.id == id);
        let signed = |detail: Detail, fate: &Fate| {
            detail.signed_since(
                &fate.text,
                &markers::blank(&document.text, document.language),
            )
        };
        let Some((marker, comment)) = document.marker(id) else {
            let ghost = vanished(document, &fates)
                .into_iter()
                .find(|comment| comment.id == id);
            let (ghost, fate) = ghost.zip(fate).with_context(|| unknown(id))?;
            return Ok(signed(
                Detail::in_place(ghost, &document.text, fate.now.range.end().into()),
                fate,
            ));
        };
        let mut comment = comment.clone();
        let thread = LineRange::new(marker.line, marker.last_line);
        let Some(fate) = fate else {
            return Ok(Detail::in_place(comment, &document.text, thread));
        };
        if fate.now.code != Code::Unchanged {
            return Ok(signed(
                Detail::new(comment, &fate.was, &document.text, fate.now),
                fate,
            ));
        }
        comment.flag = (comment.status == Status::Addressed).then_some(Flag::Unchanged);
        Ok(signed(
            Detail::in_place(comment, &document.text, thread),
            fate,
        ))
    }
}

impl Review<'_> {
    fn show(&self, id: &str) -> Result<Detail> {
        let annotation = self
            .stored(|store, review| store.annotation(review, id))?
            .with_context(|| unknown(id))?;
        let place = self.place(&[&annotation.anchor])?.remove(0);
        let blob = annotation.anchor.blob.clone();
        let mut comment = scopes::comment(annotation, place.clone());
        self.flag_claims(std::slice::from_mut(&mut comment))?;
        let (
            Some(blob),
            Placed {
                path: Some(path),
                range: Some(range),
                code: Some(code),
                quote: Some(was),
            },
        ) = (blob, place)
        else {
            return Ok(Detail::without_code(comment));
        };
        let text = self
            .text_on(comment.side.unwrap_or(Side::New), &path)?
            .unwrap_or_default();
        Ok(Detail::new(comment, &was, &text, Tracked { range, code })
            .signed_since(&self.blob(&blob)?, &text))
    }
}
