//! Comparing the two ends of each guessed move, which needs their texts again.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::chains::{Chain, chains};
use super::outline::Outline;
use super::{FreeLines, MIN_LINES, Pool};
use crate::compare::mechanical::atoms::Source;
use crate::compare::mechanical::files::Files;
use crate::compare::mechanical::proof::Proof;
use crate::compare::mechanical::units::{Unit, units};
use crate::compare::per_file::fingerprint;
use crate::model::{Charset, Fingerprint, Memo, Side};
use crate::tracking::Hunk;

/// How far a move may reach beyond its equal lines, over lines that were renamed or wrapped anew.
const MAX_REACH: usize = 16;

/// Each guess is kept with its lines, and each pair of files is read again. So only the heaviest are.
const MAX_GUESSES: usize = 10_000;
const MAX_PAIRS: usize = 2_000;

/// A lone line with fewer letters is not worth reading two files for.
const MIN_LETTERS: u32 = 8;

const MAX_BYTES: usize = 1 << 20;

/// The candidates that were lined up last, so that their files need no parsing after another
/// file's edit. Each weighs the bytes of its lines.
static RECENT: Memo<Option<Candidate>> = Memo::new(4 << 20);

/// A guess at a move, with its two ends lined up.
#[derive(Clone)]
pub struct Candidate {
    pub old_file: usize,
    pub new_file: usize,
    pub units: Arc<[Unit]>,
    /// The units of the guess itself. The others lie above and below it.
    pub(super) core: Range<usize>,
    pub(super) old: Arc<End>,
    pub(super) new: Arc<End>,
    /// The hunks of the file that it left.
    pub(super) hunks: Arc<[Hunk]>,
}

pub(super) struct End {
    /// Only if the candidate may be a move, since an outline is slow to make.
    outline: OnceLock<Outline>,
    first_row: usize,
    lines: Vec<String>,
}

/// The heaviest comes first.
pub fn candidates(files: &Files, pool: &Pool) -> Result<Vec<Candidate>> {
    let mut chains = chains(pool);
    chains.retain(|chain| chain.weight.letters >= MIN_LETTERS);
    chains.truncate(MAX_GUESSES);
    let (mut old_claimed, mut new_claimed) = (FxHashSet::default(), FxHashSet::default());
    let mut by_files = BTreeMap::<usize, BTreeMap<usize, Vec<usize>>>::new();
    let mut pairs = FxHashSet::default();
    for (index, chain) in chains.iter().enumerate() {
        let pair = (chain.new_file, chain.old_file);
        if pairs.len() < MAX_PAIRS || pairs.contains(&pair) {
            pairs.insert(pair);
            let by_old_file = by_files.entry(chain.new_file).or_default();
            by_old_file.entry(chain.old_file).or_default().push(index);
        }
        if chain.weight.is_sizeable() {
            old_claimed.extend(chain.rows.old.clone().map(|row| (chain.old_file, row)));
            new_claimed.extend(chain.rows.new.clone().map(|row| (chain.new_file, row)));
        }
    }
    let reach_of = |chain: &Chain| Hunk {
        old: reach(&pool.old[chain.old_file], &chain.rows.old, |row| {
            old_claimed.contains(&(chain.old_file, row))
        }),
        new: reach(&pool.new[chain.new_file], &chain.rows.new, |row| {
            new_claimed.contains(&(chain.new_file, row))
        }),
    };

    let mut found = BTreeMap::new();
    let new_files = Vec::from_iter(by_files.keys().copied());
    files.for_each(&new_files, |new_file, new_diff| {
        let new = Source::new(new_diff, Side::New);
        let new_print = fingerprint(new_diff);
        let by_old_file = &by_files[&new_file];
        let old_files = Vec::from_iter(by_old_file.keys().copied());
        files.for_each(&old_files, |old_file, old_diff| {
            let old = Source::new(old_diff, Side::Old);
            let hunks = Arc::from(&old_diff.hunks[..]);
            let prints = (fingerprint(old_diff), new_print);
            for &index in &by_old_file[&old_file] {
                let chain = &chains[index];
                let mut reach = reach_of(chain);
                reach.old.end = reach.old.end.min(old.row_count());
                reach.new.end = reach.new.end.min(new.row_count());
                let key = Fingerprint::of((prints, &chain.rows, &reach));
                let bytes = old.lines(&reach.old).len() + new.lines(&reach.new).len();
                let line_up = || Candidate::new(chain, &reach, &old, &new, &hunks);
                let Some(mut candidate) = RECENT.get_or_make(key, bytes, line_up) else {
                    continue;
                };
                // The files may have had other indexes when it was lined up.
                (candidate.old_file, candidate.new_file) = (old_file, new_file);
                found.insert(index, candidate);
            }
            Ok(())
        })
    })?;
    Ok(found.into_values().collect())
}

