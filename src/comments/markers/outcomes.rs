//! What became of the last round's markers, and which of them are gone.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::document::Document;
use super::{remarks, seen};
use crate::markers;
use crate::model::{Code, Comment, Flag, Line, LineRange, Lines, NoText, RelPath, Status};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::store::SeenMarker;
use crate::tracking::{Tracked, Tracker};

/// What became of the lines that a marker of the last round was about.
pub struct MarkerOutcome {
    pub seen: SeenMarker,
    /// Those lines as they were, less any marker.
    pub was: String,
    /// `None` if the round recorded no lines for it.
    pub now: Option<Tracked>,
    /// Whether a new marker about the same lines has taken its place.
    is_reworded: bool,
}

/// The markers that are gone although their code is unchanged. They are listed, with a flag.
pub fn vanished(review: &Review, is_wanted: impl Fn(&RelPath) -> bool) -> Result<Vec<Comment>> {
    let mut removed = removed_where(review, is_wanted)?;
    removed.retain(|comment| comment.flag == Some(Flag::Vanished));
    Ok(removed)
}

/// Every unresolved marker that is gone, also those that went with their code or their file.
pub fn all_removed(review: &Review) -> Result<Vec<Comment>> {
    removed_where(review, |_| true)
}

/// The outcomes of the last round's markers in `document`. A marker works without a store, so
/// there are simply none if the store cannot be read.
pub fn in_document(context: &Context, document: &Document) -> Vec<MarkerOutcome> {
    let read = || {
        let review = current::open(context)?;
        let mut seen = seen::load_for(&review, [document])?;
        seen.retain(|seen| Some(&seen.path) == document.path.as_ref());
        track(&review, document, seen)
    };
    read().unwrap_or_default()
}

/// The unresolved markers that are gone from `document`, each at what it was about.
pub fn removed(document: &Document, outcomes: &[MarkerOutcome]) -> Vec<Comment> {
    let present: HashSet<_> = document.comments.iter().map(|it| &it.id).collect();
    let mut removed = Vec::new();
    for MarkerOutcome {
        seen,
        now,
        is_reworded,
        ..
    } in outcomes
    {
        let line = now.map(|now| now.range.end());
        let code = now.map(|now| now.code);
        if !present.contains(&seen.id) && !is_reworded && seen.status != Status::Resolved {
            removed.push(Comment {
                flag: (code == Some(Code::Unchanged)).then_some(Flag::Vanished),
                is_removed: true,
                ..seen::as_comment(seen, line.unwrap_or(Line::FIRST))
            });
        }
    }
    removed
}

fn removed_where(review: &Review, is_wanted: impl Fn(&RelPath) -> bool) -> Result<Vec<Comment>> {
    let context = review.context;
    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for seen in seen::load_where(review, is_wanted)? {
        if context.workspace.eligible.allows(&seen.path) {
            by_path.entry(seen.path.clone()).or_default().push(seen);
        }
    }
    let mut all = Vec::new();
    for (path, seen) in by_path {
        let document = match Document::read(&context.workspace, &path) {
            Ok(document) => document,
            Err(NoText::Missing) => Document::empty(Some(path)),
            Err(_) => continue,
        };
        all.extend(removed(&document, &track(review, &document, seen)?));
    }
    Ok(all)
}

pub(super) fn track(
    review: &Review,
    document: &Document,
    mut seen: Vec<SeenMarker>,
) -> Result<Vec<MarkerOutcome>> {
    // With the markers out of both texts, editing one is no change to the code.
    let now = document.without_markers();
    let rewordings = rewordings(review, document, &seen)?;
    seen.sort_by(|a, b| a.blob.cmp(&b.blob));
    let mut outcomes = Vec::new();
    for same_text in seen.chunk_by(|a, b| a.blob == b.blob) {
        let old = review.sources.blob(&same_text[0].blob)?;
        let old = markers::blank(&old, document.language);
        let (lines, tracker) = (
            Lines::in_charset(&old, document.charset),
            Tracker::new(&old, &now),
        );
        for seen in same_text {
            let now = seen.subject.map(|subject| tracker.track(subject));
            let place = (now.map(|now| now.range.end()), &seen.author);
            outcomes.push(MarkerOutcome {
                seen: seen.clone(),
                was: seen.subject.map(|it| lines.quote(it)).unwrap_or_default(),
                now,
                is_reworded: now.is_none_or(|now| now.code != Code::Deleted)
                    && rewordings.contains(&place),
            });
        }
    }
    Ok(outcomes)
}

/// The last line that each new marker is about, and its author. It may be an old one reworded,
/// unless it is resolved, or an agent wrote it and so erased the reviewer's words.
fn rewordings<'d>(
    review: &Review,
    document: &'d Document,
    seen: &[SeenMarker],
) -> Result<HashSet<(Option<Line>, &'d Option<String>)>> {
    let known: HashSet<_> = seen.iter().map(|it| &it.id).collect();
    let mut new = Vec::from_iter(document.pairs());
    new.retain(|(_, comment)| comment.is_unresolved() && !known.contains(&comment.id));
    if let Some(path) = document
        .path
        .as_ref()
        .filter(|_| !new.is_empty() && !seen.is_empty())
    {
        let (authors, mut own_words) = (remarks::seen(review.context)?, document.remarks());
        // A marker's own words come before its replies.
        own_words.dedup_by_key(|remark| remark.marker_line);
        own_words.retain(|remark| authors.is_agents(path, remark));
        let by_agent = HashSet::<_>::from_iter(own_words.iter().map(|it| it.marker_line));
        new.retain(|(marker, _)| !by_agent.contains(&marker.line));
    }
    let places = new
        .into_iter()
        .map(|(marker, _)| (marker.subject.map(LineRange::end), &marker.author));
    Ok(places.collect())
}
