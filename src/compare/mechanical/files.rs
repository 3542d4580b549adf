//! The files that are searched. They are read when they are needed, a batch at a time.

use std::collections::HashSet;

use anyhow::Result;

use crate::compare::per_file::map_files;
use crate::compare::{ChangedFile, Diff, FileDiff};

/// Some hundred bytes are kept for each changed line, so the files past this many are left plain.
const MAX_LINES: usize = 500_000;

const BATCH_BYTES: usize = 2 << 20;

/// A file is named by its index: first come those at hand, and then the others of the diff.
pub struct Files<'a> {
    at_hand: &'a [&'a FileDiff],
    diff: Option<&'a Diff<'a>>,
    others: Vec<&'a ChangedFile>,
}

impl<'a> Files<'a> {
    pub fn new(at_hand: &'a [&'a FileDiff], diff: Option<&'a Diff<'a>>) -> Files<'a> {
        let paths: HashSet<_> = at_hand.iter().map(|it| &it.file.path).collect();
        let listed = diff.into_iter().flat_map(Diff::files);
        Files {
            at_hand,
            diff,
            others: listed.filter(|file| !paths.contains(&file.path)).collect(),
        }
    }

    /// What `work` makes of each file, in order. It runs in parallel.
    pub fn map<T: Send>(&self, work: impl Fn(&FileDiff) -> T + Sync) -> Result<Vec<T>> {
        let mut results = map_files(self.at_hand, &work);
        let (mut batch, mut bytes, mut lines) = (Vec::new(), 0, 0);
        for file in self.diff.iter().flat_map(|it| it.load_each(&self.others)) {
            let file = file?;
            lines += file.added() + file.deleted();
            if lines > MAX_LINES {
                break;
            }
            bytes += file.old_text.len() + file.new_text.len();
            batch.push(file);
            if bytes > BATCH_BYTES {
                results.extend(map_files(&Vec::from_iter(&batch), &work));
                batch.clear();
                bytes = 0;
            }
        }
        results.extend(map_files(&Vec::from_iter(&batch), &work));
        Ok(results)
    }

    /// Visits the files with these indexes, which are in order.
    pub fn for_each(
        &self,
        indexes: &[usize],
        mut visit: impl FnMut(usize, &FileDiff) -> Result<()>,
    ) -> Result<()> {
        let count = self.at_hand.len();
        let (at_hand, others) = indexes.split_at(indexes.partition_point(|&it| it < count));
        for &index in at_hand {
            visit(index, self.at_hand[index])?;
        }
        let wanted: Vec<_> = others.iter().map(|it| self.others[it - count]).collect();
        let loaded = self.diff.into_iter().flat_map(|it| it.load_each(&wanted));
        for (&index, file) in others.iter().zip(loaded) {
            visit(index, &file?)?;
        }
        Ok(())
    }
}
