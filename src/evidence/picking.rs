//! Which of a file's hunks bear on a comment's lines. It sees no store and no repository.

use std::cell::LazyCell;
use std::ops::Range;

use bstr::ByteSlice;

use crate::blocks::Blocks;
use crate::compare::{FileDiff, Hunk, touches};
use crate::model::{Code, Line, LineRange, Reach};
use crate::summary::OwnLines;
use crate::tracking::Tracker;

/// How far from a comment's lines its evidence is looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// On them, and directly beside them. That needs no parse.
    Adjoining,
    /// Also in their function, block or section.
    Block,
}

/// A comment's lines on both sides of `diff`, given its rows on the old side.
pub fn own_lines(diff: &FileDiff, old: Range<usize>) -> OwnLines {
    let by_hunks = diff.rows_in_new(&old);
    if !diff.hunks.iter().any(|hunk| is_on(&hunk.old, &old)) {
        return OwnLines { old, new: by_hunks };
    }
    // Tracking knows which line of a large hunk a line became, and where one moved to.
    let range = LineRange::new(Line::from_row(old.start), Line::from_row(old.end - 1));
    let tracked = Tracker::new(&diff.old_text, &diff.new_text).track(range);
    let new = match tracked.code {
        Code::Deleted => by_hunks.start..by_hunks.start,
        Code::Unchanged | Code::Edited => tracked.range.rows(),
    };
    OwnLines { old, new }
}

/// For each hunk, how it bears on `own`, if it does.
///
/// `is_anothers` tells whether a hunk is on another comment's own lines.
pub fn pick(
    diff: &FileDiff,
    own: &OwnLines,
    scope: Scope,
    is_anothers: impl Fn(&Hunk) -> bool,
) -> Vec<Option<Reach>> {
    if diff.hunks.is_empty() {
        return Vec::new();
    }
    let path = &diff.file.path;
    // Finding a block is the slow part, and a hunk on the comment's own lines needs none.
    let old_block = LazyCell::new(|| Blocks::of(path, &diff.old_text).around(&own.old));
    let new_block = LazyCell::new(|| {
        // If the lines are gone, whatever stands in their place now may be a neighbour. Then the
        // block is what is left of the old one.
        if own.new.is_empty() && !own.old.is_empty() {
            let left = diff.rows_in_new(&old_block);
            return left.start..left.end.max(left.start);
        }
        Blocks::of(path, &diff.new_text).around(&own.new)
    });
    // A gap, or an empty line, has nothing to change, so a fix can only go next to it.
    let is_blank = diff.is_blank(&own.old);

    let reach = |hunk: &Hunk| {
        let is_on_own = if is_blank {
            touches(&hunk.old, &own.old)
        } else {
            is_on(&hunk.old, &own.old) || overlap(&hunk.new, &own.new)
        };
        // Lines added at a block's edge, such as a decorator, count if the new text has them in it.
        let is_in_block = || overlap(&hunk.new, &new_block) || is_on(&hunk.old, &old_block);
        if is_on_own {
            Some(Reach::OwnLines)
        } else if adjoins(diff, hunk, own)
            || (scope == Scope::Block
                && is_in_block()
                && (touches(&hunk.old, &own.old) || !is_anothers(hunk)))
        {
            Some(Reach::Nearby)
        } else {
            None
        }
    };
    diff.hunks.iter().map(reach).collect()
}

/// Whether a hunk adds a statement directly above or below the commented lines: all of it is
/// indented, and no less than they are.
fn adjoins(diff: &FileDiff, hunk: &Hunk, own: &OwnLines) -> bool {
    if !touches(&hunk.old, &own.old) {
        return false;
    }
    let depths = |rows: &Range<usize>| {
        let lines = diff.new_text.lines().take(rows.end).skip(rows.start);
        lines.map(|line| line.find_not_byteset(" \t").unwrap_or(0))
    };
    match (depths(&hunk.new).min(), depths(&own.new).min()) {
        (Some(added), Some(commented)) => commented > 0 && added >= commented,
        _ => false,
    }
}

/// Whether one side of a hunk replaces any of `rows`, or goes between two of them.
pub fn is_on(side: &Range<usize>, rows: &Range<usize>) -> bool {
    rows.start < side.end && side.start < rows.end && !rows.is_empty()
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}
