//! The links worth considering: a bounded number for each line, so that the work is linear.

use rustc_hash::FxHashSet;

use super::link::Link;
use super::overlap::{Overlap, TermComparer};
use super::search::{LineIndex, Place};
use super::terms::TermIds;
use super::weighed::WeighedText;
use super::{evidence, reflow};
use crate::tracking::anchors::Anchors;
use crate::tracking::diff::Hunk;

/// About how many new lines an old one is compared with.
const USUAL_TRIES: usize = 16;
/// A split or a join is looked for only if this much of one line is in the other.
const MIN_REFLOW_CONTAINMENT: f32 = 0.4;

pub struct Candidates<'a> {
    /// In the order of their first old line.
    pub links: Vec<Link>,
    old: &'a WeighedText<'a>,
    new: &'a WeighedText<'a>,
    anchors: &'a Anchors,
    comparer: TermComparer,
    /// For each old line, the new ones that it was compared with.
    tried: Vec<Vec<usize>>,
    /// The splits and joins that were proposed.
    reflows: FxHashSet<Hunk>,
    /// The pairs of lines that `reflow::flow` has read on from.
    walked: FxHashSet<(usize, usize)>,
}

impl<'a> Candidates<'a> {
    pub fn new(
        old: &'a WeighedText,
        new: &'a WeighedText,
        term_ids: &TermIds,
        anchors: &'a Anchors,
    ) -> Self {
        let mut this = Candidates {
            links: Vec::new(),
            old,
            new,
            anchors,
            comparer: TermComparer::new(term_ids),
            tried: vec![Vec::new(); old.len()],
            reflows: FxHashSet::default(),
            walked: FxHashSet::default(),
        };
        let index = LineIndex::new(new, term_ids);
        for from in old.loose_lines() {
            this.tried[from].reserve(USUAL_TRIES);
            // The diff already paired this line, so only its copies are tried now. If the path
            // rejects the pair, `extend_along` looks further.
            if let Some(to) = anchors.suggested(from) {
                for to in index.equals(old.text.keys[from], to) {
                    this.consider(from, to);
                }
                continue;
            }
            let place = Place::on(&anchors.runs, from, old, new);
            let equals = index.equals(old.text.keys[from], place.expected());
            let lookalikes = index.lookalikes(old.line(from), place.expected());
            for to in equals.chain(place.beside()).chain(lookalikes) {
                this.consider(from, to);
            }
        }
        this.links.sort_by_key(|link| link.old.start);
        this
    }

    /// Adds the links that would continue a path, for the lines that are not already in an unbroken
    /// part of it.
    pub fn extend_along(&mut self, path: &[Link]) {
        let mut embedded = vec![false; self.old.len()];
        for links in path.windows(3) {
            if links[0].runs_into(&links[1]) && links[1].runs_into(&links[2]) {
                embedded[links[1].old.clone()].fill(true);
            }
        }
        let path: Vec<_> = path.iter().map(Link::lines).collect();
        for from in self.old.loose_lines().filter(|&from| !embedded[from]) {
            for to in Place::on(&path, from, self.old, self.new).beside() {
                self.consider(from, to);
            }
        }
        self.links.sort_by_key(|link| link.old.start);
    }

    /// Proposes a pair of lines, and any split or join that it is a part of.
    fn consider(&mut self, from: usize, to: usize) {
        if !self.new.is_loose(to) || self.tried[from].contains(&to) {
            return;
        }
        self.tried[from].push(to);
        let pair = Hunk {
            old: from..from + 1,
            new: to..to + 1,
        };
        let overlap = self.propose(pair.clone());
        let is_equal = self.old.text.keys[from] == self.new.text.keys[to];
        if is_equal || overlap.containment() < MIN_REFLOW_CONTAINMENT {
            return;
        }
        let flowed = reflow::flow(from, to, self.old, self.new, &mut self.walked);
        let grown = reflow::grow(pair, overlap, self.old, self.new, &mut self.comparer);
        for lines in [flowed, grown] {
            if lines.old.len() + lines.new.len() > 2 && self.reflows.insert(lines.clone()) {
                self.propose(lines);
            }
        }
    }

    fn propose(&mut self, lines: Hunk) -> Overlap {
        let overlap = self
            .comparer
            .in_any_order(self.old.terms(&lines.old), self.new.terms(&lines.new));
        let copies = self.anchors.copies[lines.old.clone()]
            .iter()
            .copied()
            .min()
            .unwrap_or(1);
        if let Some(evidence) = evidence::weigh(
            &lines,
            overlap,
            copies,
            self.old,
            self.new,
            &mut self.comparer,
        ) {
            self.links.push(Link {
                old: lines.old,
                new: lines.new,
                evidence,
            });
        }
        overlap
    }
}
