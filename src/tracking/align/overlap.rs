//! How much two runs of terms have in common.

use super::terms::{Class, TermIds, WeighedTerm};

/// Past this many pairs of terms, their order is not looked at.
const MOST_CELLS: usize = 2_500;
/// What a term that was only added or only cut costs, beside one that was replaced.
const SURPLUS: f32 = 0.35;

/// The weight that two runs of terms share, and the whole weight of each.
#[derive(Clone, Copy, Default)]
pub struct Overlap {
    pub shared: f32,
    pub old: f32,
    pub new: f32,
    pub shares_a_word: bool,
}

impl Overlap {
    /// From 0 to 1.
    pub fn similarity(self) -> f32 {
        self.share_of(self.old.min(self.new) + SURPLUS * (self.old - self.new).abs())
    }

    /// How much of the lighter run is in the heavier one, from 0 to 1.
    pub fn containment(self) -> f32 {
        self.share_of(self.old.min(self.new))
    }

    fn share_of(self, whole: f32) -> f32 {
        if whole > 0.0 {
            self.shared / whole
        } else {
            0.0
        }
    }
}

/// Compares terms, keeping its working memory between calls.
pub struct TermComparer {
    unmatched: Vec<f32>,
    row: Vec<f32>,
}

impl TermComparer {
    pub fn new(term_ids: &TermIds) -> Self {
        TermComparer {
            unmatched: vec![0.0; term_ids.len()],
            row: Vec::new(),
        }
    }

    /// What is shared in any order: an upper bound on `in_order`, in linear time.
    pub fn in_any_order(&mut self, old: &[WeighedTerm], new: &[WeighedTerm]) -> Overlap {
        let mut overlap = Overlap::default();
        for term in old {
            self.unmatched[term.id] += term.weight;
            overlap.old += term.weight;
        }
        for term in new {
            let shared = self.unmatched[term.id].min(term.weight);
            self.unmatched[term.id] -= shared;
            overlap.shared += shared;
            overlap.new += term.weight;
            overlap.shares_a_word |= term.class != Class::Mark && shared > 0.0;
        }
        old.iter().for_each(|term| self.unmatched[term.id] = 0.0);
        overlap
    }

    /// The weight of the heaviest common subsequence.
    pub fn in_order(&mut self, old: &[WeighedTerm], new: &[WeighedTerm]) -> f32 {
        if old.len() * new.len() > MOST_CELLS {
            return self.in_any_order(old, new).shared;
        }
        // Unlike `f32::max` this need not mind NaN, and is one instruction.
        let max = |a: f32, b: f32| if a > b { a } else { b };
        self.row.clear();
        self.row.resize(new.len(), 0.0);
        for a in old {
            let (mut diagonal, mut left) = (0.0, 0.0);
            for (b, cell) in new.iter().zip(&mut self.row) {
                let matched = if a.id == b.id {
                    diagonal + a.weight.min(b.weight)
                } else {
                    0.0
                };
                left = max(left, max(matched, *cell));
                diagonal = std::mem::replace(cell, left);
            }
        }
        self.row.last().copied().unwrap_or(0.0)
    }
}
