//! What an agent may do to a comment, and the record of who did what.

use anyhow::Result;

use super::act::Action;
use crate::model::{Actor, Category, Comment, CommentId, Reply, Severity, is_same_name};
use crate::review::context::Context;
use crate::review::current::Review;
use crate::review::writing::Writing;
use crate::store::{Annotation, Store};

/// An action that has been allowed, as the store is to record it.
pub struct Permitted {
    action: &'static str,
    is_reserved: bool,
    was: Option<String>,
}

/// How far a comment belongs to the one who acts on it.
#[derive(Clone, Copy)]
enum Ownership {
    Own,
    /// The caller's own, with someone else's reply in its thread.
    Answered,
    /// The caller wrote it, and someone else has since edited, resolved, reopened or deleted it.
    TakenOver,
    Others,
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
    let ownership = ownership_of(review, &it.id)?.with_replies(&it.author, &it.replies);
    permit(review.context, action, ownership, &before)
}

/// A marker is only text, so its signature is all that says whose it is. An agent can give any name
/// to sign with, so only the name of its client counts.
pub fn for_marker(context: &Context, marker: &Comment, action: &Action) -> Result<Permitted> {
    let ownership = match (&marker.author, context.actor_name()) {
        (Some(author), Some(actor)) if is_same_name(author, &actor) => Ownership::Own,
        _ => Ownership::Others,
    };
    let ownership = ownership.with_replies(&marker.author, &marker.replies);
    let before = Before {
        text: &marker.text,
        category: marker.category,
        severity: marker.severity,
    };
    permit(context, action, ownership, &before)
}

pub fn ensure_may_restore(review: &Writing, id: &CommentId) -> Result<()> {
    match ownership_of(review, id)?.reserved_change() {
        Some(deed) => review.context.ensure_may_review(deed),
        None => Ok(()),
    }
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

    /// Whether an agent did this, and needed the user's settings to allow it.
    pub fn is_agents_decision(&self, context: &Context) -> bool {
        self.is_reserved && context.caller.actor != Actor::Reviewer
    }
}

impl Ownership {
    fn with_replies(self, author: &Option<String>, replies: &[Reply]) -> Ownership {
        match self {
            Ownership::Own if replies.iter().any(|it| it.author != *author) => Ownership::Answered,
            other => other,
        }
    }

    /// The words that complete "only the reviewer may", unless anyone may change such a comment.
    fn reserved_change(self) -> Option<&'static str> {
        match self {
            Ownership::Own | Ownership::Answered => None,
            Ownership::TakenOver => Some("change a comment after someone else has changed it"),
            Ownership::Others => Some("change another's comment"),
        }
    }
}

/// Anyone can sign with any name, so only the store's record says whose an annotation is.
fn ownership_of(review: &Writing, id: &CommentId) -> Result<Ownership> {
    let Some(actor) = review.context.actor_name() else {
        return Ok(Ownership::Others);
    };
    if !review.writer.was_annotated_by(review.id, id, &actor)? {
        return Ok(Ownership::Others);
    }
    match review
        .writer
        .was_changed_by_another(review.id, id, &actor)?
    {
        true => Ok(Ownership::TakenOver),
        false => Ok(Ownership::Own),
    }
}

fn permit(
    context: &Context,
    action: &Action,
    ownership: Ownership,
    before: &Before,
) -> Result<Permitted> {
    let reserved_deed = match (action, ownership) {
        (Action::Reply { .. }, _) => None,
        (Action::Resolve, _) => Some("resolve a comment"),
        (Action::Delete, Ownership::Answered) => Some("delete a thread that has another's reply"),
        _ => ownership.reserved_change(),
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
