//! One state of the files.

use anyhow::Result;

use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::model::{CommitId, Content, ContentHash, RelPath};

#[derive(Clone)]
pub enum Revision {
    Commit(CommitId),
    /// With unsaved buffers in place of their files.
    WorkTree,
    Snapshot(Snapshot),
}

impl Revision {
    /// What each path holds, or `None` where there is no such file.
    pub fn contents(&self, sources: &Sources, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
        match self {
            Revision::Commit(commit) => sources.in_commit_unless_filtered(commit, paths),
            Revision::WorkTree => sources.in_work_tree(paths),
            Revision::Snapshot(snapshot) => snapshot.contents(sources, paths),
        }
    }

    pub fn content(&self, sources: &Sources, path: &RelPath) -> Result<Option<Content>> {
        Ok(self.contents(sources, &[path])?.pop().flatten())
    }

    /// The commit itself, or the commit that the revision's changes are on top of.
    pub(super) fn commit(&self) -> Option<&CommitId> {
        match self {
            Revision::Commit(commit) => Some(commit),
            Revision::WorkTree => None,
            Revision::Snapshot(snapshot) => snapshot.base.as_ref(),
        }
    }

    /// What a snapshot has noted of the change to `path` that the work tree undid.
    pub(super) fn undone_seen(&self, path: &RelPath) -> Option<&ContentHash> {
        match self {
            Revision::Snapshot(it) if it.files.contains_key(path) => it.undone.get(path),
            _ => None,
        }
    }

    /// The paths at which it may differ from that commit.
    pub(super) fn own_paths(&self) -> Vec<&RelPath> {
        match self {
            Revision::Snapshot(snapshot) => snapshot.files.keys().collect(),
            Revision::Commit(_) | Revision::WorkTree => Vec::new(),
        }
    }
}
