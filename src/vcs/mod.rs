//! Version control, behind a trait for each job. Nothing outside this folder knows a git or jj
//! command.
//!
//! A back end only reads: it takes no lock, runs no program of the repository's, and never uses
//! the network.

mod base_move;
mod git;
mod jj;
mod other_work;
mod step;

use std::any::Any;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::base_move::{BaseMove, Deletion, Intake, WorkOn};
pub use self::git::Storage;
pub use self::other_work::{Landing, LeftWork, Overlap, OwnCommits, Work};
pub use self::step::{FileStep, Step};
use crate::model::{Base, ChangeId, Checkout, CommitId, Content, RelPath, Text};

/// A back end. Code that needs only one of its jobs can take just that trait.
pub trait Vcs:
    Checkouts + Bases + Lineage + Files + Settings + Storage + Any + Send + Sync
{
}

/// What is checked out, here and in the repository's other work trees.
pub trait Checkouts {
    /// The top of the work tree.
    fn root(&self) -> &Path;

    /// What is checked out now.
    fn checkout(&self) -> Result<Checkout>;

    /// The same as `checkout().worktree`, without starting a program.
    fn worktree(&self) -> String;

    /// What became of the branches since `known` were the ones that existed.
    fn branch_history(&self, known: Option<Branches>) -> Result<Box<dyn BranchHistory + '_>>;

    /// The files that are rewritten when something else is checked out. `FOLDER/*` stands for any
    /// file in that folder.
    fn checkout_files(&self) -> Vec<PathBuf>;

    /// The tops of the repository's work trees, this one among them.
    fn worktrees(&self) -> Result<Vec<PathBuf>>;

    /// The branch or the stack whose work `commit` is, which a user named as `revision`. `None` if
    /// it is this checkout's own, or on none.
    fn owner_of(&self, revision: &str, commit: &CommitId) -> Result<Option<Checkout>>;

    /// The repository as if `owner` were checked out, with no edits. `None` if there is no such
    /// branch or stack.
    fn as_if_on(&self, owner: &Checkout) -> Result<Option<Box<dyn Vcs>>>;

    /// For what `as_if_on` gave, the commit whose files stand in for a work tree's.
    fn stand_in(&self) -> Option<&CommitId>;

    /// The branches or the stacks that were worked on here since `time`, and then left.
    fn left_since(&self, time: SystemTime) -> Result<Vec<LeftWork>>;
}

/// Where the work under review begins.
pub trait Bases {
    /// The base of a review that begins now, or what a `pinned` one has become.
    fn base(&self, checkout: &Checkout, pinned: Option<&Base>) -> Result<Base>;

    /// The base that a user named. A branch stands for the point where the work left it.
    fn named_base(&self, revision: &str) -> Result<Base>;

    /// Like `named_base`, but it advances when the work is rebased on the branch or merges it.
    fn following_base(&self, checkout: &Checkout, branch: &str) -> Result<Base>;

    /// Why the changes since `base` may not be the ones that the user means.
    fn changeset_warnings(&self, checkout: &Checkout, base: &Base) -> Result<Vec<String>>;

    /// The newest commit that the work shares with its upstream, whatever the review's base is.
    fn upstream(&self, checkout: &Checkout) -> Result<Option<CommitId>>;

    /// Advances `from` towards `to`, past merged or rebased upstream commits only.
    fn past_upstream(
        &self,
        checkout: &Checkout,
        from: &CommitId,
        to: &CommitId,
    ) -> Result<CommitId>;

    /// What came from upstream as the base moved from `from` to `onto`, oldest first. The rest is
    /// the own work of `checkout`, which need not be checked out here. `upstream` is the branch
    /// that the base was taken from.
    fn intakes(
        &self,
        checkout: &Checkout,
        from: &CommitId,
        onto: &CommitId,
        upstream: Option<&str>,
    ) -> Result<Vec<Intake>>;

    /// Whether what is checked out went on from `commit`, even if that was then rewritten.
    fn went_on_from(&self, checkout: &Checkout, commit: &CommitId) -> Result<bool>;
}

