//! A run of similar lines must not take a line from its better match just by being in order.

use super::evidence::LOCAL;
use super::link::Link;

/// The most that a link loses to a favourite on either side.
const MAX_PENALTY: f32 = 2.0;

/// Lowers the evidence for each link that would part two lines which are each other's best match.
pub fn defer_to_favourites(links: &mut [Link], old_len: usize, new_len: usize) {
    let best = Best::of(links.iter(), old_len, new_len);
    let is_favourite = |link: &&Link| {
        link.evidence > LOCAL && best.at(link).iter().all(|&best| best == link.evidence)
    };
    let favourites = Best::of(links.iter().filter(is_favourite), old_len, new_len);
    for link in links {
        let [old, new] = favourites
            .at(link)
            .map(|favourite| (favourite - link.evidence).clamp(0.0, MAX_PENALTY));
        link.evidence -= old + new;
    }
}

/// The most evidence of any link that starts on each line.
struct Best {
    old: Vec<f32>,
    new: Vec<f32>,
}

impl Best {
    fn of<'l>(links: impl Iterator<Item = &'l Link>, old_len: usize, new_len: usize) -> Best {
        let mut best = Best {
            old: vec![f32::MIN; old_len],
            new: vec![f32::MIN; new_len],
        };
        for link in links {
            let [old, new] = best.at(link);
            best.old[link.old.start] = old.max(link.evidence);
            best.new[link.new.start] = new.max(link.evidence);
        }
        best
    }

    fn at(&self, link: &Link) -> [f32; 2] {
        [self.old[link.old.start], self.new[link.new.start]]
    }
}
