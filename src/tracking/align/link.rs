//! The unit of an alignment.

use std::ops::Range;

use crate::tracking::diff::Hunk;

/// The claim that some old lines became some new ones.
#[derive(Clone)]
pub struct Link {
    pub old: Range<usize>,
    pub new: Range<usize>,
    /// Roughly the log-odds of the claim, before looking at where the lines stand.
    pub evidence: f32,
}

impl Link {
    pub fn lines(&self) -> Hunk {
        Hunk {
            old: self.old.clone(),
            new: self.new.clone(),
        }
    }

    /// Whether `next` starts where this link ends, in both texts.
    pub fn runs_into(&self, next: &Link) -> bool {
        (self.old.end, self.new.end) == (next.old.start, next.new.start)
    }
}
