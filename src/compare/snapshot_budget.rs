//! Putting the work tree's files in a snapshot, without letting the store grow out of proportion.

use std::collections::HashMap;

use anyhow::Result;

use super::file_diff::ChangedFile;
use super::snapshot::{Snapshot, SnapshotFile};
use super::sources::Sources;
use crate::model::{ChangeKind, MAX_FILE_BYTES, NoText, RelPath, batches};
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

/// Makes `files` in the snapshot what they are in the work tree. Returns a note for the user if
/// some did not fit the budget.
pub fn take_snapshot(
    snapshot: &mut Snapshot,
    files: &[&ChangedFile],
    sources: &Sources,
    writer: &Writer,
    budget: Budget,
) -> Result<Option<String>> {
    for file in files.iter().filter(|file| file.kind == ChangeKind::Renamed) {
        snapshot.set(&file.old_path, None);
    }
    for file in files {
        if let Some(undone) = &file.undone {
            let digest = undone.digest.clone();
            snapshot.undone.insert(file.path.clone(), digest);
        }
    }
    let paths = by_worth(files, sources);
    let mut bytes_left = budget.total;
    let mut unkept = Vec::new();
    for batch in batches(&paths, sources.likely_sizes(None, &paths)) {
        let mut texts = Vec::new();
        for (&path, content) in batch.iter().zip(sources.in_work_tree(batch)?) {
            let Some(content) = content else {
                snapshot.set(path, None);
                continue;
            };
            let size = match &content.bytes {
                Ok(bytes) => bytes.len() as u64,
                Err(NoText::TooLarge) => u64::MAX,
                Err(_) => 0,
            };
            let mut file = SnapshotFile::of(&content);
            if size <= bytes_left.min(budget.each_file) {
                bytes_left -= size;
                texts.extend(file.take_bytes());
            } else {
                unkept.push(path);
                file = file.without_bytes();
            }
            snapshot.files.insert(path.clone(), Some(file));
        }
        writer.add_blobs(&texts)?;
    }
    Ok(note_on(&unkept, budget))
}

fn note_on(unkept: &[&RelPath], budget: Budget) -> Option<String> {
    let files = match unkept {
        [] => return None,
        [only] => only.to_string(),
        [first, others @ ..] => format!("{first} and {} more", others.len()),
    };
    Some(format!(
        "only a hash was kept of {files}: the budget is {} MiB, and {} MiB a file",
        budget.total >> 20,
        budget.each_file >> 20
    ))
}

/// Orders files by how much their text is worth keeping. Edits come before new files, and small
/// files before large ones. A folder with thousands of changed files comes last, since it is
/// likely a build's output or a dependency.
pub fn by_worth<'a>(files: &[&'a ChangedFile], sources: &Sources) -> Vec<&'a RelPath> {
    let top_folder = |file: &'a ChangedFile| file.path.folders().last();
    let mut files_in_folder = HashMap::<_, usize>::new();
    for &file in files {
        *files_in_folder.entry(top_folder(file)).or_default() += 1;
    }
    let mut files = files.to_vec();
    files.sort_by_cached_key(|&file| {
        let is_new = file.kind == ChangeKind::Added;
        let size = sources.workspace.size(&file.path);
        (is_new, files_in_folder[&top_folder(file)], size)
    });
    files.into_iter().map(|file| &file.path).collect()
}
