//! The markers as the last round, turn or save saw them, kept up with renames and with what the
//! reviewer did.

use std::collections::{HashMap, HashSet};
use std::slice;

use anyhow::Result;

use super::document::{Document, changed_documents};
use super::{outcomes, remarks, twins};
use crate::comments::evidence_start::reopened_digest;
use crate::comments::placing;
use crate::model::{Charset, Comment, CommentId, Kind, Line, RelPath, SnapshotId, Status};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::last_round;
use crate::review::writing::{self, Writing};
use crate::store::{SeenMarker, Store};

/// The markers that a round has ended with, each with the path and the id that it has now.
pub fn load(review: &Review) -> Result<Vec<SeenMarker>> {
    let mut all = load_all(review)?;
    all.retain(|seen| seen.is_submitted);
    Ok(all)
}

/// Also those that only a turn or a save has seen.
pub fn load_all(review: &Review) -> Result<Vec<SeenMarker>> {
    load_where(review, |_| true)
}

/// Like `load_all`, for some files only. No other file is read.
pub fn load_where(
    review: &Review,
    is_wanted: impl Fn(&RelPath) -> bool,
) -> Result<Vec<SeenMarker>> {
    let mut all = renamed(review)?;
    all.retain(|seen| is_wanted(&seen.path));
    for (path, seen) in by_file(&mut all) {
        if let Ok(document) = Document::read(&review.context.workspace, &path) {
            twins::update_ids(review, &document, seen)?;
        }
    }
    Ok(all)
}

/// Like `load_all`, with the ids that they have in `documents`. In other files the ids may be old.
pub fn load_for<'a>(
    review: &Review,
    documents: impl IntoIterator<Item = &'a Document>,
) -> Result<Vec<SeenMarker>> {
    let mut all = renamed(review)?;
    let mut files = by_file(&mut all);
    for document in documents {
        if let Some(seen) = document.path.as_ref().and_then(|path| files.remove(path)) {
            twins::update_ids(review, document, seen)?;
        }
    }
    Ok(all)
}

fn renamed(review: &Review) -> Result<Vec<SeenMarker>> {
    let mut all = review.stored(Store::seen_markers)?;
    let files = all.iter().map(|seen| (&seen.path, &seen.blob)).collect();
    let new_names = placing::new_names(review, files, placing::without_markers)?;
    for seen in &mut all {
        if let Some(path) = new_names.get(&seen.path) {
            seen.path = path.clone();
        }
    }
    Ok(all)
}

fn by_file(all: &mut [SeenMarker]) -> HashMap<RelPath, Vec<&mut SeenMarker>> {
    let mut files = HashMap::<_, Vec<_>>::new();
    for seen in all {
        files.entry(seen.path.clone()).or_default().push(seen);
    }
    files
}

/// Records the unresolved markers before an agent works, so that a marker that the agent deletes
/// is noticed. A turn must begin even where there is no changeset, so a failure is only logged.
pub fn record_before_turn(context: &Context) {
    let try_to_record = || {
        let documents = changed_documents(&current::open(context)?)?;
        if documents.is_empty() {
            return Ok(());
        }
        let store = context.store_for_writing()?;
        store.write(|writer| remarks::settle(context, writer, &documents))?;
        let mut comments = documents.iter().flat_map(|document| &document.comments);
        if !comments.any(Comment::is_unresolved) {
            return Ok(());
        }
        writing::write(context, |review| {
            let snapshot = last_round::snapshot_for_comment(review)?;
            record(review, &documents, snapshot, Moment::WithinRound)
        })
    };
    if let Err(error) = try_to_record() {
        tracing::warn!("the markers were not recorded before the turn: {error:#}");
    }
}

