//! Checking the comments that are said to be addressed against their evidence.

use anyhow::Result;

use super::Gatherer;
use crate::model::{Comment, Flag, Status};
use crate::review::current::Review;
use crate::summary::Evidence;

/// Flags each claim that has no evidence, and notes how near the evidence of the others is.
pub fn judge_all(review: &Review, comments: &mut [Comment]) -> Result<()> {
    let judged = &review.context.caller.last_results.judgements;
    let workspace = &review.context.workspace;
    let mut unjudged = Vec::new();
    for comment in comments.iter_mut().filter(|comment| is_claim(comment)) {
        match judged.get(workspace, &comment.id) {
            Some(judgement) => (comment.flag, comment.reach) = judgement,
            None => unjudged.push(comment),
        }
    }
    if unjudged.is_empty() {
        return Ok(());
    }

    let gatherer = Gatherer::new(review)?;
    for comment in unjudged {
        // A comment must be listed even where its evidence is out of reach, as with the base gone.
        match gatherer.enough_to_judge(comment) {
            Ok(evidence) => {
                judge(comment, &evidence);
                let judgement = (comment.flag, comment.reach);
                judged.keep(workspace, &comment.id, comment.path.as_ref(), &judgement);
            }
            Err(error) => {
                let note = format!("not every claim could be checked: {error:#}");
                review.notes.borrow_mut().insert(note);
            }
        }
    }
    Ok(())
}

pub fn judge(comment: &mut Comment, evidence: &Evidence) {
    if is_claim(comment) {
        comment.flag = evidence.is_lacking().then_some(Flag::Unchanged);
        comment.reach = evidence.reach();
    }
}

/// A marker that is gone has a flag of its own.
fn is_claim(comment: &Comment) -> bool {
    comment.status == Status::Addressed && comment.flag != Some(Flag::Vanished)
}
