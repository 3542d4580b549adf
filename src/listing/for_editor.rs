//! The lists that Neovim asks for: the summary, quickfix, and the comments as data.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::view::{ViewQuery, view};
use crate::comments::for_editor::ShownComment;
use crate::model::{Audience, Comment, CommentId, Line, RelPath, Scope, Severity};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::{Files, Request};
use crate::summary::{Dashboard, Group, headline};

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetSummaryView(ViewQuery);

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "View")]
pub struct SummaryView {
    location: Location,
    scope: Scope,
    groups: Vec<Group>,
    comments: Vec<ShownComment>,
    /// Before filtering.
    total: usize,
    dashboard: Option<Dashboard>,
    notes: Vec<String>,
}

impl Request for GetSummaryView {
    const NAME: &'static str = "list";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = SummaryView;

    fn answer(self, context: &Context) -> Result<SummaryView> {
        let view = view(context, &self.0)?;
        Ok(SummaryView {
            location: Location::of(context),
            scope: view.scope,
            groups: view.listing.groups,
            comments: ShownComment::all(view.listing.comments),
            total: view.total,
            dashboard: view.dashboard,
            notes: view.notes,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct GetQuickfix(ViewQuery);

#[derive(Serialize, JsonSchema)]
pub struct QuickfixView {
    location: Location,
    scope: Scope,
    groups: Vec<Group>,
    comments: Vec<QuickfixEntry>,
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct QuickfixEntry {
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
    type Answer = QuickfixView;

    fn answer(self, context: &Context) -> Result<QuickfixView> {
        let view = view(context, &self.0)?;
        let entry = |comment: Comment| QuickfixEntry {
            text: headline(&comment),
            id: comment.id,
            path: comment.path,
            line: comment.line,
            end_line: comment.end_line,
            column: comment.column,
            severity: comment.severity,
        };
        Ok(QuickfixView {
            location: Location::of(context),
            scope: view.scope,
            groups: view.listing.groups,
            comments: view.listing.comments.into_iter().map(entry).collect(),
            notes: view.notes,
        })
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
            location: Location::of(context),
            comments: view.listing.comments,
            notes: view.notes,
        })
    }
}
