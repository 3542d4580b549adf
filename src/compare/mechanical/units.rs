//! Lining up the atoms of two passages, and cutting them into units of whole lines.

use std::ops::Range;

use super::atoms::{Atom, Source, atoms_of};
use super::proof::{Passages, Proof};
use crate::tracking::{self, Hunk};

/// The fewest whole lines of each side that hold the same atoms, or that replaced each other.
/// A unit is mechanical as a whole or not at all.
pub struct Unit {
    pub rows: Hunk,
    /// `None` if no rule could give its new lines.
    pub proof: Option<Proof>,
    pub likeness: Likeness,
    pub has_word: bool,
}

/// How many atoms the two sides of a unit share. It only decides what is shown side by side.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Likeness {
    Few,
    Most,
    All,
}

/// The units of `rows`, in order. A blank line between two units is in neither.
pub fn units(old: &Source, new: &Source, rows: &Hunk) -> Vec<Unit> {
    let [old_atoms, new_atoms] = atoms_of((old, &rows.old), (new, &rows.new));
    let mut cutter = Cutter {
        passages: Passages {
            old,
            new,
            old_atoms: &old_atoms,
            new_atoms: &new_atoms,
        },
        units: Vec::new(),
        first_rows: (rows.old.start, rows.new.start),
        last_cut: (0, 0),
        differences: Vec::new(),
    };
    let mut position = (0, 0);
    for difference in differences(&old_atoms, &new_atoms) {
        cutter.pass_same(position, difference.old.start);
        position = (difference.old.end, difference.new.end);
        cutter.pass_different(difference);
    }
    cutter.pass_same(position, old_atoms.len());
    cutter.cut((old_atoms.len(), new_atoms.len()));
    cutter.units
}

/// Unfolds the nearest visible unit on either side of each that failed and is not visible.
///
/// Atoms may line up otherwise than the diff's lines do. A difference can then fall on lines that
/// the diff shows as unchanged, and folding all around it would hide it.
pub fn expose_hidden_failures(is_proved: &mut [bool], is_visible: &[bool]) {
    let is_hidden: Vec<_> = (0..is_proved.len())
        .map(|unit| !is_proved[unit] && !is_visible[unit])
        .collect();
    let forwards: Vec<_> = (0..is_proved.len()).collect();
    let backwards = forwards.iter().copied().rev().collect();
    for order in [forwards, backwards] {
        let mut has_passed_one = false;
        for unit in order {
            has_passed_one |= is_hidden[unit];
            if is_visible[unit] && std::mem::take(&mut has_passed_one) {
                is_proved[unit] = false;
            }
        }
    }
}

/// Phrases are compared first, since single atoms such as `(` match almost anywhere.
fn differences(old: &[Atom], new: &[Atom]) -> Vec<Hunk> {
    let keys = tracking::intern(old.iter().map(|it| it.key), new.iter().map(|it| it.key));
    let (old_starts, new_starts) = (phrase_starts(old), phrase_starts(new));
    let phrases = tracking::intern(
        old_starts.windows(2).map(|it| &keys.before[it[0]..it[1]]),
        new_starts.windows(2).map(|it| &keys.after[it[0]..it[1]]),
    );
    let mut differences = Vec::new();
    for hunk in tracking::between(&phrases) {
        let old = old_starts[hunk.old.start]..old_starts[hunk.old.end];
        let new = new_starts[hunk.new.start]..new_starts[hunk.new.end];
        let atoms = tracking::intern(
            keys.before[old.clone()].iter(),
            keys.after[new.clone()].iter(),
        );
        for inner in tracking::between(&atoms) {
            differences.push(Hunk {
                old: old.start + inner.old.start..old.start + inner.old.end,
                new: new.start + inner.new.start..new.start + inner.new.end,
            });
        }
    }
    for index in 0..differences.len() {
        slide_to_line(&mut differences, index, old, new);
    }
    differences
}

