//! The git back end. It runs the `git` program, which is quick and knows every repository format.

mod base;
mod branch_history;
mod changed_paths;
mod contents;
mod conversion;
mod reflog;
mod repository;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::repository::Git;
use super::{BranchHistory, Branches, ChangedPaths, Vcs};
use crate::model::{Base, Checkout, CommitId, Content, RelPath};

impl Vcs for Git {
    fn checkout(&self) -> Result<Checkout> {
        self.head()
    }

    fn worktree(&self) -> String {
        self.worktree_name()
    }

    fn branch_history(&self, known: Option<Branches>) -> Result<Box<dyn BranchHistory + '_>> {
        Ok(Box::new(branch_history::read(self, known)?))
    }

    fn user_name(&self) -> Option<&str> {
        self.setting("user.name")
    }

    fn shared_folder(&self) -> &Path {
        &self.common_folder
    }

    fn checkout_files(&self) -> Vec<PathBuf> {
        // In a reftable repository `HEAD` is a stub that never changes.
        vec![
            self.folder.join("HEAD"),
            self.folder.join("reftable/tables.list"),
        ]
    }

    fn base(&self, checkout: &Checkout, pinned: Option<&Base>) -> Result<Base> {
        match pinned {
            Some(pinned) => base::advanced(self, checkout, pinned),
            None => base::fresh(self, checkout),
        }
    }

    fn named_base(&self, revision: &str) -> Result<Base> {
        base::named(self, revision)
    }

    fn base_warning(&self, checkout: &Checkout, base: &Base) -> Result<Option<String>> {
        base::warning(self, checkout, base)
    }

    fn upstream(&self, checkout: &Checkout) -> Result<Option<CommitId>> {
        base::shared_with_upstream(self, checkout)
    }

    fn past_upstream(
        &self,
        checkout: &Checkout,
        from: &CommitId,
        to: &CommitId,
    ) -> Result<CommitId> {
        base::past_upstream(self, checkout, from, to)
    }

    fn commit(&self, revision: &str) -> Result<Option<CommitId>> {
        self.resolve(revision)
    }

    fn has_commit(&self, commit: &CommitId) -> Result<bool> {
        let answer = self.ask(&["cat-file", "-e", "--end-of-options", commit.as_str()])?;
        Ok(answer.is_some())
    }

    fn changed_paths(&self, from: &CommitId, to: Option<&CommitId>) -> Result<ChangedPaths> {
        match to {
            Some(to) => changed_paths::between(self, from, to),
            None => changed_paths::in_work_tree(self, from),
        }
    }

    fn contents(&self, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
        contents::in_commit(self, commit, paths)
    }

    fn sizes(&self, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<u64>> {
        contents::sizes_in_commit(self, commit, paths)
    }

    fn filters(&self, paths: &[&RelPath]) -> Result<Vec<Option<String>>> {
        conversion::filters(self, paths)
    }

    fn convert_for_commit(&self, files: &mut [(&RelPath, &mut Content)]) -> Result<()> {
        conversion::convert_for_commit(self, files)
    }

    fn submodule_commit(&self, path: &RelPath) -> Result<Option<CommitId>> {
        contents::submodule_commit(self, path)
    }

    fn object_id(&self, bytes: &[u8]) -> Result<String> {
        let id = self.run_with_input(&["hash-object", "--no-filters", "--stdin"], bytes)?;
        Ok(String::from_utf8(id)?.trim().to_owned())
    }
}
