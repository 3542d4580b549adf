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

/// How far one commit of another checkout's work has got into a target.
pub struct Landing {
    /// The work's position among those that were asked about.
    pub work: usize,
    pub tip: CommitId,
    /// It was merged, or the target has its very files. A squash may have brought it all the same.
    pub is_there: bool,
    /// The newest commit that it shares with the target.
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
