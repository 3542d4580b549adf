//! Saying what a partial clone lacks, since we never fetch it.

use anyhow::{Result, bail};

use super::repository::Git;
use crate::model::CommitId;

/// Passes on the `outcome` of reading `commits`. If it failed because a treeless clone has not
/// fetched one's folders, the error says that in place of git's "bad tree object".
pub fn explained<T>(git: &Git, commits: &[&CommitId], outcome: Result<T>) -> Result<T> {
    if outcome.is_ok() || !git.is_partial_clone() {
        return outcome;
    }
    for commit in commits {
        let has_trees = git.run(&["ls-tree", "-r", "-d", commit.as_str()]).is_ok();
        if !has_trees && git.resolve(commit.as_str())?.is_some() {
            let commit = commit.short();
            bail!(
                "the files of commit {commit} are missing from this partial clone, so what \
                 changed is not known; `git diff --stat {commit}` fetches them"
            );
        }
    }
    outcome
}

/// The `outcome` of searching upstream's history. A treeless clone lacks the folders of the commits
/// that it never checked out, and then nothing is found.
pub fn if_fetched<T: Default>(git: &Git, outcome: Result<T>) -> Result<T> {
    match outcome {
        Err(_) if git.is_partial_clone() => Ok(T::default()),
        outcome => outcome,
    }
}
