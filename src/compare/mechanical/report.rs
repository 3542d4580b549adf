//! Gathering what was proved into edits.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use bstr::ByteSlice;

use super::edit::{Change, Edit, EditId, EditKind, Place, Span};
use super::files::Files;
use super::in_place::{Proved, Survey};
use super::moves::Moved;
use super::repeats::Repeats;
use super::{Mark, Mechanical};
use crate::compare::FileDiff;
use crate::model::{Line, Lines};
use crate::tracking::Hunk;

const FORMAT: EditId = EditId {
    kind: EditKind::Format,
    number: 1,
};

pub struct Report<'a> {
    surveys: &'a [Arc<Survey>],
    repeats: &'a Repeats,
    /// Of the repeats that some mechanical line needs.
    repeat_ids: BTreeMap<usize, EditId>,
    found: Mechanical,
}

/// The indexes of the files that have the old and the new lines.
type FilePair = (usize, usize);

impl<'a> Report<'a> {
    pub fn new(surveys: &'a [Arc<Survey>], repeats: &'a Repeats, moves: Vec<Moved>) -> Report<'a> {
        let mut in_place = Vec::new();
        for (file, survey) in surveys.iter().enumerate() {
            let proved = survey.proved(file, repeats);
            in_place.extend(proved.into_iter().map(|it| (file, it)));
        }
        let moved = moves.iter().flat_map(|it| &it.proved);
        let proved = in_place.iter().map(|(_, it)| it).chain(moved);
        let needed = proved.flat_map(|it| it.repeats.iter().copied()).collect();

