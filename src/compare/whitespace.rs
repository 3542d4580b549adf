//! Telling the changes of whitespace alone from the others.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::file_diff::FileDiff;
use super::hunks::{hunks_of_lines, lines, span};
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
            for Hunk { old, new } in ignoring_whitespace(&old, &new, hunk) {
                add(old_row..old.start, new_row..new.start, true);
                (old_row, new_row) = (old.end, new.end);
                add(old, new, false);
            }
            add(old_row..hunk.old.end, new_row..hunk.new.end, true);
        }
        parts
    }
}

/// The hunks of `group`, lined up again if that leaves fewer changes beside those of whitespace.
///
/// Where code was indented anew, an exact diff pairs a brace with another that happens to have its
/// old indent. The lines on either side of it are then cut off from their partners.
pub(super) fn realigned(old: &[&[u8]], new: &[&[u8]], group: &[Hunk]) -> Vec<Hunk> {
    if group.len() == 1 || !has_respaced_line(old, new, group) {
        return group.to_vec();
    }
    let size = |hunk: &Hunk| hunk.old.len() + hunk.new.len();
    let whole = span(group);
    let together = ignoring_whitespace(old, new, &whole);
    let apart = group
        .iter()
        .flat_map(|it| ignoring_whitespace(old, new, it));
    if together.iter().map(size).sum::<usize>() >= apart.map(|it| size(&it)).sum() {
        return group.to_vec();
    }

    let mut hunks: Vec<Hunk> = Vec::new();
    let mut add = |hunk: Hunk| match hunks.last_mut() {
        _ if size(&hunk) == 0 => {}
        Some(last) if last.old.end == hunk.old.start => *last = span(&[last.clone(), hunk]),
        _ => hunks.push(hunk),
    };
    let end = Hunk {
        old: whole.old.end..whole.old.end,
        new: whole.new.end..whole.new.end,
    };
    let (mut old_start, mut new_start) = (whole.old.start, whole.new.start);
    for hunk in together.into_iter().chain([end]) {
        for (old_row, new_row) in (old_start..hunk.old.start).zip(new_start..) {
            if old[old_row] != new[new_row] {
                let (old, new) = (old_row..old_row + 1, new_row..new_row + 1);
                add(Hunk { old, new });
            }
        }
        (old_start, new_start) = (hunk.old.end, hunk.new.end);
        add(hunk);
    }
    hunks
}

fn has_respaced_line(old: &[&[u8]], new: &[&[u8]], group: &[Hunk]) -> bool {
    let removed = group.iter().flat_map(|hunk| &old[hunk.old.clone()]);
    let removed: FxHashMap<_, _> = removed.map(|line| (line.trim_ascii(), line)).collect();
    let mut added = group.iter().flat_map(|hunk| &new[hunk.new.clone()]);
    added.any(|line| {
        removed
            .get(line.trim_ascii())
            .is_some_and(|&was| was != line)
    })
}

/// The hunks within `rows`, if whitespace does not count.
fn ignoring_whitespace(old: &[&[u8]], new: &[&[u8]], rows: &Hunk) -> Vec<Hunk> {
    let squeeze = |line: &&[u8]| -> Vec<u8> {
        let bytes = line.iter().copied();
        bytes.filter(|byte| !byte.is_ascii_whitespace()).collect()
    };
    let sides = [&old[rows.old.clone()], &new[rows.new.clone()]];
    let [old, new] = sides.map(|lines| Vec::from_iter(lines.iter().map(squeeze)));
    let hunks = hunks_of_lines(old.iter().map(Vec::as_slice), new.iter().map(Vec::as_slice));
    let shifted = |inner: Hunk| Hunk {
        old: rows.old.start + inner.old.start..rows.old.start + inner.old.end,
        new: rows.new.start + inner.new.start..rows.new.start + inner.new.end,
    };
    hunks.into_iter().map(shifted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Content, Mode, RelPath};

    #[test]
    fn a_brace_that_keeps_its_column_by_chance_parts_no_lines() {
        let function = |indent: &str, call: &str| {
            let lines = [
                "if (a) {",
                "\tif (b) {",
                "\t\tone();",
                "\t}",
                "\ttwo();",
                "}",
                call,
            ];
            let lines = lines.map(|line| format!("\t{line}\n").replace('\t', indent));
            lines.concat()
        };
        let content = |text: String| Some(Content::new(Mode::File, text.into_bytes()));
        let (old, new) = (function("    ", "three();"), function("  ", "four();"));
        let path = RelPath::new("a.js").unwrap();
        let diff = FileDiff::ignoring_markers(&path, content(old), content(new));
        let mut parts = diff.split_at_whitespace();
        parts.retain(|part| !part.is_whitespace);
        let shown = Vec::from_iter(parts.into_iter().map(|it| (it.hunk.old, it.hunk.new)));
        assert_eq!(shown, [(6..7, 6..7)]);
    }
}
