//! The comments that the agent was given with the last round, and has said nothing about.

use std::collections::HashSet;

use anyhow::Result;

use crate::comments::markers::seen;
use crate::evidence::{Gatherer, ShownLines, stop_digest};
use crate::model::{Comment, CommentId, Digest, Kind, Reach, Reply, Status};
use crate::review::current::Review;
use crate::review::writing::Writing;
use crate::store::Store;
use crate::summary::{FileEvidence, Overview};

/// The unanswered comments whose stop has not been passed. There are none until the agent has been
/// at work, which a change or an answer to any comment shows.
pub fn comments(review: &Review, overview: &Overview, has_changes: bool) -> Result<Vec<Comment>> {
    let me = review.context.reviewer_name();
    let passed = review.stored(Store::verified)?;
    let reopened =
        review.stored(|store, id| store.given_status(id, review.round(), Status::Open))?;
    let submitted_markers = seen::load(review)?;
    let was_given = |comment: &Comment| match comment.kind {
        Kind::Marker => submitted_markers.iter().any(|it| it.id == comment.id),
        Kind::Annotation if comment.is_private || comment.is_answered => false,
        Kind::Annotation => comment.round < Some(review.round()),
    };
    let is_others = |reply: &Reply| !reply.is_by(&me);

    let (mut unanswered, mut has_agent_worked) = (Vec::new(), has_changes);
    for comment in overview.existing_comments().filter(|it| was_given(it)) {
        let (id, replies) = (&comment.id, &comment.replies);
        let was_submitted = |count: &usize| passed.contains(&thread_digest(id, *count));
        let replies_at_submit = (1..=replies.len()).find(was_submitted).unwrap_or(0);
        let is_answered = comment.status == Status::Addressed
            || reopened.contains(id)
            || replies[replies_at_submit..].iter().any(is_others);
        has_agent_worked |= is_answered;
        // An earlier round's answer has a stop as long as the reviewer has not replied.
        let is_waiting = comment.status == Status::Open && !replies.last().is_some_and(is_others);
        if is_waiting && !is_answered && !passed.contains(&digest(id)) {
            unanswered.push(comment.clone());
        }
    }
    unanswered.retain(|_| has_agent_worked);
    Ok(unanswered)
}

/// Those of `unanswered` for which nothing was changed either. A change that is only near a comment
/// was not made for it if it is the evidence of one of `answers`.
pub fn ignored(
    review: &Review,
    unanswered: &[Comment],
    answers: &[Comment],
) -> Result<HashSet<CommentId>> {
    let mut ignored = HashSet::new();
    if unanswered.is_empty() {
        return Ok(ignored);
    }
    let gatherer = Gatherer::new(review)?;
    let mut of_answers = ShownLines::default();
    for answer in answers.iter().filter(|it| it.path.is_some()) {
        of_answers.add(answer, &gatherer.evidence(answer)?);
    }
    let is_answers = |file: &FileEvidence| {
        let mut hunks = file.picked();
        hunks.all(|hunk| of_answers.covers(&file.diff, hunk))
    };
    for comment in unanswered {
        let evidence = gatherer.enough_to_judge(comment)?;
        let is_only_near = evidence.reach() == Some(Reach::Nearby);
        if evidence.is_lacking() || (is_only_near && evidence.files.iter().all(is_answers)) {
            ignored.insert(comment.id.clone());
        }
    }
    Ok(ignored)
}

/// Passing this digest ends an unanswered comment's stop for the round.
pub fn digest(id: &CommentId) -> Digest {
    stop_digest(&["unanswered", &id.to_string()])
}

/// Records how long each thread is as a round ends. Times are in whole seconds, so they cannot tell
/// which replies came after that.
pub fn note_threads(review: &Writing, overview: &Overview) -> Result<()> {
    for comment in overview.existing_comments() {
        if !comment.replies.is_empty() {
            let digest = thread_digest(&comment.id, comment.replies.len());
            review.writer.add_verified(review.id, &digest)?;
        }
    }
    Ok(())
}

fn thread_digest(id: &CommentId, replies: usize) -> Digest {
    Digest(format!("submitted {id} {replies}"))
}
