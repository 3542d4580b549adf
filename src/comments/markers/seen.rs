//! The markers as the last round saw them, kept up with renames and with what the reviewer did.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::document::Document;
use super::twins;
use crate::comments::placing;
use crate::comments::restart::reopened_digest;
use crate::model::{Comment, CommentId, Kind, Line, RelPath, Status};
use crate::review::current::Review;
use crate::review::last_round;
use crate::review::writing::Writing;
use crate::store::{SeenMarker, SnapshotId, Store};

/// In the order of their files. Each has its path and its id of today.
pub fn load(review: &Review) -> Result<Vec<SeenMarker>> {
    load_where(review, |_| true)
}

/// Like `load`, for some files only. No other file is read.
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

/// Like `load`, with the ids that they have in `documents`. In other files the ids may be old.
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

/// Records the markers of `documents`, to compare with in the next round.
pub fn record(
    review: &Writing,
    documents: &[Document],
    snapshot: Option<SnapshotId>,
) -> Result<()> {
    let before = load_for(review, documents)?;
    let before: HashMap<_, _> = before.iter().map(|seen| (&seen.id, seen)).collect();
    let mut all = Vec::new();
    for document in documents {
        let Some(path) = &document.path else { continue };
        let blob = review.writer.add_blob(&document.stored)?;
        for (marker, comment) in document.pairs() {
            // Evidence runs from when a marker was first seen open, or typed open again.
            let is_reopened =
                |seen: &SeenMarker| comment.status == Status::Open && seen.status != Status::Open;
            let (blob, subject, snapshot) = match before.get(&comment.id) {
                Some(seen) if !is_reopened(seen) => (&seen.blob, seen.subject, seen.snapshot),
                // No round saw it open, so there is nothing to measure its evidence from.
                None if comment.status == Status::Addressed => (&blob, None, None),
                _ => (&blob, marker.subject, snapshot),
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
                status: comment.status,
                section: comment.section.clone(),
                heading: comment.heading.clone(),
                quote: comment.quote.clone(),
                replies: comment.replies.clone(),
            });
        }
    }
    review.writer.set_seen_markers(review.id, &all)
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
        replies: seen.replies.clone(),
        flag: None,
        origin: None,
        is_private: false,
        reach: None,
        is_removed: false,
    }
}
