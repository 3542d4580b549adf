//! The feedback that is drawn in another plugin's copy of a file.

use std::collections::HashMap;

use anyhow::Result;

use super::scopes::Feedback;
use crate::comments::annotations;
use crate::comments::copies::place;
use crate::evidence::claims;
use crate::model::{Code, LineRange};
use crate::review::current::Review;
use crate::review::editor::FileCopy;
use crate::store::Store;

/// The annotations and scores whose lines the copy has, each at those lines.
pub fn feedback(review: &Review, copy: &FileCopy) -> Result<Feedback> {
    let stored = review.stored(Store::annotations)?;
    let anchors: Vec<_> = stored.iter().map(|it| &it.anchor).collect();
    let ids = stored.iter().map(|it| &it.id);
    let places: HashMap<_, _> = ids.zip(place(review, copy, &anchors)?).collect();
    let place_of = |id: &_| places.get(id).and_then(Option::as_ref);

    // A comment's state is about the work tree, wherever it is displayed.
    let mut comments = annotations::placed(review)?.annotations;
    comments.retain(|comment| place_of(&comment.id).is_some());
    claims::judge_all(review, &mut comments)?;
    for comment in &mut comments {
        let range = place_of(&comment.id).and_then(|place| place.range);
        comment.line = range.map(LineRange::start);
        comment.end_line = range.map(LineRange::end);
    }
    comments.sort_by_key(|comment| comment.line);

    let stored = review.stored(Store::scores)?;
    let anchors: Vec<_> = stored.iter().map(|it| &it.anchor).collect();
    let places = place(review, copy, &anchors)?;
    let mut scores = Vec::new();
    for (score, place) in stored.into_iter().zip(places) {
        let unchanged = place.filter(|place| place.code == Some(Code::Unchanged));
        scores.extend(unchanged.and_then(|place| annotations::as_scored(score, place)));
    }
    Ok(Feedback {
        comments,
        scores,
        notes: Vec::new(),
    })
}
