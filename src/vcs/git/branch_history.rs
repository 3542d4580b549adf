//! Where a branch went, worked out from the reflogs.
//!
//! What is new is told by comparing the set of branches with the set at our last write. Unlike
//! comparing times, that stays right when several steps fall within one second.

use std::cell::LazyCell;

use anyhow::Result;

use super::reflog::{self, ReflogEntry, Reflogs};
use super::repository::Git;
use crate::model::{Base, Checkout};
use crate::vcs::{BranchHistory, Branches};

pub struct ReflogHistory<'a> {
    checkout: Checkout,
    branches: Branches,
    /// The branches that existed at our last write.
    known: Branches,
    /// Each branch's reflog. Empty if no branch came or went.
    logs: Reflogs,
    head_log: HeadLogReader<'a>,
}

/// Reads the reflog of the named work tree's HEAD, which is seldom needed.
type HeadLogReader<'a> = Box<dyn Fn(&str) -> Vec<ReflogEntry> + 'a>;

pub fn read(git: &Git, known: Option<Branches>) -> Result<ReflogHistory<'_>> {
    let branches = git.usual_refs()?.branches();
    let branches: Branches = branches.map(|(name, _)| name.into()).collect();
    let known = known.unwrap_or_else(|| branches.clone());
    let logs = if branches == known || branches.is_empty() {
        Reflogs::new()
    } else {
        reflog::of_branches(git)?
    };
    // There may be a hundred work trees, so their logs are read at once.
    let other_logs = LazyCell::new(|| reflog::of_worktrees(git).unwrap_or_default());
    let head_log = move |worktree: &str| {
        let log = match worktree == git.worktree_name() {
            true => reflog::of_ref(git, "HEAD").ok(),
            false => (*other_logs).get(&format!("{worktree}/HEAD")).cloned(),
        };
        // A work tree that is gone, or has no commit, has no log.
        log.unwrap_or_default()
    };
    Ok(ReflogHistory {
        checkout: git.head()?,
        branches,
        known,
        logs,
        head_log: Box::new(head_log),
    })
}

impl BranchHistory for ReflogHistory<'_> {
    fn checkout(&self) -> &Checkout {
        &self.checkout
    }

    fn branches(&self) -> &Branches {
        &self.branches
    }

    fn follow(&self, owner: &mut Checkout, base: &mut Option<Base>, may_fork: bool) {
        self.follow_unborn_branch(owner);
        // A detached HEAD's review always follows a new branch, or nothing would lead back to it.
        let can_fork = |owner: &Checkout| may_fork || owner.branch.is_none();
        let head_log = if can_fork(owner) && !self.logs.is_empty() {
            (self.head_log)(&owner.worktree)
        } else {
            Vec::new()
        };

        // Each branch is moved to at most once, so this ends whatever the logs say.
        let mut unvisited: Vec<&String> = self.logs.keys().collect();
        loop {
            let next = if let Some(renamed) = self.new_name(owner, &unvisited) {
                renamed
            } else if can_fork(owner)
                && let Some(made) = self.first_fork(owner, base.as_ref(), &unvisited, &head_log)
            {
                if let Some(base) = base {
                    base.fork = Some(self.logs[made][0].commit.clone());
                }
                made
            } else {
                return;
            };
            unvisited.retain(|branch| *branch != next);
            owner.branch = Some(next.clone());
        }
    }

    fn is_here(&self, owner: &Checkout) -> bool {
        match (&owner.branch, &self.checkout.branch) {
            (Some(theirs), Some(ours)) => theirs == ours,
            (None, None) if owner.worktree == self.checkout.worktree => {
                owner.commit == self.checkout.commit
                    || was_at_since_last_switch(&(self.head_log)(&owner.worktree), owner)
            }
            // The review was stored through jj, which keeps HEAD detached whatever the bookmark is.
            (Some(_), None) if owner.is_stack() => {
                owner.worktree == self.checkout.worktree && owner.commit == self.checkout.commit
            }
            _ => false,
        }
    }
}

