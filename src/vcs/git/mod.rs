//! The git back end. It runs the `git` program, which is quick and knows every repository format.

mod ancestry;
mod answers;
mod base;
mod branch_history;
mod changed_paths;
mod command;
mod contents;
mod conversion;
mod default_branch;
mod deletions;
mod discovery;
pub mod elsewhere;
pub mod folders;
mod head;
mod head_start;
pub mod intakes;
mod landings;
mod listing;
pub mod log;
mod merge_gate;
mod output;
pub mod overlap;
pub mod own_work;
mod partial_clone;
mod private_index;
mod private_rules;
pub mod reflog;
mod refs;
mod repository;
mod running;
mod spelling;
mod steps;
mod storage;
pub mod superseded;
mod unwatched;
mod visits;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

pub use self::contents::TreeEntry;
pub use self::discovery::from_environment;
pub use self::repository::Git;
pub use self::storage::Storage;
use super::{
    Bases, BranchHistory, Branches, ChangedPaths, Checkouts, Commit, Files, Intake, LeftWork,
    Lineage, LoggedCommit, Overlap, PlainGit, Settings, Vcs, Work,
};
use crate::model::{Base, Checkout, CommitId, Content, RelPath, Text};

const UNTRACKED_LEFT_OUT: &str = "untracked files are left out, as status.showUntrackedFiles asks";

impl Vcs for Git {}

impl Checkouts for Git {
    fn root(&self) -> &Path {
        &self.root
    }

    fn checkout(&self) -> Result<Checkout> {
        self.head()
    }

    fn worktree(&self) -> String {
        self.worktree_name()
    }

    fn branch_history(&self, known: Option<Branches>) -> Result<Box<dyn BranchHistory + '_>> {
        Ok(Box::new(branch_history::read(self, known)?))
    }

    fn checkout_files(&self) -> Vec<PathBuf> {
        // In a reftable repository `HEAD` is a stub that never changes.
        let own = ["HEAD", "reftable/tables.list"].map(|file| self.folder.join(file));
        own.into_iter().chain(self.also_watched.clone()).collect()
    }

    fn worktrees(&self) -> Result<Vec<PathBuf>> {
        Ok(super::with_jj_workspaces(elsewhere::worktrees(self)))
    }

    fn owner_of(&self, revision: &str, commit: &CommitId) -> Result<Option<Checkout>> {
        let branch = elsewhere::branch_of(self, revision, commit)?;
        Ok(branch.map(|branch| Checkout {
            branch: Some(branch),
            ..Checkout::default()
        }))
    }

    fn as_if_on(&self, owner: &Checkout) -> Result<Option<Box<dyn Vcs>>> {
        let Some(branch) = &owner.branch else {
            return Ok(None);
        };
        Ok(elsewhere::as_if_on(self, branch)?.map(|git| Box::new(git) as _))
    }

    fn stand_in(&self) -> Option<&CommitId> {
        self.stand_in.as_ref().map(|stand_in| &stand_in.tip)
    }

    fn left_since(&self, time: SystemTime) -> Result<Vec<LeftWork>> {
        Ok(visits::left_since(self, time))
    }
}

impl Bases for Git {
    fn base(&self, checkout: &Checkout, pinned: Option<&Base>) -> Result<Base> {
        self.answers().first_base = pinned.map(|base| base.commit.clone());
        match pinned {
            Some(pinned) => base::advanced(self, checkout, pinned),
            None => base::fresh(self, checkout),
        }
    }

    fn named_base(&self, revision: &str) -> Result<Base> {
        base::named(self, revision)
    }

    fn following_base(&self, checkout: &Checkout, branch: &str) -> Result<Base> {
        base::following(self, checkout, branch)
    }

    fn changeset_warnings(&self, checkout: &Checkout, base: &Base) -> Result<Vec<String>> {
        let mut warnings = Vec::from_iter(base::warning(self, checkout, base)?);
        warnings.extend(self.warning.map(String::from));
        if changed_paths::leaves_out_untracked(self) {
            warnings.push(UNTRACKED_LEFT_OUT.into());
        }
        Ok(warnings)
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

    fn intakes(
        &self,
        checkout: &Checkout,
        from: &CommitId,
        onto: &CommitId,
        upstream: Option<&str>,
    ) -> Result<Vec<Intake>> {
        own_work::intakes(self, checkout, from, onto, upstream)
    }

    fn went_on_from(&self, checkout: &Checkout, commit: &CommitId) -> Result<bool> {
        own_work::went_on_from(self, checkout, commit)
    }
}

impl Lineage for Git {
    fn commit(&self, revision: &str) -> Result<Option<CommitId>> {
        self.resolve(revision)
    }

    fn recent_commits(&self, limit: usize) -> Result<Vec<LoggedCommit>> {
        log::commits_up_to(self, self.resolve(self.head_name())?, limit)
    }

    fn commits_between(&self, from: &CommitId, to: &CommitId, limit: usize) -> Result<Vec<Commit>> {
        log::commits_between(self, from, to, limit)
    }

    fn commits_since(&self, upstream: Option<&CommitId>) -> Result<HashSet<CommitId>> {
        overlap::commits_since(self, upstream)
    }

    fn own_commits(&self, owners: &[&Checkout]) -> Result<Vec<Vec<CommitId>>> {
        own_work::commits_of_each(self, owners)
    }

    fn overlaps(&self, head: &CommitId, works: &[Work]) -> Result<Vec<Overlap>> {
        overlap::with_each(self, head, works)
    }
}

impl Files for Git {
    fn changed_paths(&self, from: &CommitId, to: Option<&CommitId>) -> Result<ChangedPaths> {
        let changed = match to.or(self.stand_in()) {
            Some(to) => changed_paths::between(self, from, to),
            None => changed_paths::in_work_tree_and_history(self, from),
        };
        partial_clone::explained(self, &[from, to.unwrap_or(from)], changed)
    }

    fn contents(&self, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
        partial_clone::explained(self, &[commit], contents::in_commit(self, commit, paths))
    }

    fn texts_across(&self, files: &[(&CommitId, &RelPath)]) -> Result<Vec<Option<Text>>> {
        contents::texts_across(self, files)
    }

    fn convert_for_commit(&self, files: &mut [(&RelPath, &mut Content)]) -> Result<()> {
        conversion::convert_for_commit(self, files)
    }
}

impl Settings for Git {
    fn user_name(&self) -> Option<&str> {
        self.setting("user.name")
    }

    fn extra_checks(&self) -> Vec<&str> {
        self.values_of("review-summary.run").collect()
    }

    fn allows_agent_hooks(&self) -> bool {
        !self.is_turned_off("review-summary.hooks")
    }

    fn lets_agents_review(&self) -> bool {
        self.is_turned_on("review-summary.agentsmayreview")
    }
}

impl Storage for Git {
    fn git(&self) -> &Git {
        self
    }
}

impl PlainGit for Git {
    fn is_on_default_branch(&self, checkout: &Checkout) -> Result<bool> {
        default_branch::is_on(self, checkout)
    }

    fn may_have_carried(&self, branch: &str, start: &CommitId) -> Result<bool> {
        overlap::may_have_carried(self, branch, start)
    }

    fn filters(&self, paths: &[&RelPath]) -> Result<Vec<Option<String>>> {
        conversion::filters(self, paths)
    }

    fn other_spelling(&self, path: &RelPath) -> Option<RelPath> {
        spelling::other_spelling(self, path.as_str())
    }

    fn get_ready(&self) {
        // Whoever needs the answers will meet any failure again.
        _ = head_start::give(self);
    }

    fn stand_down(&self) {
        head_start::abandon(self);
    }
}
