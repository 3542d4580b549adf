//! Having version control begin on the changed paths and their old texts before they are needed.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::Result;

use super::Workspace;
use crate::model::{CommitId, RelPath};
use crate::vcs::{ChangedPaths, Vcs};

/// A change with more files than this is not read ahead, and nor is a file of more bytes.
const MAX_FILES: usize = 100;
const MAX_BYTES: u64 = 64 << 10;

/// The changed paths, and the thread that goes on to read their old texts, if one does.
pub type ListingThread = JoinHandle<Result<(ChangedPaths, Option<JoinHandle<()>>)>>;

/// Version control stays ready until this is dropped. It must not outlast the operation, or a
/// later one could be given an old listing.
pub struct Readiness(Arc<dyn Vcs>);

impl Drop for Readiness {
    fn drop(&mut self) {
        if let Some(git) = self.0.plain_git() {
            git.stand_down();
        }
    }
}

impl Workspace {
    /// Does `work` while version control gets ready to list the changes and read their old texts.
    pub fn getting_ready<T>(&self, work: impl FnOnce() -> T) -> (T, Option<Readiness>) {
        let value = thread::scope(|scope| {
            if let Some(git) = self.vcs().and_then(|vcs| vcs.plain_git()) {
                scope.spawn(|| git.get_ready());
            }
            work()
        });
        (value, self.vcs.clone().map(Readiness))
    }

    /// A job that lists the paths at which the work tree differs from a commit, and that may run in
    /// another thread. There are none outside a repository.
    pub fn listing_job(&self, commit: &CommitId) -> impl FnOnce() -> Result<ChangedPaths> + use<> {
        let (vcs, commit) = (self.vcs.clone(), commit.clone());
        move || {
            vcs.map_or(Ok(ChangedPaths::default()), |vcs| {
                vcs.changed_paths(&commit, None)
            })
        }
    }

    /// Lists, in another thread, the paths at which the work tree differs from a commit.
    pub fn begin_listing(&self, commit: &CommitId) -> ListingThread {
        let list = self.listing_job(commit);
        let vcs = self.vcs.clone();
        let commit = commit.clone();
        thread::spawn(move || {
            let changed = list()?;
            let vcs = vcs.filter(|_| changed.paths.len() <= MAX_FILES);
            let reading = vcs.map(|vcs| read_ahead(vcs, commit, &changed));
            Ok((changed, reading))
        })
    }
}

/// A small change's old texts are nearly always asked for next. They are thrown away here, but
/// version control keeps them for the next to ask.
fn read_ahead(vcs: Arc<dyn Vcs>, commit: CommitId, changed: &ChangedPaths) -> JoinHandle<()> {
    let old = changed.paths.iter().filter(|it| it.is_in_old);
    let paths = Vec::from_iter(old.map(|it| it.path.clone()));
    thread::spawn(move || {
        let is_small = |path: &&RelPath| {
            let metadata = vcs.root().join(path).symlink_metadata();
            metadata.is_ok_and(|it| it.len() <= MAX_BYTES)
        };
        // Whoever needs them will meet any failure again.
        _ = vcs.contents(&commit, &Vec::from_iter(paths.iter().filter(is_small)));
    })
}