/// An insertion or a deletion often fits in several places, as `) b (` does in `a ( ) b ( )`.
/// The difference is moved to the nearest place, if any, where it covers whole lines.
fn slide_to_line(differences: &mut [Hunk], index: usize, old: &[Atom], new: &[Atom]) {
    let own = differences[index].clone();
    let (atoms, part) = match (own.old.is_empty(), own.new.is_empty()) {
        (true, _) => (new, &own.new),
        (_, true) => (old, &own.old),
        _ => return,
    };
    let above = index.checked_sub(1).map(|it| differences[it].old.end);
    let below = differences.get(index + 1).map(|it| it.old.start);
    let room_above = own.old.start - above.unwrap_or(0);
    let room_below = below.unwrap_or(old.len()) - own.old.end;
    let is_same = |start: usize, end: usize| atoms[start].key == atoms[end].key;
    let ups = (1..=room_above).take_while(|by| is_same(part.start - by, part.end - by));
    let downs = (1..=room_below).take_while(|by| is_same(part.start + by - 1, part.end + by - 1));
    let downs = downs.map(|by| Hunk {
        old: own.old.start + by..own.old.end + by,
        new: own.new.start + by..own.new.end + by,
    });
    let ups = ups.map(|by| Hunk {
        old: own.old.start - by..own.old.end - by,
        new: own.new.start - by..own.new.end - by,
    });
    let is_of_lines = |place: &Hunk| {
        let is_whole = |atoms, part: &Range<usize>| {
            starts_line(atoms, part.start) && starts_line(atoms, part.end)
        };
        is_whole(old, &place.old) && is_whole(new, &place.new)
    };
    let mut places = [own.clone()].into_iter().chain(downs).chain(ups);
    if let Some(place) = places.find(is_of_lines) {
        differences[index] = place;
    }
}

/// The index of each phrase's first atom, and then the number of atoms.
fn phrase_starts(atoms: &[Atom]) -> Vec<usize> {
    let is_start =
        |&index: &usize| index == 0 || index == atoms.len() || atoms[index - 1].ends_phrase;
    (0..=atoms.len()).filter(is_start).collect()
}

/// Goes along both sides, and ends a unit wherever both are at the start of a line.
struct Cutter<'a, 't> {
    passages: Passages<'a, 't>,
    units: Vec<Unit>,
    first_rows: (usize, usize),
    last_cut: (usize, usize),
    /// Those since the last cut.
    differences: Vec<Hunk>,
}

impl Cutter<'_, '_> {
    fn pass_same(&mut self, (old_start, new_start): (usize, usize), old_end: usize) {
        for (old, new) in (old_start..old_end).zip(new_start..) {
            let passages = &self.passages;
            if starts_line(passages.old_atoms, old) && starts_line(passages.new_atoms, new) {
                self.cut((old, new));
            }
        }
    }

    /// The whole lines within a difference are a unit of their own.
    fn pass_different(&mut self, difference: Hunk) {
        let mut start = (difference.old.start, difference.new.start);
        let old = whole_lines(self.passages.old_atoms, &difference.old);
        let new = whole_lines(self.passages.new_atoms, &difference.new);
        if let (Some(old), Some(new)) = (old, new) {
            for end in [(old.start, new.start), (old.end, new.end)] {
                self.add_difference(start, end);
                self.cut(end);
                start = end;
            }
        }
        self.add_difference(start, (difference.old.end, difference.new.end));
    }

    fn add_difference(&mut self, start: (usize, usize), end: (usize, usize)) {
        if start != end {
            let (old, new) = (start.0..end.0, start.1..end.1);
            self.differences.push(Hunk { old, new });
        }
    }

    fn cut(&mut self, end: (usize, usize)) {
        let start = std::mem::replace(&mut self.last_cut, end);
        if start == end {
            return;
        }
        let (old, new) = (start.0..end.0, start.1..end.1);
        let old_atoms = &self.passages.old_atoms[old.clone()];
        let new_atoms = &self.passages.new_atoms[new.clone()];
        let above = self
            .units
            .last()
            .map(|it| (it.rows.old.end, it.rows.new.end));
        let above = above.unwrap_or(self.first_rows);
        let rows = Hunk {
            old: rows_of(old_atoms, above.0),
            new: rows_of(new_atoms, above.1),
        };
        let differences = std::mem::take(&mut self.differences);
        let shared = old.len() - differences.iter().map(|it| it.old.len()).sum::<usize>();
        let likeness = match shared {
            _ if differences.is_empty() => Likeness::All,
            _ if 2 * shared >= old.len().max(new.len()) => Likeness::Most,
            _ => Likeness::Few,
        };
        self.units.push(Unit {
            proof: Proof::of(&self.passages, &Hunk { old, new }, &rows, &differences),
            rows,
            likeness,
            has_word: old_atoms.iter().chain(new_atoms).any(Atom::is_word),
        });
    }
}

fn starts_line(atoms: &[Atom], index: usize) -> bool {
    index == 0 || index == atoms.len() || atoms[index - 1].rows.end <= atoms[index].rows.start
}

/// From the first start of a line in `part` to the last. Its own end may be one.
fn whole_lines(atoms: &[Atom], part: &Range<usize>) -> Option<Range<usize>> {
    let mut starts = (part.start..=part.end).filter(|&index| starts_line(atoms, index));
    let first = starts.next()?;
    Some(first..starts.next_back().unwrap_or(first))
}

fn rows_of(atoms: &[Atom], if_empty: usize) -> Range<usize> {
    match (atoms.first(), atoms.last()) {
        (Some(first), Some(last)) => first.rows.start..last.rows.end,
        _ => if_empty..if_empty,
    }
}
