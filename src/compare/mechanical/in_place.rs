//! The lines that stayed where they were, and are explained by a format or by repeats.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::atoms::Source;
use super::changed_lines::ChangedLines;
use super::proof::Proof;
use super::repeats::Repeats;
use super::units::{Likeness, Unit, expose_hidden_failures, units};
use crate::compare::hunks::{close_groups, span};
use crate::compare::per_file::FileMemo;
use crate::compare::{ChangedFile, FileDiff};
use crate::model::Side;
use crate::tracking::Hunk;

/// Unchanged lines that are compared along with a group of hunks. A statement may start in them.
const MARGIN: usize = 3;

/// The atoms of a passage take some tens of times its size.
const MAX_PASSAGE_BYTES: usize = 1 << 20;

/// What is kept of a file, which is much less than its texts.
pub struct Survey {
    pub file: ChangedFile,
    pub old: ChangedLines,
    pub new: ChangedLines,
    passages: Vec<Passage>,
    /// Whether both sides were parsed. Otherwise there is no format.
    knows_layout: bool,
}

/// A group of hunks, with the lines between and around them.
struct Passage {
    rows: Hunk,
    units: Vec<Unit>,
}

/// Lines that are mechanical.
pub struct Proved {
    pub rows: Hunk,
    /// The most frequent comes first.
    pub repeats: Vec<usize>,
}

impl Survey {
    pub fn of(diff: &FileDiff) -> Arc<Survey> {
        static RECENT: FileMemo<Survey> = FileMemo::empty();
        RECENT.get_or_make(diff, (), || Survey::new(diff))
    }

    fn new(diff: &FileDiff) -> Survey {
        let (old, new) = (Source::new(diff, Side::Old), Source::new(diff, Side::New));
        let mut survey = Survey {
            file: diff.file.clone(),
            old: ChangedLines::of(&old, diff.hunks.iter().map(|it| &it.old)),
            new: ChangedLines::of(&new, diff.hunks.iter().map(|it| &it.new)),
            passages: Vec::new(),
            knows_layout: false,
        };
        for group in close_groups(&diff.hunks) {
            let changed = span(group);
            let above = MARGIN.min(changed.old.start).min(changed.new.start);
            let below = MARGIN.min(old.row_count() - changed.old.end);
            let rows = Hunk {
                old: changed.old.start - above..changed.old.end + below,
                new: changed.new.start - above..changed.new.end + below,
            };
            let size = old.lines(&rows.old).len().max(new.lines(&rows.new).len());
            if survey.could_be_mechanical(group) && size <= MAX_PASSAGE_BYTES {
                if survey.passages.is_empty() {
                    Source::parse_both(&old, &new);
                }
                let units = units(&old, &new, &rows);
                survey.passages.push(Passage { rows, units });
                survey.knows_layout = old.is_read_like(&new);
            }
        }
        survey
    }

    /// The proofs that would explain changed lines, if their replacements turn out to be repeats.
    pub fn proofs(&self) -> impl Iterator<Item = &Proof> {
        let changed = self.units().filter(|unit| self.has_changed(&unit.rows));
        changed.filter_map(|unit| unit.proof.as_ref())
    }

    /// The mechanical lines of this file, which has the index `file`.
    pub fn proved(&self, file: usize, repeats: &Repeats) -> Vec<Proved> {
        let passages = self.passages.iter();
        let proved = passages.flat_map(|passage| self.proved_in(passage, file, repeats));
        proved.collect()
    }

    /// The changed rows of each side that no move can explain, since they stayed in their place.
    /// That includes lines that only went into or out of a Python block.
    pub fn settled_rows(&self, file: usize, repeats: &Repeats) -> [FxHashSet<usize>; 2] {
        let proved = self.proved(file, repeats);
        let is_paired = |unit: &&Unit| unit.likeness == Likeness::All && unit.has_word;
        let paired = self.units().filter(is_paired).map(|unit| &unit.rows);
        let mut settled = [FxHashSet::default(), FxHashSet::default()];
        for rows in proved.iter().map(|it| &it.rows).chain(paired) {
            settled[0].extend(rows.old.clone());
            settled[1].extend(rows.new.clone());
        }
        settled
    }

