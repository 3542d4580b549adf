//! Where the contents of files come from: commits, the work tree and the store.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::copied_work::Stretch;
use crate::model::{CommitId, Content, ContentHash, NoText, RelPath, Text};
use crate::store::Store;
use crate::vcs::{ChangedPaths, Intake, Recorded};
use crate::workspace::{ListingThread, Workspace};

/// A commit, and another or else the work tree.
type Ends = (CommitId, Option<CommitId>);

/// It lives for one operation. Clones share what was learned.
#[derive(Clone)]
pub struct Sources<'a> {
    pub workspace: &'a Workspace,
    store: Option<&'a Store>,
    changed_paths: Rc<RefCell<HashMap<Ends, Rc<ChangedPaths>>>>,
    /// Several snapshots are carried over the same steps.
    pub(super) stretches: Rc<RefCell<HashMap<Intake, Rc<[Stretch]>>>>,
    /// The threads that are listing the changed paths from a commit to the work tree.
    listings: Rc<RefCell<HashMap<CommitId, ListingThread>>>,
    /// The thread that reads old texts after a listing. It is waited for before a commit is read,
    /// so that no text is read twice.
    reading_ahead: Rc<Cell<Option<JoinHandle<()>>>>,
    /// Whoever asks for a stored text often asks again at once, and unpacking it is slow.
    last_blob: RefCell<Option<(ContentHash, Text)>>,
}

