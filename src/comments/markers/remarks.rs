//! Recording which markers and replies the reviewer wrote or has seen. Any other is unread.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::document::{Document, changed_documents};
use crate::compare::{Exempt, KnownRemarks, SeenRemarks, remark_key};
use crate::markers::{self, Remark};
use crate::model::{Actor, CommentId, RelPath, Side};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::store::{ReviewRecord, Store, Writer};

/// The markers that are no change, when the question is what is unread.
pub fn exempt(context: &Context) -> Result<Exempt<'_>> {
    Ok(Exempt::Seen(seen(context)?))
}

pub fn seen(context: &Context) -> Result<SeenRemarks<'_>> {
    let known = match context.store()? {
        Some(store) => {
            let worktree = context.workspace.worktree();
            let has_hooks = store.turns(&worktree)?.iter().any(|it| it.agent.is_some());
            KnownRemarks {
                is_seen: store.remarks()?,
                is_agent_at_work: store.is_agent_at_work(&worktree)?,
                may_agent_be_at_work: !has_hooks && has_had_verdict(context, store)?,
            }
        }
        None => KnownRemarks::default(),
    };
    // Outside the editor, the caller's name may be an agent's.
    let author = context.caller.author.as_deref();
    Ok(SeenRemarks {
        known: Arc::new(known),
        reviewer: author.filter(|_| context.editor.is_some()),
        workspace: &context.workspace,
    })
}

/// The new remarks of `documents` that are not unread only because they look like the reviewer's.
pub fn presumed<'d>(
    review: &Review,
    documents: &'d [Document],
) -> Result<Vec<(&'d RelPath, Remark)>> {
    if documents.is_empty() {
        return Ok(Vec::new());
    }
    let (seen, changeset) = (seen(review.context)?, review.changeset()?);
    let mut presumed = Vec::new();
    for document in documents {
        let Some(path) = &document.path else { continue };
        let mut remarks = seen.among(path, document.remarks());
        remarks.retain(|it| !seen.known.is_seen.contains_key(&remark_key(path, it)));
        if remarks.is_empty() {
            continue;
        }
        let in_base = changeset.text(Side::Old, path)?;
        let earlier = markers::remarks(&in_base.unwrap_or_default(), document.language);
        let earlier: HashSet<_> = earlier.into_iter().map(|it| it.digest).collect();
        remarks.retain(|it| !earlier.contains(&it.digest));
        presumed.extend(remarks.into_iter().map(|remark| (path, remark)));
    }
    Ok(presumed)
}

fn has_had_verdict(context: &Context, store: &Store) -> Result<bool> {
    // Finding the current review may start git, which is spared where no review has had one.
    let has_one = |it: &ReviewRecord| it.closed_at.is_none() && it.rounds > 0;
    Ok(store.reviews()?.iter().any(has_one) && current::open(context)?.rounds_ended() > 0)
}

/// Records what the remarks of `documents` count as now, so that it outlasts a change of their
/// status, and the start or the end of a turn.
pub fn settle(context: &Context, writer: &Writer, documents: &[Document]) -> Result<()> {
    let seen = seen(context)?;
    if seen.known.is_agent_at_work {
        return blame_on_agent(writer, documents);
    }
    for document in documents {
        let Some(path) = &document.path else { continue };
        for remark in seen.among(path, document.remarks()) {
            writer.add_remark(&remark_key(path, &remark), true)?;
        }
    }
    Ok(())
}

/// Records the remarks that are new since the turn began as the agent's. A turn stands even where
/// there is no changeset, so a failure is only logged.
pub fn record_after_turn(context: &Context) {
    let try_to_record = || {
        let documents = changed_documents(&current::open(context)?)?;
        if documents.is_empty() {
            return Ok(());
        }
        let store = context.store_for_writing()?;
        store.write(|writer| blame_on_agent(writer, &documents))
    };
    if let Err(error) = try_to_record() {
        tracing::warn!("the markers were not recorded after the turn: {error:#}");
    }
}

/// Records as seen the words that an edit in the editor added, and those of the thread that the
/// reviewer `decided` on, by resolving or reopening it.
pub fn record_edit(
    context: &Context,
    before: &Document,
    now: &Document,
    decided: Option<&CommentId>,
) -> Result<()> {
    let (Some(path), Some(_)) = (&now.path, context.workspace.vcs()) else {
        return Ok(());
    };
    let seen = seen(context)?;
    let is_in_editor = context.editor.is_some();
    // An agent has the command line too.
    let is_reviewer =
        is_in_editor || (context.caller.actor == Actor::Reviewer && !seen.known.is_agent_at_work);
    let decided = decided
        .filter(|_| is_reviewer)
        .and_then(|id| now.marker(id));
    let earlier: HashSet<_> = before.remarks().into_iter().map(|it| it.digest).collect();
    let mut words = now.remarks();
    words.retain(|remark| {
        (is_in_editor && !earlier.contains(&remark.digest))
            || decided.is_some_and(|(marker, _)| marker.line == remark.marker_line)
    });
    record_as_seen(context, &seen, path, words)
}

/// Records as seen the words that a save added. A plugin can let an agent write in a buffer, so
/// that is only for words that look like the reviewer's.
pub fn record_typing(context: &Context, before: &Document, now: &Document) -> Result<()> {
    let Some(path) = &now.path else {
        return Ok(());
    };
    let seen = seen(context)?;
    let earlier: HashSet<_> = before.remarks().into_iter().map(|it| it.digest).collect();
    let mut words = now.remarks();
    words.retain(|it| !earlier.contains(&it.digest) && seen.looks_like_reviewers(it));
    record_as_seen(context, &seen, path, words)
}

fn record_as_seen(
    context: &Context,
    seen: &SeenRemarks,
    path: &RelPath,
    words: Vec<Remark>,
) -> Result<()> {
    // No store is made for words that count as seen without one.
    let are_all_seen = || seen.among(path, words.clone()).len() == words.len();
    if words.is_empty() || (context.store()?.is_none() && are_all_seen()) {
        return Ok(());
    }
    context.store_for_writing()?.write(|writer| {
        let mut keys = words.iter().map(|remark| remark_key(path, remark));
        keys.try_for_each(|key| writer.add_remark(&key, true))
    })
}

/// A remark that was recorded as seen stays so.
fn blame_on_agent(writer: &Writer, documents: &[Document]) -> Result<()> {
    for document in documents {
        let Some(path) = &document.path else { continue };
        for remark in document.remarks() {
            writer.add_remark(&remark_key(path, &remark), false)?;
        }
    }
    Ok(())
}
