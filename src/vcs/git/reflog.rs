//! Reading reflogs. Every word of a reflog message that we rely on is in this file.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::Git;
use crate::model::{Checkout, CommitId};

/// Each ref's entries, oldest first. A branch is under its short name.
pub type Reflogs = BTreeMap<String, Vec<ReflogEntry>>;

#[derive(Clone, Debug)]
pub struct ReflogEntry {
    /// Where the ref pointed afterwards.
    pub commit: CommitId,
    /// In seconds since the epoch.
    pub time: u64,
    message: String,
}

/// HEAD's move from one branch, or commit, to another.
pub struct Switch<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

pub fn of_ref(git: &Git, name: &str) -> Result<Vec<ReflogEntry>> {
    if let Some(log) = git.answers().reflogs.get(name) {
        return Ok(log.clone());
    }
    let log = only_log(read(git, &[name])?);
    git.answers().reflogs.insert(name.into(), log.clone());
    Ok(log)
}

/// The last `limit` moves of HEAD.
pub fn of_head(git: &Git, limit: usize) -> Result<Vec<ReflogEntry>> {
    let limit = format!("--max-count={limit}");
    Ok(only_log(read(git, &[&limit, "HEAD"])?))
}

pub fn of_branches(git: &Git) -> Result<Reflogs> {
    if let Some(logs) = &git.answers().branch_logs {
        return Ok(logs.clone());
    }
    let logs = read(git, &["--branches"])?;
    git.answers().branch_logs = Some(logs.clone());
    Ok(logs)
}

/// The logs of every work tree's HEAD, under names such as `worktrees/try/HEAD`.
pub fn of_worktrees(git: &Git) -> Result<Reflogs> {
    let mut heads = vec![format!("{}/HEAD", Checkout::FIRST_WORKTREE)];
    if let Ok(records) = fs::read_dir(git.common_folder.join("worktrees")) {
        for record in records.flatten() {
            let name = record.file_name();
            heads.push(format!("worktrees/{}/HEAD", name.to_string_lossy()));
        }
    }
    // A work tree may have no commit yet.
    let mut args = vec!["--ignore-missing"];
    args.extend(heads.iter().map(String::as_str));
    read(git, &args)
}

/// The commit that a branch last took in from elsewhere, by a rebase, a merge or a reset.
pub fn last_taken_in(git: &Git, branch: &str) -> Result<Option<CommitId>> {
    last_taken_in_by(git, &of_ref(git, &format!("refs/heads/{branch}"))?)
}

/// The same, for a branch whose log is at hand.
pub fn last_taken_in_by(git: &Git, log: &[ReflogEntry]) -> Result<Option<CommitId>> {
    match log.iter().rev().find_map(ReflogEntry::taken_in) {
        Some(revision) => git.resolve(&revision),
        None => Ok(None),
    }
}

fn only_log(logs: Reflogs) -> Vec<ReflogEntry> {
    logs.into_values().next().unwrap_or_default()
}

fn read(git: &Git, which: &[&str]) -> Result<Reflogs> {
    let command = [
        "log",
        "--walk-reflogs",
        "--no-show-signature",
        "--no-color",
        "--date=unix",
        "--format=%gD %H %gs",
    ];
    let output = git.run(&[&command, which, &["--"]].concat())?;
    Ok(parse(&output.to_str_lossy()))
}

/// Takes lines such as `refs/heads/work@{1700000000} 1a2b… commit: Fix it`, newest first.
pub fn parse(output: &str) -> Reflogs {
    let mut logs = Reflogs::new();
    for (name, entry) in output.lines().rev().filter_map(parse_line) {
        logs.entry(name.to_owned()).or_default().push(entry);
    }
    logs
}

fn parse_line(line: &str) -> Option<(&str, ReflogEntry)> {
    let (selector, rest) = line.split_once(' ')?;
    let (commit, message) = rest.split_once(' ')?;
    let (name, time) = selector.strip_suffix('}')?.rsplit_once("@{")?;
    let entry = ReflogEntry {
        commit: commit.to_owned().into(),
        time: time.parse().ok()?,
        message: message.into(),
    };
    Some((name.strip_prefix("refs/heads/").unwrap_or(name), entry))
}

