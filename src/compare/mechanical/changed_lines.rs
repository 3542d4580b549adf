//! The little that is remembered of each changed line, to find moves by.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

use super::atoms::Source;

/// Those of one side of a file, in order.
pub struct ChangedLines(Vec<ChangedLine>);

#[derive(Clone, Copy)]
pub struct ChangedLine {
    pub row: usize,
    /// Most formats leave it as it is. Equal keys only suggest a move, and prove nothing.
    pub key: u64,
    /// How many letters and digits it has.
    pub letters: u32,
    pub is_blank: bool,
}

impl ChangedLines {
    pub fn of<'r>(source: &Source, hunks: impl Iterator<Item = &'r Range<usize>>) -> ChangedLines {
        let rows = hunks.flat_map(Range::clone);
        ChangedLines(rows.map(|row| describe(row, source.line(row))).collect())
    }

    pub fn within(&self, rows: &Range<usize>) -> &[ChangedLine] {
        let start = self.0.partition_point(|line| line.row < rows.start);
        let end = self.0.partition_point(|line| line.row < rows.end);
        &self.0[start..end.max(start)]
    }

    pub fn get(&self, row: usize) -> Option<&ChangedLine> {
        self.within(&(row..row + 1)).first()
    }

    pub fn has_word(&self, rows: &Range<usize>) -> bool {
        self.within(rows).iter().any(|line| line.letters > 0)
    }
}

fn describe(row: usize, line: &[u8]) -> ChangedLine {
    let mut hasher = FxHasher::default();
    let mut letters = 0;
    for &byte in line {
        if !byte.is_ascii_whitespace() && !matches!(byte, b',' | b';' | b'\'' | b'"') {
            hasher.write_u8(byte);
        }
        letters += u32::from(byte.is_ascii_alphanumeric() || !byte.is_ascii());
    }
    ChangedLine {
        row,
        key: hasher.finish(),
        letters,
        is_blank: line.trim_ascii().is_empty(),
    }
}
