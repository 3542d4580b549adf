//! Putting the work tree's files in a snapshot, without letting the store grow out of proportion.

use std::collections::HashMap;

use anyhow::Result;

use super::file_diff::ChangedFile;
use super::revision::BATCH;
use super::snapshot::{Snapshot, SnapshotFile};
use super::sources::Sources;
use crate::model::{ChangeKind, MAX_FILE_BYTES, RelPath};
use crate::store::Writer;

/// How many bytes of files are kept. Past it, a file is known only by its hash.
#[derive(Clone, Copy)]
pub struct Budget {
    pub total: u64,
    pub each_file: u64,
}

impl Budget {
    /// Rounds add up, so a large generated file is not kept again in each.
    pub const ROUND: Budget = Budget {
        total: 32 << 20,
        each_file: 4 << 20,
    };

    /// A review has one read text, and each mark replaces what it had of a file.
    pub const READ_TEXT: Budget = Budget {
        total: 32 << 20,
        each_file: MAX_FILE_BYTES,
    };
}

/// Makes `files` in the snapshot what they are in the work tree.
pub fn take_snapshot(
    snapshot: &mut Snapshot,
    files: &[&ChangedFile],
    sources: &Sources,
    writer: &Writer,
    budget: Budget,
) -> Result<()> {
    for file in files.iter().filter(|file| file.kind == ChangeKind::Renamed) {
        snapshot.set(&file.old_path, None);
    }
    let mut left = budget.total;
    for batch in by_worth(files, sources).chunks(BATCH) {
        for (&path, content) in batch.iter().zip(sources.in_work_tree(batch)?) {
            let Some(content) = content else {
                snapshot.set(path, None);
                continue;
            };
            let size = content.bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
            let file = SnapshotFile::of(&content);
            let file = if size <= left.min(budget.each_file) {
                left -= size;
                file.stored(writer)?
            } else {
                file.without_bytes()
            };
            snapshot.files.insert(path.clone(), Some(file));
        }
    }
    Ok(())
}

/// The files that a reviewer is likeliest to miss come first: edits before new files, and last a
/// folder with thousands of them, which is a build's output or a dependency.
pub fn by_worth<'a>(files: &[&'a ChangedFile], sources: &Sources) -> Vec<&'a RelPath> {
    let top_folder = |file: &'a ChangedFile| file.path.folders().last();
    let mut crowds = HashMap::<_, usize>::new();
    for &file in files {
        *crowds.entry(top_folder(file)).or_default() += 1;
    }
    let mut files = files.to_vec();
    files.sort_by_cached_key(|&file| {
        let is_new = file.kind == ChangeKind::Added;
        let size = sources.workspace.size(&file.path);
        (is_new, crowds[&top_folder(file)], size)
    });
    files.into_iter().map(|file| &file.path).collect()
}
