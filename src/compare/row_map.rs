//! Where the lines of one text are in another.

use super::hunks::exact_hunks;
use crate::tracking::Hunk;

pub struct RowMap(Vec<Hunk>);

impl RowMap {
    pub fn new(from: &[u8], to: &[u8]) -> RowMap {
        RowMap(exact_hunks(from, to))
    }

    pub fn is_identity(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if the other text lacks that line.
    pub fn get(&self, row: usize) -> Option<usize> {
        self.find(row).ok()
    }

    /// For a line that the other text lacks, the row where it would be.
    pub fn nearest(&self, row: usize) -> usize {
        self.find(row).unwrap_or_else(|gap| gap)
    }

    /// As with a binary search, `Err` holds the row where a missing line would be.
    fn find(&self, row: usize) -> Result<usize, usize> {
        let begun = self.0.partition_point(|hunk| hunk.old.start <= row);
        match self.0[..begun].last() {
            None => Ok(row),
            Some(hunk) if hunk.old.contains(&row) => Err(hunk.new.start),
            Some(hunk) => Ok(hunk.new.end + (row - hunk.old.end)),
        }
    }
}