impl<'a> Sources<'a> {
    pub fn new(workspace: &'a Workspace, store: Option<&'a Store>) -> Sources<'a> {
        Sources {
            workspace,
            store,
            changed_paths: Rc::default(),
            stretches: Rc::default(),
            listings: Rc::default(),
            reading_ahead: Rc::default(),
            last_blob: RefCell::default(),
        }
    }

    pub fn store(&self) -> Result<&'a Store> {
        self.store.context("nothing is stored here")
    }

    pub fn blob(&self, hash: &ContentHash) -> Result<Text> {
        let mut last = self.last_blob.borrow_mut();
        if let Some((_, text)) = last.as_ref().filter(|(known, _)| known == hash) {
            return Ok(text.clone());
        }
        let text = self.store()?.blob(hash)?;
        *last = Some((hash.clone(), text.clone()));
        Ok(text)
    }

    /// Starts listing what differs from a commit, so that the caller can do other work meanwhile.
    pub fn begin_listing(&self, from: &CommitId) {
        let ends = (from.clone(), None);
        if !self.changed_paths.borrow().contains_key(&ends) {
            let begin = || self.workspace.begin_listing(from);
            let mut listings = self.listings.borrow_mut();
            listings.entry(from.clone()).or_insert_with(begin);
        }
    }

    /// The paths that differ between two commits, or from one to the work tree if `to` is `None`.
    pub(super) fn changed_paths(
        &self,
        from: &CommitId,
        to: Option<&CommitId>,
    ) -> Result<Rc<ChangedPaths>> {
        let Some(vcs) = self.workspace.vcs().filter(|_| Some(from) != to) else {
            return Ok(Rc::default());
        };
        let ends = (from.clone(), to.cloned());
        if let Some(known) = self.changed_paths.borrow().get(&ends) {
            return Ok(known.clone());
        }
        let changed = Rc::new(match to {
            Some(_) => vcs.changed_paths(from, to)?,
            None => self.changed_in_work_tree(from)?,
        });
        self.changed_paths
            .borrow_mut()
            .insert(ends, changed.clone());
        Ok(changed)
    }

    /// Waits for the listing that `begin_listing` started, or else lists the changed paths now.
    fn changed_in_work_tree(&self, from: &CommitId) -> Result<ChangedPaths> {
        let Some(listing) = self.listings.borrow_mut().remove(from) else {
            let list = self.workspace.listing_job(from);
            return list();
        };
        let (changed, reading) = listing.join().expect("listing does not panic")?;
        self.reading_ahead.set(reading);
        Ok(changed)
    }

    /// About how large each file is, to decide how many to read at once. Asking `commit` about
    /// every file would be slow, so it is asked only about files that are empty or not on disk.
    pub fn likely_sizes(&self, commit: Option<&CommitId>, paths: &[&RelPath]) -> Vec<u64> {
        let workspace = self.workspace;
        let on_disk = workspace.sizes(paths);
        let mut absent = Vec::new();
        for (&path, &size) in paths.iter().zip(&on_disk) {
            if size == 0 {
                absent.push(path);
            }
        }
        let in_commit = match (workspace.vcs(), commit) {
            // If the commit cannot be read, reading the files will say why.
            (Some(vcs), Some(commit)) => vcs.sizes(commit, &absent).unwrap_or_default(),
            _ => Vec::new(),
        };
        let mut in_commit = in_commit.into_iter();
        let size = |on_disk| match on_disk {
            0 => in_commit.next().unwrap_or(0),
            size => size,
        };
        on_disk.into_iter().map(size).collect()
    }

    /// Files as a commit stores them.
    pub(super) fn in_commit(
        &self,
        commit: &CommitId,
        paths: &[&RelPath],
    ) -> Result<Vec<Option<Content>>> {
        if let Some(reading) = self.reading_ahead.take() {
            reading.join().expect("reading does not panic");
        }
        match self.workspace.vcs() {
            Some(vcs) => vcs.contents(commit, paths),
            None => Ok(vec![None; paths.len()]),
        }
    }

    /// Files of a commit, to compare with the work tree's. What a filter made of a file, such as a
    /// Git LFS pointer, is not that file's old text, so it is withheld.
    pub(super) fn in_commit_unless_filtered(
        &self,
        commit: &CommitId,
        paths: &[&RelPath],
    ) -> Result<Vec<Option<Content>>> {
        let mut contents = self.in_commit(commit, paths)?;
        let Some(git) = self.workspace.vcs().and_then(|vcs| vcs.plain_git()) else {
            return Ok(contents);
        };
        for (content, filter) in contents.iter_mut().zip(git.filters(paths)?) {
            if let (Some(content), Some(filter)) = (content, filter)
                && content.mode.is_file()
            {
                *content = Content {
                    // A filter may leave a file as it is, and then the two are known to be equal.
                    known_hash: content.hash(),
                    ..Content::unavailable(content.mode, NoText::Filtered(filter))
                };
            }
        }
        Ok(contents)
    }

    /// The versions of files that would be merged, where those may not be the work tree's. While git
    /// makes a commit, only that commit counts. Otherwise a faulty last commit could not be mended.
    pub fn to_be_merged(&self, base: &CommitId) -> Result<Vec<Recorded>> {
        if let Some(vcs) = self.workspace.vcs()
            && let Some(versions) = vcs.being_committed(base)?
        {
            return Ok(versions);
        }
        Ok(self.changed_paths(base, None)?.recorded.clone())
    }

    pub fn recorded(&self, versions: &[&Recorded]) -> Result<Vec<Option<Content>>> {
        let vcs = self.workspace.vcs();
        vcs.context("only a repository records versions")?
            .recorded_contents(versions)
    }

    /// Files of the work tree, in the form that a commit would store.
    pub(super) fn in_work_tree(&self, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
        let workspace = self.workspace;
        if let Some(commit) = workspace.stand_in() {
            return self.in_commit(commit, paths);
        }
        let mut contents: Vec<_> = paths
            .par_iter()
            .map(|path| workspace.content(path))
            .collect();
        let Some(vcs) = workspace.vcs() else {
            return Ok(contents);
        };
        for (path, content) in paths.iter().zip(&mut contents) {
            if content.is_none() {
                *content = vcs.folder(path);
            }
        }
        let mut files = Vec::new();
        for (&path, content) in paths.iter().zip(&mut contents) {
            if let Some(content) = content {
                files.push((path, content));
            }
        }
        vcs.convert_for_commit(&mut files)?;
        Ok(contents)
    }
}
