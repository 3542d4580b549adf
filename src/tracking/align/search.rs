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

/// An old line, between the two nearest points of a path. A point is an old line and a new one.
pub struct Place {
    line: usize,
    before: (usize, usize),
    after: (usize, usize),
}

impl Place {
    /// Any link of the line itself is passed over: it is what the search may replace.
    pub fn on(path: &[Hunk], line: usize, old: &WeighedText, new: &WeighedText) -> Place {
        let (passed, ahead) = path.split_at(path.partition_point(|link| link.old.end <= line));
        let ahead = &ahead[ahead.partition_point(|link| link.old.start <= line)..];
        let before = passed
            .last()
            .map_or((0, 0), |link| (link.old.end, link.new.end));
        let after = ahead.first().map_or((old.len(), new.len()), |link| {
            (link.old.start, link.new.start)
        });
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
            ..
        } = *self;
        before.1 + (line - before.0) * after.1.saturating_sub(before.1) / (after.0 - before.0)
    }

    /// The new lines next to the two points, and those as far from either as the old line is.
    pub fn beside(&self) -> impl Iterator<Item = usize> + use<> {
        let Place {
            line,
            before,
            after,
            ..
        } = *self;
        let level = [
            before.1 + (line - before.0),
            after.1.saturating_sub(after.0 - line),
        ];
        // Deep in a long gap, a line is unlikely to have ended up at its edge.
        let deep = (line - before.0).min(after.0 - line) > 2 * BESIDE;
        let beside = if deep { 0 } else { BESIDE };
        (before.1..before.1 + beside)
            .chain(after.1.saturating_sub(beside)..after.1)
            .chain(
                level
                    .into_iter()
                    .flat_map(|to| to.saturating_sub(1)..to + 2),
            )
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
        terms.iter().for_each(|term| counts[term.id] += 1);
        let starts = counts.into_iter().scan(0, |next, count| {
            Some(std::mem::replace(next, *next + count))
        });
        let mut by_term: Vec<_> = starts.map(|start| start..start).collect();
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
            .filter(move |entry| entry.0 == key)
            .map(|entry| entry.1)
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
            totals.select_nth_unstable_by(SHORTLIST, |a, b| {
                b.1.total_cmp(&a.1)
                    .then(a.0.abs_diff(near).cmp(&b.0.abs_diff(near)))
            });
        }
        totals.into_iter().take(SHORTLIST).map(|(line, _)| line)
    }
}
