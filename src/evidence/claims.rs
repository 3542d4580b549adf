//! Checking the comments that are said to be addressed against their evidence.

use anyhow::Result;

use super::Gatherer;
use crate::comments::permission;
use crate::model::{Comment, Flag, Status};
use crate::review::current::Review;
use crate::summary::Evidence;

/// Flags each claim that has no evidence, and notes how near the evidence of the others is. Also
/// notes what was done to a comment in the reviewer's place, which is no more to be taken on trust.
pub fn judge_all(review: &Review, comments: &mut [Comment]) -> Result<()> {
    permission::add_interventions(review, comments)?;
    let claims = Vec::from_iter(comments.iter_mut().filter(|comment| is_claim(comment)));
    if claims.is_empty() {
        return Ok(());
    }

    let gatherer = Gatherer::new(review)?;
    for comment in claims {
        // A comment must be listed even where its evidence is out of reach, as with the base gone.
        match gatherer.enough_to_judge(comment) {
            Ok(evidence) => judge(comment, &evidence),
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
