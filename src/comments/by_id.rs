//! Finding the comment that has some id.

use anyhow::Result;

use super::markers::{MarkerScan, documents_with_markers, seen};
use crate::model::{Comment, CommentId, Error, RelPath, ReviewId};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::index::ReviewIndex;
use crate::workspace::Skipped;

/// Where a comment lives.
pub enum Whereabouts {
    /// It is an annotation.
    Review(ReviewId),
    /// It is a marker.
    File(RelPath),
}

/// Looks in this branch's reviews, and then on disk.
pub fn whereabouts(context: &Context, id: &CommentId) -> Result<Whereabouts> {
    let in_store = current::open(context).and_then(|review| {
        let holder = review_with(&review, id)?;
        Ok((review, holder))
    });
    if let Ok((_, Some(holder))) = in_store {
        return Ok(Whereabouts::Review(holder));
    }
    // A store that cannot be read must not hide a marker, so its failure waits until here.
    let holds = |comments: &[Comment]| comments.iter().any(|comment| comment.id == *id);
    let mut scanned = MarkerScan::new(&context.workspace, &[]).files.into_iter();
    if let Some((path, _)) = scanned.find(|(_, comments)| holds(comments)) {
        return Ok(Whereabouts::File(path));
    }
    let (review, _) = in_store?;

    // The review also shows markers in changed files that a scan ignores, and vanished ones.
    let changed = review.changeset().map_or(&[][..], |diff| diff.files());
    let changed = changed.iter().map(|file| &file.path).collect();
    for document in documents_with_markers(context, changed, &mut Skipped::default()) {
        if holds(&document.comments)
            && let Some(path) = document.path
        {
            return Ok(Whereabouts::File(path));
        }
    }
    match seen::load_all(&review)?
        .into_iter()
        .find(|seen| seen.id == *id)
    {
        Some(seen) => Ok(Whereabouts::File(seen.path)),
        None => Err(unknown(context, id).into()),
    }
}

/// The newest review of this branch, open or closed, that has the annotation.
pub fn review_with(review: &Review, id: &CommentId) -> Result<Option<ReviewId>> {
    let Some(store) = review.context.store()? else {
        return Ok(None);
    };
    let holders = store.reviews_with(id)?;
    let newest_first = review.record.iter().chain(review.earlier.iter().rev());
    let mut ours = newest_first.map(|record| record.id);
    Ok(ours.find(|id| holders.contains(id)))
}

/// The failure for an id that this branch does not know. It names the review that does, if any.
pub fn unknown(context: &Context, id: &CommentId) -> Error {
    let elsewhere = || {
        let store = context.store().ok()??;
        let review = store.reviews_with(id).ok()?.pop()?;
        let all = ReviewIndex::read(context, store).ok()?.all;
        let record = all.into_iter().find(|record| record.id == review)?;
        Some(Error::CommentInOtherReview {
            id: id.clone(),
            review,
            owner: record.owner.to_string(),
        })
    };
    elsewhere().unwrap_or_else(|| Error::UnknownComment(id.clone()))
}
