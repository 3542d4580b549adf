//! The other open reviews whose comments may be about the work that is here.
//!
//! Which branch a review belongs to is partly guessed from history that expires. So that a wrong
//! guess never reads as all clear, the summary and the gate name these reviews.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use crate::comments::annotations;
use crate::compare::later_names;
use crate::model::{Checkout, Comment, CommentId, CommitId, RelPath, ReviewId, Severity};
use crate::review::copied_lines;
use crate::review::current::{self, Review};
use crate::review::index::Elsewhere;
use crate::review::same_edits::{self, Question};
use crate::store::ReviewRecord;
use crate::summary::{counted, cut, one_line};
use crate::vcs::{Vcs, Work};

/// How many comments a note quotes, and how much of each.
const QUOTED_COMMENTS: usize = 3;
const QUOTED_CHARACTERS: usize = 60;

pub struct RelatedReview {
    pub record: ReviewRecord,
    /// Its unresolved annotations on this work, gravest first, placed in the files that are here.
    pub comments: Vec<Comment>,
}

/// Which of another review's comments are about the work that is here.
enum Shared {
    All,
    Only(HashSet<CommentId>),
}

/// Oldest first. A review with nothing unresolved about this work is left out.
pub fn reviews(review: &Review) -> Result<Vec<RelatedReview>> {
    let mut others = Vec::new();
    for other in &review.elsewhere {
        if review.sources.store()?.count_unresolved(other.record.id)? > 0 {
            others.push(other);
        }
    }
    let sharing = sharing_work(review, &others)?;
    let mut related = Vec::new();
    for other in others {
        if other.is_hidden {
            related.push(load(review, &other.record, &Shared::All)?);
        } else if let Some(shared) = sharing.get(&other.record.id) {
            related.push(load(review, &other.record, shared)?);
        }
    }
    related.retain(|other| !other.comments.is_empty());
    Ok(related)
}

/// Version control is asked about all of `others` at once, since there may be hundreds.
fn sharing_work(review: &Review, others: &[&Elsewhere]) -> Result<HashMap<ReviewId, Shared>> {
    let (mut with_base, mut works) = (Vec::new(), Vec::new());
    for &other in others {
        if let Some(base) = &other.record.base {
            let (owner, base) = (&other.record.owner, &base.commit);
            works.push(Work { owner, base });
            with_base.push(other);
        }
    }
    let Some((vcs, checkout)) = review.repository()?.filter(|_| !works.is_empty()) else {
        return Ok(HashMap::new());
    };
    let Some(base) = review.base()? else {
        return Ok(HashMap::new());
    };
    let head = checkout.commit.as_ref().unwrap_or(&base.commit);
    let overlaps = vcs.overlaps(head, &works)?;
    let is_on_default = match vcs.plain_git() {
        Some(git) => git.is_on_default_branch(checkout)?,
        None => false,
    };
    // A stack with no bookmark of its own is what work on the default branch is in git.
    let is_on_trunk =
        checkout.is_stack() && (checkout.branch.is_none() || checkout.branch == base.name);

    let mut sharing = HashMap::new();
    let (mut unsure, mut questions) = (Vec::new(), Vec::new());
    for (other, overlap) in with_base.into_iter().zip(&overlaps) {
        let is_same_worktree = other.record.owner.worktree == checkout.worktree;
        // Work that is already in a branch's base is not that branch's to answer for. The default
        // branch does answer for what was merged into it. Every added workspace stands on the
        // trunk too, but one agent's work is not the next one's to answer for.
        let answers_for_landed = is_on_default
            || is_on_trunk && (is_same_worktree || checkout.worktree == Checkout::FIRST_WORKTREE);
        // An orphan branch has no base that could hold the work.
        let is_orphan = base.name.is_none() && vcs.shared_commit(head, &overlap.start)?.is_none();
        let our_start = if answers_for_landed || is_orphan {
            &overlap.start
        } else {
            &base.commit
        };
        let has_its_commits = match &overlap.shared_work {
            Some(shared) => answers_for_landed || !vcs.is_ancestor(shared, our_start)?,
            None => false,
        };
        let is_in_place = overlap.is_at_head && is_same_worktree;
        if has_its_commits || (is_in_place && checkout.branch.is_none()) {
            sharing.insert(other.record.id, Shared::All);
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

    let new_names = new_names(review, vcs, head, &questions)?;
    let answers = same_edits::are_here(&review.sources, vcs, &questions, &new_names)?;
    let copied = copied_lines::comments(review, vcs, &questions)?;
    for (index, mut answer) in answers.into_iter().enumerate() {
        let ids = questions[index].annotations.iter().map(|it| &it.id);
        answer
            .comments
            .extend(ids.filter(|id| copied.contains(id)).cloned());
        let (other, is_in_place) = unsure[index];
        let came_along = match answer.has_work {
            Some(true) => false,
            Some(false) => may_be_rewritten(review, &other.record, &questions[index])?,
            // Nothing shows what the comments are about, but a switch takes uncommitted work along.
            None => {
                is_in_place
                    && (other.has_left_its_branch || !review.changeset()?.files().is_empty())
            }
        };
        if came_along {
            sharing.insert(other.record.id, Shared::All);
        } else if !answer.comments.is_empty() {
            sharing.insert(other.record.id, Shared::Only(answer.comments));
        }
    }
    Ok(sharing)
}

/// The annotated files that were renamed here, by a commit or in the work tree.
fn new_names(
    review: &Review,
    vcs: &dyn Vcs,
    head: &CommitId,
    questions: &[Question],
) -> Result<HashMap<RelPath, RelPath>> {
    let (mut missing, mut oldest) = (BTreeSet::new(), head.clone());
    for question in questions {
        let mut paths = question.paths();
        paths.retain(|path| !review.context.workspace.has_file(path));
        if !paths.is_empty() {
            missing.extend(paths);
            let start = question.their_start;
            oldest = vcs.shared_commit(&oldest, start)?.unwrap_or(oldest);
        }
    }
    let missing = Vec::from_iter(missing);
    let mut names = later_names(&review.sources, &oldest, head, &missing)?;
    for path in missing {
        if let Some(file) = review.changeset()?.file(names.get(path).unwrap_or(path)) {
            names.insert(path.clone(), file.path.clone());
        }
    }
    Ok(names)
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

fn load(review: &Review, record: &ReviewRecord, shared: &Shared) -> Result<RelatedReview> {
    let other = current::beside(review, record.clone());
    let mut comments = annotations::placed(&other)?.annotations;
    comments.retain(Comment::is_unresolved);
    if let Shared::Only(ids) = shared {
        comments.retain(|comment| ids.contains(&comment.id));
    }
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
