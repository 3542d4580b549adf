//! Which new lines each old line became, where the diff could not say.
//!
//! `candidates` proposes links, `evidence` weighs each alone, and `chain` picks the path through
//! them that best pays for its gaps and jumps. A path suggests more links and shows which blocks
//! correspond, so the search is repeated. `blocks`, `rivals` and `disputes` correct what a link
//! weighed alone and a path chosen line by line cannot see.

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

const ROUNDS: usize = 4;
/// Rounds after the second change few lines, so they are not spent on more candidates than this.
const CROWD: usize = 50_000;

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
        for link in align(&old, &new, &term_ids, anchors)
            .iter()
            .filter(|link| !link.old.is_empty())
        {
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
    for _ in 0..if candidates.links.len() < CROWD {
        ROUNDS
    } else {
        2
    } {
        let mut links = if path.is_empty() {
            candidates.links.clone()
        } else {
            candidates.extend_along(&path);
            blocks::in_context(disputes.allowed(&candidates.links, &path), &path, old, new)
        };
        rivals::defer_to_favourites(&mut links, old.len(), new.len());
        let next = disputes.settle(chain::best_path(&links, &anchors.firm, old, new), old, new);
        if next
            .iter()
            .map(Link::lines)
            .eq(path.iter().map(Link::lines))
        {
            break;
        }
        path = next;
    }
    path
}
