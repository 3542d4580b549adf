//! The other open reviews whose comments may be about the work that is here.
//!
//! Which branch a review belongs to is partly guessed from history that expires. So that a wrong
//! guess never reads as all clear, the summary and the gate name these reviews.

use anyhow::Result;
use rayon::prelude::*;

use crate::comments::annotations;
use crate::model::{Comment, CommitId, Severity};
use crate::review::current::{self, Review};
use crate::review::index::Elsewhere;
use crate::review::same_edits;
use crate::store::{Annotation, ReviewRecord};
use crate::summary::{counted, one_line};
use crate::vcs::Overlap;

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
    let Some((vcs, checkout)) = review.repository()?.filter(|_| !others.is_empty()) else {
        return Ok(Vec::new());
    };

    let overlap_with = |other: &&Elsewhere| match (&checkout.commit, &other.record.base) {
        (Some(head), Some(base)) => vcs
            .overlap(head, &other.record.owner, &base.commit)
            .map(Some),
        _ => Ok(None),
    };
    let overlaps: Vec<_> = others.par_iter().map(overlap_with).collect::<Result<_>>()?;
    let is_on_default = vcs.is_on_default_branch(checkout)?;

    let mut related = Vec::new();
    for (other, overlap) in others.into_iter().zip(overlaps) {
        let is_related = match overlap {
            _ if other.is_hidden => true,
            Some(overlap) => shares_work(review, other, &overlap, is_on_default)?,
            None => false,
        };
        if is_related {
            related.push(load(review, &other.record)?);
        }
    }
    Ok(related)
}

fn shares_work(
    review: &Review,
    other: &Elsewhere,
    overlap: &Overlap,
    is_on_default: bool,
) -> Result<bool> {
    let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(false);
    };
    // Work that is already in a branch's base is not that branch's to answer for. The default
    // branch does answer for what was merged into it.
    let our_start = if is_on_default {
        &overlap.start
    } else {
        &base.commit
    };
    if let Some(shared) = &overlap.shared_work
        && (is_on_default || !vcs.is_ancestor(shared, our_start)?)
    {
        return Ok(true);
    }
    let is_in_place = overlap.is_at_head && other.record.owner.worktree == checkout.worktree;
    if is_in_place && checkout.branch.is_none() {
        return Ok(true);
    }
    let annotations = review
        .sources
        .store()?
        .unfiltered_annotations(other.record.id)?;
    match same_edits::are_here(&review.sources, &annotations, &overlap.start, our_start)? {
        Some(true) => Ok(true),
        Some(false) => may_be_rewritten(review, &other.record, &annotations, &overlap.start),
        // Nothing shows what the comments are about, but a switch takes uncommitted work along.
        None => Ok(is_in_place && (other.is_adrift || !review.changeset()?.files().is_empty())),
    }
}

/// Whether the edits differ only because the work came along uncommitted, and was edited since.
fn may_be_rewritten(
    review: &Review,
    other: &ReviewRecord,
    annotations: &[Annotation],
    start: &CommitId,
) -> Result<bool> {
    let (Some((vcs, checkout)), Some(branch)) = (review.repository()?, &other.owner.branch) else {
        return Ok(false);
    };
    let changeset = review.changeset()?;
    let mut paths = annotations.iter().filter_map(|it| it.anchor.path.as_ref());
    Ok(other.owner.worktree == checkout.worktree
        && other.owner.commit.as_ref() == Some(start)
        && review.base()?.is_some_and(|base| base.commit == *start)
        && paths.any(|path| changeset.file(path).is_some())
        && vcs.may_have_carried(branch, start)?)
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
    let mut text = one_line(&comment.text);
    if let Some((cut, _)) = text.char_indices().nth(QUOTED_CHARACTERS) {
        text.replace_range(cut.., "…");
    }
    format!("{} {severity}\"{text}\"", comment.place())
}
