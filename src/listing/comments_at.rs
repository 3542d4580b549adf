//! The comments that the cursor is on.

use std::collections::HashMap;

use anyhow::Result;

use super::scopes;
use crate::comments::markers::Document;
use crate::model::{Comment, Line, Side, Status};
use crate::review::context::Context;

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
///
/// `giving` is the status that they are about to get. Those that have it already are left out,
/// unless all do.
pub fn comments_at(
    context: &Context,
    document: &Document,
    (side, line): (Side, Line),
    giving: Option<Status>,
) -> Result<Vec<Comment>> {
    let mut comments = scopes::on_display(context, document, side)?.comments;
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
    Ok(comments)
}
