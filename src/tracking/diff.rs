//! Plain diffs, in time that stays near-linear.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, IndentHeuristic, IndentLevel, InternedInput, Interner, Token};
use rustc_hash::FxHashMap;

use super::text::lines;
use crate::model::Side;

const TAB_WIDTH: u8 = 8;

/// imara-diff is quadratic in the length of a *monotonous* stretch, one whose shared lines are all
/// frequent. So it is given no such stretch longer than this.
const MAX_MONOTONOUS: usize = 4_000;

/// The 0-based rows `old` were replaced by the rows `new`. One of the two may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Hunk {
    pub fn rows_on(&self, side: Side) -> Range<usize> {
        match side {
            Side::Old => self.old.clone(),
            Side::New => self.new.clone(),
        }
    }
}

/// A line diff in which whitespace counts, but not CRLF against LF, a byte order mark or a missing
/// final newline. Changes are shown by `compare/`, where those count too.
pub fn hunks(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    if old == new {
        return Vec::new();
    }
    line_hunks(&intern(lines(old), lines(new)), Algorithm::Myers)
}

/// The hunks between two sequences of lines, shifted to where git's indent heuristic puts them.
pub fn line_hunks(input: &InternedInput<&[u8]>, algorithm: Algorithm) -> Vec<Hunk> {
    let indent =
        |token| IndentLevel::for_ascii_line(input.interner[token].iter().copied(), TAB_WIDTH);
    compare(input, algorithm, |diff, old, new| {
        diff.postprocess_with(old, new, IndentHeuristic::new(indent))
    })
}

/// The hunks between two sequences of anything.
pub fn between<T>(input: &InternedInput<T>) -> Vec<Hunk> {
    compare(input, Algorithm::Myers, |_, _, _| ())
}

pub fn intern<T: Hash + Eq>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> InternedInput<T> {
    let interner = Interner::new(old.size_hint().0.max(256));
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner,
    };
    input.update_before(old);
    input.update_after(new);
    input
}

/// The stretches that `hunks` leave alone, in sequences of these lengths.
pub fn common(hunks: &[Hunk], old_len: usize, new_len: usize) -> Vec<Hunk> {
    let end = Hunk {
        old: old_len..old_len,
        new: new_len..new_len,
    };
    let mut runs = Vec::new();
    let (mut old_start, mut new_start) = (0, 0);
    for hunk in hunks.iter().chain([&end]) {
        if old_start < hunk.old.start {
            runs.push(Hunk {
                old: old_start..hunk.old.start,
                new: new_start..hunk.new.start,
            });
        }
        (old_start, new_start) = (hunk.old.end, hunk.new.end);
    }
    runs
}

/// Diffs the input a piece at a time, cut where one piece would take too long. `tidy` may shift
/// the hunks of each.
fn compare<T>(
    input: &InternedInput<T>,
    algorithm: Algorithm,
    tidy: impl Fn(&mut Diff, &[Token], &[Token]),
) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut diff = Diff::default();
    let mut pieces = vec![Hunk {
        old: 0..input.before.len(),
        new: 0..input.after.len(),
    }];
    while let Some(piece) = pieces.pop() {
        let old = &input.before[piece.old.clone()];
        let new = &input.after[piece.new.clone()];
        if let Some((old_cut, new_cut)) = cut(old, new) {
            let (old_cut, new_cut) = (piece.old.start + old_cut, piece.new.start + new_cut);
            pieces.push(Hunk {
                old: old_cut..piece.old.end,
                new: new_cut..piece.new.end,
            });
            pieces.push(Hunk {
                old: piece.old.start..old_cut,
                new: piece.new.start..new_cut,
            });
            continue;
        }
        diff.compute_with(algorithm, old, new, input.interner.num_tokens());
        tidy(&mut diff, old, new);
        for hunk in diff.hunks() {
            let shifted =
                |range: Range<u32>, by| by + range.start as usize..by + range.end as usize;
            let old = shifted(hunk.before, piece.old.start);
            let new = shifted(hunk.after, piece.new.start);
            match hunks.last_mut() {
                Some(last) if last.old.end == old.start => {
                    last.old.end = old.end;
                    last.new.end = new.end;
                }
                _ => hunks.push(Hunk { old, new }),
            }
        }
    }
    hunks
}

/// Where to cut two sequences, if they hold too long a monotonous stretch: halfway through the
/// items that they share, not counting a common start and end.
fn cut(old: &[Token], new: &[Token]) -> Option<(usize, usize)> {
    if old.len().max(new.len()) <= MAX_MONOTONOUS {
        return None;
    }
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let sides = [old, new].map(|side| &side[head..side.len() - tail]);
    let mut counts: FxHashMap<Token, [usize; 2]> = FxHashMap::default();
    for (side, tokens) in sides.iter().enumerate() {
        for &token in *tokens {
            counts.entry(token).or_default()[side] += 1;
        }
    }
    let uses_opposite = |side: usize, token: &Token| counts[token][1 - side];
    let monotonous = |side: usize| {
        // A stretch ends at an item that the other side has, but only a few times.
        let rare = 1..sides[side].len().isqrt().min(1024) / 2;
        let mut stretches = sides[side].split(|token| rare.contains(&uses_opposite(side, token)));
        stretches.any(|stretch| {
            stretch.len() > MAX_MONOTONOUS
                && stretch.iter().any(|token| uses_opposite(side, token) > 0)
        })
    };
    let middle = |side: usize| {
        let shared: Vec<_> = (0..sides[side].len())
            .filter(|&at| uses_opposite(side, &sides[side][at]) > 0)
            .collect();
        head + shared[(shared.len() - 1) / 2] + 1
    };
    if !monotonous(0) && !monotonous(1) {
        return None;
    }
    // A cut at the very end would give the same piece again.
    let cut = (middle(0), middle(1));
    (cut != (old.len(), new.len())).then_some(cut)
}
