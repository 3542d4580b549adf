//! Finding the comment that an action is for, and handing it to that action's file.

use std::slice;

use anyhow::{Context as _, Result, bail};
use serde::Deserialize;

use super::anchoring::ResolvedTarget;
use super::by_id::{self, Home};
use super::markers::editing::{self, Applied, Edited, Surface};
use super::markers::{Document, outcomes, seen};
use super::pointers::{self, Pointer};
use super::{delete, edit, reopen, reply, resolve};
use crate::model::{Category, CommentId, Error, Severity};
use crate::review::context::Context;
use crate::review::current;
use crate::review::input::checked_text;
use crate::review::writing::{self, Writing};
use crate::store::Annotation;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "verb", rename_all = "lowercase")]
pub enum Action {
    Reply {
        text: String,
        #[serde(default)]
        addressed: bool,
        /// Where the fix is, if that is away from the comment.
        #[serde(skip)]
        changed: Vec<Pointer>,
    },
    Edit {
        text: Option<String>,
        category: Option<Category>,
        severity: Option<Severity>,
        /// Only an annotation can be private.
        private: Option<bool>,
    },
    Resolve,
    Reopen {
        /// Why, which is added as a reply.
        text: Option<String>,
    },
    Delete,
}

/// Acts on a comment in the store or on disk.
pub fn act(context: &Context, id: &CommentId, action: Action) -> Result<()> {
    let Home::File(path) = by_id::home_of(context, id)? else {
        return on_annotation(context, id, action);
    };
    let pointed = pointed_to(context, &action)?;
    on_marker(context, Surface::File(path), id, action)?;
    if pointed.is_empty() {
        return Ok(());
    }
    writing::write(context, |review| pointers::store(review, id, &pointed))
        .context("the reply was written, but not the places that it points to")
}

pub fn on_annotation(context: &Context, id: &CommentId, action: Action) -> Result<()> {
    let action = checked(action)?;
    if context.store()?.is_none() {
        bail!(Error::UnknownComment(id.clone()));
    }
    let pointed = pointed_to(context, &action)?;
    writing::write(context, |review| {
        let annotation = open_annotation(review, id)?;
        pointers::store(review, id, &pointed)?;
        match action {
            Action::Reply {
                text, addressed, ..
            } => reply::to_annotation(review, annotation, text, addressed),
            Action::Edit {
                text,
                category,
                severity,
                private,
            } => {
                let is_private = private.unwrap_or(annotation.is_private);
                let annotation = Annotation {
                    is_private,
                    ..annotation
                };
                edit::annotation(review, annotation, text, category, severity)
            }
            Action::Resolve => resolve::annotation(review, annotation),
            Action::Reopen { text } => reopen::annotation(review, annotation, text),
            Action::Delete => delete::annotation(review, &annotation),
        }
    })
}

pub fn on_marker(
    context: &Context,
    surface: Surface,
    id: &CommentId,
    action: Action,
) -> Result<Applied> {
    editing::apply(context, surface, |document| {
        let id = id_in_buffer(context, document, id);
        edit_marker(context, document, &id, action)
    })
}

/// A list finds a marker on disk. If the file's buffer is set to be saved in another encoding, the
/// marker has another id there.
fn id_in_buffer(context: &Context, buffer: &Document, id: &CommentId) -> CommentId {
    if buffer.marker(id).is_some() {
        return id.clone();
    }
    let converted = || {
        let file = Document::read(&context.workspace, buffer.path.as_ref()?).ok()?;
        let index = file.comments.iter().position(|it| it.id == *id)?;
        let is_converted = file.text != file.stored && buffer.text == buffer.stored;
        let has_same_markers = file.comments.len() == buffer.comments.len();
        (is_converted && has_same_markers).then(|| &buffer.comments[index])
    };
    converted().map_or(id, |comment| &comment.id).clone()
}

fn edit_marker(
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
        Action::Reply {
            text, addressed, ..
        } => reply::to_marker(context, document, marker, &text, addressed),
        Action::Edit {
            text,
            category,
            severity,
            ..
        } => edit::marker(document, marker, text, category, severity),
        Action::Resolve => resolve::marker(document, marker, id),
        Action::Reopen { text } => reopen::marker(context, document, marker, id, text.as_deref()),
        Action::Delete => delete::marker(document, marker),
    }
}

/// Resolving or deleting a vanished marker forgets it, and reopening writes it back.
fn on_vanished_marker(
    context: &Context,
    document: &Document,
    id: &CommentId,
    action: Action,
) -> Result<Edited> {
    let outcomes = outcomes::in_document(context, document);
    let comment = outcomes::removed(document, &outcomes)
        .into_iter()
        .find(|comment| comment.id == *id)
        .ok_or_else(|| Error::UnknownComment(id.clone()))?;
    match action {
        Action::Resolve | Action::Delete => {
            // The store is all that is left of it, so here a failure to write matters.
            let documents = slice::from_ref(document);
            writing::write(context, |review| {
                seen::forget(review, documents, &[comment.id])
            })?;
            Ok(Edited::unrecorded(document.text.to_vec()))
        }
        Action::Reopen { text } => {
            let outcome = outcomes.iter().find(|outcome| outcome.seen.id == *id);
            let about = outcome.and_then(|outcome| Some(outcome.now?.range));
            reopen::vanished_marker(context, document, comment, about, text.as_deref())
        }
        // One that went with its code is in no list; only `verify` stops at it.
        Action::Reply { .. } | Action::Edit { .. } if comment.flag.is_none() => {
            bail!(Error::UnknownComment(id.clone()))
        }
        Action::Reply { .. } | Action::Edit { .. } => {
            bail!("that marker was removed; reopen it to write it back")
        }
    }
}

fn pointed_to(context: &Context, action: &Action) -> Result<Vec<ResolvedTarget>> {
    match action {
        Action::Reply { changed, .. } if !changed.is_empty() => {
            pointers::resolve(&current::open(context)?, changed)
        }
        _ => Ok(Vec::new()),
    }
}

/// An annotation of the open review. The error says where else the id is known, if anywhere.
pub fn open_annotation(review: &Writing, id: &CommentId) -> Result<Annotation> {
    if let Some(annotation) = review.writer.annotation(review.id, id)? {
        return Ok(annotation);
    }
    match by_id::review_with(review, id)? {
        Some(closed) => {
            bail!("comment {id} belongs to review {closed}, which is closed and can only be read")
        }
        None => bail!(by_id::unknown(review.context, id)),
    }
}

fn checked(mut action: Action) -> Result<Action> {
    match &mut action {
        Action::Reply { text, .. } | Action::Reopen { text: Some(text) } => {
            *text = checked_text("reply", text)?
        }
        Action::Edit {
            text: Some(text), ..
        } => *text = checked_text("comment", text)?,
        Action::Edit {
            text: None,
            category: None,
            severity: None,
            private: None,
        } => bail!("nothing to change; give a new text, category or severity"),
        _ => {}
    }
    Ok(action)
}