/// Gives both ends of each candidate their outlines.
pub(super) fn add_outlines(files: &Files, candidates: &[&Candidate]) -> Result<()> {
    let mut by_file = BTreeMap::<usize, Vec<(Side, &End)>>::new();
    for it in candidates.iter().filter(|it| it.outlines().is_none()) {
        by_file
            .entry(it.old_file)
            .or_default()
            .push((Side::Old, &it.old));
        by_file
            .entry(it.new_file)
            .or_default()
            .push((Side::New, &it.new));
    }
    files.for_each(&Vec::from_iter(by_file.keys().copied()), |file, diff| {
        let (old, new) = (Source::new(diff, Side::Old), Source::new(diff, Side::New));
        for (side, end) in &by_file[&file] {
            let source = if *side == Side::Old { &old } else { &new };
            let rows = end.first_row..end.first_row + end.lines.len();
            end.outline.get_or_init(|| Outline::of(source, &rows));
        }
        Ok(())
    })
}

/// `rows`, with the changed lines around them that no other move has claimed.
fn reach(
    lines: &FreeLines,
    rows: &Range<usize>,
    is_claimed: impl Fn(usize) -> bool,
) -> Range<usize> {
    // The diff may have taken a closing brace or a blank line for unchanged.
    let is_changed = |row: usize| lines.changed.get(row).is_some();
    let is_open = |&row: &usize| {
        !is_claimed(row) && (is_changed(row) || is_changed(row + 1) || is_changed(row.max(1) - 1))
    };
    let above = (0..rows.start).rev().take(MAX_REACH).take_while(is_open);
    let below = (rows.end..).take(MAX_REACH).take_while(is_open);
    rows.start - above.count()..rows.end + below.count()
}

impl Candidate {
    fn new(
        chain: &Chain,
        reach: &Hunk,
        old: &Source,
        new: &Source,
        hunks: &Arc<[Hunk]>,
    ) -> Option<Candidate> {
        let core = &chain.rows;
        let (old_rows, new_rows) = (reach.old.clone(), reach.new.clone());
        if old.lines(&old_rows).len().max(new.lines(&new_rows).len()) > MAX_BYTES {
            return None;
        }
        let is_alike = |&(old_row, new_row): &(usize, usize)| {
            marks_of(old.line(old_row)).eq(marks_of(new.line(new_row)))
        };
        let above = (old_rows.start..core.old.start).rev();
        let above = above.zip((new_rows.start..core.new.start).rev());
        let below = (core.old.end..old_rows.end).zip(core.new.end..new_rows.end);
        let above = above.take_while(is_alike).count();
        let below = below.take_while(is_alike).count();

        // Lined up as one, the lines further out could take a brace from those further in.
        let bounds = [
            (old_rows.start, new_rows.start),
            (core.old.start - above, core.new.start - above),
            (core.old.start, core.new.start),
            (core.old.end, core.new.end),
            (core.old.end + below, core.new.end + below),
            (old_rows.end, new_rows.end),
        ];
        let (mut all, mut core_units) = (Vec::new(), 0..0);
        for pair in bounds.windows(2) {
            let rows = Hunk {
                old: pair[0].0..pair[1].0,
                new: pair[0].1..pair[1].1,
            };
            let start = all.len();
            all.extend(units(old, new, &rows));
            if rows == *core {
                core_units = start..all.len();
            }
        }
        // Without a syntax there are no definitions, so only a sizeable block can move.
        let provable = all.iter().filter(|unit| unit.proof.is_some());
        if old.syntax().is_none() && provable.count() < MIN_LINES {
            return None;
        }
        Some(Candidate {
            old_file: chain.old_file,
            new_file: chain.new_file,
            units: all.into(),
            core: core_units,
            old: End::new(old, &old_rows).into(),
            new: End::new(new, &new_rows).into(),
            hunks: hunks.clone(),
        })
    }

    pub(super) fn outlines(&self) -> Option<(&Outline, &Outline)> {
        self.old.outline.get().zip(self.new.outline.get())
    }

    pub fn proofs(&self) -> impl Iterator<Item = &Proof> {
        self.units.iter().filter_map(|unit| unit.proof.as_ref())
    }
}

/// What a rename leaves of a line.
fn marks_of(line: &[u8]) -> impl Iterator<Item = &u8> {
    let is_mark = |byte: &&u8| byte.is_ascii_punctuation() && **byte != b'_';
    line.iter().filter(is_mark)
}

impl End {
    fn new(source: &Source, rows: &Range<usize>) -> End {
        let text = source.lines(rows);
        let charset = Charset::UNDECLARED;
        End {
            outline: OnceLock::new(),
            first_row: rows.start,
            lines: charset.decode(text).lines().map(String::from).collect(),
        }
    }

    pub fn lines(&self, rows: &Range<usize>) -> &[String] {
        &self.lines[rows.start - self.first_row..rows.end - self.first_row]
    }
}
