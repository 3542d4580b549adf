//! Deciding which candidates are moves, and which of their lines changed on the way.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::candidate::{Candidate, End, add_outlines};
use super::outline::overlap;
use super::{FreeLines, Pool, Weight};
use crate::compare::mechanical::edit::Change;
use crate::compare::mechanical::files::Files;
use crate::compare::mechanical::in_place::Proved;
use crate::compare::mechanical::repeats::Repeats;
use crate::compare::mechanical::units::{Likeness, Unit, expose_hidden_failures};
use crate::compare::{rows_in_new, rows_in_old};
use crate::tracking::Hunk;

/// A one-line definition this near another move between the same files changed places with it.
const NEAR_ROWS: usize = 3;

pub struct Moved {
    pub old_file: usize,
    pub new_file: usize,
    pub rows: Hunk,
    /// Of the definitions that moved whole.
    pub names: Vec<String>,
    pub proved: Vec<Proved>,
    pub changes: Vec<Change>,
    old_functions: Vec<Range<usize>>,
    new_functions: Vec<Range<usize>>,
}

/// The moves, in the order of their new ends. A heavier candidate takes its lines first.
pub fn settle(
    files: &Files,
    candidates: &[Candidate],
    mut pool: Pool,
    repeats: &Repeats,
) -> Result<Vec<Moved>> {
    let mut candidates = Vec::from_iter(candidates);
    candidates.retain(|it| Judge::new(it, &pool).may_be_move(repeats));
    add_outlines(files, &candidates)?;

    let mut by_files = FxHashMap::<_, Vec<Moved>>::default();
    for candidate in candidates {
        let (old_file, new_file) = (candidate.old_file, candidate.new_file);
        let others = by_files.entry((old_file, new_file)).or_default();
        if let Some(moved) = Judge::new(candidate, &pool).as_move(repeats)
            && !stays_in_function(&moved, &candidate.hunks)
            && !others.iter().any(|other| changed_places(&moved, other))
        {
            pool.old[old_file].taken.extend(moved.rows.old.clone());
            pool.new[new_file].taken.extend(moved.rows.new.clone());
            others.push(moved);
        }
    }
    let mut moves: Vec<_> = by_files.into_values().flatten().collect();
    moves.sort_by_key(|moved| (moved.new_file, moved.rows.new.start));
    for moved in &mut moves {
        let old = blank_lines_around(&mut pool.old[moved.old_file], &moved.rows.old);
        let new = blank_lines_around(&mut pool.new[moved.new_file], &moved.rows.new);
        for (old, new) in old.into_iter().zip(new) {
            let (rows, repeats) = (Hunk { old, new }, Vec::new());
            moved.proved.push(Proved { rows, repeats });
        }
    }
    Ok(moves)
}

/// Whether the lines only changed places with other statements of their function.
fn stays_in_function(moved: &Moved, hunks: &[Hunk]) -> bool {
    let holds_new_end = |function| overlap(&rows_in_new(hunks, function), &moved.rows.new);
    let held_old_end = |function| overlap(&rows_in_old(hunks, function), &moved.rows.old);
    moved.old_file == moved.new_file
        && (moved.old_functions.iter().any(holds_new_end)
            || moved.new_functions.iter().any(held_old_end))
}

/// Whether two moves between the same files are parts of one whole, in another order than before.
fn changed_places(moved: &Moved, other: &Moved) -> bool {
    let (own, others) = (&moved.rows, &other.rows);
    let share = |a: &[Range<usize>], b: &[Range<usize>]| a.iter().any(|it| b.contains(it));
    let are_of_one_function = share(&moved.old_functions, &other.old_functions)
        && share(&moved.new_functions, &other.new_functions);
    let near = own.old.start.saturating_sub(NEAR_ROWS)..own.old.end + NEAR_ROWS;
    let is_line_beside = own.old.len() == 1 && overlap(&near, &others.old);
    let have_crossed = (own.old.start < others.old.start) != (own.new.start < others.new.start);
    have_crossed && (are_of_one_function || is_line_beside)
}

