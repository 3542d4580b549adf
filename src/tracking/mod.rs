//! Old text and new text to where a range went. No I/O. `doc/tracking.md` describes the method.

mod align;
mod anchors;
mod arrivals;
mod diff;
mod key_index;
mod nesting;
mod pair;
mod quote;
mod renames;
mod sameness;
#[cfg(test)]
mod tests;
mod text;
mod tracked;

use std::collections::BTreeSet;
use std::sync::OnceLock;

pub use arrivals::{Arrivals, Destinations};
pub use diff::{Hunk, between, hunks, intern, line_hunks};
pub use quote::find_quote;
pub use renames::renames;
pub use tracked::Tracked;

use crate::model::{Code, LineRange};
use pair::Pair;
use text::{TrackedText, lines};

/// Follows ranges from one text to another. Build it once for a pair of texts: it keeps what it
/// works out.
pub struct Tracker<'a> {
    old: &'a [u8],
    new: &'a [u8],
    /// The number of rows, if the texts are the same.
    unchanged_height: Option<usize>,
    pair: OnceLock<Pair<'a>>,
}

impl<'a> Tracker<'a> {
    pub fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        Tracker {
            old,
            new,
            unchanged_height: (old == new).then(|| lines(old).count()),
            pair: OnceLock::new(),
        }
    }

    /// The answer is always inside the new text, or on line 1 of an empty one.
    pub fn track(&self, range: LineRange) -> Tracked {
        if self
            .unchanged_height
            .is_some_and(|height| range.end().row() < height)
        {
            return Tracked {
                range,
                code: Code::Unchanged,
            };
        }
        let pair = self.pair();
        pair.follow(range.rows()).unwrap_or_else(|| {
            let row = pair.row_in_place_of(range.rows());
            Tracked::at(row..row + 1, Code::Deleted)
        })
    }

    /// Where a range that `track` calls deleted arrived in another file, with a confidence to
    /// compare between files.
    pub fn moved_to(&self, range: LineRange, arrivals: &Arrivals) -> Option<(Tracked, f32)> {
        arrivals.find(self.pair(), range.rows())
    }

    /// The files of `destinations` that have any of the lines that left from in or near `range`.
    pub fn leads(&self, range: LineRange, destinations: &Destinations) -> BTreeSet<usize> {
        destinations.leads(self.pair(), range.rows())
    }

    /// Where a deleted range most likely arrived among the `allowed` files of `destinations`, with
    /// that file's index.
    pub fn destination(
        &self,
        range: LineRange,
        destinations: &Destinations,
        allowed: impl Fn(usize) -> bool,
    ) -> Option<(usize, Tracked)> {
        let mut best = None;
        let mut best_confidence = 0.0;
        for file in self.leads(range, destinations) {
            if allowed(file)
                && let Some((tracked, confidence)) = self.moved_to(range, &destinations.files[file])
                && confidence >= best_confidence
            {
                best = Some((file, tracked));
                best_confidence = confidence;
            }
        }
        best
    }

    fn pair(&self) -> &Pair<'a> {
        self.pair
            .get_or_init(|| Pair::new(TrackedText::new(self.old), TrackedText::new(self.new)))
    }
}
