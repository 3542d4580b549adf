//! Checking an annotation that is said to be addressed against its code.

use anyhow::Result;

use super::anchoring::{self, ResolvedTarget};
use super::current::Review;
use super::placing;
use super::writing::Writing;
use crate::model::{Code, Comment, Flag, Line, LineRange, Lines, Side, Status};
use crate::store::{Annotation, Store};

/// Flags the addressed annotations whose code is as it was when they were made, or last reopened.
pub fn flag(review: &Review, annotations: &mut [Comment]) -> Result<()> {
    let baselines = review.stored(Store::baselines)?;
    let mut claims: Vec<_> = annotations.iter_mut().collect();
    // The base never changes, so a claim about its lines cannot be checked.
    claims.retain(|it| it.status == Status::Addressed && it.side == Some(Side::New));
    let anchors: Vec<_> = claims
        .iter()
        .filter_map(|it| baselines.get(&it.id))
        .collect();
    let mut since_reopened = placing::place(review, &anchors)?.into_iter();
    for claim in claims {
        let code = if baselines.contains_key(&claim.id) {
            since_reopened.next().and_then(|place| place.code)
        } else {
            claim.code
        };
        claim.flag = (code == Some(Code::Unchanged)).then_some(Flag::Unchanged);
    }
    Ok(())
}

/// Keeps the code as it is on reopening, so that the next "addressed" needs a new edit.
pub fn keep_baseline(review: &Writing, annotation: &Annotation) -> Result<()> {
    let place = placing::place(&**review, &[&annotation.anchor])?.remove(0);
    let (Some(path), Some(mut range)) = (place.path, place.range) else {
        return Ok(());
    };
    let Ok(text) = review.context.workspace.text(&path) else {
        return Ok(());
    };
    if place.code == Some(Code::Deleted) {
        // A fix would go between the lines on either side of the gap.
        let around = range.widened(1);
        let last = Line::from_row(Lines::new(&text).count() - 1);
        range = LineRange::new(around.start(), around.end().min(last));
    }
    let target = ResolvedTarget {
        path: Some(path),
        text: Some(text),
        range: Some(range),
        side: Side::New,
    };
    let anchor = anchoring::anchor(review, &target)?;
    review
        .writer
        .set_baseline(review.id, &annotation.id, &anchor)
}
