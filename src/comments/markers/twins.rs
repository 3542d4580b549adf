//! Telling which of a file's markers is which marker of the last round.
//!
//! Mostly the id says so. But ids change when the file is renamed, and when one of several twins,
//! which are markers with the same author and text, comes or goes.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::document::Document;
use crate::markers;
use crate::model::{Line, LineRange, short_id};
use crate::review::current::Review;
use crate::store::SeenMarker;
use crate::tracking::Tracker;

/// Gives each of `seen` that is still in `document` the id that it has there.
pub fn update_ids(review: &Review, document: &Document, seen: Vec<&mut SeenMarker>) -> Result<()> {
    // By author and text: the markers of the last round, and those that are present now.
    let mut groups = HashMap::<_, (Vec<_>, Vec<_>)>::new();
    for marker in seen {
        let words = (marker.author.clone(), marker.text.clone());
        let (earlier, _) = groups.entry(words).or_default();
        earlier.push(marker);
    }
    for (marker, comment) in document.pairs() {
        let words = (marker.author.clone(), marker.text.clone());
        if let Some((_, present)) = groups.get_mut(&words) {
            present.push((marker.subject.map(LineRange::end), &comment.id));
        }
    }

    for (mut earlier, present) in groups.into_values() {
        // If no twin came or went, they are paired in the order of the file.
        let pairs = if earlier.len() == present.len() || present.is_empty() {
            (0..present.len()).map(|index| (index, index)).collect()
        } else {
            let subjects: Vec<_> = present.iter().map(|(subject, _)| *subject).collect();
            nearest_pairs(&subjects_now(review, document, &earlier)?, &subjects)
        };
        for (index, marker) in earlier.iter_mut().enumerate() {
            if let Some(&other) = pairs.get(&index) {
                let (_, id) = present[other];
                marker.id = id.clone();
            } else if present.iter().any(|(_, id)| **id == marker.id) {
                // This marker is gone, and a twin has taken over its id.
                marker.id = short_id(&[marker.id.as_str(), "gone"]).into();
            }
        }
    }
    Ok(())
}

/// Where the lines that `seen` were about are in `document`.
fn subjects_now(
    review: &Review,
    document: &Document,
    seen: &[&mut SeenMarker],
) -> Result<Vec<Option<Line>>> {
    let now = document.without_markers();
    let mut subjects = Vec::new();
    for same_text in seen.chunk_by(|a, b| a.blob == b.blob) {
        let old = review.sources.blob(&same_text[0].blob)?;
        let old = markers::blank(&old, document.language);
        let tracker = Tracker::new(&old, &now);
        let follow = |lines| tracker.track(lines).range.end();
        subjects.extend(same_text.iter().map(|seen| seen.subject.map(follow)));
    }
    Ok(subjects)
}

/// From indexes of `earlier` to indexes of `present`, each used once, the closest lines first.
fn nearest_pairs(earlier: &[Option<Line>], present: &[Option<Line>]) -> HashMap<usize, usize> {
    let mut candidates = Vec::new();
    for (from, was) in earlier.iter().enumerate() {
        for (to, is) in present.iter().enumerate() {
            let distance = match (was, is) {
                (Some(was), Some(is)) => was.row().abs_diff(is.row()),
                (None, None) => 0,
                _ => usize::MAX,
            };
            candidates.push((distance, from, to));
        }
    }
    candidates.sort_unstable();

    let (mut pairs, mut taken) = (HashMap::new(), HashSet::new());
    for (_, from, to) in candidates {
        if !pairs.contains_key(&from) && taken.insert(to) {
            pairs.insert(from, to);
        }
    }
    pairs
}
