//! Checking markers against the last round: those said to be addressed, and those that are gone.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::document::Document;
use super::seen;
use crate::model::{Code, Comment, Flag, Lines, RelPath, Status, Text};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::store::SeenMarker;
use crate::tracking::{Tracked, Tracker};

/// What became of the line that a marker of the last round was about.
pub struct MarkerOutcome {
    pub seen: SeenMarker,
    /// Its file as it was, less the markers.
    pub text: Text,
    /// That line of `text`.
    pub was: String,
    pub now: Tracked,
}

/// Flags the markers in `comments` whose claim the code does not bear out, and adds the markers
/// that vanished.
pub fn flag(
    review: &Review,
    comments: &mut Vec<Comment>,
    is_wanted: impl Fn(&RelPath) -> bool,
) -> Result<()> {
    let context = review.context;
    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for seen in seen::load_where(review, &is_wanted)? {
        if context.caller.eligible.allows(&seen.path) {
            by_path.entry(seen.path.clone()).or_default().push(seen);
        }
    }
    let mut untouched = HashSet::new();
    for (path, seen) in by_path {
        let Ok(document) = Document::read(&context.workspace, &path) else {
            continue;
        };
        let outcomes = track(review, &document, seen)?;
        comments.extend(vanished(&document, &outcomes));
        let unchanged = outcomes
            .into_iter()
            .filter(|it| it.now.code == Code::Unchanged);
        untouched.extend(unchanged.map(|outcome| outcome.seen.id));
    }
    for comment in comments {
        if comment.status == Status::Addressed && untouched.contains(&comment.id) {
            comment.flag.get_or_insert(Flag::Unchanged);
        }
    }
    Ok(())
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

/// The unresolved markers that are gone from `document` while their code is not, each at that code.
pub fn vanished(document: &Document, outcomes: &[MarkerOutcome]) -> Vec<Comment> {
    let known: HashSet<_> = outcomes.iter().map(|outcome| &outcome.seen.id).collect();
    let present: HashSet<_> = document.comments.iter().map(|it| &it.id).collect();
    // A new marker about the same line is the old one, reworded.
    let new_markers = document.pairs().filter(|(_, it)| !known.contains(&it.id));
    let reworded: HashSet<_> = new_markers.filter_map(|(it, _)| it.subject).collect();

    let mut vanished = Vec::new();
    for MarkerOutcome { seen, now, .. } in outcomes {
        let line = now.range.end();
        let is_gone = !present.contains(&seen.id) && !reworded.contains(&line);
        if is_gone && seen.status != Status::Resolved && now.code == Code::Unchanged {
            vanished.push(Comment {
                flag: Some(Flag::Vanished),
                ..seen::as_comment(seen, line)
            });
        }
    }
    vanished
}

fn track(
    review: &Review,
    document: &Document,
    mut seen: Vec<SeenMarker>,
) -> Result<Vec<MarkerOutcome>> {
    // With the markers out of both texts, editing one is no change to the code.
    let now = document.without_markers();
    seen.sort_by(|a, b| a.blob.cmp(&b.blob));
    let mut outcomes = Vec::new();
    for same_text in seen.chunk_by(|a, b| a.blob == b.blob) {
        let old = review.sources.blob(&same_text[0].blob)?;
        let (lines, tracker) = (Lines::new(&old), Tracker::new(&old, &now));
        for seen in same_text {
            let Some(subject) = seen.subject else {
                continue;
            };
            outcomes.push(MarkerOutcome {
                seen: seen.clone(),
                text: old.clone(),
                was: lines.quote(subject.into()),
                now: tracker.track(subject.into()),
            });
        }
    }
    Ok(outcomes)
}
