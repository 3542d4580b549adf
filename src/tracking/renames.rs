//! Which added file is which vanished one.

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::key_index::KeyIndex;
use super::text::{Key, TrackedText, commented, is_visible};

/// The least share of two files that must be the same.
const SIMILAR: f32 = 0.5;
/// A line in more added files than this (a licence, a `}`) puts none of them on a shortlist. It
/// still counts when two files are compared in full.
const COMMON: usize = 32;
/// How many added files are compared in full with a vanished one.
const SHORTLIST: usize = 8;

/// One-to-one pairs of an index in `gone` and one in `added`: identical files first, then
/// the most similar.
pub fn renames(gone: &[&[u8]], added: &[&[u8]]) -> Vec<(usize, usize)> {
    if gone.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let old: Vec<_> = gone.par_iter().map(|text| Bag::new(text)).collect();
    let new: Vec<_> = added.par_iter().map(|text| Bag::new(text)).collect();
    let mut pairing = Pairing {
        pairs: Vec::new(),
        gone_free: old.iter().map(|bag| bag.size > 0).collect(),
        added_free: new.iter().map(|bag| bag.size > 0).collect(),
    };
    pairing.equal(gone, added);
    pairing.equal(&old, &new);
    pairing.similar(&old, &new);
    pairing.pairs.sort_unstable();
    pairing.pairs
}

struct Pairing {
    pairs: Vec<(usize, usize)>,
    /// For each file, whether it can still be paired. An empty one never can.
    gone_free: Vec<bool>,
    added_free: Vec<bool>,
}

struct Match {
    from: usize,
    to: usize,
    similarity: f32,
}

impl Pairing {
    fn equal<T: std::hash::Hash + Eq>(&mut self, gone: &[T], added: &[T]) {
        let mut waiting: FxHashMap<&T, VecDeque<usize>> = FxHashMap::default();
        for to in free(&self.added_free) {
            waiting.entry(&added[to]).or_default().push_back(to);
        }
        for from in free(&self.gone_free) {
            if let Some(to) = waiting.get_mut(&gone[from]).and_then(VecDeque::pop_front) {
                self.pair(from, to);
            }
        }
    }

    fn similar(&mut self, gone: &[Bag], added: &[Bag]) {
        // For each line, the added files that have it.
        let mut holders = Vec::new();
        for to in free(&self.added_free) {
            holders.extend(added[to].lines.iter().map(|&(key, _)| (key, to)));
        }
        let holders = KeyIndex::new(holders);
        let matches_of = |from: usize| {
            let shortlist = shortlist(&gone[from], &holders, added);
            shortlist.map(move |to| Match {
                from,
                to,
                similarity: gone[from].similarity(&added[to]),
            })
        };
        let unpaired = free(&self.gone_free).into_par_iter();
        let mut matches: Vec<_> = unpaired.flat_map_iter(matches_of).collect();
        matches.retain(|it| it.similarity >= SIMILAR);
        matches.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        for Match { from, to, .. } in matches {
            self.pair(from, to);
        }
    }

    fn pair(&mut self, from: usize, to: usize) {
        if self.gone_free[from] && self.added_free[to] {
            self.gone_free[from] = false;
            self.added_free[to] = false;
            self.pairs.push((from, to));
        }
    }
}

fn free(flags: &[bool]) -> Vec<usize> {
    (0..flags.len()).filter(|&at| flags[at]).collect()
}

/// The added files that share the most of their uncommon lines with `bag`.
fn shortlist(bag: &Bag, holders: &KeyIndex, added: &[Bag]) -> impl Iterator<Item = usize> {
    let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
    for (key, size) in &bag.lines {
        let files = holders.places(*key);
        if files.len() > COMMON {
            continue;
        }
        for to in files {
            *shared.entry(to).or_default() += size;
        }
    }
    let mut ranked: Vec<_> = shared
        .into_iter()
        .map(|(to, size)| (size as f32 / (bag.size + added[to].size) as f32, to))
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().take(SHORTLIST).map(|(_, to)| to)
}

/// A file's distinct lines in key order, each with the visible bytes that it accounts for.
#[derive(PartialEq, Eq, Hash)]
struct Bag {
    lines: Vec<(Key, usize)>,
    size: usize,
}

impl Bag {
    fn new(text: &[u8]) -> Bag {
        let TrackedText { lines, keys, .. } = TrackedText::new(text);
        // A licence at the top would make any two short files alike, so its lines weigh little.
        let in_header =
            |line: &[u8]| commented(line).is_some() || !line.iter().any(u8::is_ascii_alphanumeric);
        let header = lines.iter().take_while(|line| in_header(line)).count();
        let size = |at: usize| {
            if at < header {
                1
            } else {
                lines[at].iter().filter(|&&byte| is_visible(byte)).count()
            }
        };
        let mut all: Vec<_> = (0..lines.len()).map(|at| (keys[at], size(at))).collect();
        all.sort_unstable();
        let mut lines: Vec<(Key, usize)> = Vec::new();
        for (key, size) in all {
            match lines.last_mut() {
                Some((last_key, total)) if *last_key == key => *total += size,
                _ => lines.push((key, size)),
            }
        }
        Bag {
            size: lines.iter().map(|(_, size)| size).sum(),
            lines,
        }
    }

    fn similarity(&self, other: &Bag) -> f32 {
        let mut shared = 0;
        for &(key, size) in &self.lines {
            if let Ok(at) = other.lines.binary_search_by_key(&key, |&(key, _)| key) {
                let (_, other_size) = other.lines[at];
                shared += size.min(other_size);
            }
        }
        2.0 * shared as f32 / (self.size + other.size) as f32
    }
}
