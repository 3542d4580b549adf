//! Telling whether the reviewer has been shown a hunk already, perhaps as part of another diff.

use std::collections::HashMap;
use std::ops::Range;

use crate::compare::{self, FileDiff, Hunk};
use crate::model::{Comment, CommentId, Reach, RelPath};
use crate::summary::Evidence;

/// The hunks of diffs that end at the work tree. They start at different times, so only their new
/// rows can be compared. Removed lines are compared by their text.
#[derive(Default)]
pub struct ShownLines {
    by_file: HashMap<RelPath, Vec<ShownHunk>>,
    /// The files whose change beside their hunks was shown.
    notes: Vec<(RelPath, ShownFor)>,
}

/// The comment that a change is evidence of.
pub struct ShownFor {
    pub id: CommentId,
    /// How many lines it changes beyond that comment's own.
    pub beyond: usize,
    /// The lowest rank is the nearest. A comment on lines comes before one on the whole file, and
    /// then the closer reach decides.
    rank: (bool, Reach),
}

struct ShownHunk {
    added: Range<usize>,
    removed: Vec<Vec<u8>>,
    shown_for: Option<ShownFor>,
}

impl ShownLines {
    pub fn add(&mut self, comment: &Comment, evidence: &Evidence) {
        self.add_for(&comment.id, comment.path.is_some(), evidence);
    }

    /// A comment that is on no file is near nothing, unless a reply points there.
    pub fn add_for(&mut self, id: &CommentId, is_on_file: bool, evidence: &Evidence) {
        for file in &evidence.files {
            let shown_for = |beyond, reach| ShownFor {
                id: id.clone(),
                beyond,
                rank: (file.own.is_none(), reach),
            };
            for (hunk, pick) in file.diff.hunks.iter().zip(&file.picks) {
                if let Some(reach) = *pick {
                    let is_near = is_on_file || file.pointed.contains(hunk);
                    let comment = is_near.then(|| shown_for(file.beyond(hunk), reach));
                    self.add_hunk(&file.diff, hunk, comment);
                }
            }
            if is_on_file && let Some(reach) = file.note_pick {
                self.notes
                    .push((file.diff.file.path.clone(), shown_for(0, reach)));
            }
        }
    }

    pub fn add_hunk(&mut self, diff: &FileDiff, hunk: &Hunk, shown_for: Option<ShownFor>) {
        let shown = ShownHunk {
            shown_for,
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
        let here = self.touching(diff, hunk);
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

    /// The comment that a hunk is nearest to, or with no hunk the file's change beside its hunks.
    pub fn nearest(&self, diff: &FileDiff, hunk: Option<&Hunk>) -> Option<&ShownFor> {
        let Some(hunk) = hunk else {
            let in_file = self.notes.iter().filter(|it| it.0 == diff.file.path);
            return in_file.map(|(_, it)| it).min_by_key(|it| it.rank);
        };
        let touching = self.touching(diff, hunk).into_iter();
        touching
            .flat_map(|it| &it.shown_for)
            .min_by_key(|it| it.rank)
    }

    fn touching(&self, diff: &FileDiff, hunk: &Hunk) -> Vec<&ShownHunk> {
        let all = self.by_file.get(&diff.file.path).into_iter().flatten();
        all.filter(|it| compare::touches(&it.added, &hunk.new))
            .collect()
    }
}
