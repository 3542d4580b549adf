//! What an agent may do to a comment, and the record of who did what.

use anyhow::Result;

use super::act::Action;
use crate::model::{Actor, Category, Comment, CommentId, Severity, is_same_name};
use crate::review::context::Context;
use crate::review::current::Review;
use crate::review::writing::Writing;
use crate::store::{Annotation, Store};

const CHANGE_OTHERS_COMMENTS: &str = "change another's comment";

/// An action that has been allowed, as the store is to record it.
pub struct Permitted {
    action: &'static str,
    is_reserved: bool,
    was: Option<String>,
}

/// What an edit may replace.
struct Before<'a> {
    text: &'a str,
    category: Option<Category>,
    severity: Option<Severity>,
}

pub fn for_annotation(review: &Writing, it: &Annotation, action: &Action) -> Result<Permitted> {
    let before = Before {
        text: &it.text,
        category: it.category,
        severity: it.severity,
    };
    permit(review.context, action, is_own(review, &it.id)?, &before)
}

/// A marker is only text, so its signature is all that says whose it is.
pub fn for_marker(context: &Context, marker: &Comment, action: &Action) -> Result<Permitted> {
    let author = marker.author.as_deref();
    let is_own = author.is_some_and(|author| is_same_name(author, &context.author()));
    let before = Before {
        text: &marker.text,
        category: marker.category,
        severity: marker.severity,
    };
    permit(context, action, is_own, &before)
}

pub fn ensure_may_restore(review: &Writing, id: &CommentId) -> Result<()> {
    if is_own(review, id)? {
        return Ok(());
    }
    review.context.ensure_may_review(CHANGE_OTHERS_COMMENTS)
}

/// Gives each comment what others than the reviewer did to it.
pub fn add_interventions(review: &Review, comments: &mut [Comment]) -> Result<()> {
    let mut by_comment = review.stored(Store::interventions)?;
    for comment in comments {
        comment.interventions = by_comment.remove(&comment.id).unwrap_or_default();
    }
    Ok(())
}

impl Permitted {
    pub fn record(self, review: &Writing, id: &CommentId) {
        review.writer.describe(|write| {
            write.comment = Some(id.clone());
            write.action = self.action;
            write.is_reserved = self.is_reserved;
            write.was = self.was;
        });
    }

    /// Whether it is an agent's, and needed the user's settings to allow it.
    pub fn is_agents_decision(&self, context: &Context) -> bool {
        self.is_reserved && context.caller.actor != Actor::Reviewer
    }
}

/// Anyone can sign with any name, so only the store's record says whose an annotation is.
fn is_own(review: &Writing, id: &CommentId) -> Result<bool> {
    match review.context.actor_name() {
        Some(actor) => review.writer.was_annotated_by(review.id, id, &actor),
        None => Ok(false),
    }
}

fn permit(context: &Context, action: &Action, is_own: bool, before: &Before) -> Result<Permitted> {
    let reserved_deed = match action {
        Action::Reply { .. } => None,
        Action::Resolve => Some("resolve a comment"),
        _ if is_own => None,
        _ => Some(CHANGE_OTHERS_COMMENTS),
    };
    if let Some(deed) = reserved_deed {
        context.ensure_may_review(deed)?;
    }
    Ok(Permitted {
        action: action.into(),
        is_reserved: reserved_deed.is_some(),
        // The reviewer's own earlier words are not kept, since they may be meant to go.
        was: context.actor_name().and_then(|_| replaced(action, before)),
    })
}

/// What an edit replaces, as in `Bug, Critical: No limit is checked`.
fn replaced(action: &Action, before: &Before) -> Option<String> {
    let Action::Edit {
        text,
        category,
        severity,
        ..
    } = action
    else {
        return None;
    };
    let category = category.and(before.category).map(|it| it.to_string());
    let severity = severity.and(before.severity).map(|it| it.to_string());
    let tags = Vec::from_iter(category.into_iter().chain(severity)).join(", ");
    Some(match text {
        Some(_) if tags.is_empty() => before.text.to_owned(),
        Some(_) => format!("{tags}: {}", before.text),
        None => tags,
    })
}
