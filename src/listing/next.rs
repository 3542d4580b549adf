//! `next` and `prev`: through this file's comments, and then on through the summary's scope.

use std::cmp::Ordering;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::view::{ViewQuery, view};
use crate::comments::for_editor::ShownComment;
use crate::model::{Audience, Comment, Scope, Side, Sort};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::{Files, Request};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Next,
    Prev,
}

/// The comment after `line` on one side of the editor's file, wrapping around. Line 0 is before
/// the first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Next {
    query: ViewQuery,
    side: Side,
    line: u32,
    direction: Direction,
}

#[derive(Serialize, JsonSchema)]
pub struct NextComment {
    location: Location,
    comment: Option<ShownComment>,
}

impl Request for Next {
    const NAME: &'static str = "next";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = NextComment;

    fn answer(self, context: &Context) -> Result<NextComment> {
        let Next {
            query,
            side,
            line,
            direction,
        } = self;
        let found = |comment: Option<&Comment>| NextComment {
            location: Location::of(context),
            comment: comment.cloned().map(ShownComment::from),
        };
        let in_order = |scope| {
            let query = ViewQuery {
                scope,
                sort: Sort::Line,
                rescan: false,
                ..query.clone()
            };
            let mut comments = view::<Comment>(context, &query)?.comments;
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
            return Ok(found(Some(comment)));
        }
        let all = match query.scope {
            Some(Scope::File) => Vec::new(),
            scope => in_order(scope)?,
        };
        let here = context.file().ok();
        let in_later_file = all.iter().find(|it| it.path.cmp(&here) == ahead);
        Ok(found(in_later_file.or(all.first()).or(own.first())))
    }
}