        let mut report = Report {
            surveys,
            repeats,
            repeat_ids: BTreeMap::new(),
            found: Mechanical::default(),
        };
        report.add_repeats(needed);
        for (file, proved) in &in_place {
            report.add_in_place(*file, proved);
        }
        for (number, moved) in (1..).zip(moves) {
            report.add_move(number, moved);
        }
        report
    }

    /// Adds what needs the texts once more.
    pub fn finish(mut self, files: &Files) -> Result<Mechanical> {
        for edit in self.found.edits.values_mut() {
            edit.places.sort_by(|a, b| {
                (&a.new.path, a.new.rows.start).cmp(&(&b.new.path, b.new.rows.start))
            });
        }
        if self.repeat_ids.is_empty() {
            return Ok(self.found);
        }
        let looks = files.map(|file| (self.examples(file), self.remaining(file)))?;
        for (survey, (examples, remaining)) in self.surveys.iter().zip(looks) {
            for (id, example) in examples {
                self.edit(id).example = Some(example);
            }
            for (id, row) in remaining {
                self.edit(id)
                    .remaining
                    .push((survey.file.path.clone(), row));
            }
        }
        Ok(self.found)
    }

    fn add_repeats(&mut self, needed: BTreeSet<usize>) {
        for (number, repeat) in (1..).zip(needed) {
            let kind = EditKind::Repeat;
            let id = EditId { kind, number };
            let forms = self.repeats.forms(repeat);
            let (old, new) = (forms.old.trim().as_bstr(), forms.new.trim().as_bstr());
            let title = match new.is_empty() {
                true => format!("{old} → (nothing)"),
                false => format!("{old} → {new}"),
            };
            self.repeat_ids.insert(repeat, id);
            self.found.edits.insert(id, Edit::new(id, title));
        }
    }

    fn add_in_place(&mut self, file: usize, proved: &Proved) {
        let files = (file, file);
        let id = match proved.repeats.last() {
            Some(rarest) => self.repeat_ids[rarest],
            None => {
                let format = || Edit::new(FORMAT, "formatting".into());
                self.found.edits.entry(FORMAT).or_insert_with(format);
                self.add_place(FORMAT, files, &proved.rows);
                FORMAT
            }
        };
        self.add_proved(id, files, proved);
    }

    fn add_move(&mut self, number: usize, moved: Moved) {
        let kind = EditKind::Move;
        let (id, files) = (EditId { kind, number }, (moved.old_file, moved.new_file));
        let what = match &moved.names[..] {
            [] => format!("{} lines", moved.rows.new.len()),
            [name] => name.clone(),
            [first, second] => format!("{first} and {second}"),
            [first, others @ ..] => format!("{first} and {} more", others.len()),
        };
        let from = &self.surveys[moved.old_file].file.old_path;
        let to = &self.surveys[moved.new_file].file.path;
        let from_line = Line::from_row(moved.rows.old.start);
        let to_line = Line::from_row(moved.rows.new.start);
        let title = format!("{what}: {from}:{from_line} → {to}:{to_line}");
        self.found.edits.insert(id, Edit::new(id, title));
        self.add_place(id, files, &moved.rows);
        for proved in &moved.proved {
            self.add_proved(id, files, proved);
        }
        for change in &moved.changes {
            self.mark(files, &change.rows, Mark::ChangedOnTheWay(id));
        }
        self.edit(id).changes = moved.changes;
    }

    fn add_proved(&mut self, id: EditId, files: FilePair, proved: &Proved) {
        let lines = self.mark(files, &proved.rows, Mark::ExplainedBy(id));
        self.edit(id).lines += lines;
        for repeat in &proved.repeats {
            self.add_place(self.repeat_ids[repeat], files, &proved.rows);
        }
    }

    /// Lines of the format that follow each other are one place.
    fn add_place(&mut self, id: EditId, (old_file, new_file): FilePair, rows: &Hunk) {
        let span = |file: usize, rows: &Range<usize>| Span {
            path: self.surveys[file].file.path.clone(),
            rows: rows.clone(),
        };
        let (old, new) = (span(old_file, &rows.old), span(new_file, &rows.new));
        let follows = |above: &Span, below: &Span| {
            above.path == below.path && above.rows.end == below.rows.start
        };
        let places = &mut self.edit(id).places;
        match places.last_mut() {
            Some(last) if id == FORMAT && follows(&last.old, &old) && follows(&last.new, &new) => {
                (last.old.rows.end, last.new.rows.end) = (old.rows.end, new.rows.end);
            }
            _ => places.push(Place { old, new }),
        }
    }

    /// Marks the changed lines among `rows` that have no mark yet, and counts them.
    fn mark(&mut self, (old_file, new_file): FilePair, rows: &Hunk, mark: Mark) -> usize {
        let (old, new) = (&self.surveys[old_file], &self.surveys[new_file]);
        let mut count = 0;
        let sides = [
            (old, old.old.within(&rows.old), true),
            (new, new.new.within(&rows.new), false),
        ];
        for (survey, lines, is_old) in sides {
            let file = self.found.files.entry(survey.file.path.clone());
            let file = file.or_default();
            let marks = if is_old { &mut file.old } else { &mut file.new };
            let before = marks.len();
            for line in lines {
                marks.entry(line.row).or_insert(mark);
            }
            count += marks.len() - before;
        }
        count
    }

    /// The example of each repeat whose first place within one file is in this one.
    fn examples(&self, file: &FileDiff) -> Vec<(EditId, Change)> {
        let texts = |text: &[u8], rows: &Range<usize>| {
            let lines = Lines::new(text);
            Vec::from_iter(rows.clone().map(|row| lines.decoded(row).into_owned()))
        };
        let mut examples = Vec::new();
        for id in self.repeat_ids.values() {
            let mut places = self.found.edits[id].places.iter();
            let first = places.find(|it| it.old.path == it.new.path);
            if let Some(Place { old, new }) = first.filter(|it| it.new.path == file.file.path) {
                let example = Change {
                    rows: Hunk {
                        old: old.rows.clone(),
                        new: new.rows.clone(),
                    },
                    removed: texts(&file.old_text, &old.rows),
                    added: texts(&file.new_text, &new.rows),
                };
                examples.push((*id, example));
            }
        }
        examples
    }

    /// The rows of a file's new text that have a repeat's old form.
    fn remaining(&self, file: &FileDiff) -> BTreeSet<(EditId, usize)> {
        let mut remaining = BTreeSet::new();
        for (row, line) in file.new_text.lines().enumerate() {
            for repeat in self.repeats.old_forms_in(line) {
                remaining.extend(self.repeat_ids.get(&repeat).map(|&id| (id, row)));
            }
        }
        remaining
    }

    fn edit(&mut self, id: EditId) -> &mut Edit {
        let edit = self.found.edits.get_mut(&id);
        edit.expect("an edit is added before its lines")
    }
}
