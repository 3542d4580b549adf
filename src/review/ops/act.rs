//! Finding the comment that an action is for, and handing it to that action's file.

use anyhow::{Context as _, Result, bail};
use serde::Deserialize;

use super::{delete, edit, reopen, reply, resolve};
use crate::model::{Category, CommentId, Error, Severity};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::locate::{self, Home};
use crate::review::markers::editing::{self, Edited};
use crate::review::markers::{Document, outcomes, seen};
use crate::review::writing::{self, Writing};
use crate::store::Annotation;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "verb", rename_all = "lowercase")]
pub enum Action {
    Reply {
        text: String,
        #[serde(default)]
        addressed: bool,
    },
    Edit {
        text: Option<String>,
        category: Option<Category>,
        severity: Option<Severity>,
    },
    Resolve,
    Reopen,
    Delete,
}

/// Acts on a comment in the store or on disk.
pub fn act(context: &Context, id: &CommentId, action: Action) -> Result<()> {
    let Home::File(path) = locate::home_of(context, id)? else {
        return on_annotation(context, id, action);
    };
    let edit = |document: &Document| edited(context, document, id, action);
    let (document, record) = editing::rewrite_file(context, &path, edit)?;
    editing::record(context, &document, &record);
    Ok(())
}

pub fn on_annotation(context: &Context, id: &CommentId, action: Action) -> Result<()> {
    let action = checked(action)?;
    if context.store()?.is_none() {
        bail!(Error::UnknownComment(id.clone()));
    }
    writing::write(context, |review| {
        let annotation = open_annotation(review, id)?;
        match action {
            Action::Reply { text, addressed } => {
                reply::to_annotation(review, annotation, text, addressed)
            }
            Action::Edit {
                text,
                category,
                severity,
            } => edit::annotation(review, annotation, text, category, severity),
            Action::Resolve => resolve::annotation(review, annotation),
            Action::Reopen => reopen::annotation(review, annotation),
            Action::Delete => delete::annotation(review, &annotation),
        }
    })
}

/// The text of a buffer once the action is done. The editor makes the edit.
pub fn on_marker_in_buffer(
    context: &Context,
    document: &Document,
    id: &CommentId,
    action: Action,
) -> Result<Vec<u8>> {
    let id = &id_in_buffer(context, document, id);
    let edited = edited(context, document, id, action)?;
    editing::record(context, document, &edited.record);
    Ok(edited.text)
}

/// A marker in a Latin-1 file has one id on disk, where a list found it, and another once Neovim
/// has converted its text.
fn id_in_buffer(context: &Context, buffer: &Document, id: &CommentId) -> CommentId {
    let converted = || {
        let file = Document::read(&context.workspace, buffer.path.as_ref()?).ok()?;
        let index = file.comments.iter().position(|it| it.id == *id)?;
        let is_legacy = str::from_utf8(&file.text).is_err();
        buffer.comments.get(index).filter(|_| is_legacy)
    };
    converted().map_or(id, |comment| &comment.id).clone()
}

fn edited(
    context: &Context,
    document: &Document,
    id: &CommentId,
    action: Action,
) -> Result<Edited> {
    let action = checked(action)?;
    let Some((marker, _)) = document.marker(id) else {
        return on_vanished_marker(context, document, id, action);
    };
    match action {
        Action::Reply { text, addressed } => {
            reply::to_marker(context, document, marker, &text, addressed)
        }
        Action::Edit {
            text,
            category,
            severity,
        } => edit::marker(document, marker, text, category, severity),
        Action::Resolve => resolve::marker(document, marker, id),
        Action::Reopen => reopen::marker(document, marker, id),
        Action::Delete => delete::marker(document, marker),
    }
}

/// Resolving or deleting one lets it go, and reopening it writes it back.
fn on_vanished_marker(
    context: &Context,
    document: &Document,
    id: &CommentId,
    action: Action,
) -> Result<Edited> {
    let vanished = outcomes::vanished(document, &outcomes::in_document(context, document));
    let comment = vanished
        .into_iter()
        .find(|comment| comment.id == *id)
        .context("that marker has changed or gone since it was shown")?;
    match action {
        Action::Resolve | Action::Delete => {
            // The store is all that is left of it, so here a failure to write matters.
            writing::write(context, |review| seen::forget(review, &[comment.id]))?;
            Ok(Edited::unrecorded(document.text.to_vec()))
        }
        Action::Reopen => reopen::vanished_marker(context, document, comment),
        Action::Reply { .. } | Action::Edit { .. } => {
            bail!("that marker was removed; reopen it to write it back")
        }
    }
}

fn open_annotation(review: &Writing, id: &CommentId) -> Result<Annotation> {
    if let Some(annotation) = review.writer.annotation(review.id, id)? {
        return Ok(annotation);
    }
    match locate::review_with(review, id)? {
        Some(closed) => {
            bail!("comment {id} belongs to review {closed}, which is closed and can only be read")
        }
        None => bail!(locate::unknown(review.context, id)),
    }
}

fn checked(mut action: Action) -> Result<Action> {
    match &mut action {
        Action::Reply { text, .. } => *text = checked_text("reply", text)?,
        Action::Edit {
            text: Some(text), ..
        } => *text = checked_text("comment", text)?,
        Action::Edit {
            text: None,
            category: None,
            severity: None,
        } => bail!("nothing to change; give a new text, category or severity"),
        _ => {}
    }
    Ok(action)
}
