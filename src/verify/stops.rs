//! What is left to verify: the answers, and the changes that none of them shows.

use anyhow::Result;

use crate::comments::evidence_start::reopened_digest;
use crate::comments::markers::{outcomes, seen};
use crate::compare::{FileDiff, Hunk};
use crate::evidence::{Gatherer, ShownLines, answer_digest, file_digest, hunk_digests};
use crate::model::{Comment, Digest, Kind, Line, RelPath, Status};
use crate::review::current::Review;
use crate::review::last_round;
use crate::store::Store;
use crate::summary::Overview;

pub struct Stops {
    pub answers: Vec<Comment>,
    /// By path, then line.
    pub changes: Vec<Change>,
}

pub struct Change {
    pub path: RelPath,
    pub line: Line,
    /// `None` for the change to a file that is in no hunk.
    pub hunk: Option<Hunk>,
    pub digest: Digest,
}

/// The evidence of the comments in `also_seen` counts as shown too.
pub fn stops(review: &Review, overview: &Overview, also_seen: &[&Comment]) -> Result<Stops> {
    let passed = review.stored(Store::verified)?;
    let mut answers = answers(review, overview.existing_comments())?;
    answers.retain(|answer| match answer.status {
        _ if answer.is_removed => true,
        Status::Addressed => true,
        Status::Open => !passed.contains(&reopened_digest(&answer.id, answer.replies.len())),
        Status::Resolved => !passed.contains(&answer_digest(&answer.id)),
    });

    let mut shown = ShownLines::default();
    let gatherer = Gatherer::new(review)?;
    for comment in answers.iter().chain(also_seen.iter().copied()) {
        // All that changed is evidence for the whole review, and would bury the other stops.
        if comment.path.is_some() || !comment.is_unresolved() {
            shown.add(comment, &gatherer.evidence(comment)?);
        }
    }
    let mut changes = Vec::new();
    last_round::for_each_change(review.context, |file| {
        changes.extend(changes_in(&file, &shown));
    })?;
    changes.retain(|stop| !passed.contains(&stop.digest));
    Ok(Stops { answers, changes })
}

/// Those of `comments` that await the reviewer's decision, and the markers that were removed.
pub fn answers<'c>(
    review: &Review,
    comments: impl Iterator<Item = &'c Comment>,
) -> Result<Vec<Comment>> {
    let me = review.context.reviewer_name();
    let seen = seen::load_all(review)?;
    // Our own `resolve` is noted in the store. Any other was typed, and perhaps by the agent.
    let was_resolved_by_typing = |comment: &Comment| {
        let then = seen.iter().find(|seen| seen.id == comment.id);
        comment.kind == Kind::Marker && then.is_some_and(|seen| seen.status != Status::Resolved)
    };
    let is_answered = |comment: &&Comment| match comment.status {
        Status::Addressed => true,
        Status::Open if comment.is_answered => false,
        Status::Open => comment
            .replies
            .last()
            .is_some_and(|reply| !reply.is_by(&me)),
        Status::Resolved => match comment.resolution_by_another() {
            Some(resolution) => resolution.round == review.round(),
            None => was_resolved_by_typing(comment),
        },
    };
    let mut answers: Vec<_> = comments.filter(is_answered).cloned().collect();
    answers.extend(outcomes::all_removed(review)?);
    Ok(answers)
}

fn changes_in(file: &FileDiff, shown: &ShownLines) -> Vec<Change> {
    let path = &file.file.path;
    let mut stops = Vec::new();
    if file.has_change_beside_hunks() {
        stops.push(Change {
            path: path.clone(),
            line: Line::FIRST,
            hunk: None,
            digest: file_digest(file),
        });
    }
    for (hunk, digest) in file.hunks.iter().zip(hunk_digests(file)) {
        if !shown.covers(file, hunk) {
            stops.push(Change {
                path: path.clone(),
                line: file.line_of(hunk),
                hunk: Some(hunk.clone()),
                digest,
            });
        }
    }
    stops
}
