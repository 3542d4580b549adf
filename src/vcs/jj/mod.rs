//! The Jujutsu back end. It asks the `jj` program about changes and bookmarks, and reads files from
//! the git repository behind it.

mod base;
mod colocation;
mod discovery;
mod elsewhere;
mod files;
mod graph;
mod left_stacks;
mod lineage;
mod operations;
mod own_work;
mod repository;
mod revisions;
mod stacks;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

pub use self::elsewhere::workspaces;
pub use self::repository::Jj;
use super::git::{self, Git};
use super::{
    Bases, BranchHistory, Branches, ChangedPaths, Checkouts, Commit, Files, Intake, Jujutsu,
    LeftWork, Lineage, LoggedCommit, Overlap, Settings, Storage, Vcs, Work,
};
use crate::model::{Base, ChangeId, Checkout, CommitId, Content, RelPath, Text};

const NO_JJ: &str = "this is a Jujutsu repository and jj is not on PATH, so it is read through \
    git, which cannot tell one stack's review from another's";

/// The workspace that `folder` is the top of, if any. A colocated one is left to git while jj
/// cannot say what is checked out.
pub fn open(folder: &Path) -> Option<Box<dyn Vcs>> {
    let location = discovery::at(folder)?;
    let Some(mut git) = Git::at(folder) else {
        let git = Git::apart(folder, &location.git_folder)?;
        return Some(Box::new(Jj::new(location, git, false)));
    };
    if git.common_folder.canonicalize().ok()? != location.git_folder {
        return None;
    }
    git.also_watched = Some(location.operation_heads().join("*"));
    if !repository::is_installed() {
        git.warning = Some(NO_JJ);
        return Some(Box::new(git));
    }
    let jj = Jj::new(location, git, true);
    if colocation::is_git_ahead(&jj) {
        return Some(Box::new(jj.git));
    }
    Some(Box::new(jj))
}

/// The git folder that holds the commits of the workspace at `folder`, if one is there.
pub fn git_folder_of(folder: &Path) -> Option<PathBuf> {
    Some(discovery::at(folder)?.git_folder)
}

impl Vcs for Jj {}

impl Checkouts for Jj {
    fn root(&self) -> &Path {
        &self.location.root
    }

    fn checkout(&self) -> Result<Checkout> {
        stacks::checkout(self)
    }

    fn worktree(&self) -> String {
        match self.stand_in {
            Some(_) => String::new(),
            None => self.location.worktree_name(),
        }
    }

    fn branch_history(&self, _known: Option<Branches>) -> Result<Box<dyn BranchHistory + '_>> {
        Ok(Box::new(stacks::Stacks::read(self)?))
    }

    fn checkout_files(&self) -> Vec<PathBuf> {
        if self.is_colocated {
            self.git.checkout_files()
        } else {
            vec![self.location.operation_heads().join("*")]
        }
    }

    fn worktrees(&self) -> Result<Vec<PathBuf>> {
        let mut roots = git::elsewhere::worktrees(&self.git);
        roots.push(self.location.root.clone());
        Ok(super::with_jj_workspaces(roots))
    }

    fn owner_of(&self, _revision: &str, commit: &CommitId) -> Result<Option<Checkout>> {
        elsewhere::owner_of(self, commit)
    }

    fn as_if_on(&self, owner: &Checkout) -> Result<Option<Box<dyn Vcs>>> {
        Ok(elsewhere::as_if_on(self, owner)?.map(|jj| Box::new(jj) as _))
    }

    fn stand_in(&self) -> Option<&CommitId> {
        self.stand_in.as_ref()
    }

    fn left_since(&self, time: SystemTime) -> Result<Vec<LeftWork>> {
        left_stacks::since(self, time)
    }
}

impl Bases for Jj {
    fn base(&self, checkout: &Checkout, pinned: Option<&Base>) -> Result<Base> {
        self.git.answers().first_base = pinned.map(|base| base.commit.clone());
        base::find(self, checkout, pinned)
    }

    fn named_base(&self, revision: &str) -> Result<Base> {
        base::named(self, revision)
    }

    fn following_base(&self, _checkout: &Checkout, branch: &str) -> Result<Base> {
        base::following(self, branch)
    }

    fn changeset_warnings(&self, checkout: &Checkout, base: &Base) -> Result<Vec<String>> {
        base::warnings(self, checkout, base)
    }

    fn upstream(&self, checkout: &Checkout) -> Result<Option<CommitId>> {
        Ok(base::on_trunk(self, checkout, None)?.map(|base| base.commit))
    }

