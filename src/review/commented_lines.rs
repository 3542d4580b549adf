//! Whether the very lines that another review's comment is on were changed in the same way here.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use bstr::ByteSlice;

use crate::compare::exact_hunks;

/// Lines with fewer letters and digits than this, such as `return None`, are in anyone's work.
const MIN_TELLING_CHARACTERS: usize = 20;

/// What became, here, of the lines that a comment is on.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    /// The comment is on no line that its own work changed.
    NoLines,
    /// Not all of them were changed in that way here.
    Missing,
    /// They were added here too, which may be chance: they are short, and have other neighbours.
    Alike,
    Copied,
}

/// What some work did to one file. Indentation and the order of lines do not count.
pub struct Change<'t> {
    old: &'t [u8],
    new: &'t [u8],
    new_lines: Vec<&'t [u8]>,
    /// How many more of each line there are than before.
    growth: HashMap<&'t [u8], isize>,
}

impl<'t> Change<'t> {
    pub fn new(old: &'t [u8], new: &'t [u8]) -> Change<'t> {
        let new_lines = trimmed_lines(new);
        let mut growth = HashMap::new();
        for &line in &new_lines {
            *growth.entry(line).or_default() += 1;
        }
        for line in trimmed_lines(old) {
            *growth.entry(line).or_default() -= 1;
        }
        growth.retain(|line, growth| *growth != 0 && is_significant(line));
        Change {
            old,
            new,
            new_lines,
            growth,
        }
    }

    /// For a comment on `rows` of the new text of `theirs`.
    pub fn presence_of_added(&self, theirs: &Change, rows: Range<usize>) -> Presence {
        let commented = theirs.new_lines.iter().take(rows.end).skip(rows.start);
        let added = HashSet::<_>::from_iter(commented.copied().filter(|it| theirs.adds(it)));
        if added.is_empty() {
            return Presence::NoLines;
        }
        if !added.iter().all(|line| self.adds(line)) {
            return Presence::Missing;
        }
        if is_telling(added.iter().copied()) {
            return Presence::Copied;
        }
        let our_neighbours = self.neighbours_of(&added);
        match theirs.neighbours_of(&added).is_disjoint(&our_neighbours) {
            true => Presence::Alike,
            false => Presence::Copied,
        }
    }

    /// For a comment on `rows` of the old text of `theirs`. Any two changes to a line both remove
    /// it, so nothing may stand in its place here that does not there.
    pub fn presence_of_removed(&self, theirs: &Change, rows: Range<usize>) -> Presence {
        let removed = theirs.removed_among(theirs.old, rows);
        if removed.is_empty() {
            return Presence::NoLines;
        }
        let is_copied = removed.iter().all(|line| self.removes(line))
            && self.in_place_of(&removed).iter().all(|it| theirs.adds(it));
        match is_copied {
            true => Presence::Copied,
            false => Presence::Missing,
        }
    }

    /// Those of the lines at `rows` of `text` that this change removes.
    pub fn removed_among<'a>(&self, text: &'a [u8], rows: Range<usize>) -> HashSet<&'a [u8]> {
        let lines = trimmed_lines(text).into_iter().take(rows.end);
        let lines = lines.skip(rows.start);
        lines.filter(|line| self.removes(line)).collect()
    }

    pub fn adds(&self, line: &[u8]) -> bool {
        self.growth.get(line).is_some_and(|&growth| growth > 0)
    }

    fn removes(&self, line: &[u8]) -> bool {
        self.growth.get(line).is_some_and(|&growth| growth < 0)
    }

    /// Each pair of adjacent lines of the new text in which just one is among `lines`.
    fn neighbours_of(&self, lines: &HashSet<&[u8]>) -> HashSet<[&'t [u8]; 2]> {
        let mut significant = self.new_lines.clone();
        significant.retain(|line| is_significant(line));
        let pairs = significant.windows(2).map(|pair| [pair[0], pair[1]]);
        let is_at_edge = |pair: &[&[u8]; 2]| lines.contains(pair[0]) != lines.contains(pair[1]);
        pairs.filter(is_at_edge).collect()
    }

    /// The lines that were added where any of `removed` was.
    fn in_place_of(&self, removed: &HashSet<&[u8]>) -> Vec<&'t [u8]> {
        let old_lines = trimmed_lines(self.old);
        let mut added = Vec::new();
        for hunk in exact_hunks(self.old, self.new) {
            if old_lines[hunk.old].iter().any(|it| removed.contains(it)) {
                added.extend_from_slice(&self.new_lines[hunk.new]);
            }
        }
        added.retain(|line| self.adds(line));
        added
    }
}

pub fn trimmed_lines(text: &[u8]) -> Vec<&[u8]> {
    text.lines().map(<[u8]>::trim_ascii).collect()
}

/// Whether some lines are too long to be in two pieces of work by chance.
pub fn is_telling<'a>(lines: impl Iterator<Item = &'a [u8]>) -> bool {
    let characters = lines.flat_map(|line| line.chars());
    characters.filter(|it| it.is_alphanumeric()).count() >= MIN_TELLING_CHARACTERS
}

/// Blank lines and lone brackets are in everyone's work.
pub fn is_significant(line: &[u8]) -> bool {
    line.chars().any(char::is_alphanumeric)
}