/// The commits that lead to what is checked out.
pub trait Lineage {
    /// The commit that a user's words name, if there is one.
    fn commit(&self, revision: &str) -> Result<Option<CommitId>>;

    /// Up to `limit` of the commits that lead to what is checked out, newest first, without merges.
    fn recent_commits(&self, limit: usize) -> Result<Vec<LoggedCommit>>;

    /// Up to `limit` of the commits that `to` has and `from` lacks, newest first.
    fn commits_between(&self, from: &CommitId, to: &CommitId, limit: usize) -> Result<Vec<Commit>>;

    /// The commits that are checked out and that `upstream` lacks.
    fn commits_since(&self, upstream: Option<&CommitId>) -> Result<HashSet<CommitId>>;

    /// The commits that were made on each of `owners`, oldest first, as far as the logs tell.
    fn own_commits(&self, owners: &[&Checkout]) -> Result<Vec<Vec<CommitId>>>;

    /// How `head` stands to each of `works`.
    fn overlaps(&self, head: &CommitId, works: &[Work]) -> Result<Vec<Overlap>>;
}

/// Which files differ, and what they hold.
pub trait Files {
    /// The paths that differ between two commits, or from one to the work tree if `to` is `None`.
    fn changed_paths(&self, from: &CommitId, to: Option<&CommitId>) -> Result<ChangedPaths>;

    /// What each path holds in a commit, as it is stored there.
    fn contents(&self, commit: &CommitId, paths: &[&RelPath]) -> Result<Vec<Option<Content>>>;

    /// The texts of files in any number of commits. A file that has none is empty. `None` where
    /// there is no telling, as when its commit was pruned or never fetched.
    fn texts_across(&self, files: &[(&CommitId, &RelPath)]) -> Result<Vec<Option<Text>>>;

    /// Converts the work tree's files as a commit would: line ends, encoding and mode. Converting
    /// a file twice changes nothing more.
    fn convert_for_commit(&self, files: &mut [(&RelPath, &mut Content)]) -> Result<()>;
}

/// What the user has told version control.
pub trait Settings {
    fn user_name(&self) -> Option<&str>;

    /// False if the user's settings turn agents' hooks off here.
    fn allows_agent_hooks(&self) -> bool;

    /// The starts of the commands that the user counts as tests, beside the usual ones.
    fn extra_checks(&self) -> Vec<&str>;

    /// Whether the user's settings let an agent do what is the reviewer's to do.
    fn lets_agents_review(&self) -> bool;
}

/// What has a meaning only where git itself manages the work tree, and not under Jujutsu.
pub trait PlainGit: Sync {
    /// Also true where HEAD is detached at one of the default branch's commits.
    fn is_on_default_branch(&self, checkout: &Checkout) -> Result<bool>;

    /// Whether work on `branch` that was never committed may have come along to this checkout.
    fn may_have_carried(&self, branch: &str, start: &CommitId) -> Result<bool>;

    /// For each path, the program that would change it on its way into a commit, if any would.
    fn filters(&self, paths: &[&RelPath]) -> Result<Vec<Option<String>>>;

    /// Git's name for the file at `path`, if that differs and the disk takes the two for one.
    fn other_spelling(&self, path: &RelPath) -> Option<RelPath>;

    /// A hint that the work tree's changed paths and their old texts are about to be asked for.
    fn get_ready(&self);

    /// Ends whatever `get_ready` began that has not been used.
    fn stand_down(&self);
}

/// What has a meaning only under Jujutsu.
pub trait Jujutsu {
    /// Whether the stack that is checked out carries on the work of an `owner` that is not here, as
    /// after a squash. If so, this gives any of the trunk's changes that are that work too.
    fn inherited(&self, owner: &Checkout, base: Option<&Base>) -> Option<Vec<ChangeId>>;
}

impl dyn Vcs {
    pub fn jujutsu(&self) -> Option<&dyn Jujutsu> {
        let any: &dyn Any = self;
        Some(any.downcast_ref::<jj::Jj>()?)
    }

    pub fn plain_git(&self) -> Option<&dyn PlainGit> {
        let any: &dyn Any = self;
        Some(any.downcast_ref::<git::Git>()?)
    }

