//! The comments that the cursor is on.

use std::collections::HashMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::scopes;
use crate::comments::for_editor::ShownComment;
use crate::comments::markers::in_editor;
use crate::model::{Audience, Comment, Line, Side, Status};
use crate::review::context::Context;
use crate::review::request::{Files, Request};

/// How a comment relates to a line, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    /// The line is the marker's own.
    WrittenHere,
    /// The line is code that the comment is on.
    OnThisCode,
    /// The comment is a marker further down, about the line.
    AboutThisLine,
}

/// The comments that are closest to `line`. Several can be equally close.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommentsAt {
    side: Side,
    line: Line,
    /// The status that the user is about to give. Comments that have it already are left out,
    /// unless all do.
    giving: Option<Status>,
}

impl Request for CommentsAt {
    const NAME: &'static str = "comments_at";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Vec<ShownComment>;

    fn answer(self, context: &Context) -> Result<Vec<ShownComment>> {
        let CommentsAt { side, line, giving } = self;
        let document = in_editor::document_on(context, side)?;
        let mut comments = scopes::on_display(context, &document, side)?.comments;
        let markers: HashMap<_, _> = document
            .pairs()
            .map(|(marker, it)| (&it.id, marker))
            .collect();
        let closeness = |comment: &Comment| {
            let Some(marker) = markers.get(&comment.id) else {
                // A comment on the whole file is shown on its first line.
                let range = comment.range().unwrap_or(Line::FIRST.into());
                return range.contains(line.into()).then_some(Closeness::OnThisCode);
            };
            let is_written_here = (marker.line..=marker.last_line).contains(&line);
            let is_about_it = marker.subject.is_some_and(|it| it.contains(line.into()));
            match (is_written_here, is_about_it) {
                (true, false) => Some(Closeness::WrittenHere),
                (true, true) => Some(Closeness::OnThisCode),
                (false, true) => Some(Closeness::AboutThisLine),
                (false, false) => None,
            }
        };
        let Some(closest) = comments.iter().filter_map(closeness).min() else {
            return Ok(Vec::new());
        };
        comments.retain(|comment| closeness(comment) == Some(closest));
        if comments.iter().any(|it| Some(it.status) != giving) {
            comments.retain(|it| Some(it.status) != giving);
        }
        Ok(ShownComment::all(comments))
    }
}
