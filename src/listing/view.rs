//! What the summary's window and the quickfix list show: a scope's comments, under headings.

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::{overview, related, scopes, trend};
use crate::comments::markers::{Document, MarkerScan};
use crate::model::{Comment, RelPath, Scope, Sort};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::store::Store;
use crate::summary::{Dashboard, Figures, Listing, Outline, Selection};

#[derive(Clone, Deserialize)]
pub struct ViewQuery {
    /// `None` picks the review if it has feedback, else the file.
    pub scope: Option<Scope>,
    #[serde(flatten)]
    pub selection: Selection,
    pub sort: Sort,
    /// Whether the review's files get their line counts.
    #[serde(default)]
    pub counts_lines: bool,
}

/// What only the editor has. Each is asked for only if the scope needs it.
pub trait Editor {
    /// The file that the user is in.
    fn path(&self) -> Option<RelPath>;

    /// That file's text as it is shown.
    fn document(&self) -> Result<Document>;

    /// The workspace's markers, which the editor keeps from one request to the next.
    fn scan(&self) -> Arc<MarkerScan>;
}

pub struct View {
    pub scope: Scope,
    pub listing: Listing,
    /// How many comments there are before filtering.
    pub total: usize,
    /// Only in the review scope.
    pub dashboard: Option<Dashboard>,
    pub notes: Vec<String>,
}

pub fn view(context: &Context, query: &ViewQuery, editor: &dyn Editor) -> Result<View> {
    let scope = query.scope.unwrap_or_else(|| default_scope(context));
    let arrange = |mut comments: Vec<Comment>, notes, outline: Outline| {
        let total = comments.len();
        query.selection.apply(&mut comments, || context.author());
        View {
            scope,
            listing: Listing::new(comments, query.sort, outline),
            total,
            dashboard: None,
            notes,
        }
    };
    Ok(match scope {
        Scope::File => {
            // A file that cannot be read can still have annotations.
            let (document, problem) = match editor.document() {
                Ok(document) => (document, None),
                Err(error) => (Document::empty(editor.path()), Some(error.to_string())),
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
            let feedback = scopes::in_workspace(context, &editor.scan(), &[]);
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
