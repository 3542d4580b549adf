//! Which new test each old one became, although it moved, was renamed or was reformatted.

use std::collections::HashMap;
use std::hash::Hash;

use super::case::Case;
use crate::brief::words::{self, Renames, Word, likeness};

/// Tests with one name, in other files or groups, are one test if they are this alike.
const MIN_LIKENESS_OF_NAMESAKES: f64 = 0.4;

/// A test that is this alike was renamed and edited, if its new name took the old one's place.
const MIN_LIKENESS_IN_PLACE: f64 = 0.6;

/// Anywhere else, it must be this alike and have only grown.
const MIN_LIKENESS_ELSEWHERE: f64 = 0.8;

/// An old test is compared with this many new ones at most.
const MAX_CANDIDATES: usize = 100;

/// For each old test, the index of the new one that it became. The surest signs come first.
pub(super) fn successors(old: &[&Case], new: &[&Case], renames: &Renames) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        old,
        new,
        successors: vec![None; old.len()],
        is_taken: vec![false; new.len()],
    };
    // Only the old side has old names, so both sides can be given the new ones.
    let body = |case: &Case| Word::of_all(words::renamed(&case.body, renames));
    let alike = |old: &Case, new: &Case| likeness(&words::renamed(&old.body, renames), &new.body);
    let at_least = |minimum: f64, score: f64| (score >= minimum).then_some(score);

    pairing.in_order(|it| Some((&it.path, &it.group, &it.name, body(it), it.is_collected)));
    pairing.by_score(
        |it| (&it.path, &it.group, &it.name),
        |old, new| Some(alike(old, new)),
    );
    pairing.in_order(|it| Some((&it.name, body(it))));
    pairing.in_order(|it| (!it.body.is_empty()).then(|| (&it.path, body(it))));
    // Bodies that check nothing, such as `pass`, are the same by chance.
    pairing.in_order(|it| (!it.assertions.is_empty()).then(|| body(it)));
    pairing.by_score(
        |it| &it.name,
        |old, new| {
            let is_untouched = old.path == new.path && old.hunk.is_none() && new.hunk.is_none();
            let minimum = if is_untouched {
                0.0
            } else {
                MIN_LIKENESS_OF_NAMESAKES
            };
            at_least(minimum, alike(old, new))
        },
    );
    let has_grown = |old: &Case, new: &Case| {
        let score = words::only_grew(&old.body, &new.body).then(|| alike(old, new))?;
        at_least(MIN_LIKENESS_ELSEWHERE, score)
    };
    pairing.by_score(
        |it| &it.path,
        |old, new| match old.hunk.is_some() && old.hunk == new.hunk {
            true => at_least(MIN_LIKENESS_IN_PLACE, alike(old, new)),
            false => has_grown(old, new),
        },
    );
    pairing.by_score(
        |_| (),
        |old, new| has_grown(old, new).filter(|_| !old.assertions.is_empty()),
    );
    pairing.successors
}

struct Pairing<'a> {
    old: &'a [&'a Case],
    new: &'a [&'a Case],
    successors: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Pairs the tests that have the same key, first with first.
    fn in_order<K: Hash + Eq>(&mut self, key: impl Fn(&'a Case) -> Option<K>) {
        for (olds, news) in self.unpaired_by(key) {
            for (old, new) in olds.into_iter().zip(news) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs the tests that have the same key and any score, the highest first.
    fn by_score<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'a Case) -> K,
        score: impl Fn(&Case, &Case) -> Option<f64>,
    ) {
        for (olds, news) in self.unpaired_by(|case| Some(key(case))) {
            let mut scored = Vec::new();
            for (place, &old) in olds.iter().enumerate() {
                let first = place.saturating_sub(MAX_CANDIDATES / 2);
                let first = first.min(news.len().saturating_sub(MAX_CANDIDATES));
                for &new in news[first..].iter().take(MAX_CANDIDATES) {
                    scored.extend(score(self.old[old], self.new[new]).map(|it| (it, old, new)));
                }
            }
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, old, new) in scored {
                self.pair(old, new);
            }
        }
    }

    /// The indexes of the old and of the new tests that are left, for each key.
    fn unpaired_by<K: Hash + Eq>(
        &self,
        key: impl Fn(&'a Case) -> Option<K>,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut by_key = HashMap::<K, (Vec<_>, Vec<_>)>::new();
        for old in (0..self.old.len()).filter(|&it| self.successors[it].is_none()) {
            if let Some(key) = key(self.old[old]) {
                by_key.entry(key).or_default().0.push(old);
            }
        }
        for new in (0..self.new.len()).filter(|&it| !self.is_taken[it]) {
            if let Some((_, news)) = key(self.new[new]).and_then(|key| by_key.get_mut(&key)) {
                news.push(new);
            }
        }
        by_key.into_values().collect()
    }

    fn pair(&mut self, old: usize, new: usize) {
        if self.successors[old].is_none() && !self.is_taken[new] {
            self.successors[old] = Some(new);
            self.is_taken[new] = true;
        }
    }
}
