//! What a review is of, and what it is measured against.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ChangeId, CommitId};

/// What a work tree has checked out. A review belongs to one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    /// Tells the work tree from the others of its repository. Empty outside one.
    pub worktree: String,
    /// During a rebase, the branch being rebased. `None` when detached, and outside a repository.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<CommitId>,
    /// In Jujutsu, the changes of the stack, oldest first. A review belongs to these, and `branch`
    /// is only the nearest bookmark. Empty in git.
    #[serde(default)]
    pub changes: Vec<ChangeId>,
}

impl Checkout {
    /// The name of the work tree that a repository was made with.
    pub const FIRST_WORKTREE: &str = "main-worktree";

    pub fn is_stack(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn shares_a_change(&self, other: &Checkout) -> bool {
        self.changes.iter().any(|it| other.changes.contains(it))
    }

    /// Whether both are on one branch, or in one stack.
    pub fn is_same_work(&self, other: &Checkout) -> bool {
        (self.branch.is_some() && self.branch == other.branch) || self.shares_a_change(other)
    }

    /// Adds those of `changes` that the stack lacks.
    pub fn add_changes<'a>(&mut self, changes: impl IntoIterator<Item = &'a ChangeId>) {
        for change in changes {
            if !self.changes.contains(change) {
                self.changes.push(change.clone());
            }
        }
    }

    /// The branch or the bookmark, else the stack's first change.
    pub fn name(&self) -> Option<&str> {
        let first_change = self.changes.first().map(ChangeId::short);
        self.branch.as_deref().or(first_change)
    }
}

/// The commit that a review's changeset is measured against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub commit: CommitId,
    /// What the commit was taken from, such as `main`. `None` where the name would mislead later,
    /// as `HEAD` would.
    pub name: Option<String>,
    /// The merge base with the default branch when the base was pinned. The base advances once
    /// that merge base is another commit.
    pub fork: Option<CommitId>,
    /// The user chose the commit, so the base never advances.
    pub is_fixed: bool,
    /// The full name of a branch that the user chose for the base to advance with.
    pub follows: Option<String>,
}

impl Base {
    pub fn new(commit: CommitId, name: Option<String>) -> Base {
        Base {
            commit,
            name,
            fork: None,
            is_fixed: false,
            follows: None,
        }
    }
}

/// Worded to follow "the review of".
impl fmt::Display for Checkout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) if self.is_stack() => write!(f, "the stack {name}"),
            Some(branch) => write!(f, "the branch {branch}"),
            None => f.write_str("a detached HEAD"),
        }
    }
}

/// As people name it: `main (1a2b3c4)`.
impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name} ({})", self.commit.short()),
            None => f.write_str(self.commit.short()),
        }
    }
}
