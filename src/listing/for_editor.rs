//! The lists that Neovim asks for: the summary, quickfix, and the comments as data.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::view::{View, ViewQuery, view};
use crate::comments::for_editor::ShownComment;
use crate::model::{Audience, Comment, CommentId, Line, RelPath, Severity};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::{Files, Request};
use crate::summary::headline;

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetSummaryView(ViewQuery);

impl Request for GetSummaryView {
    const NAME: &'static str = "list";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = View<ShownComment>;

    fn answer(self, context: &Context) -> Result<Self::Answer> {
        view(context, &self.0)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetQuickfix(ViewQuery);

#[derive(Serialize, JsonSchema)]
pub struct QuickfixEntry {
    id: CommentId,
    text: String,
    path: Option<RelPath>,
    line: Option<Line>,
    end_line: Option<Line>,
    column: Option<u32>,
    severity: Option<Severity>,
}

impl Request for GetQuickfix {
    const NAME: &'static str = "quickfix";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = View<QuickfixEntry>;

    fn answer(self, context: &Context) -> Result<Self::Answer> {
        view(context, &self.0)
    }
}

impl From<Comment> for QuickfixEntry {
    fn from(comment: Comment) -> QuickfixEntry {
        QuickfixEntry {
            text: headline(&comment),
            id: comment.id,
            path: comment.path,
            line: comment.line,
            end_line: comment.end_line,
            column: comment.column,
            severity: comment.severity,
        }
    }
}

/// For the user's own code, which may hand what it gets to an agent.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetComments(ViewQuery);

#[derive(Serialize, JsonSchema)]
pub struct CommentList {
    location: Location,
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    comments: Vec<Comment>,
    notes: Vec<String>,
}

impl Request for GetComments {
    const NAME: &'static str = "comments";
    const AUDIENCE: Audience = Audience::WithPrivate;
    const FILES: Files = Files::WithUnsaved;
    type Answer = CommentList;

    fn answer(self, context: &Context) -> Result<CommentList> {
        let view = view(context, &self.0)?;
        Ok(CommentList {
            location: view.location,
            comments: view.comments,
            notes: view.notes,
        })
    }
}
