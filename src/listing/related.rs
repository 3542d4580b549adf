//! The other open reviews whose comments may be about the work that is here.
//!
//! Which branch a review belongs to is partly guessed from history that expires. So that a wrong
//! guess never reads as all clear, the summary and the gate name these reviews.

use anyhow::Result;

use crate::comments::annotations;
use crate::model::{Comment, ReviewId, Severity};
use crate::review::current::{self, Review};
use crate::review::index::Elsewhere;
use crate::review::same_edits::{self, Question};
use crate::store::ReviewRecord;
use crate::summary::{counted, cut, one_line};
use crate::vcs::Work;

/// How many comments a note quotes, and how much of each.
const QUOTED_COMMENTS: usize = 3;
const QUOTED_CHARACTERS: usize = 60;

pub struct RelatedReview {
    pub record: ReviewRecord,
    /// Its unresolved annotations, gravest first, placed in the files that are here.
    pub comments: Vec<Comment>,
}

/// Oldest first. A review with nothing unresolved is left out.
pub fn reviews(review: &Review) -> Result<Vec<RelatedReview>> {
    let mut others = Vec::new();
    for other in &review.elsewhere {
        if review.sources.store()?.count_unresolved(other.record.id)? > 0 {
            others.push(other);
        }
    }
    let sharing = sharing_work(review, &others)?;
    others.retain(|other| other.is_hidden || sharing.contains(&other.record.id));
    others.iter().map(|it| load(review, &it.record)).collect()
}

/// Version control is asked about all of `others` at once, since there may be hundreds.
fn sharing_work(review: &Review, others: &[&Elsewhere]) -> Result<Vec<ReviewId>> {
    let (mut with_base, mut works) = (Vec::new(), Vec::new());
    for &other in others {
        if let Some(base) = &other.record.base {
            let (owner, base) = (&other.record.owner, &base.commit);
            works.push(Work { owner, base });
            with_base.push(other);
        }
    }
    let Some((vcs, checkout)) = review.repository()?.filter(|_| !works.is_empty()) else {
        return Ok(Vec::new());
    };
    let (Some(head), Some(base)) = (&checkout.commit, review.base()?) else {
        return Ok(Vec::new());
    };
    let overlaps = vcs.overlaps(head, &works)?;
    let is_on_default = match vcs.plain_git() {
        Some(git) => git.is_on_default_branch(checkout)?,
        // Even a new change on Jujutsu's trunk is a stack of its own.
        None => false,
    };

    let mut sharing = Vec::new();
    let (mut unsure, mut questions) = (Vec::new(), Vec::new());
    for (other, overlap) in with_base.into_iter().zip(&overlaps) {
        // Work that is already in a branch's base is not that branch's to answer for. The default
        // branch does answer for what was merged into it.
        let our_start = if is_on_default {
            &overlap.start
        } else {
            &base.commit
        };
        let has_its_commits = match &overlap.shared_work {
            Some(shared) => is_on_default || !vcs.is_ancestor(shared, our_start)?,
            None => false,
        };
        let is_same_worktree = other.record.owner.worktree == checkout.worktree;
        let is_in_place = overlap.is_at_head && is_same_worktree;
        if has_its_commits || (is_in_place && checkout.branch.is_none()) {
            sharing.push(other.record.id);
            continue;
        }
        let may_be_squashed_here = is_on_default && *head != overlap.start;
        questions.push(Question {
            annotations: review
                .sources
                .store()?
                .unfiltered_annotations(other.record.id)?,
            their_start: &overlap.start,
            our_start,
            may_be_rival: !is_same_worktree && !may_be_squashed_here,
        });
        unsure.push((other, is_in_place));
    }

    let answers = same_edits::are_here(&review.sources, vcs, &questions)?;
    for (index, (other, is_in_place)) in unsure.into_iter().enumerate() {
        let question = &questions[index];
        let shares_work = match answers[index] {
            Some(true) => true,
            Some(false) => may_be_rewritten(review, &other.record, question)?,
            // Nothing shows what the comments are about, but a switch takes uncommitted work along.
            None => {
                is_in_place
                    && (other.has_left_its_branch || !review.changeset()?.files().is_empty())
            }
        };
        if shares_work {
            sharing.push(other.record.id);
        }
    }
    Ok(sharing)
}

/// Whether the edits differ only because the work came along uncommitted, and was edited since.
fn may_be_rewritten(review: &Review, other: &ReviewRecord, question: &Question) -> Result<bool> {
    let (annotations, start) = (&question.annotations, question.their_start);
    let (Some((vcs, checkout)), Some(branch)) = (review.repository()?, &other.owner.branch) else {
        return Ok(false);
    };
    // In Jujutsu, work stays with its change when another is checked out.
    let Some(git) = vcs.plain_git() else {
        return Ok(false);
    };
    let changeset = review.changeset()?;
    let mut paths = annotations.iter().filter_map(|it| it.anchor.path.as_ref());
    Ok(other.owner.worktree == checkout.worktree
        && other.owner.commit.as_ref() == Some(start)
        && review.base()?.is_some_and(|base| base.commit == *start)
        && paths.any(|path| changeset.file(path).is_some())
        && git.may_have_carried(branch, start)?)
}

fn load(review: &Review, record: &ReviewRecord) -> Result<RelatedReview> {
    let other = current::beside(review, record.clone());
    let mut comments = annotations::placed(&other)?.annotations;
    comments.retain(Comment::is_unresolved);
    comments.sort_by_key(|comment| comment.severity.unwrap_or(Severity::Info));
    let record = record.clone();
    Ok(RelatedReview { record, comments })
}

impl RelatedReview {
    pub fn note(&self) -> String {
        let quoted = self.comments.iter().take(QUOTED_COMMENTS);
        let mut quotes: Vec<_> = quoted.map(quote).collect();
        let more = self.comments.len() - quotes.len();
        if more > 0 {
            quotes.push(format!("and {more} more"));
        }
        let ReviewRecord { id, owner, .. } = &self.record;
        format!(
            "review {id}, of {owner}, shares work with this checkout and has {}: {}. \
             `review-summary reviews --take {id}` moves it here",
            counted(self.comments.len(), "unresolved comment"),
            quotes.join(", ")
        )
    }
}

/// A comment's place, its severity and the start of its text.
fn quote(comment: &Comment) -> String {
    let severity = comment.severity.map(|it| format!("[{it}] "));
    let severity = severity.unwrap_or_default();
    let text = cut(&one_line(&comment.text), QUOTED_CHARACTERS);
    format!("{} {severity}\"{text}\"", comment.place())
}
