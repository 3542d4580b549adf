//! One new line, two old ones that look like it: what is left of two copies of a block, say.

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

    /// The path, less links until no new line has two.
    ///
    /// Disputed links that follow each other win or lose together, by what the path would lose
    /// without them. Line by line, two copies of a block would each keep a part of the one that is
    /// left.
    pub fn settle(&mut self, path: Vec<Link>, old: &WeighedText, new: &WeighedText) -> Vec<Link> {
        let mut claims = vec![0_u8; new.len()];
        path.iter()
            .flat_map(|link| link.new.clone())
            .for_each(|line| claims[line] = claims[line].saturating_add(1));
        let disputed: Vec<_> = (0..path.len())
            .filter(|&at| path[at].new.clone().any(|line| claims[line] > 1))
            .collect();

        let follows = |&a: &usize, &b: &usize| {
            a + 1 == b && (path[a].new.end..path[a].new.end + SLACK).contains(&path[b].new.start)
        };
        let worth = |stretch: &[usize]| {
            let around = &path[stretch[0] - 1..=stretch[stretch.len() - 1] + 1];
            let evidence: f32 = stretch.iter().map(|&at| path[at].evidence).sum();
            let with: f32 = around
                .windows(2)
                .map(|links| cost(&links[0], &links[1], old, new))
                .sum();
            let without = cost(&around[0], &around[around.len() - 1], old, new);
            (evidence - with + without)
                / stretch.iter().map(|&at| path[at].new.len()).sum::<usize>() as f32
        };
        let mut stretches: Vec<_> = disputed
            .chunk_by(follows)
            .map(|stretch| (worth(stretch), stretch))
            .collect();
        stretches.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut taken, mut lost) = (vec![false; new.len()], vec![false; path.len()]);
        for &at in stretches.iter().flat_map(|(_, stretch)| *stretch) {
            let lines = path[at].new.clone();
            lost[at] = taken[lines.clone()].contains(&true);
            if !lost[at] {
                taken[lines.clone()].fill(true);
                self.lines[lines].fill(true);
            }
        }
        path.into_iter()
            .zip(lost)
            .filter_map(|(link, lost)| (!lost).then_some(link))
            .collect()
    }

    /// The links that leave each disputed line to the old lines that have it on `path`.
    pub fn allowed<'l>(&self, links: &'l [Link], path: &[Link]) -> impl Iterator<Item = &'l Link> {
        let mut holders = vec![None; self.lines.len()];
        for link in path {
            link.new
                .clone()
                .filter(|&line| self.lines[line])
                .for_each(|line| holders[line] = Some(link));
        }
        let holds = |link: &Link, holder: &Link| {
            holder.old.start < link.old.end && link.old.start < holder.old.end
        };
        links.iter().filter(move |link| {
            holders[link.new.clone()]
                .iter()
                .flatten()
                .all(|holder| holds(link, holder))
        })
    }
}
