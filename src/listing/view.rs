//! What the summary's window and the quickfix list show: a scope's comments, under headings.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{overview, related, scopes, trend};
use crate::comments::markers::{Document, MarkerScan, in_editor};
use crate::model::{Category, Comment, Filter, Scope, Severity, Sort};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::location::Location;
use crate::store::Store;
use crate::summary::{Dashboard, Figures, Group, Listing, Outline, Selection};

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ViewQuery {
    /// `None` picks the review if it has feedback, else the file.
    pub scope: Option<Scope>,
    /// Whether a file that has markers is shown, whatever the scope.
    #[serde(default)]
    pub prefers_markers: bool,
    pub filter: Filter,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub sort: Sort,
    /// Whether the review's files get their line counts.
    #[serde(default)]
    pub counts_lines: bool,
    /// Whether the workspace's markers are read afresh.
    #[serde(default)]
    pub rescan: bool,
}

/// `C` is the form in which the caller wants each comment.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{C}View", description = "")]
pub struct View<C> {
    pub location: Location,
    scope: Scope,
    /// Each group in turn takes the next `count` comments.
    groups: Vec<Group>,
    pub comments: Vec<C>,
    /// How many comments there are before filtering.
    total: usize,
    /// Only in the review scope.
    dashboard: Option<Dashboard>,
    pub notes: Vec<String>,
}

pub fn view<C: From<Comment>>(context: &Context, query: &ViewQuery) -> Result<View<C>> {
    let has_markers = || in_editor::document(context).is_ok_and(|it| !it.comments.is_empty());
    let scope = if query.prefers_markers && has_markers() {
        Scope::File
    } else {
        query.scope.unwrap_or_else(|| default_scope(context))
    };
    let selection = Selection {
        filter: query.filter,
        category: query.category,
        severity: query.severity,
    };
    let arrange = |mut comments: Vec<Comment>, notes, outline: Outline| {
        let total = comments.len();
        selection.apply(&mut comments, || context.author());
        let listing = Listing::new(comments, query.sort, outline);
        View {
            location: Location::of(context),
            scope,
            groups: listing.groups,
            comments: listing.comments.into_iter().map(C::from).collect(),
            total,
            dashboard: None,
            notes,
        }
    };
    Ok(match scope {
        Scope::File => {
            // A file that cannot be read can still have annotations.
            let (document, problem) = match in_editor::document(context) {
                Ok(document) => (document, None),
                Err(error) => (
                    Document::empty(context.file().ok()),
                    Some(error.to_string()),
                ),
            };
            let mut feedback = scopes::in_file(context, &document);
            if document.path.is_some() {
                feedback.notes.extend(problem);
            }
            let sections = document.sections();
            arrange(
                feedback.comments,
                feedback.notes,
                Outline::Sections(&sections),
            )
        }
        Scope::Workspace => {
            let feedback =
                scopes::in_workspace(context, &MarkerScan::kept(context, query.rescan), &[]);
            arrange(feedback.comments, feedback.notes, Outline::Files)
        }
        Scope::Review => {
            let review = current::open_for_changeset(context)?;
            let overview = if query.counts_lines {
                overview::with_line_counts(&review)?
            } else {
                overview::overview(&review)?
            };
            let figures = Figures::of(&overview);
            let dashboard = Dashboard::new(&overview, &figures, &trend::trend(&review, &overview)?);
            let outline = Outline::Checklist(&figures, &overview.files);
            View {
                dashboard: Some(dashboard),
                ..arrange(overview.comments, overview.notes, outline)
            }
        }
    })
}

fn default_scope(context: &Context) -> Scope {
    // Only the review scope names another review whose comments may be about this work.
    let has_feedback = |review: Review| {
        Ok(review.stored(Store::has_feedback)? || !related::reviews(&review)?.is_empty())
    };
    match current::open(context).and_then(has_feedback) {
        Ok(true) => Scope::Review,
        Ok(false) | Err(_) => Scope::File,
    }
}
