//! Settles which of two old lines gets a new line that looks like both. This happens when one of
//! two copies of a block is deleted.

use super::chain::cost;
use super::link::Link;
use super::weighed::WeighedText;

/// Disputed links still follow each other with fewer new lines than this between them.
const SLACK: usize = 4;

/// The new lines that a path has ever come to twice.
pub struct Disputes {
    lines: Vec<bool>,
}

impl Disputes {
    pub fn new(new: &WeighedText) -> Self {
        Disputes {
            lines: vec![false; new.len()],
        }
    }

    /// Drops links from the path until no new line has two.
    ///
    /// Disputed links that follow each other win or lose together. If each were judged alone, two
    /// copies of a block would each keep a part of the one that is left.
    pub fn settle(&mut self, path: Vec<Link>, old: &WeighedText, new: &WeighedText) -> Vec<Link> {
        let mut claims = vec![0_u8; new.len()];
        for line in path.iter().flat_map(|link| link.new.clone()) {
            claims[line] = claims[line].saturating_add(1);
        }
        let is_disputed = |link: &Link| link.new.clone().any(|line| claims[line] > 1);
        let disputed: Vec<_> = (0..path.len())
            .filter(|&at| is_disputed(&path[at]))
            .collect();

        let follows = |&a: &usize, &b: &usize| {
            a + 1 == b && (path[a].new.end..path[a].new.end + SLACK).contains(&path[b].new.start)
        };
        let mut stretches: Vec<_> = disputed
            .chunk_by(follows)
            .map(|stretch| (worth(stretch, &path, old, new), stretch))
            .collect();
        stretches.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let mut taken = vec![false; new.len()];
        let mut lost = vec![false; path.len()];
        for &at in stretches.iter().flat_map(|(_, stretch)| *stretch) {
            let lines = path[at].new.clone();
            lost[at] = taken[lines.clone()].contains(&true);
            if !lost[at] {
                taken[lines.clone()].fill(true);
                self.lines[lines].fill(true);
            }
        }
        let mut kept = Vec::with_capacity(path.len());
        for (at, link) in path.into_iter().enumerate() {
            if !lost[at] {
                kept.push(link);
            }
        }
        kept
    }

    /// The links that do not reopen a dispute: a disputed line stays with the old lines that have
    /// it on `path`.
    pub fn allowed<'l>(&self, links: &'l [Link], path: &[Link]) -> impl Iterator<Item = &'l Link> {
        let mut holders = vec![None; self.lines.len()];
        for link in path {
            for line in link.new.clone() {
                if self.lines[line] {
                    holders[line] = Some(link);
                }
            }
        }
        let shares_old_lines = |link: &Link, holder: &Link| {
            holder.old.start < link.old.end && link.old.start < holder.old.end
        };
        links.iter().filter(move |link| {
            holders[link.new.clone()]
                .iter()
                .flatten()
                .all(|holder| shares_old_lines(link, holder))
        })
    }
}

/// The score that `path` would lose without the links at these indices, for each of their new
/// lines.
fn worth(stretch: &[usize], path: &[Link], old: &WeighedText, new: &WeighedText) -> f32 {
    let around = &path[stretch[0] - 1..=stretch[stretch.len() - 1] + 1];
    let evidence: f32 = stretch.iter().map(|&at| path[at].evidence).sum();
    let cost_with: f32 = around
        .windows(2)
        .map(|links| cost(&links[0], &links[1], old, new))
        .sum();
    let cost_without = cost(&around[0], &around[around.len() - 1], old, new);
    let lines: usize = stretch.iter().map(|&at| path[at].new.len()).sum();
    (evidence - cost_with + cost_without) / lines as f32
}
