//! Finding the comment that an action is for, and handing it to that action's file.

use std::slice;

use anyhow::{Context as _, Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::anchoring::ResolvedTarget;
use super::by_id::{self, Whereabouts};
use super::markers::editing::{self, Applied, Edited, Surface};
use super::markers::in_editor::{self, EditMade};
use super::markers::{Document, outcomes, seen};
use super::permission::{self, Permitted};
use super::pointers::{self, Pointer};
use super::{delete, edit, reopen, reply, resolve};
use crate::model::{Audience, Category, CommentId, Error, Kind, Severity};
use crate::review::context::Context;
use crate::review::current;
use crate::review::input::checked_text;
use crate::review::request::{Allowed, Effect, Files, Request};
use crate::review::writing::{self, Writing};
use crate::store::Annotation;

#[derive(Clone, Debug, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(tag = "verb", rename_all = "lowercase", deny_unknown_fields)]
#[schemars(rename = "CommentAction")]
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

/// Acts on a comment in the store, on disk or in a buffer.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Act {
    pub id: CommentId,
    /// Neovim knows it, and the request is then about the marker's file. Without it, the comment
    /// is looked for.
    pub kind: Option<Kind>,
    pub action: Action,
}

impl Request for Act {
    const NAME: &'static str = "act";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Option<EditMade>;

    fn answer(self, context: &Context) -> Result<Option<EditMade>> {
        let Act { id, kind, action } = self;
        match kind {
            None => anywhere(context, &id, action).map(|()| None),
            Some(Kind::Annotation) => on_annotation(context, &id, action).map(|()| None),
            Some(Kind::Marker) => {
                match on_marker(context, in_editor::surface(context)?, &id, action) {
                    // Neovim shows no ids, so one would mean nothing to its user.
                    Err(error) if matches!(Error::of(&error), Some(Error::UnknownComment(_))) => {
                        bail!("that marker has changed or gone since it was shown")
                    }
                    applied => Ok(Some(EditMade::new(context, applied?))),
                }
            }
        }
    }
}

/// A reply from outside Neovim.
pub struct Reply {
    pub id: CommentId,
    pub text: String,
    pub addressed: bool,
    pub changed: Vec<Pointer>,
}

impl Request for Reply {
    const NAME: &'static str = "reply";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::WithPrivate;
    const EFFECT: Effect = Effect::Writes;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let action = Action::Reply {
            text: self.text,
            addressed: self.addressed,
            changed: self.changed,
        };
        anywhere(context, &self.id, action)
    }
}

pub(super) fn anywhere(context: &Context, id: &CommentId, action: Action) -> Result<()> {
    let Whereabouts::File(path) = by_id::whereabouts(context, id)? else {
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

fn on_annotation(context: &Context, id: &CommentId, action: Action) -> Result<()> {
    let action = checked(action)?;
    if context.store()?.is_none() {
        bail!(Error::UnknownComment(id.clone()));
    }
    let pointed = pointed_to(context, &action)?;
    writing::write(context, |review| {
        let annotation = open_annotation(review, id)?;
        permission::for_annotation(review, &annotation, &action)?.record(review, id);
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

fn on_marker(
    context: &Context,
    surface: Surface,
    id: &CommentId,
    action: Action,
) -> Result<Applied> {
    let mut done = None;
    let applied = editing::apply(context, surface, |document| {
        let id = id_in_buffer(context, document, id);
        let (edited, permitted) = edit_marker(context, document, &id, action.clone())?;
        let is_edit = matches!(action, Action::Edit { .. });
        let new_id = is_edit.then(|| document.id_after_edit(&id, &edited.text));
        done = Some((permitted, new_id.flatten().unwrap_or(id)));
        Ok(edited)
    })?;
    if let Action::Reply { addressed, .. } = action {
        reply::record_claim_on_marker(context, id, addressed);
    } else if let Some((permitted, id)) = done {
        record_on_marker(context, permitted, &id);
    }
    Ok(applied)
}

/// A marker works without a store, so a failure is no error, and only an agent's decision makes one.
fn record_on_marker(context: &Context, permitted: Permitted, id: &CommentId) {
    let is_stored = current::open(context).is_ok_and(|review| review.record.is_some());
    if is_stored || permitted.is_agents_decision(context) {
        _ = writing::write(context, |review| {
            permitted.record(review, id);
            Ok(())
        });
    }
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
) -> Result<(Edited, Permitted)> {
    let action = checked(action)?;
    let Some((marker, comment)) = document.marker(id) else {
        return on_vanished_marker(context, document, id, action);
    };
    let permitted = permission::for_marker(context, comment, &action)?;
    let edited = match action {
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
        Action::Delete => delete::marker(context, document, marker),
    };
    Ok((edited?, permitted))
}

/// Resolving or deleting a vanished marker forgets it, and reopening writes it back.
fn on_vanished_marker(
    context: &Context,
    document: &Document,
    id: &CommentId,
    action: Action,
) -> Result<(Edited, Permitted)> {
    let outcomes = outcomes::in_document(context, document);
    let comment = outcomes::removed(document, &outcomes)
        .into_iter()
        .find(|comment| comment.id == *id)
        .ok_or_else(|| Error::UnknownComment(id.clone()))?;
    let permitted = permission::for_marker(context, &comment, &action)?;
    let edited = match action {
        Action::Resolve | Action::Delete => {
            context.ensure_may_review("let a removed marker go")?;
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
        // A marker that was deleted with its code is in no list. Only `verify` shows it.
        Action::Reply { .. } | Action::Edit { .. } if comment.flag.is_none() => {
            bail!(Error::UnknownComment(id.clone()))
        }
        Action::Reply { .. } | Action::Edit { .. } => {
            bail!("that marker was removed; reopen it to write it back")
        }
    };
    Ok((edited?, permitted))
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
