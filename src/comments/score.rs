//! `score`: rating lines from 1 to 5.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::anchoring::{self, Target};
use super::{copies, placing};
use crate::model::{Audience, Code, CommentId, Line, LineRange, RelPath, Score, Side};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Files, Request};
use crate::review::{current, writing};
use crate::store::{ScoreRecord, Store};

/// A score replaces those that lie within its lines. `None` clears every score that touches them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetScore {
    /// In place of the file that the user is in.
    pub path: Option<RelPath>,
    pub line: Line,
    pub end_line: Line,
    pub score: Option<Score>,
}

impl Request for SetScore {
    const NAME: &'static str = "score";
    const ALLOWED: Allowed = Allowed::Reviewer("give scores");
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let (path, score) = (context.file_or(self.path)?, self.score);
        let range = LineRange::new(self.line, self.end_line);
        let review = current::open(context)?;
        let target = Target::Lines {
            path,
            range,
            side: Side::New,
            quote: None,
        };
        let target = anchoring::resolve(&review, target)?;
        ensure!(
            target.side == Side::New,
            "the base's lines can be annotated, but not scored"
        );
        if score.is_none() && review.record.is_none() {
            return Ok(());
        }
        let is_replaced = |other| match score {
            Some(_) => range.contains(other),
            None => range.overlaps(other),
        };
        let author = context.author();
        writing::write(context, |review| {
            let scores = review.stored(Store::scores)?;
            let anchors: Vec<_> = scores.iter().map(|stored| &stored.anchor).collect();
            let places = match &context.caller.copy {
                Some(copy) => copies::place(review, copy, &anchors)?,
                None => Vec::from_iter(placing::place(&**review, &anchors)?.into_iter().map(Some)),
            };
            for (stored, place) in scores.iter().zip(places) {
                let Some(place) = place else { continue };
                let is_here = place.path == target.path && place.code != Some(Code::Deleted);
                if is_here && place.range.is_some_and(is_replaced) {
                    review.writer.delete_score(review.id, &stored.id)?;
                }
            }
            let Some(score) = score else { return Ok(()) };
            let record = ScoreRecord {
                id: CommentId::random(),
                anchor: anchoring::anchor(review, &target)?,
                author: Some(author),
                score,
            };
            review.writer.add_score(review.id, &record)
        })
    }
}