impl ReflogHistory<'_> {
    /// A branch with no commit has no reflog. If it is gone, it became the current one.
    fn follow_unborn_branch(&self, owner: &mut Checkout) {
        let is_gone = |branch: &String| !self.branches.contains(branch);
        if owner.commit.is_none()
            && owner.branch.as_ref().is_some_and(is_gone)
            && owner.worktree == self.checkout.worktree
            && self.checkout.branch.is_some()
        {
            owner.branch = self.checkout.branch.clone();
        }
    }

    /// The one of `candidates` that the owner's branch was renamed to.
    fn new_name<'b>(&self, owner: &Checkout, candidates: &[&'b String]) -> Option<&'b String> {
        let name = owner.branch.as_ref()?;
        if !self.known.contains(name) {
            return None;
        }
        candidates.iter().copied().find(|&branch| {
            // The log keeps old renames too. A rename is recent only if a name came or went.
            let is_recent = !self.known.contains(branch) || !self.branches.contains(name);
            branch != name && is_recent && self.former_names(branch).any(|former| former == name)
        })
    }

    /// The first of `candidates` that was made from the owner with `git switch -c`.
    fn first_fork<'b>(
        &self,
        owner: &Checkout,
        base: Option<&Base>,
        candidates: &[&'b String],
        head_log: &[ReflogEntry],
    ) -> Option<&'b String> {
        let mut forks = Vec::new();
        for &branch in candidates {
            if !self.known.contains(branch)
                && let Some(index) = self.forked_at(owner, base, branch, head_log)
            {
                forks.push((index, branch));
            }
        }
        forks.into_iter().min().map(|(_, branch)| branch)
    }

    /// The index in `head_log` of the switch that made `branch` from the owner.
    fn forked_at(
        &self,
        owner: &Checkout,
        base: Option<&Base>,
        branch: &str,
        head_log: &[ReflogEntry],
    ) -> Option<usize> {
        let creation = self.logs[branch].first()?;
        let start = creation.created_from()?;
        let first_name = self.former_names(branch).next().unwrap_or(branch);
        let index = head_log.iter().position(|entry| {
            let is_in_time =
                entry.time == creation.time || (start == "HEAD" && entry.time > creation.time);
            let arrives = entry.switch().is_some_and(|switch| switch.to == first_name);
            is_in_time && arrives && entry.commit == creation.commit
        })?;

        let mut from = head_log[index].switch()?.from;
        let before = &head_log[..index];
        // HEAD may have been detached where it stood, on the way.
        if let [.., earlier, last] = before
            && let Some(switch) = last.switch().filter(|_| owner.branch.is_some())
            && last.commit.as_str() == from
            && last.commit == earlier.commit
        {
            from = switch.from;
        }
        // `git stash branch` names HEAD by its id.
        let is_head =
            start == "HEAD" || before.last().is_some_and(|it| it.commit.as_str() == start);
        let left_owner = match &owner.branch {
            Some(name) => from == name || self.former_names(name).any(|former| former == from),
            None => {
                let was_detached = before.last()?.commit.as_str() == from;
                was_detached && was_at_since_last_switch(before, owner)
            }
        };
        // A branch from `origin/main` takes along the work on `main`, unless some of it is in
        // commits that upstream lacks or in a stash, which the log has as a reset.
        let leaves_nothing = before.last().is_some_and(|last| {
            let is_at_base = base.is_some_and(|it| it.commit == last.commit);
            !last.is_reset() && (is_at_base || last.commit == creation.commit)
        });
        let is_from_upstream = leaves_nothing && start.ends_with(&format!("/{from}"));
        (left_owner && (is_head || start == from || is_from_upstream)).then_some(index)
    }

    /// Oldest first.
    fn former_names(&self, branch: &str) -> impl Iterator<Item = &str> {
        let log = self.logs.get(branch).into_iter().flatten();
        log.filter_map(ReflogEntry::renamed_from)
    }
}

/// Whether HEAD has been at the owner's commit since the last switch in `head_log`.
fn was_at_since_last_switch(head_log: &[ReflogEntry], owner: &Checkout) -> bool {
    let last_switch = head_log.iter().rposition(|entry| entry.switch().is_some());
    let since = &head_log[last_switch.unwrap_or(0)..];
    since
        .iter()
        .any(|entry| Some(&entry.commit) == owner.commit.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a review of `work` is after `log`, which is in git's format and order.
    #[track_caller]
    fn check(log: &str, branches: &str, may_fork: bool, expected: &str) {
        let on_work = Checkout {
            branch: Some("work".into()),
            commit: Some(String::from("c1").into()),
            ..Checkout::default()
        };
        let mut logs = reflog::parse(log);
        let head_log = logs.remove("HEAD").unwrap_or_default();
        let history = ReflogHistory {
            checkout: on_work.clone(),
            branches: branches.split(' ').map(String::from).collect(),
            known: ["main", "work"].map(String::from).into(),
            logs,
            head_log: Box::new(|_| head_log.clone()),
        };
        let mut owner = on_work;
        history.follow(&mut owner, &mut None, may_fork);
        assert_eq!(owner.branch.as_deref(), Some(expected));
    }

    #[test]
    fn a_rename_is_followed_through_several_names() {
        let log = "two@{3} c1 Branch: renamed refs/heads/one to refs/heads/two\n\
                   two@{2} c1 Branch: renamed refs/heads/work to refs/heads/one";
        check(log, "main two", false, "two");
    }

    #[test]
    fn an_old_rename_is_not_followed_again() {
        let log = "main@{1} c1 Branch: renamed refs/heads/work to refs/heads/main";
        check(log, "main other work", true, "work");
    }

    #[test]
    fn a_branch_made_from_it_is_followed_only_if_it_may_fork() {
        let log = "next@{5} c1 branch: Created from HEAD\n\
                   HEAD@{5} c1 checkout: moving from work to next";
        check(log, "main next work", true, "next");
        check(log, "main next work", false, "work");
    }

    #[test]
    fn a_branch_made_from_another_is_not_followed() {
        let log = "next@{5} c1 branch: Created from HEAD\n\
                   HEAD@{5} c1 checkout: moving from main to next";
        check(log, "main next work", true, "work");
    }
}
