//! Asking about many files at once. Where a commit stands in for the work tree, asking about each
//! on its own would start git for each.

use rayon::prelude::*;

use super::Workspace;
use crate::model::RelPath;

/// A batch of this many files of this size fits in version control's cache of recent contents.
const BATCH_FILES: usize = 128;
const MAX_BATCHED_BYTES: u64 = 64 << 10;

impl Workspace {
    /// About how large each file is, to decide how many to read at once. 0 where there is none.
    pub fn sizes(&self, paths: &[&RelPath]) -> Vec<u64> {
        if let (Some(vcs), Some(commit)) = (self.vcs(), self.stand_in()) {
            // If the commit cannot be read, reading the files will say why.
            let sizes = vcs.sizes(commit, paths);
            return sizes.unwrap_or_else(|_| vec![0; paths.len()]);
        }
        let size = |path: &&RelPath| self.size(path).unwrap_or(0);
        paths.par_iter().map(size).collect()
    }

    /// Calls `read`, which reads a file of this workspace, for each of `paths` in parallel.
    pub fn read_each<'p, T: Send>(
        &self,
        paths: &[&'p RelPath],
        read: impl Fn(&'p RelPath) -> T + Sync,
    ) -> Vec<T> {
        let read_all = |paths: &[&'p RelPath]| paths.par_iter().map(|path| read(path)).collect();
        let (Some(vcs), Some(commit)) = (self.vcs(), self.stand_in()) else {
            return read_all(paths);
        };
        let mut all = Vec::new();
        for batch in paths.chunks(BATCH_FILES) {
            let mut small = Vec::new();
            for (&path, size) in batch.iter().zip(self.sizes(batch)) {
                if size <= MAX_BATCHED_BYTES {
                    small.push(path);
                }
            }
            // Version control keeps the texts, and `read` will meet any failure again.
            _ = vcs.contents(commit, &small);
            all.append(&mut read_all(batch));
        }
        all
    }
}
