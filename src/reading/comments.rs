//! The comments that the reading tab draws, at the lines of the texts on display.

use std::collections::HashMap;

use anyhow::Result;

use crate::comments::annotations;
use crate::comments::markers::documents_with_markers;
use crate::compare::{FileDiff, RowMap};
use crate::model::{Code, Comment, Line, RelPath, Side, Text, sort_by_place};
use crate::review::current::Review;
use crate::tracking::Tracker;
use crate::workspace::Skipped;

pub type CommentsByFile = HashMap<RelPath, Vec<Comment>>;

/// The markers of `paths`, and every annotation that is on a file.
pub fn comments_in(review: &Review, paths: &[&RelPath]) -> Result<CommentsByFile> {
    let documents = documents_with_markers(review.context, paths.to_vec(), &mut Skipped::default());
    let mut comments: Vec<_> = documents.into_iter().flat_map(|it| it.comments).collect();
    comments.extend(annotations::placed(review)?.annotations);
    sort_by_place(&mut comments);
    let mut by_file = CommentsByFile::new();
    for comment in comments {
        if let Some(path) = comment.path.clone() {
            by_file.entry(path).or_default().push(comment);
        }
    }
    Ok(by_file)
}

/// Moves each comment from the base's or the work tree's lines to the nearest that are on display.
pub fn move_to_displayed_lines(
    review: &Review,
    diff: &FileDiff,
    is_work_tree: bool,
    base: &Text,
    comments: &mut [Comment],
) {
    let from_base = RowMap::new(base, &diff.old_text);
    let work_tree = if is_work_tree {
        Ok(diff.new_text.clone())
    } else {
        review.context.workspace.text(&diff.file.path)
    };
    let from_work_tree = RowMap::new(&work_tree.unwrap_or_default(), &diff.new_text);
    for comment in comments {
        let rows = match comment.side {
            Some(Side::Old) => &from_base,
            _ => &from_work_tree,
        };
        for line in comment.line.iter_mut().chain(&mut comment.end_line) {
            *line = Line::from_row(rows.nearest(line.row()));
        }
    }
}

/// Tracks each annotation on the new side from its own stored text to `text`. Going by way of the
/// work tree would lose the lines that have since been rewritten there.
pub fn track_to_displayed_text(
    review: &Review,
    text: &Text,
    comments: &mut [Comment],
) -> Result<()> {
    for comment in comments.iter_mut().filter(|it| it.side == Some(Side::New)) {
        let stored = review.stored(|store, id| store.annotation(id, &comment.id))?;
        let Some(anchor) = stored.map(|annotation| annotation.anchor) else {
            continue;
        };
        if let (Some(blob), Some(range)) = (&anchor.blob, anchor.range) {
            let there = Tracker::new(&review.sources.blob(blob)?, text).track(range);
            if there.code != Code::Deleted {
                comment.line = Some(there.range.start());
                comment.end_line = Some(there.range.end());
            }
        }
    }
    Ok(())
}
