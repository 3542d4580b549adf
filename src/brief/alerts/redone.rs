//! `redone`: a hunk that the reviewer reverted is back.

use std::ops::Range;

use bstr::ByteSlice;

use super::{AlertKind, Finding, Span};
use crate::brief::version::{Version, Versions};
use crate::model::Side;
use crate::store::RevertedHunk;

/// A hunk is back if its lines are added again and the lines that it deleted are deleted again,
/// however they are indented or wrapped.
pub(super) fn findings(versions: &Versions, reverted: &[&RevertedHunk]) -> Vec<Finding> {
    let file = &versions.diff.file;
    let mut findings: Vec<Finding> = Vec::new();
    for earlier in reverted {
        let (deleted, added) = (squeezed(&earlier.deleted), squeezed(&earlier.added));
        let (old, new) = (&versions.old, &versions.new);
        // The hunk may be of another comparison, whose deleted lines this one never had.
        let is_kept = |lines: &[u8]| !lines.is_empty() && squeezed(new.text).contains_str(lines);
        let span = match (find(old, &deleted), find(new, &added)) {
            (Some(rows), _) if added.is_empty() => Span::new(&file.path, Side::Old, rows),
            (None, _) if is_kept(&deleted) => continue,
            (_, Some(rows)) => Span::new(&file.path, Side::New, rows),
            _ => continue,
        };
        let finding = Finding::new(AlertKind::Redone, span, "a reverted change is back".into());
        if findings.iter().all(|it| it.fact.line != finding.fact.line) {
            findings.push(finding);
        }
    }
    findings
}

/// The first whole lines that are `wanted`, and that are changed. A diff may take a brace or a
/// blank line among them for an old one, so only the lines with a word must be changed.
fn find(version: &Version, wanted: &[u8]) -> Option<Range<usize>> {
    if !wanted.iter().any(is_of_a_word) {
        return None;
    }
    let lines = version.lines.as_slice();
    (0..lines.len()).find_map(|start| {
        let mut rest = wanted;
        for (row, line) in lines.iter().enumerate().skip(start) {
            let line = squeezed(line);
            let is_old = line.iter().any(is_of_a_word) && version.hunk_at(row).is_none();
            if is_old || (line.is_empty() && row == start) {
                return None;
            }
            rest = rest.strip_prefix(line.as_slice())?;
            if rest.is_empty() {
                return Some(start..row + 1);
            }
        }
        None
    })
}

fn is_of_a_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn squeezed(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    text.fields().flatten().copied().collect()
}
