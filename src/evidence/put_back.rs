//! Lines that are put back where the work under review had deleted some.
//!
//! A deletion leaves no line to comment on, so the comment goes on a neighbour. A deleted function
//! is in no block of that neighbour's, so only the file's history shows that the two belong together.

use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;

use super::diffs::Diffs;
use crate::comments::placing;
use crate::compare::{self, FileDiff};
use crate::model::{Reach, RelPath, Text};
use crate::review::current::Review;
use crate::store::Store;

/// Picks each hunk that adds lines beside the rows `own`, where some were deleted by `round`.
pub fn pick(
    (review, diffs): (&Review, &Diffs),
    round: u32,
    diff: &FileDiff,
    own: &Range<usize>,
    picks: &mut [Option<Reach>],
) -> Result<()> {
    if picks.iter().all(Option::is_some) {
        return Ok(());
    }
    let path = &diff.file.path;
    let then = placing::without_markers(path, diff.old_text.clone());
    let lines = Vec::from_iter(then.lines());
    for (hunk, pick) in diff.hunks.iter().zip(picks) {
        if pick.is_some() || hunk.new.is_empty() || !are_neighbours(&lines, &hunk.old, own) {
            continue;
        }
        for earlier in earlier_texts(review, diffs, path, round)? {
            let is_deletion_here = |past: &compare::Hunk| {
                !past.old.is_empty()
                    && is_blank(&lines, past.new.clone())
                    && are_neighbours(&lines, &past.new, own)
                    && are_neighbours(&lines, &past.new, &hunk.old)
            };
            let past_hunks = compare::exact_hunks(&earlier, &then);
            if past_hunks.iter().any(is_deletion_here) {
                *pick = Some(Reach::Nearby);
            }
        }
    }
    Ok(())
}

/// The file in the base, and at the end of each round before `round`.
fn earlier_texts(review: &Review, diffs: &Diffs, path: &RelPath, round: u32) -> Result<Vec<Text>> {
    // With the base gone these cannot be read, and the other evidence must still be shown.
    let since_base = review.changeset().and_then(|it| it.load(path));
    let mut texts = match since_base {
        Ok(Some(file)) => vec![file.old_text],
        // The file is as in the base again.
        Ok(None) => Vec::from_iter(review.sources.workspace.text(path)),
        Err(_) => Vec::new(),
    };
    for ended in review.stored(Store::rounds)? {
        if let Some(snapshot) = ended.snapshot.filter(|_| ended.number < round)
            && let Ok(file) = diffs.file_since_snapshot(snapshot, path)
        {
            texts.push(file.old_text);
        }
    }
    Ok(texts)
}

/// Whether nothing but empty lines lies between two ranges of rows.
fn are_neighbours(lines: &[&[u8]], one: &Range<usize>, other: &Range<usize>) -> bool {
    is_blank(lines, one.end.min(other.end)..one.start.max(other.start))
}

fn is_blank(lines: &[&[u8]], rows: Range<usize>) -> bool {
    let lines = lines.get(rows).unwrap_or_default();
    lines.iter().all(|line| line.trim_ascii().is_empty())
}
