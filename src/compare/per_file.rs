//! Costly work on each file of a change: doing it in parallel, and doing it once.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::Arc;

use bstr::ByteSlice;
use rayon::prelude::*;

use crate::compare::FileDiff;
use crate::model::{Content, Fingerprint, Memo};

/// In bytes of changed lines, so about 100,000 lines. A result takes some times that.
const MAX_WEIGHT: usize = 4 << 20;

/// A result also holds some of the lines around each hunk.
const HUNK_WEIGHT: usize = 128;

/// What was made of the files that were looked at last. A syntax is too large to keep for every
/// file of a large change. These results grow only with the changed lines, so after an edit no
/// other file is parsed again.
pub struct FileMemo<T>(Memo<Arc<T>>);

impl<T> FileMemo<T> {
    pub const fn empty() -> FileMemo<T> {
        FileMemo(Memo::new(MAX_WEIGHT))
    }

    /// `make` may depend on the file and on `other_input`, and on nothing else.
    pub fn get_or_make(
        &self,
        file: &FileDiff,
        other_input: impl Hash,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = Fingerprint::of((fingerprint(file), other_input));
        self.0.get_or_make(key, weight(file), || Arc::new(make()))
    }
}

/// What `work` makes of each file, in order. The largest files are started first, or one of them
/// would be left running on one core at the end.
pub fn map_files<T: Send>(files: &[&FileDiff], work: impl Fn(&FileDiff) -> T + Sync) -> Vec<T> {
    let mut by_size = Vec::from_iter(files.iter().enumerate());
    by_size.sort_by_key(|(_, file)| Reverse(file.old_text.len() + file.new_text.len()));
    let queue = by_size.into_iter().par_bridge();
    let mut results: Vec<_> = queue.map(|(index, file)| (index, work(file))).collect();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

pub(super) fn fingerprint(diff: &FileDiff) -> Fingerprint {
    let mode = |side: &Option<Content>| side.as_ref().map(|content| content.mode);
    Fingerprint::of((
        (&diff.file.old_path, &diff.file.path, diff.file.kind),
        (&diff.old_text, &diff.new_text, &diff.hunks),
        (mode(&diff.old), mode(&diff.new)),
        (diff.why_no_hunks(), diff.has_change_beside_hunks()),
    ))
}

fn weight(diff: &FileDiff) -> usize {
    let [old, new] = [&diff.old_text, &diff.new_text]
        .map(|text| Vec::from_iter(text.lines_with_terminator().map(<[u8]>::len)));
    let mut weight = diff.hunks.len() * HUNK_WEIGHT;
    for hunk in &diff.hunks {
        let lengths = old[hunk.old.clone()].iter().chain(&new[hunk.new.clone()]);
        weight += lengths.sum::<usize>();
    }
    weight
}
