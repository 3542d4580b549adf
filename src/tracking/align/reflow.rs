//! Lines that were split, joined or wrapped anew.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::link::Link;
use super::overlap::{Overlap, TermComparer};
use super::terms::WeighedTerm;
use super::weighed::WeighedText;
use crate::tracking::diff::{Hunk, between, common, intern};
use crate::tracking::text::starts_with_closer;

/// The most lines of one side in a link that `flow` finds, and in one that `grow` finds.
const MOST_FLOWED: usize = 200;
const MOST_GROWN: usize = 12;
/// How many terms before and after a line break identify it.
const SEAM: usize = 2;
/// How much of a line must be in another for it to be a piece of that one.
const MOSTLY: f32 = 0.55;

/// Reads on from two lines for as long as a line break on one side falls inside a line of the
/// other. Stops at a pair of lines in `walked`, which an earlier call has read on from.
pub fn flow(
    from: usize,
    to: usize,
    old: &WeighedText,
    new: &WeighedText,
    walked: &mut FxHashSet<(usize, usize)>,
) -> Hunk {
    let mut was = Reader::at(old, from);
    let mut now = Reader::at(new, to);
    while was.line - from < MOST_FLOWED
        && now.line - to < MOST_FLOWED
        && !walked.contains(&(was.line, now.line))
    {
        let pair = (was.line, now.line);
        if !was.break_inside(&mut now) && !now.break_inside(&mut was) {
            break;
        }
        walked.insert(pair);
    }
    Hunk {
        old: from..was.line + 1,
        new: to..now.line + 1,
    }
}

struct Reader<'a> {
    side: &'a WeighedText<'a>,
    line: usize,
    /// What is left of the line.
    rest: &'a [WeighedTerm],
}

impl<'a> Reader<'a> {
    fn at(side: &'a WeighedText, line: usize) -> Self {
        Reader {
            side,
            line,
            rest: side.line(line),
        }
    }

    /// Moves both readers past this one's next line break, if the other has the same terms with no
    /// break between them.
    fn break_inside(&mut self, other: &mut Reader) -> bool {
        if !self.side.is_loose(self.line + 1) {
            return false;
        }
        let next = Reader::at(self.side, self.line + 1);
        let Some(at) = seam(self.rest, next.rest, other.rest) else {
            return false;
        };
        other.rest = &other.rest[at..];
        *self = next;
        true
    }
}

/// Where in `unbroken` the end of `above` meets the start of `below`.
fn seam(above: &[WeighedTerm], below: &[WeighedTerm], unbroken: &[WeighedTerm]) -> Option<usize> {
    if above.is_empty() || below.is_empty() {
        return None;
    }
    let agree = |a: &[WeighedTerm], b: &[WeighedTerm]| a.iter().zip(b).all(|(a, b)| a.id == b.id);
    let tail = &above[above.len().saturating_sub(SEAM)..];
    let head = &below[..below.len().min(SEAM)];
    // If the lines agree up to the break, only that place is tried. In a table the same terms meet
    // at many places, and the wrong one could be picked.
    let places = if agree(above, unbroken) {
        above.len()..above.len() + 1
    } else {
        tail.len()..unbroken.len()
    };
    places
        .filter(|&at| {
            at < unbroken.len()
                && agree(tail, &unbroken[at - tail.len()..])
                && agree(head, &unbroken[at..])
        })
        .min_by_key(|at| at.abs_diff(above.len()))
}

/// Adds to the lighter line of a pair those of its neighbours that are mostly in the heavier one.
/// This finds a split or a join that came with edits at the very breaks.
pub fn grow(
    pair: Hunk,
    overlap: Overlap,
    old: &WeighedText,
    new: &WeighedText,
    comparer: &mut TermComparer,
) -> Hunk {
    if overlap.containment() < MOSTLY || !overlap.shares_a_word {
        pair
    } else if overlap.new < overlap.old {
        Hunk {
            new: pieces(old.terms(&pair.old), new, pair.new, comparer),
            old: pair.old,
        }
    } else {
        Hunk {
            old: pieces(new.terms(&pair.new), old, pair.old, comparer),
            new: pair.new,
        }
    }
}

/// `lines`, and as many around them as go on to spell out `whole`.
fn pieces(
    whole: &[WeighedTerm],
    side: &WeighedText,
    mut lines: Range<usize>,
    comparer: &mut TermComparer,
) -> Range<usize> {
    let mut adds = |line: usize, lines: &Range<usize>| {
        if !side.is_loose(line) || lines.len() == MOST_GROWN {
            return false;
        }
        let alone = comparer.in_any_order(whole, side.line(line));
        let needed = MOSTLY * alone.new;
        let wider = lines.start.min(line)..lines.end.max(line + 1);
        alone.shared > needed
            && comparer.in_order(whole, side.terms(&wider))
                - comparer.in_order(whole, side.terms(lines))
                > needed
    };
    // Almost any line holds a `)`. So a line above that starts with a closing bracket counts only
    // if `whole` starts with the same one.
    let first = |terms: &[WeighedTerm]| terms.first().map(|term| term.id);
    let may_lead = |line: usize| {
        !starts_with_closer(side.text.lines[line]) || first(side.line(line)) == first(whole)
    };
    while adds(lines.end, &lines) {
        lines.end += 1;
    }
    while lines.start > 0 && may_lead(lines.start - 1) && adds(lines.start - 1, &lines) {
        lines.start -= 1;
    }
    lines
}

/// Gives each old line of a link the new lines that its terms are in.
pub fn distribute(
    link: &Link,
    old: &WeighedText,
    new: &WeighedText,
    targets: &mut [Option<Range<usize>>],
) {
    if !old.is_loose(link.old.start) {
        for (target, to) in targets.iter_mut().zip(link.new.clone()) {
            *target = Some(to..to + 1);
        }
        return;
    }
    if link.old.len() == 1 || link.new.len() == 1 {
        targets.fill(Some(link.new.clone()));
        return;
    }
    let id = |term: &WeighedTerm| term.id;
    let hunks = between(&intern(
        old.terms(&link.old).iter().map(id),
        new.terms(&link.new).iter().map(id),
    ));
    let old_lines = line_of_each_term(old, link.old.clone());
    let new_lines = line_of_each_term(new, link.new.clone());
    for run in common(&hunks, old_lines.len(), new_lines.len()) {
        for (old_term, new_term) in run.old.zip(run.new) {
            let to = new_lines[new_term];
            let target = &mut targets[old_lines[old_term] - link.old.start];
            target.get_or_insert(to..to).end = to + 1;
        }
    }
}

fn line_of_each_term(text: &WeighedText, lines: Range<usize>) -> Vec<usize> {
    lines
        .flat_map(|line| std::iter::repeat_n(line, text.line(line).len()))
        .collect()
}
