//! Which added file is which vanished one.

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::text::{Key, TrackedText, commented, is_visible};

/// The least share of two files that must be the same.
const SIMILAR: f32 = 0.5;
/// A line in more added files than this (a licence, a `}`) suggests none of them. It counts once one is suggested.
const COMMON: usize = 32;
/// How many suggested files are compared in full with a vanished one.
const SHORTLIST: usize = 8;

/// One-to-one pairs of an index in `gone` and one in `added`: identical files first, then the most similar.
pub fn renames(gone: &[&[u8]], added: &[&[u8]]) -> Vec<(usize, usize)> {
    if gone.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let [old, new] = [gone, added].map(|texts| {
        texts
            .par_iter()
            .map(|text| Bag::new(text))
            .collect::<Vec<_>>()
    });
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
    gone_free: Vec<bool>,
    added_free: Vec<bool>,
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
        let mut holders: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for to in free(&self.added_free) {
            for &key in added[to].lines.iter().map(|(key, _)| key) {
                holders.entry(key).or_default().push(to);
            }
        }
        let mut scored: Vec<_> = (free(&self.gone_free).into_par_iter())
            .flat_map_iter(|from| {
                shortlist(&gone[from], &holders, added)
                    .map(move |to| (gone[from].similarity(&added[to]), from, to))
            })
            .filter(|&(similarity, ..)| similarity >= SIMILAR)
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, from, to) in scored {
            self.pair(from, to);
        }
    }

    fn pair(&mut self, from: usize, to: usize) {
        if self.gone_free[from] && self.added_free[to] {
            (self.gone_free[from], self.added_free[to]) = (false, false);
            self.pairs.push((from, to));
        }
    }
}

fn free(flags: &[bool]) -> Vec<usize> {
    (0..flags.len()).filter(|&at| flags[at]).collect()
}

fn shortlist(
    bag: &Bag,
    holders: &FxHashMap<Key, Vec<usize>>,
    added: &[Bag],
) -> impl Iterator<Item = usize> {
    let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
    for (key, size) in &bag.lines {
        for &to in holders
            .get(key)
            .filter(|files| files.len() <= COMMON)
            .into_iter()
            .flatten()
        {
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
        // A licence at the top would make any two short files alike.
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
        let lines: Vec<_> = all
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|line| line.1).sum()))
            .collect();
        Bag {
            size: lines.iter().map(|(_, size)| size).sum(),
            lines,
        }
    }

    fn similarity(&self, other: &Bag) -> f32 {
        let size_there = |key| {
            other
                .lines
                .binary_search_by_key(&key, |line| line.0)
                .map_or(0, |at| other.lines[at].1)
        };
        let shared: usize = self
            .lines
            .iter()
            .map(|&(key, size)| size.min(size_there(key)))
            .sum();
        2.0 * shared as f32 / (self.size + other.size) as f32
    }
}
