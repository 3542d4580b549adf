//! How one commit differs from another, with the ids of the files on both sides.

use std::collections::HashMap;

use super::git::TreeEntry;
use crate::model::{CommitId, RelPath};

pub struct Step {
    pub from: CommitId,
    pub onto: CommitId,
    pub files: Vec<FileStep>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileStep {
    pub old_path: RelPath,
    pub path: RelPath,
    /// The old side and the new. `None` is no file.
    pub(super) entries: [Option<TreeEntry>; 2],
}

impl Step {
    /// Makes one renamed file of a deleted and an added one that have the same `last_name`.
    pub fn pair_renames(&mut self, last_name: impl Fn(&RelPath) -> RelPath) {
        let (deleted, mut files): (Vec<_>, Vec<_>) =
            self.files.drain(..).partition(FileStep::is_deleted);
        let mut added = HashMap::new();
        for (index, file) in files.iter().enumerate().filter(|(_, it)| it.is_added()) {
            added.insert(last_name(&file.path), index);
        }
        for file in deleted {
            match added.remove(&last_name(&file.path)) {
                Some(index) => {
                    files[index].old_path = file.path;
                    files[index].entries[0] = file.entries[0].clone();
                }
                None => files.push(file),
            }
        }
        self.files = files;
    }
}

impl FileStep {
    pub fn is_added(&self) -> bool {
        self.entries[0].is_none()
    }

    pub fn is_deleted(&self) -> bool {
        self.entries[1].is_none()
    }

    /// Whether it was added or renamed.
    pub fn has_new_name(&self) -> bool {
        self.is_added() || self.path != self.old_path
    }
}
