//! Lines that left one place and arrived at another.
//!
//! `chains` guesses at moves from the lines' keys, `candidate` compares the two ends of each guess
//! atom by atom, and `settle` decides which lines are moved once the repeats are known.

mod candidate;
mod chains;
mod outline;
mod settle;

use std::ops::Range;

use rustc_hash::FxHashSet;

pub use self::candidate::candidates;
pub use self::settle::{Moved, settle};
use super::changed_lines::{ChangedLine, ChangedLines};

/// A block that is no definition needs this many lines with a word, and this many letters.
const MIN_LINES: usize = 3;
const MIN_LETTERS: u32 = 30;

/// The changed lines of one side of a file, less those that are accounted for.
pub struct FreeLines<'a> {
    pub changed: &'a ChangedLines,
    pub taken: FxHashSet<usize>,
}

/// Each side's free lines, by the index of their file.
pub struct Pool<'a> {
    pub old: Vec<FreeLines<'a>>,
    pub new: Vec<FreeLines<'a>>,
}

/// How much there is of some lines.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    letters: u32,
    /// Those with a word.
    lines: usize,
}

impl FreeLines<'_> {
    fn get(&self, row: usize) -> Option<&ChangedLine> {
        self.changed.get(row).filter(|_| !self.taken.contains(&row))
    }

    fn within(&self, rows: &Range<usize>) -> impl Iterator<Item = &ChangedLine> + use<'_> {
        let changed = self.changed.within(rows).iter();
        changed.filter(|line| !self.taken.contains(&line.row))
    }
}

impl Weight {
    fn of<'a>(lines: impl Iterator<Item = &'a ChangedLine>) -> Weight {
        let mut weight = Weight::default();
        for line in lines {
            weight.letters += line.letters;
            weight.lines += usize::from(line.letters > 0);
        }
        weight
    }

    fn plus(self, other: Weight) -> Weight {
        Weight {
            letters: self.letters + other.letters,
            lines: self.lines + other.lines,
        }
    }

    fn lacks_one_line(self) -> bool {
        self.lines + 1 == MIN_LINES && self.letters >= MIN_LETTERS
    }

    fn is_sizeable(self) -> bool {
        self.lines >= MIN_LINES && self.letters >= MIN_LETTERS
    }
}
