//! `restore`: undoing the deletion of a comment.

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::markers::{Document, Undo, scan};
use crate::model::{Audience, CommentId};
use crate::review::context::Context;
use crate::review::request::{Effect, Files, Request};
use crate::review::{current, writing};

const NOTHING: &str = "there is no such deletion to undo in this round";

/// Without an id it undoes the last deletion. Returns the id that is back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Restore {
    pub id: Option<CommentId>,
}

impl Request for Restore {
    const NAME: &'static str = "restore";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = CommentId;

    fn answer(self, context: &Context) -> Result<CommentId> {
        ensure!(current::open(context)?.record.is_some(), NOTHING);
        writing::write(context, |review| {
            let restored = review
                .writer
                .restore_annotation(review.id, self.id.as_ref())?;
            restored.context(NOTHING)
        })
    }
}

/// Undoes an edit to a marker that was made on disk.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RestoreMarker {
    undo: Undo,
}

impl Request for RestoreMarker {
    const NAME: &'static str = "restore_marker";
    const EFFECT: Effect = Effect::Writes;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let (workspace, undo) = (&context.workspace, self.undo);
        let _lock = workspace.lock_files()?;
        let text = Document::open(workspace, &undo.path)?.stored;
        workspace.replace(&undo.path, &text, &undo.applied_to(&text)?)?;
        scan::note_written(context, &undo.path);
        Ok(())
    }
}
