//! The work of a branch or a stack that is not checked out here.

use crate::model::{Checkout, CommitId, RelPath};

/// What another checkout has done since its base.
pub struct Work<'a> {
    pub owner: &'a Checkout,
    pub base: &'a CommitId,
}

/// How what is checked out stands to the work of another checkout.
pub struct Overlap {
    /// The newest of that work's commits that is also here.
    pub shared_work: Option<CommitId>,
    /// Both are at one commit, so they can differ only in what is not committed.
    pub is_at_head: bool,
    /// The commit that the work stands on, after any rebase.
    pub start: CommitId,
}

/// The commits that another checkout has made since its base, oldest first.
pub struct OwnCommits<'a> {
    pub base: &'a CommitId,
    pub commits: Vec<CommitId>,
}

/// How far the work of another checkout has got into a commit.
pub struct Landing {
    /// The work's last commit.
    pub tip: CommitId,
    /// The newest of the work's commits that was merged.
    pub merged: Option<CommitId>,
    /// What the rest of the work stands on. A squash may have brought a copy of that rest.
    pub start: CommitId,
    /// The files that differ from `start` to `tip`.
    pub unmerged_paths: Vec<RelPath>,
}

pub struct LeftWork {
    /// As it was when it was left.
    pub owner: Checkout,
    /// The commit that the work was begun on.
    pub start: CommitId,
}
