//! Everything that is drawn in one buffer.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scopes;
use crate::comments::for_editor::ShownComment;
use crate::comments::markers::in_editor;
use crate::markers::Span;
use crate::model::{Audience, CommentId, Line, Score, Side};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::{Files, Request};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBufferFeedback {
    side: Side,
}

#[derive(Serialize, JsonSchema)]
pub struct BufferFeedback {
    location: Location,
    comments: Vec<ShownComment>,
    markers: Vec<MarkerSpans>,
    scores: Vec<ScoredLines>,
    unresolved: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Marker")]
struct MarkerSpans {
    id: CommentId,
    spans: Vec<Span>,
}

#[derive(Serialize, JsonSchema)]
struct ScoredLines {
    line: Line,
    end_line: Line,
    score: Score,
}

impl Request for GetBufferFeedback {
    const NAME: &'static str = "buffer";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = BufferFeedback;

    fn answer(self, context: &Context) -> Result<BufferFeedback> {
        let document = in_editor::document_on(context, self.side)?;
        let feedback = scopes::on_display(context, &document, self.side)?;
        let markers = document.pairs().map(|(marker, comment)| MarkerSpans {
            id: comment.id.clone(),
            spans: marker.spans.clone(),
        });
        let scores = feedback.scores.iter().map(|scored| ScoredLines {
            line: scored.line,
            end_line: scored.end_line,
            score: scored.score,
        });
        let unresolved = feedback.comments.iter().filter(|it| it.is_unresolved());
        Ok(BufferFeedback {
            location: Location::of(context),
            unresolved: unresolved.count(),
            comments: ShownComment::all(feedback.comments),
            markers: markers.collect(),
            scores: scores.collect(),
        })
    }
}