    fn past_upstream(
        &self,
        checkout: &Checkout,
        from: &CommitId,
        to: &CommitId,
    ) -> Result<CommitId> {
        let reached = match self.upstream(checkout)? {
            Some(upstream) => self.git.shared_commit(to, &upstream)?,
            None => None,
        };
        // `from` may have been rewritten, so it advances only to a commit that descends from it.
        match reached {
            Some(reached) if self.git.is_ancestor(from, &reached)? => Ok(reached),
            _ => Ok(from.clone()),
        }
    }

    fn intakes(
        &self,
        checkout: &Checkout,
        from: &CommitId,
        onto: &CommitId,
        upstream: Option<&str>,
    ) -> Result<Vec<Intake>> {
        match checkout.is_stack() {
            true => own_work::intakes(self, checkout, from, onto),
            false => self.git.intakes(checkout, from, onto, upstream),
        }
    }

    fn went_on_from(&self, _checkout: &Checkout, commit: &CommitId) -> Result<bool> {
        own_work::went_on_from(self, commit)
    }
}

impl Lineage for Jj {
    fn commit(&self, revision: &str) -> Result<Option<CommitId>> {
        revisions::resolve(self, revision)
    }

    fn recent_commits(&self, limit: usize) -> Result<Vec<LoggedCommit>> {
        git::log::commits_up_to(&self.git, self.checkout()?.commit, limit)
    }

    fn commits_between(&self, from: &CommitId, to: &CommitId, limit: usize) -> Result<Vec<Commit>> {
        // Once it has a description, the working copy is one of the stack's commits.
        let graph = self.graph()?;
        let working_copy = graph.working_copy();
        let is_next = to == graph.head() && working_copy.is_described;
        let to = if is_next { &working_copy.id } else { to };
        self.git.commits_between(from, to, limit)
    }

    fn commits_since(&self, _upstream: Option<&CommitId>) -> Result<HashSet<CommitId>> {
        let graph = self.graph()?;
        let stack = graph.down_from(graph.working_copy());
        Ok(stack.iter().map(|commit| commit.id.clone()).collect())
    }

    fn own_commits(&self, owners: &[&Checkout]) -> Result<Vec<Vec<CommitId>>> {
        own_work::commits_of_each(self, owners)
    }

    fn overlaps(&self, head: &CommitId, works: &[Work]) -> Result<Vec<Overlap>> {
        git::overlap::read_ancestry(&self.git, head, works)?;
        let graph = self.graph()?;
        let mut here = graph.down_from(graph.working_copy());
        here.extend(graph.whole_trunk_below());
        let mut overlaps = Vec::new();
        for &Work { owner, base } in works {
            let shared = match &owner.commit {
                Some(commit) => self.git.shared_commit(head, commit)?,
                None => None,
            };
            let start = match shared {
                Some(shared) if self.git.is_ancestor(base, &shared)? => shared,
                _ => base.clone(),
            };
            let newest = here.iter().find(|it| owner.changes.contains(&it.change));
            overlaps.push(Overlap {
                shared_work: newest.map(|it| it.id.clone()),
                is_at_head: owner.changes.last() == Some(&graph.working_copy().change),
                start,
            });
        }
        Ok(overlaps)
    }
}

impl Jujutsu for Jj {
    fn inherited(&self, owner: &Checkout, base: Option<&Base>) -> Option<Vec<ChangeId>> {
        lineage::inherited(self, &*self.graph().ok()?, owner, base)
    }
}

impl Files for Jj {
    fn changed_paths(&self, from: &CommitId, to: Option<&CommitId>) -> Result<ChangedPaths> {
        match to.or(self.stand_in()) {
            Some(to) => files::between(self, from, to),
            None => files::in_workspace(self, from),
        }
    }

    fn contents(&self, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
        files::contents(self, commit, paths)
    }

    fn texts_across(&self, files: &[(&CommitId, &RelPath)]) -> Result<Vec<Option<Text>>> {
        self.git.texts_across(files)
    }

    fn convert_for_commit(&self, files: &mut [(&RelPath, &mut Content)]) -> Result<()> {
        files::convert_for_commit(self, files);
        Ok(())
    }
}

impl Settings for Jj {
    fn user_name(&self) -> Option<&str> {
        let name = self.user_name.get_or_init(|| self.setting("user.name"));
        name.as_deref().or_else(|| self.git.user_name())
    }

    /// Only git is asked, since a hook asks before every command, and jj is slow to start.
    fn extra_checks(&self) -> Vec<&str> {
        self.git.extra_checks()
    }

    fn allows_agent_hooks(&self) -> bool {
        let is_turned_off = || self.setting("review-summary.hooks").as_deref() == Some("false");
        self.git.allows_agent_hooks() && !is_turned_off()
    }

    fn lets_agents_review(&self) -> bool {
        let in_jj = || self.setting("review-summary.agentsMayReview").as_deref() == Some("true");
        self.git.lets_agents_review() || in_jj()
    }
}

impl Storage for Jj {
    fn git(&self) -> &Git {
        &self.git
    }
}
