//! Telling the changes of whitespace alone from the others.

use std::ops::Range;

use super::file_diff::FileDiff;
use super::hunks::{hunks_of_lines, lines};
use crate::tracking::Hunk;

/// A part of a hunk.
pub struct HunkPart {
    pub hunk: Hunk,
    /// If so, both sides have as many lines, and each pair differs in whitespace alone.
    pub is_whitespace: bool,
}

impl FileDiff {
    /// Its hunks, each cut where lines that differ only in whitespace begin and end.
    pub fn split_at_whitespace(&self) -> Vec<HunkPart> {
        let (old, new) = (lines(&self.old_text), lines(&self.new_text));
        let mut parts = Vec::new();
        let mut add = |old: Range<usize>, new: Range<usize>, is_whitespace| {
            if !old.is_empty() || !new.is_empty() {
                let hunk = Hunk { old, new };
                parts.push(HunkPart {
                    hunk,
                    is_whitespace,
                });
            }
        };
        for hunk in &self.hunks {
            let (mut old_row, mut new_row) = (hunk.old.start, hunk.new.start);
            for inner in ignoring_whitespace(&old[hunk.old.clone()], &new[hunk.new.clone()]) {
                let old = hunk.old.start + inner.old.start..hunk.old.start + inner.old.end;
                let new = hunk.new.start + inner.new.start..hunk.new.start + inner.new.end;
                add(old_row..old.start, new_row..new.start, true);
                (old_row, new_row) = (old.end, new.end);
                add(old, new, false);
            }
            add(old_row..hunk.old.end, new_row..hunk.new.end, true);
        }
        parts
    }
}

fn ignoring_whitespace(old: &[&[u8]], new: &[&[u8]]) -> Vec<Hunk> {
    let squeeze = |line: &&[u8]| -> Vec<u8> {
        let bytes = line.iter().copied();
        bytes.filter(|byte| !byte.is_ascii_whitespace()).collect()
    };
    let [old, new] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(squeeze)));
    hunks_of_lines(old.iter().map(Vec::as_slice), new.iter().map(Vec::as_slice))
}
