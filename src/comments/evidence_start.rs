//! Storing what a comment's evidence will be measured from.

use anyhow::Result;

use super::anchoring::{self, ResolvedTarget};
use super::placing;
use crate::model::{Code, CommentId, Digest, Line, LineRange, Lines, Side};
use crate::review::last_round;
use crate::review::writing::Writing;
use crate::store::{Anchor, Annotation};

/// Starts an annotation's evidence again, so that the next "addressed" needs a new edit.
pub fn restart(review: &Writing, annotation: &Annotation) -> Result<()> {
    let (writer, id) = (review.writer, &annotation.id);
    let snapshot = last_round::snapshot_for_comment(review)?;
    writer.set_snapshot_of(review.id, id, snapshot)?;
    writer.clear_pointers(review.id, id)?;
    // The base's lines stay where they are, and the snapshot has the gap that they left.
    if annotation.anchor.side == Side::Old {
        return Ok(());
    }
    let place = placing::place(&**review, &[&annotation.anchor])?.remove(0);
    let (Some(path), Some(mut range)) = (place.path, place.range) else {
        return Ok(());
    };
    let text = review.context.workspace.text(&path).unwrap_or_default();
    if place.code == Some(Code::Deleted) {
        let last = Line::from_row(Lines::new(&text).count() - 1);
        // At the file's edge no two lines enclose the gap, so it is found as a base's gap is.
        if snapshot.is_some() && (range.start() == Line::FIRST || range.start() >= last) {
            let as_deleted = Anchor {
                side: Side::Old,
                round: review.round(),
                ..annotation.anchor.clone()
            };
            return writer.set_baseline(review.id, id, &as_deleted);
        }
        // A fix would go between the lines on either side of the gap.
        range = LineRange::new(range.widened(1).start().min(last), range.start().min(last));
    }
    let target = ResolvedTarget {
        path: Some(path),
        text: Some(text),
        range: Some(range),
        side: Side::New,
    };
    writer.set_baseline(review.id, id, &anchoring::anchor(review, &target)?)
}

/// For the replies that a comment had when it was reopened. They are no longer an answer.
pub fn reopened_digest(id: &CommentId, replies: usize) -> Digest {
    Digest(format!("reopened {id} {replies}"))
}
