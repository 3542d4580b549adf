//! Which changed lines are mechanical: explained exactly by a move, a repeat or a format.
//!
//! `atoms` reads a text for what has a meaning, `units` lines two passages up, and a `proof` says
//! what it takes to get one unit's new lines from its old ones. `in_place` and `moves` choose the
//! passages, `repeats` decides which replacements are rules, and `report` gathers the edits.
//! Likeness only ever chooses what to compare. `doc/reading.md` has the rules.

mod atoms;
mod changed_lines;
mod edit;
mod files;
mod in_place;
mod moves;
mod proof;
mod repeats;
mod report;
#[cfg(test)]
mod tests;
mod units;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

pub use self::edit::{Change, Edit, EditId, EditKind, Place, Span};
use self::files::Files;
use self::in_place::Survey;
use self::moves::{FreeLines, Pool};
use self::repeats::Repeats;
use self::report::Report;
use super::{Diff, FileDiff};
use crate::model::{RelPath, Side};

/// The mechanical edits of one comparison. It holds no text but that of its examples and changes.
#[derive(Default)]
pub struct Mechanical {
    edits: BTreeMap<EditId, Edit>,
    files: HashMap<RelPath, FileMarks>,
}

#[derive(Default)]
struct FileMarks {
    old: FxHashMap<usize, Mark>,
    new: FxHashMap<usize, Mark>,
}

#[derive(Clone, Copy)]
enum Mark {
    ExplainedBy(EditId),
    ChangedOnTheWay(EditId),
}

impl Mechanical {
    pub fn of(diff: &Diff) -> Result<Mechanical> {
        Mechanical::among(&[], Some(diff))
    }

    /// Among `files` and the other files of `diff`.
    pub fn among(files: &[&FileDiff], diff: Option<&Diff>) -> Result<Mechanical> {
        let files = Files::new(files, diff);
        let surveys = files.map(Survey::of)?;
        let mut proofs = Vec::new();
        for (file, survey) in surveys.iter().enumerate() {
            proofs.extend(survey.proofs().map(|proof| (file, proof)));
        }

        // Moves are sought among the lines that nothing explains yet, and may add to the repeats.
        let pool = free_lines(&surveys, &Repeats::among(&proofs));
        let candidates = moves::candidates(&files, &pool)?;
        for candidate in &candidates {
            proofs.extend(candidate.proofs().map(|proof| (candidate.new_file, proof)));
        }
        let repeats = Repeats::among(&proofs);
        let moves = moves::settle(
            &files,
            &candidates,
            free_lines(&surveys, &repeats),
            &repeats,
        )?;
        Report::new(&surveys, &repeats, moves).finish(&files)
    }

    /// Does one file's share of the work ahead, for a caller that has just parsed the file. In a
    /// large change, its syntax would be forgotten by the time that all files are compared.
    pub fn prepare(file: &FileDiff) {
        Survey::of(file);
    }

    /// The moves, then the repeats from the most frequent down, then the format.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.values()
    }

    /// The edit that explains a deleted line of the old side, or an added line of the new.
    /// `path` is the name that the diff lists the file by.
    pub fn explaining(&self, path: &RelPath, side: Side, row: usize) -> Option<&Edit> {
        match self.mark(path, side, row)? {
            Mark::ExplainedBy(id) => self.edits.get(&id),
            Mark::ChangedOnTheWay(_) => None,
        }
    }

    /// The move that has this line among its `changes`.
    pub fn move_that_changed(&self, path: &RelPath, side: Side, row: usize) -> Option<&Edit> {
        match self.mark(path, side, row)? {
            Mark::ChangedOnTheWay(id) => self.edits.get(&id),
            Mark::ExplainedBy(_) => None,
        }
    }

    /// The edit that explains a line, or the move that changed it.
    pub fn edit_with(&self, path: &RelPath, side: Side, row: usize) -> Option<&Edit> {
        let (Mark::ExplainedBy(id) | Mark::ChangedOnTheWay(id)) = self.mark(path, side, row)?;
        self.edits.get(&id)
    }

    /// How many of a file's deleted and added lines are mechanical.
    pub fn lines_in(&self, path: &RelPath) -> usize {
        let file = self.files.get(path).into_iter();
        let marks = file.flat_map(|it| it.old.values().chain(it.new.values()));
        marks
            .filter(|it| matches!(it, Mark::ExplainedBy(_)))
            .count()
    }

    fn mark(&self, path: &RelPath, side: Side, row: usize) -> Option<Mark> {
        let file = self.files.get(path)?;
        match side {
            Side::Old => file.old.get(&row).copied(),
            Side::New => file.new.get(&row).copied(),
        }
    }
}

fn free_lines<'a>(surveys: &'a [Arc<Survey>], repeats: &Repeats) -> Pool<'a> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for (file, survey) in surveys.iter().enumerate() {
        let [old_taken, new_taken] = survey.settled_rows(file, repeats);
        old.push(FreeLines {
            changed: &survey.old,
            taken: old_taken,
        });
        new.push(FreeLines {
            changed: &survey.new,
            taken: new_taken,
        });
    }
    Pool { old, new }
}
