//! `list`: the comments on disk and in the store.

use anyhow::{Result, ensure};

use super::overview;
use super::scopes::{self, Feedback};
use crate::comments::markers::MarkerScan;
use crate::model::{Audience, ListScope, RelPath};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Request};
use crate::summary::Selection;

/// With any paths in `under`, only the comments in those files and folders.
pub struct List {
    pub scope: ListScope,
    pub under: Vec<RelPath>,
    pub selection: Selection,
}

impl Request for List {
    const NAME: &'static str = "list";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::WithPrivate;
    type Answer = Feedback;

    fn answer(self, context: &Context) -> Result<Feedback> {
        let (scope, under) = (self.scope, &self.under);
        // Markers are listed beside a store that cannot be read, but not in place of a review that was
        // asked for.
        if context.caller.review.is_some() {
            current::open(context)?;
        }
        // A branch that is not checked out has no folder to scan.
        let has_folder = context.workspace.stand_in().is_none();
        let scope = if has_folder { scope } else { ListScope::Review };
        let mut feedback = match scope {
            ListScope::Workspace => {
                let scan = MarkerScan::new(&context.workspace, under);
                scopes::in_workspace(context, &scan, under)
            }
            ListScope::Review => {
                let overview = overview::overview(&current::open(context)?)?;
                let mut comments = overview.comments;
                comments.retain(|comment| scopes::is_under(under, comment.path.as_ref()));
                Feedback {
                    comments,
                    scores: Vec::new(),
                    notes: overview.notes,
                }
            }
        };
        // A path that was mistyped would otherwise look like one with no comments.
        for top in under {
            let mut paths = feedback.comments.iter().filter_map(|it| it.path.as_ref());
            let exists = context.workspace.root().join(top).exists();
            ensure!(
                exists || paths.any(|path| path.is_within(top)),
                "{top} does not exist"
            );
        }
        self.selection
            .apply(&mut feedback.comments, || context.author());
        Ok(feedback)
    }
}
