//! `next` and `prev`: through this file's comments, and then on through the summary's scope.

use std::cmp::Ordering;

use anyhow::Result;
use serde::Deserialize;

use super::view::{Editor, ViewQuery, view};
use crate::model::{Comment, Scope, Side, Sort};
use crate::review::context::Context;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Next,
    Prev,
}

/// The comment after `line` on one side of the editor's file, wrapping around. Line 0 is before
/// the first.
pub fn next(
    context: &Context,
    query: &ViewQuery,
    editor: &dyn Editor,
    (side, line): (Side, u32),
    direction: Direction,
) -> Result<Option<Comment>> {
    let in_order = |scope| {
        let query = ViewQuery {
            scope,
            sort: Sort::Line,
            ..query.clone()
        };
        let mut comments = view(context, &query, editor)?.listing.comments;
        comments.retain(|it| it.line.is_some() && it.side.unwrap_or(Side::New) == side);
        if direction == Direction::Prev {
            comments.reverse();
        }
        anyhow::Ok(comments)
    };
    let ahead = match direction {
        Direction::Next => Ordering::Greater,
        Direction::Prev => Ordering::Less,
    };

    let own = in_order(Some(Scope::File))?;
    let is_ahead = |it: &&Comment| it.line.is_some_and(|at| at.number().cmp(&line) == ahead);
    if let Some(comment) = own.iter().find(is_ahead) {
        return Ok(Some(comment.clone()));
    }
    let all = match query.scope {
        Some(Scope::File) => Vec::new(),
        scope => in_order(scope)?,
    };
    let here = editor.path();
    let in_later_file = all.iter().find(|it| it.path.cmp(&here) == ahead);
    Ok(in_later_file.or(all.first()).or(own.first()).cloned())
}
