//! What every back end leaves to git, which keeps Jujutsu's commits too.

use std::path::Path;

use anyhow::Result;

use super::repository::Git;
use super::{contents, conversion, deletions, landings, merge_gate, steps};
use crate::model::{Base, Checkout, Codec, CommitId, Content, RelPath};
use crate::vcs::{Deletion, FileStep, IgnoreFiles, Landing, OwnCommits, Recorded, Step};

/// The repository's objects, attributes and shared folder.
pub trait Storage {
    fn git(&self) -> &Git;

    /// The bots whose comments on a pull request the user lets through to agents.
    fn trusted_bots(&self) -> Vec<String> {
        let names = self
            .git()
            .setting("review-summary.trustedbots")
            .unwrap_or("");
        let names = names.split([',', ' ']).filter(|name| !name.is_empty());
        names.map(String::from).collect()
    }

    /// The forge that the user has named for this repository.
    fn forge_setting(&self) -> Option<&str> {
        self.git().setting("review-summary.forge")
    }

    /// The name and the URL of each remote.
    fn remotes(&self) -> Vec<(&str, &str)> {
        self.git().remote_urls().collect()
    }

    /// A folder that all the repository's work trees share, and that is never committed.
    fn shared_folder(&self) -> &Path {
        &self.git().common_folder
    }

    fn ignore_files(&self) -> IgnoreFiles {
        let git = self.git();
        // A home folder's `~` is git's to expand. If git cannot run, the usual file serves.
        let personal = git.ask(&["config", "--type=path", "core.excludesFile"]);
        IgnoreFiles {
            personal: personal.ok().flatten().map(|path| git.root.join(path)),
            apart: git.is_apart.then(|| git.common_folder.join("info/exclude")),
        }
    }

    /// A commit counts as its own ancestor.
    fn is_ancestor(&self, older: &CommitId, newer: &CommitId) -> Result<bool> {
        self.git().is_ancestor(older, newer)
    }

    /// The newest commit that two share. `None` also where one of them is not here.
    fn shared_commit(&self, one: &CommitId, other: &CommitId) -> Result<Option<CommitId>> {
        self.git().shared_commit(one, other)
    }

    /// For each of `works` in turn, its last commit and then the earlier ones that `target` may have.
    fn landings(&self, target: &CommitId, works: &[OwnCommits]) -> Result<Vec<Landing>> {
        landings::in_commit(self.git(), target, works)
    }

    /// The commits between `from` and `onto` that deleted any of `paths`, oldest first.
    fn deletions(
        &self,
        from: &CommitId,
        onto: &CommitId,
        paths: &[&RelPath],
    ) -> Result<Vec<Deletion>> {
        deletions::between(self.git(), from, onto, paths)
    }

    /// The step from the first commit of each pair to the second, unless no file differs.
    fn steps(&self, pairs: &[(CommitId, CommitId)]) -> Result<Vec<Step>> {
        steps::of_pairs(self.git(), pairs)
    }

    /// The commits between `from` and `onto` that changed any of `paths`, oldest first and without
    /// merges. A step may list other files too.
    fn commits(&self, from: &CommitId, onto: &CommitId, paths: &[&RelPath]) -> Result<Vec<Step>> {
        steps::of_commits(self.git(), from, onto, paths)
    }

    /// The old side and the new of each file.
    fn sides(&self, files: &[&FileStep]) -> Result<Vec<[Option<Content>; 2]>> {
        let entries = Vec::from_iter(files.iter().flat_map(|file| file.entries.clone()));
        let contents = contents::of_entries(self.git(), &entries)?;
        Ok(contents.as_chunks().0.to_vec())
    }

    /// The files of the commit that git is making, where they differ from `from`. `None` outside
    /// that commit's hooks.
    fn being_committed(&self, from: &CommitId) -> Result<Option<Vec<Recorded>>> {
        merge_gate::being_committed(self.git(), from)
    }

    /// The files of which there is no telling whether they changed. That is all of them where a
    /// shallow clone does not reach back to the real base, and otherwise none.
    fn maybe_changed(&self, checkout: &Checkout, base: &Base) -> Result<Vec<RelPath>> {
        merge_gate::maybe_changed(self.git(), checkout, base)
    }

    /// False once a commit has been pruned.
    fn has_commit(&self, commit: &CommitId) -> Result<bool> {
        let git = self.git();
        if git.is_known_to_exist(commit) {
            return Ok(true);
        }
        let answer = git.ask(&["cat-file", "-e", "--end-of-options", commit.as_str()])?;
        Ok(answer.is_some())
    }

    /// The size of each path in a commit. It is 0 for one that is not there, or not fetched.
    fn sizes(&self, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<u64>> {
        contents::sizes_in_commit(self.git(), commit, paths)
    }

    /// The encoding that the repository declares for a file in the work tree.
    fn codec(&self, path: &RelPath) -> Result<Option<Codec>> {
        let [name] =
            conversion::attributes(self.git(), ["working-tree-encoding"], &[path])?.remove(0);
        Ok(Codec::named(&name))
    }

    /// For each path, whether the repository says that it is generated, or not to be compared.
    fn are_generated(&self, paths: &[&RelPath]) -> Result<Vec<bool>> {
        let values = conversion::attributes(self.git(), ["linguist-generated", "diff"], paths)?;
        let is_generated = |[generated, diff]: [String; 2]| {
            generated == "set" || generated == "true" || diff == "unset"
        };
        Ok(values.into_iter().map(is_generated).collect())
    }

    /// What each version holds, or `None` where it deletes its file.
    fn recorded_contents(&self, versions: &[&Recorded]) -> Result<Vec<Option<Content>>> {
        let entries = versions.iter().map(|version| version.entry.clone());
        contents::of_entries(self.git(), &Vec::from_iter(entries))
    }

    /// The folder at `path`, if a listing of the work tree took it for one row.
    fn folder(&self, path: &RelPath) -> Option<Content> {
        self.git().answers().folders.get(path).cloned()
    }

    /// The id that `bytes` would have as a file. A binary patch must state it.
    fn object_id(&self, bytes: &[u8]) -> Result<String> {
        let id = self
            .git()
            .run_with_input(&["hash-object", "--no-filters", "--stdin"], bytes)?;
        Ok(String::from_utf8(id)?.trim().to_owned())
    }
}
