//! Answering at once after a save, from what version control said before it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;

use super::Workspace;
use crate::model::{CommitId, RelPath};
use crate::vcs::{ChangedPath, ChangedPaths, Vcs};

/// The repository as one request saw it. It misses whatever else has happened since, so an answer
/// that is based on it must be followed by one from a fresh look.
pub struct LastLook {
    vcs: Arc<dyn Vcs>,
    /// From each commit that was asked about to the work tree.
    changed: Mutex<HashMap<CommitId, ChangedPaths>>,
    written_since: Mutex<BTreeSet<RelPath>>,
}

type ListingJob = Box<dyn FnOnce() -> Result<ChangedPaths> + Send>;

impl LastLook {
    pub fn note_written(&self, path: RelPath) {
        lock(&self.written_since).insert(path);
    }
}

impl Workspace {
    /// Keeps what version control says from now on. `None` outside a repository.
    pub fn remember(&mut self) -> Option<Arc<LastLook>> {
        self.last_look = Some(Arc::new(LastLook {
            vcs: self.vcs.clone()?,
            changed: Mutex::default(),
            written_since: Mutex::default(),
        }));
        self.last_look.clone()
    }

    /// Goes by an earlier look in place of asking again.
    pub fn recall(&mut self, look: Arc<LastLook>) {
        self.vcs = Some(look.vcs.clone());
        self.last_look = Some(look);
        self.is_recalling = true;
    }

    pub fn remembers(&self) -> bool {
        self.last_look.is_some()
    }

    /// Whether what was worked out about a file at the last look may be used again.
    pub fn is_as_last_seen(&self, path: &RelPath) -> bool {
        let Some(look) = &self.last_look else {
            return false;
        };
        self.is_recalling
            && !lock(&look.written_since).contains(path)
            && !self.unsaved.contains_key(path)
    }

    /// A job that lists the paths at which the work tree differs from a commit, and that may run in
    /// another thread. There are none outside a repository.
    pub fn listing_job(&self, commit: &CommitId) -> ListingJob {
        if let Some(recalled) = self.recall_changed(commit) {
            return Box::new(|| Ok(recalled));
        }
        let Some(vcs) = self.vcs.clone() else {
            return Box::new(|| Ok(ChangedPaths::default()));
        };
        let (look, commit) = (self.last_look.clone(), commit.clone());
        Box::new(move || {
            let changed = vcs.changed_paths(&commit, None)?;
            if let Some(look) = look {
                lock(&look.changed).insert(commit, changed.clone());
            }
            Ok(changed)
        })
    }

    fn recall_changed(&self, commit: &CommitId) -> Option<ChangedPaths> {
        let look = self.last_look.as_ref()?;
        let mut changed = lock(&look.changed).get(commit)?.clone();
        // A save may have been a file's first change, or have put its old text back.
        for path in lock(&look.written_since).iter() {
            match changed.paths.iter_mut().find(|it| it.path == *path) {
                Some(listed) => listed.may_be_same = true,
                None if self.reaches(path) => changed.paths.push(ChangedPath::unsure(path)),
                None => {}
            }
        }
        Some(changed)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}
