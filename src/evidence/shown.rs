//! Telling whether the reviewer has been shown a hunk already, perhaps as part of another diff.

use std::collections::HashMap;
use std::ops::Range;

use crate::compare::{self, FileDiff, Hunk};
use crate::model::RelPath;
use crate::summary::Evidence;

/// The hunks of diffs that end at the work tree. They start at different times, so only their new
/// rows can be compared. Removed lines are compared by their text.
#[derive(Default)]
pub struct ShownLines {
    by_file: HashMap<RelPath, Vec<ShownHunk>>,
}

struct ShownHunk {
    added: Range<usize>,
    removed: Vec<Vec<u8>>,
}

impl ShownLines {
    pub fn add(&mut self, evidence: &Evidence) {
        for file in &evidence.files {
            for hunk in file.picked() {
                self.add_hunk(&file.diff, hunk);
            }
        }
    }

    pub fn add_hunk(&mut self, diff: &FileDiff, hunk: &Hunk) {
        let shown = ShownHunk {
            added: hunk.new.clone(),
            removed: diff.removed_lines(hunk).map(Vec::from).collect(),
        };
        let path = diff.file.path.clone();
        self.by_file.entry(path).or_default().push(shown);
    }

    /// Whether every line of a hunk was shown.
    pub fn covers(&self, diff: &FileDiff, hunk: &Hunk) -> bool {
        !self.lines_of(diff, hunk).concat().contains(&false)
    }

    /// For each line that a hunk removes, and each that it adds, whether it was shown.
    pub fn lines_of(&self, diff: &FileDiff, hunk: &Hunk) -> [Vec<bool>; 2] {
        let all = self.by_file.get(&diff.file.path).into_iter().flatten();
        let here: Vec<_> = all
            .filter(|it| compare::touches(&it.added, &hunk.new))
            .collect();
        // One line that was shown cannot stand for two equal ones.
        let mut unused = HashMap::<&[u8], usize>::new();
        for line in here.iter().flat_map(|shown| &shown.removed) {
            *unused.entry(line).or_default() += 1;
        }
        let mut take = |line: &[u8]| match unused.get_mut(line) {
            Some(count @ 1..) => {
                *count -= 1;
                true
            }
            _ => false,
        };
        let is_added = |row| here.iter().any(|shown| shown.added.contains(&row));
        let removed = diff.removed_lines(hunk).map(&mut take).collect();
        [removed, hunk.new.clone().map(is_added).collect()]
    }
}