/// Records the markers that the reviewer has just put in a file. A marker that was taken out is
/// forgotten, unless a round has ended with it. Outside a turn, a marker alone begins no review.
pub fn record_save(context: &Context, before: &Document, now: &Document) -> Result<()> {
    let (Some(store), Some(path)) = (context.store()?, &now.path) else {
        return Ok(());
    };
    let is_gone = |id: &CommentId| before.marker(id).is_some() && now.marker(id).is_none();
    let is_new = |it: &Comment| it.is_unresolved() && before.marker(&it.id).is_none();
    let has_new = now.comments.iter().any(is_new);
    if !has_new && !before.comments.iter().any(|it| is_gone(&it.id)) {
        return Ok(());
    }
    let is_in_turn = store.is_agent_at_work(&context.workspace.worktree())?;
    if current::open(context)?.record.is_none() && !(has_new && is_in_turn) {
        return Ok(());
    }
    writing::write(context, |review| {
        let mut all = load_for(review, [before])?;
        all.retain(|seen| seen.is_submitted || !is_gone(&seen.id));
        review.writer.set_seen_markers(review.id, &all)?;
        if has_new && review.changeset()?.file(path).is_some() {
            let snapshot = last_round::snapshot_for_comment(review)?;
            record(review, slice::from_ref(now), snapshot, Moment::WithinRound)?;
        }
        Ok(())
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    EndOfRound,
    /// An agent is about to work, or may be working.
    WithinRound,
}

/// Records the markers of `documents`, to compare with later. One that is gone stays on record
/// until the reviewer lets it go.
pub fn record(
    review: &Writing,
    documents: &[Document],
    snapshot: Option<SnapshotId>,
    moment: Moment,
) -> Result<()> {
    let ends_round = moment == Moment::EndOfRound;
    let earlier = load_for(review, documents)?;
    let before: HashMap<_, _> = earlier.iter().map(|seen| (&seen.id, seen)).collect();
    let mut all = Vec::new();
    for document in documents {
        let Some(path) = &document.path else { continue };
        let blob = review.writer.add_blob(&document.stored)?;
        for (marker, comment) in document.pairs() {
            let known = before.get(&comment.id);
            // Evidence runs from when a marker was first seen open, or typed open again.
            let is_reopened =
                |seen: &SeenMarker| comment.status == Status::Open && seen.status != Status::Open;
            let (blob, subject, snapshot) = match known {
                Some(seen) if !is_reopened(seen) => (&seen.blob, seen.subject, seen.snapshot),
                // No round saw it open, so there is nothing to measure its evidence from.
                None if comment.status == Status::Addressed => (&blob, None, None),
                _ => (&blob, marker.subject, snapshot),
            };
            // The old status stays until the round ends, so `verify` and the trend see a change.
            let status = match known {
                Some(seen) if !ends_round && !is_reopened(seen) => seen.status,
                _ => comment.status,
            };
            all.push(SeenMarker {
                id: comment.id.clone(),
                path: path.clone(),
                blob: blob.clone(),
                subject,
                snapshot,
                author: comment.author.clone(),
                text: comment.text.clone(),
                category: comment.category,
                severity: comment.severity,
                status,
                section: comment.section.clone(),
                heading: comment.heading.clone(),
                quote: comment.quote.clone(),
                replies: comment.replies.clone(),
                is_submitted: ends_round || known.is_some_and(|seen| seen.is_submitted),
            });
        }
    }
    let mut absent = absent_from(review, documents, &earlier)?;
    absent.retain(|seen| !ends_round || seen.status != Status::Resolved);
    all.extend(absent);
    review.writer.set_seen_markers(review.id, &all)
}

/// Those of `earlier` that were removed from `documents`, and those of all other files.
fn absent_from(
    review: &Review,
    documents: &[Document],
    earlier: &[SeenMarker],
) -> Result<Vec<SeenMarker>> {
    let by_path: HashMap<_, _> = documents.iter().map(|it| (it.path.as_ref(), it)).collect();
    let mut earlier = earlier.to_vec();
    earlier.sort_by(|a, b| a.path.cmp(&b.path));
    let mut absent = Vec::new();
    for of_file in earlier.chunk_by(|a, b| a.path == b.path) {
        let Some(document) = by_path.get(&Some(&of_file[0].path)) else {
            absent.extend_from_slice(of_file);
            continue;
        };
        let outcomes = outcomes::track(review, document, of_file.to_vec())?;
        let removed = outcomes::removed(document, &outcomes);
        let is_removed = |seen: &&SeenMarker| removed.iter().any(|it| it.id == seen.id);
        absent.extend(of_file.iter().filter(is_removed).cloned());
    }
    Ok(absent)
}

/// Notes that the reviewer took markers out, so that none of them counts as vanished.
/// `documents` are their files as they were before that.
pub fn forget(review: &Writing, documents: &[Document], ids: &[CommentId]) -> Result<()> {
    let ids: HashSet<_> = ids.iter().collect();
    let mut all = load_for(review, documents)?;
    all.retain(|seen| !ids.contains(&seen.id));
    review.writer.set_seen_markers(review.id, &all)
}

/// Notes that the reviewer gave a marker of `document` a status.
pub fn set_status(
    review: &Writing,
    document: &Document,
    id: &CommentId,
    status: Status,
) -> Result<()> {
    let mut snapshot = None;
    if status == Status::Open {
        snapshot = last_round::snapshot_for_comment(review)?;
        review.writer.clear_pointers(review.id, id)?;
        if let Some((_, comment)) = document.marker(id) {
            let answer = reopened_digest(id, comment.replies.len());
            review.writer.add_verified(review.id, &answer)?;
        }
    }
    let mut all = load_for(review, [document])?;
    if let Some(seen) = all.iter_mut().find(|seen| seen.id == *id) {
        seen.status = status;
        // The code is kept on reopening, so that the next "addressed" needs a new edit.
        if status == Status::Open
            && let Some((marker, _)) = document.marker(id)
        {
            seen.blob = review.writer.add_blob(&document.stored)?;
            seen.subject = marker.subject;
            seen.snapshot = snapshot;
        }
        review.writer.set_seen_markers(review.id, &all)?;
    }
    let writer = review.writer;
    writer.add_status_change(review.id, review.round(), status, id)
}

/// A marker that is no longer in its file, as a comment at `line`.
pub fn as_comment(seen: &SeenMarker, line: Line) -> Comment {
    Comment {
        id: seen.id.clone(),
        kind: Kind::Marker,
        path: Some(seen.path.clone()),
        line: Some(line),
        end_line: Some(line),
        column: Some(1),
        author: seen.author.clone(),
        text: seen.text.clone(),
        category: seen.category,
        severity: seen.severity,
        status: seen.status,
        section: seen.section.clone(),
        heading: seen.heading.clone(),
        code: None,
        side: None,
        quote: seen.quote.clone(),
        round: None,
        created_at: None,
        changed_at: None,
        encoding: Charset::UNDECLARED,
        replies: seen.replies.clone(),
        flag: None,
        origin: None,
        is_private: false,
        is_answered: false,
        interventions: Vec::new(),
        reach: None,
        is_removed: false,
    }
}