    /// False for a Jujutsu workspace that is not colocated.
    pub fn is_known_to_git(&self) -> bool {
        self.plain_git().is_some() || !self.git().is_apart
    }
}

/// The names of a repository's branches.
pub type Branches = BTreeSet<String>;

/// Lets a review follow its branch, although none of our code runs when one is renamed or made.
pub trait BranchHistory {
    fn checkout(&self) -> &Checkout;

    fn branches(&self) -> &Branches;

    /// Moves `owner` along renames of its branch and, if `may_fork`, to a branch made from it.
    /// A fork is noted in `base`, so that the commits made before it do not advance the base.
    fn follow(&self, owner: &mut Checkout, base: &mut Option<Base>, may_fork: bool);

    /// Whether `owner`, once followed, is what is checked out here.
    fn is_here(&self, owner: &Checkout) -> bool;
}

/// The ignore files that a walk of the work tree would not find by itself.
#[derive(Clone, Default)]
pub struct IgnoreFiles {
    /// The user's own, where the settings name one.
    pub personal: Option<PathBuf>,
    /// The repository's own, where nothing in the work tree leads to the repository.
    pub apart: Option<PathBuf>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Commit {
    pub id: CommitId,
    /// What its own changes are measured from: its first parent, if it has one.
    pub parent: CommitId,
    pub author: String,
    pub message: String,
}

#[derive(Debug)]
pub struct LoggedCommit {
    pub id: CommitId,
    pub message: String,
    /// The files that it added, changed or deleted.
    pub paths: Vec<RelPath>,
}

#[derive(Clone, Debug, Default)]
pub struct ChangedPaths {
    pub paths: Vec<ChangedPath>,
    /// Changed files that no `RelPath` can name: they are not UTF-8, or lead through a `.jj`.
    pub unnamed: Vec<String>,
    /// For the work tree: what the last commit or the index has changed, in a file that has been
    /// edited since. The commit's version of a file comes first.
    pub recorded: Vec<Recorded>,
    /// For the work tree: the versions that a commit made and a later one replaced, oldest first.
    pub superseded: Vec<Recorded>,
}

/// A version of a file that version control keeps, and that differs from the base's.
#[derive(Clone, Debug, PartialEq)]
pub struct Recorded {
    pub path: RelPath,
    pub keeper: Keeper,
    /// `None` if it deletes the file.
    entry: Option<git::TreeEntry>,
}

impl Recorded {
    pub fn is_deletion(&self) -> bool {
        self.entry.is_none()
    }

    pub fn is_superseded(&self) -> bool {
        matches!(self.keeper, Keeper::History(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Keeper {
    /// A commit that can be merged as it stands.
    Commit,
    Index,
    /// A commit that would be merged along with later ones.
    History(CommitId),
}

#[derive(Clone, Debug)]
pub struct ChangedPath {
    pub path: RelPath,
    pub is_in_old: bool,
    /// `None` for a file of the work tree, whose presence on disk decides.
    pub is_in_new: Option<bool>,
    /// Only its contents can tell whether it differs, as when an edit may have undone a staged one.
    pub may_be_same: bool,
}

impl ChangedPath {
    /// A path about which its contents alone decide.
    pub fn unsure(path: &RelPath) -> ChangedPath {
        ChangedPath {
            path: path.clone(),
            is_in_old: true,
            is_in_new: None,
            may_be_same: true,
        }
    }
}

/// The repository that `folder` is the top of, if any. Plain git starts no program, unless its
/// layout is unusual.
pub fn open(folder: &Path) -> Option<Box<dyn Vcs>> {
    jj::open(folder).or_else(|| Some(Box::new(git::Git::at(folder)?)))
}

/// Adds to some work trees the Jujutsu workspaces of the same repository, which git has no record
/// of.
fn with_jj_workspaces(mut roots: Vec<PathBuf>) -> Vec<PathBuf> {
    let workspaces = roots.iter().find_map(|root| jj::workspaces(root));
    roots.extend(workspaces.unwrap_or_default());
    roots.sort();
    roots.dedup();
    roots
}

/// Notes which repository the environment names. Call it before changing the current folder.
pub fn read_environment() {
    git::from_environment();
}
