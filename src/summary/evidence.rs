//! The hunks that bear on a comment. `evidence/` chooses them.

use std::ops::Range;

use crate::compare::mechanical::Mechanical;
use crate::compare::{FileDiff, Hunk, touches};
use crate::model::{Reach, RelPath};

#[derive(Default)]
pub struct Evidence {
    /// The comment's own file comes first.
    pub files: Vec<FileEvidence>,
    /// Why there may be more than this, or nothing to go by at all.
    pub unknown: Option<String>,
    /// The closest of the changes that count, but that are shown with other comments instead.
    pub left_out: Option<Reach>,
    /// Why the picked changes are too little to bear out a claim, if they are.
    pub shortfall: Option<Reach>,
    /// Empty unless the evidence is to be shown.
    pub mechanical: Mechanical,
}

pub struct FileEvidence {
    pub diff: FileDiff,
    /// For each of the file's hunks, how it bears on the comment, if it does.
    pub picks: Vec<Option<Reach>>,
    /// How the file's change that has no hunk bears on the comment, as for a binary file.
    pub note_pick: Option<Reach>,
    /// The hunks that were picked for their place, such as those that a reply points to.
    pub pointed: Vec<Hunk>,
    /// `None` unless the comment is on lines of this file.
    pub own: Option<OwnLines>,
}

/// A comment's 0-based rows on each side of a diff. Lines that are not there are an empty range.
pub struct OwnLines {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Evidence {
    pub fn of(files: Vec<FileEvidence>) -> Evidence {
        Evidence {
            files,
            ..Evidence::default()
        }
    }

    pub fn unknown(why: impl Into<String>) -> Evidence {
        Evidence {
            unknown: Some(why.into()),
            ..Evidence::default()
        }
    }

    /// How the closest change bears on the comment. `None` if nothing does.
    pub fn reach(&self) -> Option<Reach> {
        let files = self.files.iter();
        let picks = files.flat_map(|file| file.picks.iter().chain([&file.note_pick]));
        let closest = picks.chain([&self.left_out]).flatten().min();
        self.shortfall.or(closest.copied())
    }

    /// Whether nothing was done about the comment. False where the evidence is unknown.
    pub fn is_lacking(&self) -> bool {
        self.unknown.is_none() && self.reach().is_none_or(|it| it >= Reach::OthersLines)
    }

    pub fn file_mut(&mut self, path: &RelPath) -> Option<&mut FileEvidence> {
        self.files.iter_mut().find(|it| it.diff.file.path == *path)
    }
}

impl FileEvidence {
    pub fn new(diff: FileDiff, picks: Vec<Option<Reach>>) -> FileEvidence {
        FileEvidence {
            diff,
            picks,
            note_pick: None,
            pointed: Vec::new(),
            own: None,
        }
    }

    pub fn with_own_lines(self, own: OwnLines) -> FileEvidence {
        let own = Some(own);
        FileEvidence { own, ..self }
    }

    /// Also counts a change that has no hunk, if the file has one.
    pub fn with_note(self, reach: Reach) -> FileEvidence {
        let note_pick = self.diff.has_change_beside_hunks().then_some(reach);
        FileEvidence { note_pick, ..self }
    }

    /// Picks the hunks that touch `rows` of the new side or, with no rows, all that changed.
    pub fn pick_touching(&mut self, rows: Option<Range<usize>>, reach: Reach) {
        let closer = |pick: Option<Reach>| Some(pick.map_or(reach, |pick| pick.min(reach)));
        for (hunk, pick) in self.diff.hunks.iter().zip(&mut self.picks) {
            if rows.as_ref().is_none_or(|rows| touches(&hunk.new, rows)) {
                *pick = closer(*pick);
                self.pointed.push(hunk.clone());
            }
        }
        if rows.is_none() && self.diff.has_change_beside_hunks() {
            self.note_pick = closer(self.note_pick);
        }
    }

    pub fn picked(&self) -> impl Iterator<Item = &Hunk> {
        let all = self.diff.hunks.iter().zip(&self.picks);
        all.filter_map(|(hunk, pick)| pick.and(Some(hunk)))
    }

    /// The picked hunks that are not on another comment's lines.
    pub fn bearing_out(&self) -> impl Iterator<Item = &Hunk> {
        let all = self.diff.hunks.iter().zip(&self.picks);
        let bears_out = |pick: &Option<Reach>| pick.is_some_and(|it| it < Reach::OthersLines);
        all.filter_map(move |(hunk, pick)| bears_out(pick).then_some(hunk))
    }

    pub fn other_hunks(&self) -> usize {
        self.picks.iter().filter(|pick| pick.is_none()).count()
    }

    /// How many lines a hunk on the commented lines changes outside them. 0 for any other hunk.
    pub fn beyond(&self, hunk: &Hunk) -> usize {
        let Some(own) = &self.own else { return 0 };
        let outside = |side: &Range<usize>, own: &Range<usize>| {
            side.clone().filter(|row| !own.contains(row)).count()
        };
        let old = outside(&hunk.old, &own.old);
        let new = outside(&hunk.new, &own.new);
        let is_on_own_lines = old < hunk.old.len() || new < hunk.new.len();
        // If the commented lines were deleted, the lines that replaced them do not count.
        let new = if own.new.is_empty() { 0 } else { new };
        if is_on_own_lines { old.max(new) } else { 0 }
    }
}
