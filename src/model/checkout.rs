//! What a review is of, and what it is measured against.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::CommitId;

/// What a work tree has checked out. A review belongs to one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    /// Tells the work tree from the others of its repository. Empty outside one.
    pub worktree: String,
    /// During a rebase, the branch being rebased. `None` when detached, and outside a repository.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<CommitId>,
}

/// The commit that a review's changeset is measured against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub commit: CommitId,
    /// What it was taken from, such as `main`. `None` where the name would mislead later, as
    /// `HEAD` would.
    pub name: Option<String>,
    /// The merge base with the default branch when the base was pinned. The base advances once
    /// that merge base is another commit.
    pub fork: Option<CommitId>,
    /// The user chose it, so it never advances.
    pub is_fixed: bool,
    /// The full name of a branch that the user chose for it to advance with.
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

/// Reads on from "the review of".
impl fmt::Display for Checkout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.branch {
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
