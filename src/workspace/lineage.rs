//! Where a branch went, read from the reflogs, since git runs no code of ours when one is renamed or created.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;
use bstr::ByteSlice;

use super::{Git, Head};

/// Whom a review belongs to, as last seen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owner {
    pub worktree: String,
    /// `None` on a detached HEAD and outside git.
    pub branch: Option<String>,
    /// HEAD when feedback was last stored. `None` before the first commit.
    pub commit: Option<String>,
}

/// What happened to the branches since the set `known` was taken.
///
/// Comparing sets, not times, keeps the answer right when several steps fall within one second.
pub struct Lineage<'a> {
    git: &'a Git,
    pub head: Head,
    pub branches: BTreeSet<String>,
    known: BTreeSet<String>,
    /// Each branch's reflog. Read only if the set has changed.
    logs: BTreeMap<String, Vec<Entry>>,
}

struct Entry {
    commit: String,
    time: String,
    message: String,
}

impl<'a> Lineage<'a> {
    pub fn read(git: &'a Git, known: Option<BTreeSet<String>>) -> Result<Lineage<'a>> {
        let (head, branches) = rayon::join(
            || git.head(),
            || git.refs("%(refname:lstrip=2)", &["refs/heads"]),
        );
        let branches: BTreeSet<_> = branches?.into_iter().collect();
        let known = known.unwrap_or_else(|| branches.clone());
        let logs = if branches == known || branches.is_empty() {
            BTreeMap::new()
        } else {
            reflogs(git, "--branches")?
        };
        Ok(Lineage {
            git,
            head: head?,
            branches,
            known,
            logs,
        })
    }

    pub fn here(&self) -> Owner {
        Owner {
            worktree: self.git.worktree(),
            branch: self.head.branch.clone(),
            commit: self.head.commit.clone(),
        }
    }

    /// Whether `owner`, once followed, is what is checked out here.
    pub fn is_here(&self, owner: &Owner) -> bool {
        match (&owner.branch, &self.head.branch) {
            (Some(theirs), Some(ours)) => theirs == ours,
            (None, None) if owner.worktree == self.git.worktree() => {
                owner.commit == self.head.commit || visited(&self.head_log(owner), owner)
            }
            _ => false,
        }
    }

    /// Moves `owner` along `git branch -m` and, if `may_fork` or it has no branch to stay on, along `git switch -c`.
    /// Returns the commit at which it last forked, if it did.
    pub fn follow(&self, owner: &mut Owner, may_fork: bool) -> Option<String> {
        let is_unborn = owner.commit.is_none()
            && owner
                .branch
                .as_ref()
                .is_some_and(|b| !self.branches.contains(b));
        if is_unborn && owner.worktree == self.git.worktree() && self.head.branch.is_some() {
            // A branch with no commit has no reflog, and can only have become the current one.
            owner.branch = self.head.branch.clone();
        }
        let can_fork = |owner: &Owner| may_fork || owner.branch.is_none();
        let head_log = if can_fork(owner) && !self.logs.is_empty() {
            self.head_log(owner)
        } else {
            Vec::new()
        };
        let mut unvisited: Vec<_> = self.logs.iter().collect();
        let mut fork = None;
        loop {
            let renamed = unvisited
                .iter()
                .position(|(branch, log)| self.is_renamed(owner, branch, log));
            if let Some(index) = renamed {
                owner.branch = Some(unvisited.swap_remove(index).0.clone());
            }
            let forks = unvisited
                .iter()
                .enumerate()
                .filter(|(_, (branch, _))| can_fork(owner) && !self.known.contains(*branch));
            let forks = forks.filter_map(|(index, (branch, log))| {
                Some((self.forked_at(owner, branch, log, &head_log)?, index))
            });
            let Some((_, index)) = forks.min() else {
                if renamed.is_none() {
                    return fork;
                }
                continue;
            };
            let (branch, log) = unvisited.swap_remove(index);
            owner.branch = Some(branch.clone());
            fork = Some(log[0].commit.clone());
        }
    }

    fn is_renamed(&self, owner: &Owner, branch: &str, log: &[Entry]) -> bool {
        let Some(name) = owner
            .branch
            .as_deref()
            .filter(|&name| name != branch && self.known.contains(name))
        else {
            return false;
        };
        // An old rename stays in the log for good; it is news only if one of the two names came or went.
        let is_news = !self.known.contains(branch) || !self.branches.contains(name);
        is_news && former_names(log).any(|former| former == name)
    }

    /// The index in `head_log` of the `git switch -c` that made `branch` from `owner`.
    fn forked_at(
        &self,
        owner: &Owner,
        branch: &str,
        log: &[Entry],
        head_log: &[Entry],
    ) -> Option<usize> {
        let creation = log.first()?;
        let start = creation.message.strip_prefix("branch: Created from ")?;
        let first_name = former_names(log).next().unwrap_or(branch);
        let is_arrival = |entry: &Entry| {
            let is_creation =
                entry.time == creation.time || (start == "HEAD" && entry.time > creation.time);
            is_creation
                && entry.commit == creation.commit
                && checkout(entry).is_some_and(|(_, to)| to == first_name)
        };
        let index = head_log.iter().position(is_arrival)?;
        let (from, _) = checkout(&head_log[index])?;
        let left_owner = match &owner.branch {
            Some(name) => {
                from == name
                    || self
                        .logs
                        .get(name)
                        .is_some_and(|log| former_names(log).any(|n| n == from))
            }
            None => {
                head_log[..index]
                    .last()
                    .is_some_and(|last| last.commit == from)
                    && visited(&head_log[..index], owner)
            }
        };
        (left_owner && (start == "HEAD" || start == from)).then_some(index)
    }

    /// Empty if that work tree is gone or has no commit.
    fn head_log(&self, owner: &Owner) -> Vec<Entry> {
        let name = if owner.worktree == self.git.worktree() {
            "HEAD".into()
        } else {
            format!("{}/HEAD", owner.worktree)
        };
        reflogs(self.git, &name)
            .unwrap_or_default()
            .into_values()
            .next()
            .unwrap_or_default()
    }
}

impl Git {
    /// The commit that `branch` last took in from elsewhere, by a rebase, a merge or a reset to another branch.
    pub fn last_taken_in(&self, branch: &str) -> Result<Option<String>> {
        let rebasing_onto = |state| fs::read_to_string(self.folder().join(state).join("onto")).ok();
        if let Some(commit) = self
            .merging()
            .or_else(|| rebasing_onto("rebase-merge"))
            .or_else(|| rebasing_onto("rebase-apply"))
        {
            return self.commit(commit.trim());
        }
        let log = reflogs(self, &format!("refs/heads/{branch}"))?
            .into_values()
            .next()
            .unwrap_or_default();
        log.iter()
            .rev()
            .find_map(taken_in)
            .map_or(Ok(None), |revision| self.commit(&revision))
    }
}

fn taken_in(
    Entry {
        commit, message, ..
    }: &Entry,
) -> Option<String> {
    let (action, detail) = message.split_once(": ")?;
    let is_branch_name =
        |name: &str| !name.starts_with("HEAD") && !name.chars().all(|c| c.is_ascii_hexdigit());
    match action.split(' ').next()? {
        _ if action.ends_with("(finish)") => Some(detail.split_once(" onto ")?.1.into()),
        "merge" | "pull" if detail.starts_with("Fast-forward") => Some(commit.clone()),
        "merge" | "pull" => Some(format!("{commit}^2")),
        "commit" if action.ends_with("(merge)") => Some(format!("{commit}^2")),
        "reset"
            if detail
                .strip_prefix("moving to ")
                .is_some_and(is_branch_name) =>
        {
            Some(commit.clone())
        }
        _ => None,
    }
}

/// Whether HEAD has been at the owner's commit since the last checkout in `head_log`.
fn visited(head_log: &[Entry], owner: &Owner) -> bool {
    let since = head_log
        .iter()
        .rposition(|entry| checkout(entry).is_some())
        .unwrap_or(0);
    head_log[since..]
        .iter()
        .any(|entry| Some(&entry.commit) == owner.commit.as_ref())
}

fn checkout(entry: &Entry) -> Option<(&str, &str)> {
    entry
        .message
        .strip_prefix("checkout: moving from ")?
        .split_once(" to ")
}

fn former_names(log: &[Entry]) -> impl Iterator<Item = &str> {
    log.iter().filter_map(|entry| {
        Some(
            entry
                .message
                .strip_prefix("Branch: renamed refs/heads/")?
                .split_once(' ')?
                .0,
        )
    })
}

/// The reflogs of `refs` by name, oldest entry first.
fn reflogs(git: &Git, refs: &str) -> Result<BTreeMap<String, Vec<Entry>>> {
    let args = [
        "log",
        "--walk-reflogs",
        "--no-show-signature",
        "--no-color",
        "--date=unix",
        "--format=%gD %H %gs",
    ];
    let output = git.run(&[&args[..], &[refs, "--"]].concat())?;
    let mut logs = BTreeMap::<_, Vec<_>>::new();
    for line in output.to_str_lossy().lines().rev() {
        if let [selector, commit, message] = line.splitn(3, ' ').collect::<Vec<_>>()[..]
            && let Some((name, time)) = selector.rsplit_once("@{")
        {
            let name = name.strip_prefix("refs/heads/").unwrap_or(name);
            let entry = Entry {
                commit: commit.into(),
                time: time.into(),
                message: message.into(),
            };
            logs.entry(name.to_owned()).or_default().push(entry);
        }
    }
    Ok(logs)
}
