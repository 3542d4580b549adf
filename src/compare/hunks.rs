//! The hunks between two texts. They are exact: whitespace and line ends count.

use std::ops::Range;

use bstr::ByteSlice;
use imara_diff::Algorithm;
use schemars::JsonSchema;
use serde::Serialize;

use super::whitespace;
use crate::model::Side;
use crate::tracking::{self, Hunk};

/// The histogram method reads best, but is quadratic at worst. It is used where no more than this
/// many lines lie between the first change and the last.
const MAX_HISTOGRAM_LINES: usize = 10_000;

/// So few unchanged lines between two hunks may be equal by chance, as closing braces often are.
const MAX_CHANCE_LINES: usize = 6;

/// One line of a diff as it is shown.
#[derive(Clone, Copy)]
pub struct DiffLine<'a> {
    pub sign: Sign,
    /// Its 0-based row on each side. On a side that lacks it, the row where it would be.
    pub old_row: usize,
    pub new_row: usize,
    /// With its line end, if it has one.
    pub bytes: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    /// Context.
    Same,
    Removed,
    Added,
}

impl DiffLine<'_> {
    /// The side that has it, and its row there. An unchanged line is given on the new side.
    pub fn place(&self) -> (Side, usize) {
        match self.sign {
            Sign::Removed => (Side::Old, self.old_row),
            Sign::Added | Sign::Same => (Side::New, self.new_row),
        }
    }
}

impl Sign {
    pub fn symbol(self) -> char {
        match self {
            Sign::Same => ' ',
            Sign::Removed => '-',
            Sign::Added => '+',
        }
    }
}

pub fn exact_hunks(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    if old == new {
        return Vec::new();
    }
    // A file that was added or deleted needs no comparing, and may be huge.
    if old.is_empty() || new.is_empty() {
        let rows = |text: &[u8]| 0..text.lines_with_terminator().count();
        let (old, new) = (rows(old), rows(new));
        return vec![Hunk { old, new }];
    }
    let (old, new) = (lines(old), lines(new));
    let hunks = hunks_of_lines(old.iter().copied(), new.iter().copied());
    let groups = close_groups(&hunks);
    let realigned = groups.flat_map(|group| whitespace::realigned(&old, &new, group));
    realigned.collect()
}

/// Hunks in groups, within which the unchanged lines may have been paired by chance.
pub(super) fn close_groups(hunks: &[Hunk]) -> impl Iterator<Item = &[Hunk]> {
    hunks.chunk_by(|above, below| below.old.start - above.old.end <= MAX_CHANCE_LINES)
}

/// From the start of a group's first hunk to the end of its last.
pub(super) fn span(group: &[Hunk]) -> Hunk {
    let (first, last) = (&group[0], &group[group.len() - 1]);
    Hunk {
        old: first.old.start..last.old.end,
        new: first.new.start..last.new.end,
    }
}

/// Like `exact_hunks`, for lines that are already split.
pub(super) fn hunks_of_lines<'a>(
    old: impl Iterator<Item = &'a [u8]>,
    new: impl Iterator<Item = &'a [u8]>,
) -> Vec<Hunk> {
    let input = tracking::intern(old, new);
    let (old, new) = (input.before.iter(), input.after.iter());
    let is_same = |(old, new): &(_, _)| old == new;
    let same_start = old.clone().zip(new.clone()).take_while(is_same).count();
    let same_end = old.rev().zip(new.rev()).take_while(is_same).count();
    let shorter = input.before.len().min(input.after.len());
    let lines_between = shorter.saturating_sub(same_start + same_end);
    let algorithm = if lines_between <= MAX_HISTOGRAM_LINES {
        Algorithm::Histogram
    } else {
        Algorithm::Myers
    };
    tracking::line_hunks(&input, algorithm)
}

/// `old` with some of the hunks from it to `new` applied. They must be in order.
pub fn apply_hunks<'h>(old: &[u8], new: &[u8], hunks: impl Iterator<Item = &'h Hunk>) -> Vec<u8> {
    let (old, new) = (lines(old), lines(new));
    let mut result = Vec::new();
    let mut copied = 0;
    for hunk in hunks {
        result.extend(&old[copied..hunk.old.start]);
        result.extend(&new[hunk.new.clone()]);
        copied = hunk.old.end;
    }
    result.extend(&old[copied..]);
    join(result)
}

/// Whether one side of a hunk touches `rows`. Where it has no lines, it touches both neighbours.
pub fn touches(side: &Range<usize>, rows: &Range<usize>) -> bool {
    if side.is_empty() || rows.is_empty() {
        rows.start <= side.end && side.start <= rows.end
    } else {
        rows.start < side.end && side.start < rows.end
    }
}

