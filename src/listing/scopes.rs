//! Gathering the feedback of a file or of the workspace. The review's is in `overview.rs`.

use anyhow::Result;

use super::in_copy;
use crate::comments::annotations;
use crate::comments::markers::{Document, MarkerScan, documents_with_markers, outcomes};
use crate::evidence::claims;
use crate::model::{Comment, RelPath, Scored, Side, sort_by_place};
use crate::review::context::Context;
use crate::review::current;
use crate::workspace::Skipped;

#[derive(Default)]
pub struct Feedback {
    /// By path, then line.
    pub comments: Vec<Comment>,
    pub scores: Vec<Scored>,
    /// What the user should know was left out.
    pub notes: Vec<String>,
}

impl Feedback {
    /// Only what is shown beside the work tree's lines, or only what is shown beside the base's.
    pub fn on_side(mut self, side: Side) -> Feedback {
        self.comments
            .retain(|comment| comment.side.unwrap_or(Side::New) == side);
        self.scores.retain(|_| side == Side::New);
        self
    }
}

pub fn in_file(context: &Context, document: &Document) -> Feedback {
    let mut feedback = Feedback::default();
    let path = document.path.as_ref();
    if path.is_none_or(|path| context.workspace.eligible.allows(path)) {
        feedback.comments.clone_from(&document.comments);
        feedback.scores.extend(document.scores());
    }
    if path.is_some() {
        add_stored(context, &mut feedback, |other| other == path);
    }
    feedback
}

/// What is drawn in a buffer: the caller's copy, or else one side of `document`'s file.
pub fn on_display(context: &Context, document: &Document, side: Side) -> Result<Feedback> {
    match &context.caller.copy {
        Some(copy) => in_copy::feedback(&current::open(context)?, copy),
        None => Ok(in_file(context, document).on_side(side)),
    }
}

/// The workspace, or the part of it in `under`, with the markers of `scan` and of unsaved buffers.
pub fn in_workspace(context: &Context, scan: &MarkerScan, under: &[RelPath]) -> Feedback {
    let unsaved = context.workspace.unsaved();
    let mut feedback = Feedback {
        notes: scan.skipped.notes(),
        ..Feedback::default()
    };
    for (path, comments) in &scan.files {
        if !unsaved.contains_key(path) && context.workspace.eligible.allows(path) {
            feedback.comments.extend_from_slice(comments);
        }
    }
    let edited = unsaved.keys().collect();
    for document in documents_with_markers(context, edited, &mut Skipped::default()) {
        feedback.comments.extend(document.comments);
    }
    add_stored(context, &mut feedback, |path| is_under(under, path));
    feedback
}

/// Whether `path` lies in any of `tops`. With no tops, everything does.
pub fn is_under(tops: &[RelPath], path: Option<&RelPath>) -> bool {
    tops.is_empty() || path.is_some_and(|path| tops.iter().any(|top| path.is_within(top)))
}

/// If the store cannot be read, the markers are still given, with a note that says why.
fn add_stored(
    context: &Context,
    feedback: &mut Feedback,
    is_wanted: impl Fn(Option<&RelPath>) -> bool,
) {
    let mut add = || -> Result<()> {
        let review = current::open(context)?;
        feedback
            .comments
            .extend(outcomes::vanished(&review, |it| is_wanted(Some(it)))?);
        let mut stored = annotations::placed(&review)?;
        stored.annotations.retain(|it| is_wanted(it.path.as_ref()));
        stored.scores.retain(|it| is_wanted(Some(&it.path)));
        feedback.comments.extend(stored.annotations);
        feedback.scores.extend(stored.scores);
        sort_by_place(&mut feedback.comments);
        claims::judge_all(&review, &mut feedback.comments)?;
        feedback.notes.extend(review.notes.take());
        Ok(())
    };
    if let Err(error) = add() {
        feedback.notes.push(format!("{error:#}"));
    }
    sort_by_place(&mut feedback.comments);
}
