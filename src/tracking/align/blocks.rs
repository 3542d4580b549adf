//! Judges a link by the blocks that its lines are in. A `}` or a `return nil` has nothing else to
//! tell it from its copies.

use super::evidence::PLAIN;
use super::link::Link;
use super::weighed::WeighedText;

/// Evidence for a line whose block is the same in both texts, and for one that closes that block.
const SAME: f32 = 0.5;
const CLOSES_SAME: f32 = 2.0;
/// Evidence for a line in another block.
const OTHER: f32 = -1.5;
/// A line with no name in it loses all its evidence in another block, unless a neighbour moved
/// there with it.
const STRAY: f32 = -PLAIN - 0.6;

/// The links, each with its evidence raised or lowered by whether `path` links the heads of its two
/// blocks.
pub fn in_context<'l>(
    links: impl Iterator<Item = &'l Link>,
    path: &[Link],
    old: &WeighedText,
    new: &WeighedText,
) -> Vec<Link> {
    let mut linked = vec![None; old.len()];
    for link in path {
        linked[link.old.clone()].fill(Some(link));
    }
    let context = BlockContext { linked, old, new };
    links
        .map(|link| Link {
            evidence: link.evidence + context.evidence(link),
            ..link.clone()
        })
        .collect()
}

struct BlockContext<'a> {
    /// For each old line, its link on the path.
    linked: Vec<Option<&'a Link>>,
    old: &'a WeighedText<'a>,
    new: &'a WeighedText<'a>,
}

impl BlockContext<'_> {
    fn evidence(&self, link: &Link) -> f32 {
        let old_head = self.old.outline.heads[link.old.start];
        let new_head = self.new.outline.heads[link.new.start];
        let closes = self.old.outline.closers[link.old.start];
        if self.correspond(old_head, new_head) {
            return match old_head {
                _ if closes => CLOSES_SAME,
                Some(_) => SAME,
                // The top level is too large a block to say anything.
                None => 0.0,
            };
        }
        if !closes && self.differ_by_one_level(old_head, new_head) {
            0.0
        } else if self.old.is_plain(&link.old) && (closes || !self.moved_with_neighbour(link)) {
            STRAY
        } else {
            OTHER
        }
    }

    /// Whether a block was only put around the line, or taken from around it.
    fn differ_by_one_level(&self, old_head: Option<usize>, new_head: Option<usize>) -> bool {
        self.correspond(old_head, self.new.outline.around(new_head))
            || self.correspond(self.old.outline.around(old_head), new_head)
    }

    /// Whether the line above came along, or the first line of the block that this line opens.
    fn moved_with_neighbour(&self, link: &Link) -> bool {
        let from = link.old.start;
        let to = link.new.start;
        if self.correspond(from.checked_sub(1), to.checked_sub(1)) {
            return true;
        }
        let opens_block = self.old.outline.heads.get(from + 1) == Some(&Some(from));
        opens_block && self.correspond(Some(from + 1), Some(to + 1))
    }

    /// Whether the path takes an old line to a new one. `None` stands for the top of a text.
    fn correspond(&self, from: Option<usize>, to: Option<usize>) -> bool {
        let (Some(from), Some(to)) = (from, to) else {
            return from == to;
        };
        let Some(link) = self.linked[from] else {
            return false;
        };
        if self.old.is_loose(from) {
            link.new.contains(&to)
        } else {
            // A settled run pairs its lines one to one.
            link.new.start + (from - link.old.start) == to
        }
    }
}
