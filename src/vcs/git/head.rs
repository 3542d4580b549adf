//! What is checked out, even in the middle of a rebase, a merge or a bisect.

use std::fs;

use anyhow::Result;

use super::repository::{Git, StandIn};
use crate::model::Checkout;

impl Git {
    pub fn head(&self) -> Result<Checkout> {
        let checkout = |branch, commit| Checkout {
            worktree: self.worktree_name(),
            branch,
            commit,
            changes: Vec::new(),
        };
        if let Some(StandIn { branch, tip }) = &self.stand_in {
            return Ok(checkout(Some(branch.clone()), Some(tip.clone())));
        }
        let mut branches = self.usual_refs()?.branches();
        if let Some((name, branch)) = branches.find(|(_, branch)| branch.is_checked_out) {
            return Ok(checkout(Some(name.into()), Some(branch.commit.clone())));
        }
        // HEAD is detached during a rebase, and the branch is named in the rebase's folder.
        let full_name = self.ask(&["symbolic-ref", "-q", "HEAD"])?;
        let full_name = full_name.or_else(|| self.rebase_state("head-name"));
        let branch = match full_name {
            Some(name) => name.strip_prefix("refs/heads/").map(String::from),
            None => self.bisected_branch()?,
        };
        Ok(checkout(branch, self.resolve("HEAD")?))
    }

    /// The branch that a bisect will return to, if one is under way.
    fn bisected_branch(&self) -> Result<Option<String>> {
        let Ok(start) = fs::read_to_string(self.folder.join("BISECT_START")) else {
            return Ok(None);
        };
        let name = start.trim();
        Ok(self.branch_tip(name)?.map(|_| name.to_owned()))
    }

    /// One file of the rebase that is under way, if one is.
    pub fn rebase_state(&self, file: &str) -> Option<String> {
        let read = |folder| self.state_of_checkout(&format!("{folder}/{file}"));
        let state = read("rebase-merge").or_else(|| read("rebase-apply"))?;
        Some(state.trim().to_owned())
    }

    /// The commit that is being merged in, while a merge waits to be committed.
    pub fn merging(&self) -> Option<String> {
        let commits = self.state_of_checkout("MERGE_HEAD")?;
        commits.lines().next().map(String::from)
    }

    /// A branch that only stands in has nothing under way.
    fn state_of_checkout(&self, file: &str) -> Option<String> {
        let state = fs::read_to_string(self.folder.join(file)).ok();
        state.filter(|_| self.stand_in.is_none())
    }
}