/// Where `rows` of the new text are in the old one. A row in a hunk stands for all the rows
/// that the hunk replaced.
pub fn rows_in_old(hunks: &[Hunk], rows: &Range<usize>) -> Range<usize> {
    let of_row = |row: usize| match hunks.iter().rfind(|hunk| hunk.new.start <= row) {
        None => row..row + 1,
        Some(hunk) if hunk.new.contains(&row) => hunk.old.clone(),
        Some(hunk) => {
            let old_row = hunk.old.end + (row - hunk.new.end);
            old_row..old_row + 1
        }
    };
    let last_row = rows.end.saturating_sub(1).max(rows.start);
    of_row(rows.start).start..of_row(last_row).end
}

/// The reverse of [`rows_in_old`]. Empty `rows` stay empty, unless lines were added there.
pub fn rows_in_new(hunks: &[Hunk], rows: &Range<usize>) -> Range<usize> {
    let reverse = |hunk: &Hunk| Hunk {
        old: hunk.new.clone(),
        new: hunk.old.clone(),
    };
    let found = rows_in_old(&Vec::from_iter(hunks.iter().map(reverse)), rows);
    if !rows.is_empty() {
        return found;
    }
    let filling = hunks.iter().find(|hunk| hunk.old == *rows);
    filling.map_or(found.start..found.start, |hunk| hunk.new.clone())
}

/// The hunks with `context` lines around each. Hunks whose context meets share a passage.
pub(super) fn passages<'a>(
    old: &'a [u8],
    new: &'a [u8],
    hunks: &[Hunk],
    context: usize,
) -> Vec<Vec<DiffLine<'a>>> {
    let (old, new) = (lines(old), lines(new));
    let line = |sign, old_row, new_row| DiffLine {
        sign,
        old_row,
        new_row,
        bytes: if sign == Sign::Removed {
            old[old_row]
        } else {
            new[new_row]
        },
    };
    let mut passages = Vec::new();
    for group in hunks.chunk_by(|above, below| below.new.start - above.new.end <= 2 * context) {
        let mut passage = Vec::new();
        let mut next_row = group[0].new.start.saturating_sub(context);
        for hunk in group {
            for row in next_row..hunk.new.start {
                let distance = hunk.new.start - row;
                passage.push(line(Sign::Same, hunk.old.start - distance, row));
            }
            for row in hunk.old.clone() {
                passage.push(line(Sign::Removed, row, hunk.new.start));
            }
            for row in hunk.new.clone() {
                passage.push(line(Sign::Added, hunk.old.end, row));
            }
            next_row = hunk.new.end;
        }
        let last = &group[group.len() - 1];
        for distance in 0..context.min(new.len() - next_row) {
            let old_row = last.old.end + distance;
            passage.push(line(Sign::Same, old_row, next_row + distance));
        }
        passages.push(passage);
    }
    passages
}

/// Each line with its line end.
pub(super) fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.lines_with_terminator().collect()
}

/// Joins lines from several texts. One that was last in its own text may lack a line end.
pub(super) fn join(lines: Vec<&[u8]>) -> Vec<u8> {
    let mut text = Vec::new();
    for line in lines {
        if text.last().is_some_and(|&byte| byte != b'\n') {
            text.push(b'\n');
        }
        text.extend_from_slice(line);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_function_is_one_whole_hunk() {
        let old = "#[test]\nfn a() {\n    one();\n}\n\n#[test]\nfn c() {\n    three();\n}\n";
        let added = "#[test]\nfn b() {\n    two();\n}\n\n";
        let new = old.replace("#[test]\nfn c", &format!("{added}#[test]\nfn c"));
        let hunks = exact_hunks(old.as_bytes(), new.as_bytes());
        assert_eq!(hunks.len(), 1);
        let shown = lines(new.as_bytes())[hunks[0].new.clone()].concat();
        assert_eq!(shown.as_bstr(), added);
    }

    #[test]
    fn a_file_that_comes_or_goes_is_one_hunk() {
        let rows = |old: &str, new: &str| {
            let hunks = exact_hunks(old.as_bytes(), new.as_bytes());
            Vec::from_iter(hunks.into_iter().map(|hunk| (hunk.old, hunk.new)))
        };
        assert_eq!(rows("", "a\n\nb"), [(0..0, 0..3)]);
        assert_eq!(rows("a\n", ""), [(0..1, 0..0)]);
    }

    #[test]
    fn a_deletion_touches_both_its_neighbours() {
        let touched: Vec<_> = (0..5)
            .filter(|&row| touches(&(2..2), &(row..row + 1)))
            .collect();
        assert_eq!(touched, [1, 2]);
        let touched: Vec<_> = (0..5)
            .filter(|&row| touches(&(2..4), &(row..row + 1)))
            .collect();
        assert_eq!(touched, [2, 3]);
    }
}
