//! What git has already said. Starting it takes longer than most answers do, so nothing that
//! cannot have changed is asked twice.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard};

use super::ancestry::Ancestry;
use super::contents::TreeEntry;
use super::reflog::{ReflogEntry, Reflogs};
use crate::model::{CommitId, Content, RelPath};

/// No more of the commits' files is kept than this, so that memory does not grow with a change.
const MAX_CONTENT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Answers {
    /// By the command's arguments.
    pub merge_bases: HashMap<Vec<String>, Option<CommitId>>,
    /// History that was read ahead. A merge base between its commits needs no start of git.
    pub ancestry: Ancestry,
    /// By the ref's name.
    pub reflogs: HashMap<String, Vec<ReflogEntry>>,
    /// Those of all the branches.
    pub branch_logs: Option<Reflogs>,
    /// By commit, then by path. `None` where the commit has no such file.
    tree_entries: HashMap<CommitId, HashMap<String, Option<TreeEntry>>>,
    /// By the attributes' names and a path.
    pub attributes: HashMap<(String, String), Vec<String>>,
    /// The base that the review began on, once its base has been asked for.
    pub first_base: Option<CommitId>,
    /// The work tree's folders that are one row.
    pub folders: HashMap<RelPath, Content>,
}

/// The files that were last read. An object's content never changes, so they are kept from one
/// operation to the next.
#[derive(Default)]
pub struct RecentContents {
    by_entry: HashMap<TreeEntry, Content>,
    bytes: usize,
}

impl Answers {
    pub fn is_merge_base(&self, commit: &CommitId) -> bool {
        self.merge_bases.values().flatten().any(|id| id == commit)
    }

    /// `None` if git has not listed that path yet.
    pub fn tree_entry(&self, commit: &CommitId, path: &RelPath) -> Option<Option<TreeEntry>> {
        self.tree_entries.get(commit)?.get(path.as_str()).cloned()
    }

    pub fn keep_tree_entries(
        &mut self,
        commit: &CommitId,
        entries: impl IntoIterator<Item = (String, Option<TreeEntry>)>,
    ) {
        let known = self.tree_entries.entry(commit.clone()).or_default();
        known.extend(entries);
    }
}

impl RecentContents {
    pub fn lock() -> MutexGuard<'static, RecentContents> {
        static RECENT: LazyLock<Mutex<RecentContents>> = LazyLock::new(Mutex::default);
        RECENT.lock().expect("no holder panics")
    }

    pub fn get(&self, entry: &TreeEntry) -> Option<Content> {
        self.by_entry.get(entry).cloned()
    }

    pub fn keep(&mut self, entry: &TreeEntry, content: &Content) {
        let size = content.bytes.as_ref().map(|bytes| bytes.len());
        let Ok(size @ ..=MAX_CONTENT_BYTES) = size else {
            return;
        };
        if self.bytes + size > MAX_CONTENT_BYTES {
            *self = RecentContents::default();
        }
        self.bytes += size;
        self.by_entry.insert(entry.clone(), content.clone());
    }
}
