//! Where the contents of files come from: commits, the work tree and the store.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::model::{CommitId, Content, ContentHash, Mode, NoText, RelPath, Text};
use crate::store::Store;
use crate::vcs::ChangedPaths;
use crate::workspace::Workspace;

/// A commit, and another or else the work tree.
type Ends = (CommitId, Option<CommitId>);

/// It lives for one operation. Clones share what was learned.
#[derive(Clone)]
pub struct Sources<'a> {
    pub workspace: &'a Workspace,
    store: Option<&'a Store>,
    changed_paths: Rc<RefCell<HashMap<Ends, Rc<ChangedPaths>>>>,
}

impl<'a> Sources<'a> {
    pub fn new(workspace: &'a Workspace, store: Option<&'a Store>) -> Sources<'a> {
        Sources {
            workspace,
            store,
            changed_paths: Rc::default(),
        }
    }

    pub fn store(&self) -> Result<&'a Store> {
        self.store.context("nothing is stored here")
    }

    pub fn blob(&self, hash: &ContentHash) -> Result<Text> {
        self.store()?.blob(hash)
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
        let changed = Rc::new(vcs.changed_paths(from, to)?);
        self.changed_paths
            .borrow_mut()
            .insert(ends, changed.clone());
        Ok(changed)
    }

    /// About how large each file is, to decide how many to read at once: as it is on disk or, if
    /// it is not there, as it is in `commit`. Asking the commit about every file would be slow.
    pub(super) fn likely_sizes(&self, commit: Option<&CommitId>, paths: &[&RelPath]) -> Vec<u64> {
        let workspace = self.workspace;
        let on_disk: Vec<_> = paths.par_iter().map(|path| workspace.size(path)).collect();
        let mut absent = Vec::new();
        for (&path, size) in paths.iter().zip(&on_disk) {
            if size.is_none() {
                absent.push(path);
            }
        }
        let in_commit = match (workspace.vcs(), commit) {
            // If the commit cannot be read, reading the files will say why.
            (Some(vcs), Some(commit)) => vcs.sizes(commit, &absent).unwrap_or_default(),
            _ => Vec::new(),
        };
        let mut in_commit = in_commit.into_iter();
        let size = |on_disk: Option<u64>| on_disk.or_else(|| in_commit.next()).unwrap_or(0);
        on_disk.into_iter().map(size).collect()
    }

    /// Files as a commit stores them.
    pub(super) fn in_commit(
        &self,
        commit: &CommitId,
        paths: &[&RelPath],
    ) -> Result<Vec<Option<Content>>> {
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
        let Some(vcs) = self.workspace.vcs() else {
            return Ok(contents);
        };
        for (content, filter) in contents.iter_mut().zip(vcs.filters(paths)?) {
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
            if content.is_none() && workspace.root().join(path).is_dir() {
                let commit = vcs.submodule_commit(path)?;
                *content =
                    commit.map(|id| Content::new(Mode::Submodule, id.to_string().into_bytes()));
            }
        }
        let files = paths.iter().zip(&mut contents);
        let mut files: Vec<_> = files
            .filter_map(|(path, content)| Some((*path, content.as_mut()?)))
            .collect();
        vcs.convert_for_commit(&mut files)?;
        Ok(contents)
    }
}
