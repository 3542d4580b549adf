//! The order of source files: each definition before its uses, and related files together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::names::{Names, Novelty};
use crate::model::RelPath;

/// A use of a new name counts as this many uses of one that only changed.
const NEW_NAME: i64 = 100;

/// A new name that is one plain word, such as `store`, is often also some field's or variable's.
const NEW_PLAIN_WORD: i64 = 3;

/// A name that more files than this define, such as `new`, does not say which one is meant.
const MAX_DEFINERS: usize = 2;

type File<'a, 'n> = (&'a RelPath, &'n Names);

/// `files` are by path, which decides wherever nothing else does.
pub fn in_order<'a, 'n>(files: &[File<'a, 'n>]) -> Vec<File<'a, 'n>> {
    let graph = Graph::without_cycles(files.len(), &uses(files));
    let cluster_ranks = graph.cluster_ranks();
    let mut waits_for = vec![0; files.len()];
    for users in &graph.users {
        users.keys().for_each(|&user| waits_for[user] += 1);
    }
    let weights = Vec::from_iter((0..files.len()).map(|file| graph.weight_of(file)));

    let mut ready = Vec::from_iter((0..files.len()).filter(|&file| waits_for[file] == 0));
    let mut order: Vec<usize> = Vec::new();
    while let Some(&next) = ready.iter().min_by_key(|&&file| {
        let last = order.last().copied();
        let last = last.filter(|&last| cluster_ranks[last] == cluster_ranks[file]);
        let uses_last = last.is_some_and(|last| graph.users[last].contains_key(&file));
        let folder = |file: usize| files[file].0.folders().next();
        let is_beside_last = last.is_some_and(|last| folder(last) == folder(file));
        let closeness = (uses_last, is_beside_last, weights[file]);
        (cluster_ranks[file], Reverse(closeness), file)
    }) {
        ready.retain(|&file| file != next);
        order.push(next);
        for &user in graph.users[next].keys() {
            waits_for[user] -= 1;
            if waits_for[user] == 0 {
                ready.push(user);
            }
        }
    }
    order.into_iter().map(|file| files[file]).collect()
}

/// For each file that defines and each that uses, how much the second uses the first.
fn uses(files: &[File]) -> BTreeMap<(usize, usize), i64> {
    let mut definers = HashMap::<&str, Vec<(usize, Novelty)>>::new();
    for (file, (_, names)) in files.iter().enumerate() {
        for (name, novelty) in &names.defined {
            definers.entry(name).or_default().push((file, *novelty));
        }
    }
    definers.retain(|_, files| files.len() <= MAX_DEFINERS);
    let mut uses = BTreeMap::new();
    for (user, (_, names)) in files.iter().enumerate() {
        for (name, &count) in &names.used {
            for &(definer, novelty) in definers.get(name.as_str()).into_iter().flatten() {
                let weight = match novelty {
                    Novelty::New if name.bytes().all(|it| it.is_ascii_lowercase()) => {
                        NEW_PLAIN_WORD
                    }
                    Novelty::New => NEW_NAME,
                    Novelty::Changed => 1,
                };
                *uses.entry((definer, user)).or_default() += weight * count as i64;
            }
        }
    }
    uses
}

struct Graph {
    /// For each file, those that must come after it, and how much each uses it.
    users: Vec<BTreeMap<usize, i64>>,
}

impl Graph {
    /// Where files use each other in a circle, the lightest use gives way.
    fn without_cycles(files: usize, uses: &BTreeMap<(usize, usize), i64>) -> Graph {
        let mut graph = Graph {
            users: vec![BTreeMap::new(); files],
        };
        let mut uses_by_worth = Vec::from_iter(uses);
        uses_by_worth.sort_by_key(|&(&(definer, user), weight)| {
            Reverse(weight - uses.get(&(user, definer)).unwrap_or(&0))
        });
        for (&(definer, user), &weight) in uses_by_worth {
            if !graph.leads(user, definer) {
                graph.users[definer].insert(user, weight);
            }
        }
        graph
    }

    fn leads(&self, from: usize, to: usize) -> bool {
        let mut is_seen = vec![false; self.users.len()];
        let mut pending = vec![from];
        while let Some(file) = pending.pop() {
            if !std::mem::replace(&mut is_seen[file], true) {
                pending.extend(self.users[file].keys());
            }
        }
        is_seen[to]
    }

    fn weight_of(&self, file: usize) -> i64 {
        self.users[file].values().sum()
    }

    /// A cluster is the files that uses connect. The one with the most uses is the core of the
    /// change, and ranks first. This gives each file the rank of its cluster.
    fn cluster_ranks(&self) -> Vec<(Reverse<i64>, usize)> {
        // A cluster is named by its first file.
        let mut clusters = Vec::from_iter(0..self.users.len());
        for (definer, users) in self.users.iter().enumerate() {
            for &user in users.keys() {
                let (one, other) = (clusters[definer], clusters[user]);
                if one != other {
                    let merged = clusters.iter_mut().filter(|it| **it == one.max(other));
                    merged.for_each(|cluster| *cluster = one.min(other));
                }
            }
        }
        let mut weights = vec![0; clusters.len()];
        for (file, &cluster) in clusters.iter().enumerate() {
            weights[cluster] += self.weight_of(file);
        }
        let rank = |cluster: usize| (Reverse(weights[cluster]), cluster);
        clusters.into_iter().map(rank).collect()
    }
}