/// Takes the blank lines that set one end of a move apart: those above it, and those below.
fn blank_lines_around(lines: &mut FreeLines, rows: &Range<usize>) -> [Range<usize>; 2] {
    let is_blank = |&row: &usize| lines.get(row).is_some_and(|line| line.is_blank);
    let above = (0..rows.start).rev().take_while(is_blank).count();
    let below = (rows.end..).take_while(is_blank).count();
    lines.taken.extend(rows.start - above..rows.end + below);
    [rows.start - above..rows.start, rows.end..rows.end + below]
}

struct Judge<'a> {
    candidate: &'a Candidate,
    old: &'a FreeLines<'a>,
    new: &'a FreeLines<'a>,
}

impl<'a> Judge<'a> {
    fn new(candidate: &'a Candidate, pool: &'a Pool) -> Judge<'a> {
        Judge {
            candidate,
            old: &pool.old[candidate.old_file],
            new: &pool.new[candidate.new_file],
        }
    }

    /// False if no more than one line with a word went to another place in its own file. Most
    /// candidates are such lines, and outlining their files would be slow.
    fn may_be_move(&self, repeats: &Repeats) -> bool {
        let candidate = self.candidate;
        let is_proved = Vec::from_iter(self.needed_repeats(repeats).iter().map(Option::is_some));
        let Some(extent) = self.extent(&is_proved) else {
            return false;
        };
        let mut proved_rows = 0;
        for index in extent {
            let unit = &candidate.units[index];
            if is_proved[index] && unit.has_word {
                proved_rows += unit.rows.old.len().max(unit.rows.new.len());
            }
        }
        candidate.old_file != candidate.new_file || proved_rows > 1
    }

    /// For each unit, the repeats that give its new lines, or `None` if none do.
    fn needed_repeats(&self, repeats: &Repeats) -> Vec<Option<Vec<usize>>> {
        let shift = self.usual_shift();
        let needs = |unit: &Unit| {
            let proof = unit.proof.as_ref()?;
            let is_level = proof.shift.is_none() || proof.shift == shift;
            repeats
                .needed_by(self.candidate.new_file, proof)
                .filter(|_| is_level)
        };
        self.candidate.units.iter().map(needs).collect()
    }

    fn as_move(&self, repeats: &Repeats) -> Option<Moved> {
        let candidate = self.candidate;
        let (old_outline, new_outline) = candidate.outlines()?;
        let mut needed = self.needed_repeats(repeats);
        let extent = self.extent(&Vec::from_iter(needed.iter().map(Option::is_some)))?;
        let (units, needed) = (&candidate.units[extent.clone()], &mut needed[extent]);
        let mut is_proved: Vec<_> = needed.iter().map(Option::is_some).collect();
        let is_visible: Vec<_> = units.iter().map(|it| self.is_visible(it)).collect();
        expose_hidden_failures(&mut is_proved, &is_visible);

        let (first, last) = (&units.first()?.rows, &units.last()?.rows);
        let rows = Hunk {
            old: first.old.start..last.old.end,
            new: first.new.start..last.new.end,
        };
        let (mut proved, mut changed) = (Vec::new(), Vec::<Hunk>::new());
        let mut above = (rows.old.start, rows.new.start);
        for (index, unit) in units.iter().enumerate() {
            let own = unit.rows.clone();
            // A blank line beside a change may be all that is left of a line.
            if is_proved[index] && is_proved[index.saturating_sub(1)] {
                proved.extend(self.blank_lines(above.0..own.old.start, above.1..own.new.start));
            }
            above = (own.old.end, own.new.end);
            match (needed[index].take(), changed.last_mut()) {
                // Lines that also stayed where they were are a copy.
                (Some(_), _) if !self.is_free(unit) => {}
                (Some(repeats), _) if is_proved[index] => {
                    proved.push(Proved { rows: own, repeats })
                }
                (Some(_), _) => {}
                (None, Some(last))
                    if (last.old.end, last.new.end) == (own.old.start, own.new.start) =>
                {
                    (last.old.end, last.new.end) = above;
                }
                (None, _) => changed.push(own),
            }
        }

        let weight = Weight::of(proved.iter().flat_map(|it| self.new.within(&it.rows.new)));
        let names = old_outline.names_in(&rows.old);
        let is_line_of_same_file = rows.old.len() == 1 && candidate.old_file == candidate.new_file;
        // A short function cannot spare a line and still be sizeable.
        let is_alike = changed.is_empty() || (changed.len() == 1 && weight.lacks_one_line());
        let is_definition = !names.is_empty() && is_alike && !is_line_of_same_file;
        let is_move = weight.is_sizeable() || (is_definition && weight.lines > 0);
        is_move.then(|| Moved {
            old_file: candidate.old_file,
            new_file: candidate.new_file,
            old_functions: old_outline.functions_around(&rows.old),
            new_functions: new_outline.functions_around(&rows.new),
            changes: changed.into_iter().map(|it| self.change(it)).collect(),
            rows,
            names,
            proved,
        })
    }

    /// A move may be indented as a whole. A line that is shifted otherwise has changed.
    fn usual_shift(&self) -> Option<i32> {
        let mut counts = FxHashMap::<i32, usize>::default();
        for unit in &self.candidate.units[self.candidate.core.clone()] {
            if let Some(shift) = unit.proof.as_ref().and_then(|proof| proof.shift) {
                *counts.entry(shift).or_default() += 1;
            }
        }
        let usual = counts
            .into_iter()
            .max_by_key(|&(shift, count)| (count, Reverse(shift.abs())));
        usual.map(|(shift, _)| shift)
    }

    /// The units of the move: from the first of the core that is proved to the last, and outwards
    /// for as long as the two ends are alike.
    fn extent(&self, is_proved: &[bool]) -> Option<Range<usize>> {
        let units = &self.candidate.units;
        let is_sure = |&index: &usize| {
            is_proved[index] && units[index].has_word && self.is_free(&units[index])
        };
        let first = self.candidate.core.clone().find(is_sure)?;
        let last = self.candidate.core.clone().rfind(is_sure)?;
        let is_alike = |&index: &usize| {
            let unit = &units[index];
            (is_proved[index] || unit.likeness >= Likeness::Most) && self.is_free(unit)
        };
        let above = (0..first).rev().take_while(is_alike).count();
        let below = (last + 1..units.len()).take_while(is_alike).count();
        Some(first - above..last + 1 + below)
    }

    /// Whether each line of the unit that has a word was deleted or added, and is not spoken for.
    fn is_free(&self, unit: &Unit) -> bool {
        let is_free = |lines: &FreeLines, end: &End, rows: &Range<usize>| {
            let mut texts = rows.clone().zip(end.lines(rows));
            texts.all(|(row, text)| {
                lines.get(row).is_some() || !text.contains(char::is_alphanumeric)
            })
        };
        is_free(self.old, &self.candidate.old, &unit.rows.old)
            && is_free(self.new, &self.candidate.new, &unit.rows.new)
    }

    fn is_visible(&self, unit: &Unit) -> bool {
        let mut lines = self
            .old
            .within(&unit.rows.old)
            .chain(self.new.within(&unit.rows.new));
        lines.next().is_some()
    }

    fn blank_lines(&self, old: Range<usize>, new: Range<usize>) -> Option<Proved> {
        let lines = Vec::from_iter(self.old.within(&old).chain(self.new.within(&new)));
        let is_blank = !lines.is_empty() && lines.iter().all(|line| line.is_blank);
        is_blank.then(|| Proved {
            rows: Hunk { old, new },
            repeats: Vec::new(),
        })
    }

    fn change(&self, rows: Hunk) -> Change {
        Change {
            removed: self.candidate.old.lines(&rows.old).to_vec(),
            added: self.candidate.new.lines(&rows.new).to_vec(),
            rows,
        }
    }
}
