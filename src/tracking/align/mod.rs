//! Works out which new lines each old line became, where the diff could not say.
//!
//! `candidates` proposes links between old and new lines, and `evidence` scores each by its text.
//! `chain` then picks the path through the links whose evidence, less the cost of its gaps and
//! jumps, is highest. A path suggests more links and shows which blocks correspond, so the search
//! is repeated until the path stops changing.
//!
//! Three corrections look at more than one link: `blocks` at the enclosing block, `rivals` at a
//! better match elsewhere, and `disputes` at two old lines that claim one new line.

mod blocks;
mod candidates;
mod chain;
mod disputes;
mod evidence;
mod link;
mod outline;
mod overlap;
mod reflow;
mod rivals;
mod search;
mod terms;
mod weighed;

use std::ops::Range;

use super::anchors::Anchors;
use super::diff::Hunk;
use super::text::TrackedText;
use candidates::Candidates;
use disputes::Disputes;
use link::Link;
use terms::TermIds;
use weighed::WeighedText;

/// The most times that the search is run.
const PASSES: usize = 4;
/// From this many candidates on, it is run only `CROWDED_PASSES` times. Later passes change few
/// lines, and would be slow.
const CROWDED_FROM: usize = 50_000;
const CROWDED_PASSES: usize = 2;

pub struct Alignment {
    /// For each old line, the new lines that it is in now.
    pub targets: Vec<Option<Range<usize>>>,
    /// For each new line, whether an old one went there.
    pub taken: Vec<bool>,
    /// The links that lie between the same anchors in both texts, in the order of the old one.
    pub stayed: Vec<Hunk>,
}

impl Alignment {
    pub fn new(old: &TrackedText, new: &TrackedText, anchors: &Anchors) -> Self {
        let mut term_ids = TermIds::default();
        let mut old = WeighedText::new(
            old,
            anchors.firm.iter().map(|run| run.old.clone()),
            &mut term_ids,
        );
        let mut new = WeighedText::new(
            new,
            anchors.firm.iter().map(|run| run.new.clone()),
            &mut term_ids,
        );
        weighed::weigh_by_rarity(&mut old, &mut new, &term_ids);

        let mut alignment = Alignment {
            targets: vec![None; old.len()],
            taken: vec![false; new.len()],
            stayed: vec![],
        };
        let path = align(&old, &new, &term_ids, anchors);
        for link in path.iter().filter(|link| !link.old.is_empty()) {
            reflow::distribute(link, &old, &new, &mut alignment.targets[link.old.clone()]);
            alignment.taken[link.new.clone()].fill(true);
            if anchors.in_place(link.old.start, link.new.start) {
                alignment.stayed.push(link.lines());
            }
        }
        alignment
    }
}

fn align(old: &WeighedText, new: &WeighedText, term_ids: &TermIds, anchors: &Anchors) -> Vec<Link> {
    let mut candidates = Candidates::new(old, new, term_ids, anchors);
    let mut disputes = Disputes::new(new);
    let mut path = Vec::new();
    let passes = if candidates.links.len() < CROWDED_FROM {
        PASSES
    } else {
        CROWDED_PASSES
    };
    for _ in 0..passes {
        let mut links = if path.is_empty() {
            candidates.links.clone()
        } else {
            candidates.extend_along(&path);
            blocks::in_context(disputes.allowed(&candidates.links, &path), &path, old, new)
        };
        rivals::defer_to_favourites(&mut links, old.len(), new.len());
        let best = chain::best_path(&links, &anchors.firm, old, new);
        let next = disputes.settle(best, old, new);
        let is_stable = next
            .iter()
            .map(Link::lines)
            .eq(path.iter().map(Link::lines));
        if is_stable {
            break;
        }
        path = next;
    }
    path
}
