//! Guessing at moves: runs of deleted and added lines with equal keys, joined across small edits.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashMap;

use super::{FreeLines, Pool, Weight};
use crate::compare::mechanical::changed_lines::ChangedLine;
use crate::tracking::Hunk;

/// A line that was deleted more often than this starts no run, which keeps the work linear.
const MAX_SOURCES: usize = 16;

/// A run passes over this many rows that are blank, or that the diff took for unchanged.
const MAX_SKIPPED_ROWS: usize = 3;

/// Two runs with more rows than this between them are two moves.
const MAX_GAP_ROWS: usize = 24;

/// The rows of two files that may be the ends of a move.
pub struct Chain {
    pub old_file: usize,
    pub new_file: usize,
    pub rows: Hunk,
    pub weight: Weight,
}

/// A free line that is not blank, with the index of its file.
type Entry<'a> = (usize, &'a ChangedLine);

/// Equal lines, by their indexes in the two lists of entries. The heaviest run is the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    weight: Weight,
    new: Reverse<usize>,
    old: Reverse<usize>,
    length: usize,
}

/// The heaviest comes first.
pub fn chains(pool: &Pool) -> Vec<Chain> {
    let (old, new) = (entries(&pool.old), entries(&pool.new));
    let mut runs = choose(&old, &new, all_runs(&old, &new));
    runs.sort_by_key(|run| (run.new_file, run.rows.new.start));
    let mut chains = join(runs);
    chains.sort_by_key(|chain| Reverse(chain.weight));
    chains
}

fn entries<'a>(files: &'a [FreeLines]) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (file, lines) in files.iter().enumerate() {
        let free = lines.within(&(0..usize::MAX));
        entries.extend(free.filter(|line| !line.is_blank).map(|line| (file, line)));
    }
    entries
}

/// Every run that cannot be made longer. Runs may overlap.
fn all_runs(old: &[Entry], new: &[Entry]) -> BinaryHeap<Run> {
    let mut sources = FxHashMap::<u64, Vec<usize>>::default();
    for (index, (_, line)) in old.iter().enumerate().filter(|(_, it)| it.1.letters > 0) {
        sources.entry(line.key).or_default().push(index);
    }
    // Whether the lines at these indexes carry on a run from the lines before them.
    let carries_on = |at_old: usize, at_new: usize| {
        follows(old, at_old)
            && follows(new, at_new)
            && old[at_old].1.key == new[at_new].1.key
            && old[at_old - 1].1.key == new[at_new - 1].1.key
    };
    // For each difference of the two indexes, where its last run ended.
    let mut reached = FxHashMap::<usize, usize>::default();
    let mut runs = BinaryHeap::new();
    for (at_new, (_, line)) in new.iter().enumerate() {
        let found = sources.get(&line.key).filter(|it| it.len() <= MAX_SOURCES);
        for &at_old in found.into_iter().flatten() {
            let end = reached.entry(at_new.wrapping_sub(at_old)).or_default();
            if at_new < *end {
                continue;
            }
            let above = (0..).take_while(|by| carries_on(at_old - by, at_new - by));
            let below = (1..).take_while(|by| carries_on(at_old + by, at_new + by));
            let (above, below) = (above.count(), below.count());
            *end = at_new + below + 1;
            runs.push(Run::new(
                new,
                at_old - above,
                at_new - above,
                above + below + 1,
            ));
        }
    }
    runs
}

fn follows(entries: &[Entry], index: usize) -> bool {
    match (entries.get(index.wrapping_sub(1)), entries.get(index)) {
        (Some((file_above, above)), Some((file, line))) => {
            file_above == file && line.row - above.row <= MAX_SKIPPED_ROWS + 1
        }
        _ => false,
    }
}

/// Gives each line to the heaviest run that has it, so that a copy is no move.
fn choose(old: &[Entry], new: &[Entry], mut runs: BinaryHeap<Run>) -> Vec<Chain> {
    let (mut old_used, mut new_used) = (vec![false; old.len()], vec![false; new.len()]);
    let mut chosen = Vec::new();
    while let Some(run) = runs.pop().filter(|run| run.weight.letters > 0) {
        let (at_old, at_new, length) = (run.old.0, run.new.0, run.length);
        let is_used = |by: usize| old_used[at_old + by] || new_used[at_new + by];
        let steps = Vec::from_iter(0..length);
        if steps.iter().any(|&by| is_used(by)) {
            let parts = steps.split(|&by| is_used(by)).filter(|it| !it.is_empty());
            runs.extend(parts.map(|it| Run::new(new, at_old + it[0], at_new + it[0], it.len())));
            continue;
        }
        old_used[at_old..at_old + length].fill(true);
        new_used[at_new..at_new + length].fill(true);
        chosen.push(Chain {
            old_file: old[at_old].0,
            new_file: new[at_new].0,
            rows: Hunk {
                old: old[at_old].1.row..old[at_old + length - 1].1.row + 1,
                new: new[at_new].1.row..new[at_new + length - 1].1.row + 1,
            },
            weight: run.weight,
        });
    }
    chosen
}

/// Joins runs that follow each other closely at both ends, unless a sizeable run lies between.
/// `runs` are in the order of the new side.
fn join(runs: Vec<Chain>) -> Vec<Chain> {
    let sizeable = runs.iter().filter(|run| run.weight.is_sizeable());
    let sizeable: BTreeSet<_> = sizeable
        .map(|it| (it.old_file, it.rows.old.start))
        .collect();
    let (mut open, mut closed) = (Vec::<Chain>::new(), Vec::new());
    for run in runs {
        let is_near = |chain: &Chain| {
            chain.new_file == run.new_file
                && run.rows.new.start <= chain.rows.new.end + MAX_GAP_ROWS
        };
        closed.extend(open.extract_if(.., |chain| !is_near(chain)));
        let leads_to_run = |chain: &Chain| {
            let (end, start) = (chain.rows.old.end, run.rows.old.start);
            let between = (run.old_file, end)..(run.old_file, start);
            chain.old_file == run.old_file
                && (end..=end + MAX_GAP_ROWS).contains(&start)
                && sizeable.range(between).next().is_none()
        };
        let leading = (0..open.len()).filter(|&index| leads_to_run(&open[index]));
        let heaviest = leading.max_by_key(|&index| open[index].weight);
        let above = heaviest.map(|index| open.swap_remove(index));
        if run.weight.is_sizeable() {
            closed.append(&mut open);
        }
        open.push(match above {
            Some(above) => above.followed_by(run),
            None => run,
        });
    }
    closed.append(&mut open);
    closed
}

impl Run {
    fn new(new: &[Entry], at_old: usize, at_new: usize, length: usize) -> Run {
        Run {
            weight: Weight::of(new[at_new..at_new + length].iter().map(|it| it.1)),
            new: Reverse(at_new),
            old: Reverse(at_old),
            length,
        }
    }
}

impl Chain {
    fn followed_by(mut self, below: Chain) -> Chain {
        self.rows.old.end = below.rows.old.end;
        self.rows.new.end = below.rows.new.end;
        self.weight = self.weight.plus(below.weight);
        self
    }
}