impl ReflogEntry {
    /// The move, if this is `git switch` or `git checkout`.
    pub fn switch(&self) -> Option<Switch<'_>> {
        let names = self.message.strip_prefix("checkout: moving from ")?;
        let (from, to) = names.split_once(" to ")?;
        Some(Switch { from, to })
    }

    /// The starting point as the user typed it, if this made a branch.
    pub fn created_from(&self) -> Option<&str> {
        self.message.strip_prefix("branch: Created from ")
    }

    /// The old name, if this is `git branch -m`.
    pub fn renamed_from(&self) -> Option<&str> {
        let names = self.message.strip_prefix("Branch: renamed refs/heads/")?;
        Some(names.split_once(' ')?.0)
    }

    /// Whether this is `git commit`, in any of its forms.
    pub fn is_commit(&self) -> bool {
        self.message.starts_with("commit")
    }

    /// Whether this made the commit that it moved to.
    pub fn makes_a_commit(&self) -> bool {
        let (action, detail) = self.message.split_once(": ").unwrap_or_default();
        let is_rebase_step = ["(pick)", "(reword)", "(squash)", "(fixup)", "(continue)"]
            .iter()
            .any(|step| action.ends_with(step));
        match action.split(' ').next() {
            Some("commit" | "cherry-pick" | "revert" | "am") => true,
            _ => is_rebase_step || detail.starts_with("Merge made by"),
        }
    }

    /// The commit that the branch was rebased onto, if this is the end of a rebase.
    pub fn rebased_onto(&self) -> Option<CommitId> {
        let (action, detail) = self.message.split_once(": ")?;
        let (_, onto) = detail.split_once(" onto ")?;
        action.ends_with("(finish)").then(|| onto.to_owned().into())
    }

    /// The branch as the user typed it, if this is `git merge`.
    pub fn merged_branch(&self) -> Option<&str> {
        let (action, detail) = self.message.split_once(": ")?;
        let name = match action {
            // A merge that stopped at a conflict is named only by the commit's subject.
            "commit (merge)" => detail.strip_prefix("Merge branch '")?.split('\'').next(),
            _ => action.strip_prefix("merge "),
        };
        name.filter(|name| is_branch_name(name))
    }

    /// Whether this is `git reset`, which `git stash` also runs.
    pub fn is_reset(&self) -> bool {
        self.message.starts_with("reset: ")
    }

    /// Whether jj made this move, in a colocated repository.
    pub fn is_export_from_jj(&self) -> bool {
        self.message == "export from jj"
    }

    /// Whether a push from here moved this remote branch.
    pub fn is_push(&self) -> bool {
        self.message == "update by push"
    }

    /// The revision that this took in from elsewhere, if it is a rebase, a merge, or a reset to
    /// another branch.
    pub fn taken_in(&self) -> Option<String> {
        if let Some(onto) = self.rebased_onto() {
            return Some(onto.to_string());
        }
        let (action, detail) = self.message.split_once(": ")?;
        let itself = self.commit.to_string();
        let second_parent = format!("{itself}^2");
        match action.split(' ').next()? {
            "merge" | "pull" if detail.starts_with("Fast-forward") => Some(itself),
            "merge" | "pull" => Some(second_parent),
            "commit" if action.ends_with("(merge)") => Some(second_parent),
            "reset" => is_branch_name(detail.strip_prefix("moving to ")?).then_some(itself),
            _ => None,
        }
    }
}

/// A reset to `HEAD~` or to an id only rearranges the branch's own commits.
fn is_branch_name(revision: &str) -> bool {
    !revision.starts_with("HEAD") && !revision.chars().all(|c| c.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_grouped_by_ref_oldest_first() {
        let logs = parse(
            "refs/heads/a/b@{20} c2 commit: Say @{1} to them\n\
             refs/heads/a/b@{10} c1 branch: Created from HEAD\n\
             not a reflog line\n\
             HEAD@{10} c1 checkout: moving from main to a/b",
        );
        assert_eq!(Vec::from_iter(logs.keys()), ["HEAD", "a/b"]);
        let times: Vec<_> = logs["a/b"].iter().map(|entry| entry.time).collect();
        assert_eq!(times, [10, 20]);
        assert_eq!(logs["a/b"][0].created_from(), Some("HEAD"));
        let switch = logs["HEAD"][0].switch().unwrap();
        assert_eq!((switch.from, switch.to), ("main", "a/b"));
    }

    #[test]
    fn only_rebases_merges_and_resets_to_a_branch_take_commits_in() {
        for (message, expected) in [
            ("rebase (finish): refs/heads/work onto b1", Some("b1")),
            ("pull -r (finish): refs/heads/work onto b1", Some("b1")),
            ("merge main: Fast-forward", Some("c1")),
            ("pull: Merge made by the 'ort' strategy.", Some("c1^2")),
            ("commit (merge): Merge branch 'main'", Some("c1^2")),
            ("reset: moving to origin/main", Some("c1")),
            ("reset: moving to HEAD~2", None),
            ("reset: moving to 1a2b3c4", None),
            ("commit: merge main: Fast-forward", None),
            ("commit (amend): Move onto the new API", None),
        ] {
            let logs = parse(&format!("refs/heads/work@{{1}} c1 {message}"));
            let taken_in = logs["work"][0].taken_in();
            assert_eq!(taken_in.as_deref(), expected, "{message}");
        }
    }
}
