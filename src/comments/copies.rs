//! Feedback in a copy: a file's text in some revision, as another plugin displays it.
//!
//! The revision may be no commit, as with git's index, so everything here goes by the text.

use std::collections::BTreeMap;

use anyhow::Result;

use super::placing::{Placed, without_markers};
use crate::model::{Code, Lines, RelPath, Side};
use crate::review::current::Review;
use crate::review::editor::FileCopy;
use crate::review::other_checkouts::has_old_text;
use crate::store::Anchor;
use crate::tracking::Tracker;

/// A copy of the base is the old side. So is one that has the base's text of a changed file, as
/// the index has until something is staged.
pub fn side(review: &Review, copy: &FileCopy) -> Side {
    let base = review.base().ok().flatten();
    let is_base = base.is_some_and(|base| review.context.at.as_ref() == Some(&base.commit));
    if is_base || has_old_text(review, copy) {
        Side::Old
    } else {
        Side::New
    }
}

/// Where each anchor is in the copy, if it is there.
pub fn place(review: &Review, copy: &FileCopy, anchors: &[&Anchor]) -> Result<Vec<Option<Placed>>> {
    let (name, side) = (name_now(review, &copy.path), side(review, copy));
    let changed = review.changeset().ok().and_then(|it| it.file(name));
    let is_in_file =
        |path: &RelPath| path == name || changed.is_some_and(|it| it.old_path == *path);
    let mut places = vec![None; anchors.len()];
    let mut by_text = BTreeMap::<_, Vec<_>>::new();
    for (index, anchor) in anchors.iter().enumerate() {
        // A copy of the base gets no feedback of the new side, which the work tree beside it has.
        let is_wanted = side == Side::New || anchor.side == Side::Old;
        if !is_wanted || !anchor.path.as_ref().is_some_and(is_in_file) {
            continue;
        }
        match (&anchor.blob, anchor.range) {
            (Some(blob), Some(range)) => by_text.entry(blob).or_default().push((index, range)),
            _ => places[index] = Some(Placed::unmoved(anchor)),
        }
    }

    let displayed = without_markers(name, copy.text.clone());
    for (blob, members) in by_text {
        let text = review.sources.blob(blob)?;
        let (mut lines, code) = (Lines::new(&text), without_markers(name, text.clone()));
        let tracker = Tracker::new(&code, &displayed);
        for (index, range) in members {
            let there = tracker.track(range);
            lines.set_charset(anchors[index].charset);
            places[index] = (there.code != Code::Deleted).then(|| Placed {
                path: Some(name.clone()),
                range: Some(there.range),
                code: Some(there.code),
                quote: Some(lines.quote(range)),
            });
        }
    }
    Ok(places)
}

/// A file's name in the work tree, given that or its name in the base.
pub fn name_now<'a>(review: &'a Review, path: &'a RelPath) -> &'a RelPath {
    let changed = review.changeset().ok().and_then(|it| it.file(path));
    changed.map_or(path, |file| &file.path)
}