    fn units(&self) -> impl Iterator<Item = &Unit> {
        self.passages.iter().flat_map(|passage| &passage.units)
    }

    /// Words that were only added, or only deleted, need no parsing to be ruled out.
    fn could_be_mechanical(&self, group: &[Hunk]) -> bool {
        let has_old = group.iter().any(|hunk| !hunk.old.is_empty());
        let has_new = group.iter().any(|hunk| !hunk.new.is_empty());
        let has_no_word =
            |hunk: &Hunk| !self.old.has_word(&hunk.old) && !self.new.has_word(&hunk.new);
        (has_old && has_new) || group.iter().any(has_no_word)
    }

    fn has_changed(&self, rows: &Hunk) -> bool {
        !self.old.within(&rows.old).is_empty() || !self.new.within(&rows.new).is_empty()
    }

    fn proved_in(&self, passage: &Passage, file: usize, repeats: &Repeats) -> Vec<Proved> {
        let units = &passage.units;
        let is_changed: Vec<_> = units.iter().map(|it| self.has_changed(&it.rows)).collect();
        let needs = |(unit, &is_changed): (&Unit, &bool)| {
            let proof = unit.proof.as_ref();
            let proof = proof.filter(|it| it.shift.unwrap_or(0) == 0)?;
            match is_changed {
                true => repeats.needed_by(file, proof),
                false => proof.replacements.is_empty().then(Vec::new),
            }
        };
        let needed: Vec<_> = units.iter().zip(&is_changed).map(needs).collect();
        let mut is_proved: Vec<_> = needed.iter().map(Option::is_some).collect();
        expose_hidden_failures(&mut is_proved, &is_changed);
        drop_stray_marks(&mut is_proved, units);

        let mut proved = Vec::new();
        // The rows after the last unit, if that was proved.
        let mut gap_start = Some((passage.rows.old.start, passage.rows.new.start));
        for (index, (unit, repeats)) in units.iter().zip(needed).enumerate() {
            let rows = unit.rows.clone();
            let Some(repeats) = repeats.filter(|_| is_proved[index]) else {
                gap_start = None;
                continue;
            };
            if let Some((old, new)) = gap_start.replace((rows.old.end, rows.new.end)) {
                proved.extend(self.blank_lines(old..rows.old.start, new..rows.new.start));
            }
            let is_identical = unit.proof.as_ref().is_some_and(|it| it.is_identical);
            let is_format = self.knows_layout && !is_identical;
            // Lines whose source also stayed as it was are a copy.
            let is_copy = self.old.has_word(&rows.old) != self.new.has_word(&rows.new);
            if is_changed[index] && !is_copy && (is_format || !repeats.is_empty()) {
                proved.push(Proved { rows, repeats });
            }
        }
        if let Some((old, new)) = gap_start.filter(|_| !units.is_empty()) {
            let end = &passage.rows;
            proved.extend(self.blank_lines(old..end.old.end, new..end.new.end));
        }
        proved
    }

    /// The rows between two units of code, if all that changed there is blank.
    fn blank_lines(&self, old: Range<usize>, new: Range<usize>) -> Option<Proved> {
        let changed = [self.old.within(&old), self.new.within(&new)].concat();
        let is_blank = !changed.is_empty() && changed.iter().all(|line| line.is_blank);
        is_blank.then(|| Proved {
            rows: Hunk { old, new },
            repeats: Vec::new(),
        })
    }
}

/// A closing brace amid rewritten lines matches another only by chance.
fn drop_stray_marks(is_proved: &mut [bool], units: &[Unit]) {
    let mut start = 0;
    for stretch in is_proved.chunk_by_mut(|a, b| a == b) {
        let end = start + stretch.len();
        let is_enclosed = start > 0 && end < units.len();
        if is_enclosed && !units[start..end].iter().any(|unit| unit.has_word) {
            stretch.fill(false);
        }
        start = end;
    }
}
