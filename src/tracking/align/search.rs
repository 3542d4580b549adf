//! Where to look for an old line: beside its neighbours, and wherever its rare terms are.

use std::ops::Range;

use super::terms::{TermIds, WeighedTerm};
use super::weighed::WeighedText;
use crate::tracking::diff::Hunk;
use crate::tracking::text::Key;

/// How many lines are tried on from the link before, and back from the link after.
const BESIDE: usize = 3;
/// How many of a line's terms are looked up, rarest first.
const PROBES: usize = 5;
/// How many of the lines that hold a term are looked at, nearest first.
const HOLDERS: usize = 12;
/// How many of the lines found that way are compared with it.
const SHORTLIST: usize = 4;
/// How many of its equals are tried above where it is expected, and how many below.
const EQUALS: usize = 3;

/// An old line, and the nearest linked points above and below it.
pub struct Place {
    line: usize,
    before: Point,
    after: Point,
}

/// An old line and the new line that it corresponds to.
#[derive(Clone, Copy)]
struct Point {
    old: usize,
    new: usize,
}

impl Place {
    /// Ignores the line's own link, since the search may replace it.
    pub fn on(path: &[Hunk], line: usize, old: &WeighedText, new: &WeighedText) -> Place {
        let (passed, ahead) = path.split_at(path.partition_point(|link| link.old.end <= line));
        let ahead = &ahead[ahead.partition_point(|link| link.old.start <= line)..];
        let before = match passed.last() {
            Some(link) => Point {
                old: link.old.end,
                new: link.new.end,
            },
            None => Point { old: 0, new: 0 },
        };
        let after = match ahead.first() {
            Some(link) => Point {
                old: link.old.start,
                new: link.new.start,
            },
            None => Point {
                old: old.len(),
                new: new.len(),
            },
        };
        Place {
            line,
            before,
            after,
        }
    }

    /// The new line that is the same share of the way from one point to the other.
    pub fn expected(&self) -> usize {
        let Place {
            line,
            before,
            after,
        } = *self;
        before.new
            + (line - before.old) * after.new.saturating_sub(before.new) / (after.old - before.old)
    }

    /// The new lines next to the two points, and those as far from either as the old line is.
    pub fn beside(&self) -> impl Iterator<Item = usize> + use<> {
        let Place {
            line,
            before,
            after,
        } = *self;
        let level = [
            before.new + (line - before.old),
            after.new.saturating_sub(after.old - line),
        ];
        // Deep in a long gap, a line is unlikely to have ended up at its edge.
        let deep = (line - before.old).min(after.old - line) > 2 * BESIDE;
        let beside = if deep { 0 } else { BESIDE };
        let at_edges =
            (before.new..before.new + beside).chain(after.new.saturating_sub(beside)..after.new);
        let around_level = level
            .into_iter()
            .flat_map(|to| to.saturating_sub(1)..to + 2);
        at_edges.chain(around_level)
    }
}

/// The loose new lines, by their keys and by the terms in them.
pub struct LineIndex {
    by_key: Vec<(Key, usize)>,
    /// The lines that hold each term, one term after another.
    holders: Vec<usize>,
    by_term: Vec<Range<usize>>,
}

impl LineIndex {
    pub fn new(new: &WeighedText, term_ids: &TermIds) -> Self {
        let mut by_key: Vec<_> = new
            .loose_lines()
            .map(|line| (new.text.keys[line], line))
            .collect();
        by_key.sort_unstable();

        let terms = new.terms(&(0..new.len()));
        let mut counts = vec![0; term_ids.len()];
        for term in terms {
            counts[term.id] += 1;
        }
        // Each term gets room for all its uses, and its range grows as that is filled.
        let mut by_term = Vec::with_capacity(counts.len());
        let mut start = 0;
        for count in counts {
            by_term.push(start..start);
            start += count;
        }
        let mut holders = vec![0; terms.len()];
        for line in new.loose_lines() {
            for term in new.line(line) {
                let filled = &mut by_term[term.id];
                if holders[filled.clone()].last() != Some(&line) {
                    holders[filled.end] = line;
                    filled.end += 1;
                }
            }
        }
        LineIndex {
            by_key,
            holders,
            by_term,
        }
    }

    /// The lines with this key that are nearest on either side.
    pub fn equals(&self, key: Key, near: usize) -> impl Iterator<Item = usize> {
        let (above, below) = self
            .by_key
            .split_at(self.by_key.partition_point(|&entry| entry < (key, near)));
        let nearest = above
            .iter()
            .rev()
            .take(EQUALS)
            .chain(below.iter().take(EQUALS));
        nearest
            .filter(move |&&(other, _)| other == key)
            .map(|&(_, line)| line)
    }

    /// The lines that share most of the rarest of `terms`.
    pub fn lookalikes(
        &self,
        terms: &[WeighedTerm],
        near: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut probes: Vec<_> = terms
            .iter()
            .map(|term| (term, &self.holders[self.by_term[term.id].clone()]))
            .filter(|(_, holders)| !holders.is_empty())
            .collect();
        probes.sort_unstable_by_key(|(term, holders)| (holders.len(), term.id));
        probes.dedup_by_key(|(term, _)| term.id);

        let mut votes = Vec::with_capacity(PROBES * HOLDERS);
        for (term, holders) in probes.into_iter().take(PROBES) {
            let end = (holders.partition_point(|&line| line < near) + HOLDERS / 2)
                .max(HOLDERS)
                .min(holders.len());
            votes.extend(
                holders[end.saturating_sub(HOLDERS)..end]
                    .iter()
                    .map(|&line| (line, term.weight)),
            );
        }
        votes.sort_by_key(|&(line, _)| line);
        let mut totals: Vec<(usize, f32)> = votes
            .chunk_by(|a, b| a.0 == b.0)
            .map(|votes| (votes[0].0, votes.iter().map(|vote| vote.1).sum()))
            .collect();
        if totals.len() > SHORTLIST {
            // The highest totals win, and of equal ones the nearest.
            totals.select_nth_unstable_by(SHORTLIST, |(a_line, a_total), (b_line, b_total)| {
                b_total
                    .total_cmp(a_total)
                    .then(a_line.abs_diff(near).cmp(&b_line.abs_diff(near)))
            });
        }
        totals.into_iter().take(SHORTLIST).map(|(line, _)| line)
    }
}
