//! `restore`: undoing the deletion of a comment.

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::act::{self, Action};
use super::markers::{Document, Undo, outcomes, scan};
use super::permission;
use crate::model::{Audience, CommentId};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Files, Request};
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
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = CommentId;

    fn answer(self, context: &Context) -> Result<CommentId> {
        ensure!(current::open(context)?.record.is_some(), NOTHING);
        let restored = writing::write(context, |review| {
            let id = self.id.as_ref();
            let restored = review.writer.restore_annotation(review.id, id)?;
            if let Some(id) = &restored {
                permission::ensure_may_restore(review, id)?;
            }
            Ok(restored)
        })?;
        match restored {
            Some(id) => Ok(id),
            None => write_marker_back(context, self.id.as_ref()),
        }
    }
}

/// Undoes an agent's deletion of a marker. Neovim lists such a marker, to be reopened in its buffer.
fn write_marker_back(context: &Context, wanted: Option<&CommentId>) -> Result<CommentId> {
    ensure!(context.editor.is_none(), NOTHING);
    let review = current::open(context)?;
    let removed = outcomes::all_removed(&review)?;
    let mut ids = Vec::from_iter(removed.iter().map(|marker| &marker.id));
    ids.retain(|id| wanted.is_none_or(|wanted| wanted == *id));
    let id = review.stored(|store, review| store.last_deleted_by_another(review, &ids))?;
    let id = id.context(NOTHING)?;
    act::anywhere(context, &id, Action::Reopen { text: None })?;
    Ok(id)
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
