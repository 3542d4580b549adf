//! What a whitespace-blind diff settles, and what it only suggests.

use std::ops::Range;

use super::diff::{Hunk, between, common, intern};
use super::text::{TrackedText, names};

/// At most this many lines at each end of a run of equal lines are doubted.
const DOUBT: usize = 12;

/// The lines that a diff finds equal.
///
/// A diff pairs any `}` with any other, so the ends of a run may be wrong. A run is trusted only
/// between its first and last landmark: a line with two or more names that occurs once in each
/// text.
pub struct Anchors {
    /// Every run of equal lines, in order.
    pub runs: Vec<Hunk>,
    /// The parts of them that are beyond doubt.
    pub firm: Vec<Hunk>,
    /// For each old line, how many times the two texts together have it.
    pub copies: Vec<u32>,
}

impl Anchors {
    pub fn new(old: &TrackedText, new: &TrackedText) -> Self {
        let input = intern(old.keys.iter().copied(), new.keys.iter().copied());
        let hunks = between(&input);
        let runs = common(&hunks, old.len(), new.len());
        let mut counts = vec![0_u32; input.interner.num_tokens() as usize];
        for token in input.before.iter().chain(&input.after) {
            counts[token.0 as usize] += 1;
        }
        let copies: Vec<_> = input
            .before
            .iter()
            .map(|token| counts[token.0 as usize])
            .collect();
        let doubtful = |&line: &usize| {
            !hunks.is_empty() && (copies[line] > 2 || names(old.lines[line]).nth(1).is_none())
        };
        let mut firm = Vec::new();
        for run in &runs {
            let head = run.old.clone().take(DOUBT).take_while(doubtful).count();
            let from_the_end = run.old.clone().rev();
            let tail = from_the_end.take(DOUBT).take_while(doubtful).count();
            if head + tail < run.old.len() {
                let inner = |lines: &Range<usize>| lines.start + head..lines.end - tail;
                firm.push(Hunk {
                    old: inner(&run.old),
                    new: inner(&run.new),
                });
            }
        }
        Anchors { runs, firm, copies }
    }

    /// Whether an old line and a new one have the same anchors above them.
    pub fn in_place(&self, from: usize, to: usize) -> bool {
        self.firm.partition_point(|run| run.old.end <= from)
            == self.firm.partition_point(|run| run.new.end <= to)
    }

    /// Where an old line is, if that is beyond doubt.
    pub fn settled(&self, line: usize) -> Option<usize> {
        through(&self.firm, line)
    }

    /// Where the diff puts an old line.
    pub fn suggested(&self, line: usize) -> Option<usize> {
        through(&self.runs, line)
    }
}

/// The new line that `runs` pair with an old one.
fn through(runs: &[Hunk], line: usize) -> Option<usize> {
    let run = runs.get(runs.partition_point(|run| run.old.end <= line))?;
    Some(run.new.start + line.checked_sub(run.old.start)?)
}
