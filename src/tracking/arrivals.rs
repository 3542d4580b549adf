//! Blocks that moved to another file.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::diff::{between, intern};
use super::key_index::KeyIndex;
use super::pair::Pair;
use super::text::{TrackedText, names};
use super::tracked::Tracked;

/// The lines this near a range are used to find it, and count as evidence for it.
const NEAR: usize = 8;
/// How many lines around a range, and around where it may have gone, are aligned.
const WINDOW: usize = 40;
/// How many places in one file are tried.
const PLACES: usize = 3;
/// The least `distinctiveness` of a moved block: one line of four names, or two lines of three.
const MIN_DISTINCTIVENESS: usize = 5;

/// The lines that are new in a file, indexed so that asking for a block that is not there costs a
/// few look-ups.
pub struct Arrivals<'a> {
    text: TrackedText<'a>,
    is_new: Vec<bool>,
    /// The new lines that have a name in them.
    by_key: KeyIndex,
}

/// The arrivals of many files, indexed so that a range is looked for only in those that have one of
/// its lines.
pub struct Destinations<'a> {
    pub(super) files: Vec<Arrivals<'a>>,
    by_key: KeyIndex,
}

impl<'a> Destinations<'a> {
    pub fn new(files: Vec<Arrivals<'a>>) -> Self {
        let mut holders = Vec::new();
        for (file, arrivals) in files.iter().enumerate() {
            holders.extend(arrivals.by_key.keys().map(|key| (key, file)));
        }
        let by_key = KeyIndex::new(holders);
        Destinations { files, by_key }
    }

    /// The files in which a line arrived that left `source` at or near `rows`.
    pub(super) fn leads(&self, source: &Pair, rows: Range<usize>) -> BTreeSet<usize> {
        let near = widened(&source.old.lines_in(&rows), NEAR, &source.old);
        let mut files = BTreeSet::new();
        for line in near {
            let holders = self.by_key.places(source.old.keys[line]);
            if holders.len() > 0 && source.target(line).is_none() {
                files.extend(holders);
            }
        }
        files
    }
}

impl<'a> Arrivals<'a> {
    pub fn new(before: &'a [u8], now: &'a [u8]) -> Self {
        let text = TrackedText::new(now);
        let mut is_new = vec![false; text.len()];
        let mut named_lines = Vec::new();
        let input = intern(
            TrackedText::new(before).keys.into_iter(),
            text.keys.iter().copied(),
        );
        for line in between(&input).into_iter().flat_map(|hunk| hunk.new) {
            is_new[line] = true;
            if !is_plain(&text, line) {
                named_lines.push((text.keys[line], line));
            }
        }
        Arrivals {
            text,
            is_new,
            by_key: KeyIndex::new(named_lines),
        }
    }

    /// Where rows that left `source` are in this file, and how sure that is, from 0 to 1.
    pub(super) fn find(&self, source: &Pair, rows: Range<usize>) -> Option<(Tracked, f32)> {
        let from = source.old.lines_in(&rows);
        let copies_of = |line: usize| self.by_key.places(source.old.keys[line]);
        let leads: Vec<usize> = widened(&from, NEAR, &source.old)
            .filter(|&line| copies_of(line).len() > 0 && source.target(line).is_none())
            .collect();
        if distinctiveness(&source.old, leads.iter().copied()) < MIN_DISTINCTIVENESS {
            return None;
        }
        // Where the range would start if each lead were right, those of the rarest lines first.
        let mut starts = Vec::new();
        for line in leads {
            let copies = copies_of(line);
            for to in copies.clone().take(PLACES) {
                starts.push((copies.len(), (to + from.start).saturating_sub(line)));
            }
        }
        starts.sort_unstable();
        let mut places: Vec<usize> = Vec::new();
        for (_, start) in starts {
            if places.len() < PLACES && places.iter().all(|place| place.abs_diff(start) > NEAR) {
                places.push(start);
            }
        }
        let found = places
            .into_iter()
            .filter_map(|start| self.find_at(source, &rows, start..start + from.len()));
        found.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Tracks `rows` from what left their file to what arrived around `place`.
    fn find_at(
        &self,
        source: &Pair,
        rows: &Range<usize>,
        place: Range<usize>,
    ) -> Option<(Tracked, f32)> {
        // A diff may have paired the block's braces with any others, so plain lines are always let
        // in.
        let left = widened(&source.old.lines_in(rows), WINDOW, &source.old)
            .filter(|&line| source.target(line).is_none() || is_plain(&source.old, line));
        let came = widened(&place, WINDOW, &self.text)
            .filter(|&line| self.is_new[line] || is_plain(&self.text, line));
        let pair = Pair::new(source.old.only(left), self.text.only(came));
        let from = pair.old.lines_in(rows);
        // `only` blanked the other lines. The range is narrowed so that it does not cover them.
        let kept_rows = &pair.old.rows[from.clone()];
        let tracked = pair.follow(*kept_rows.first()?..kept_rows.last()? + 1)?;

        let to = widened(&pair.new.lines_in(&tracked.range.rows()), NEAR, &pair.new);
        let came_along = |&line: &usize| {
            let intact = |target: Range<usize>| {
                to.contains(&target.start) && pair.new.keys[target.start] == pair.old.keys[line]
            };
            !is_plain(&pair.old, line) && pair.target(line).is_some_and(intact)
        };
        let moved = widened(&from, NEAR, &pair.old).filter(came_along);
        let weight = distinctiveness(&pair.old, moved);
        if weight < MIN_DISTINCTIVENESS {
            return None;
        }
        let confidence = weight as f32 / (weight + MIN_DISTINCTIVENESS) as f32;
        Some((tracked, confidence))
    }
}

/// How unlikely these lines are to occur by chance: their number, plus that of their distinct
/// names.
fn distinctiveness(text: &TrackedText, lines: impl Iterator<Item = usize>) -> usize {
    let mut count = 0;
    let mut distinct_names = FxHashSet::default();
    for line in lines {
        count += 1;
        distinct_names.extend(names(text.lines[line]));
    }
    count + distinct_names.len()
}

fn widened(lines: &Range<usize>, by: usize, text: &TrackedText) -> Range<usize> {
    lines.start.saturating_sub(by)..(lines.end + by).min(text.len())
}

fn is_plain(text: &TrackedText, line: usize) -> bool {
    names(text.lines[line]).next().is_none()
}
