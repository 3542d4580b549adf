//! Which paths differ between two commits, or between a commit and the work tree.

use std::path::Path;
use std::thread;

use anyhow::Result;
use bstr::ByteSlice;

use super::listing::{Difference, Listing, Untracked, add};
use super::output::{StatusLine, raw_entries};
use super::repository::Git;
use super::running::Running;
use super::superseded;
use super::unwatched::Unwatched;
use crate::model::CommitId;
use crate::vcs::ChangedPaths;

/// Renames are paired by `compare/`, which also sees a plain `mv`. Git would run a submodule's
/// filters to find edits in it, so `folders.rs` looks for those.
pub const OPTIONS: [&str; 3] = ["-z", "--no-renames", "--ignore-submodules=dirty"];

pub fn between(git: &Git, from: &CommitId, to: &CommitId) -> Result<ChangedPaths> {
    let commits = [from.as_str(), to.as_str(), "--"];
    let output = git.run(&[&["diff-tree", "-r", "--raw"], &OPTIONS[..], &commits].concat())?;
    let mut changed = ChangedPaths::default();
    let (mut old_entries, mut new_entries) = (Vec::new(), Vec::new());
    for entry in raw_entries(&output) {
        let difference = Difference {
            is_in_old: entry.old.is_some(),
            is_in_new: Some(entry.new.is_some()),
            may_be_same: false,
        };
        add(&mut changed, entry.name, difference);
        if let Ok(name) = entry.name.to_str() {
            old_entries.push((name.to_owned(), entry.old));
            new_entries.push((name.to_owned(), entry.new));
        }
    }
    // Knowing them saves two starts of git when the files are read.
    git.answers().keep_tree_entries(from, old_entries);
    git.answers().keep_tree_entries(to, new_entries);
    Ok(changed)
}

pub fn in_work_tree_and_history(git: &Git, from: &CommitId) -> Result<ChangedPaths> {
    if git.known_commit("HEAD") == Some(from) {
        return in_work_tree(git, from);
    }
    thread::scope(|scope| {
        let history = scope.spawn(|| superseded::since(git, from, &["HEAD"]));
        let mut changed = in_work_tree(git, from)?;
        changed.superseded = history.join().expect("reading history does not panic")?;
        Ok(changed)
    })
}

/// `git diff` may rewrite the index, so the answer is put together from two commands that only
/// read: the index against the commit, and the work tree against the index.
pub fn in_work_tree(git: &Git, from: &CommitId) -> Result<ChangedPaths> {
    let started = git.head_start().status.take();
    let status = started.map_or_else(|| start_status(git), Ok)?;
    let index = git.folder.join("index");
    let unwatched = Unwatched::read(git, &index, from, |args| git.run(args));
    let (staged, status) = staged_and_unstaged(git, from, status)?;
    let unwatched = unwatched?;
    let mut listing = Listing::default();
    let staged = raw_entries(&staged).map(|it| (it.name, it)).collect();
    let lines = status.split_str("\0").filter_map(StatusLine::parse);
    let lines = lines.map(|it| (it.name, it)).collect();
    listing.add_tracked(git, from, &staged, &lines);
    listing.add_unwatched(&unwatched, &staged);

    let names_after = |prefix: &str| -> Vec<_> {
        let lines = status.split_str("\0");
        lines
            .flat_map(|it| it.strip_prefix(prefix.as_bytes()))
            .collect()
    };
    // A repository that is kept apart has no other way to leave out the rest of a home folder.
    let ignored = if git.is_apart {
        Vec::new()
    } else {
        names_after("! ")
    };
    let untracked = Untracked {
        listed: names_after("? "),
        ignored,
    };
    let mut changed = listing.finish(git, from, &untracked, &unwatched);
    // Git lists its own folder as untracked, unless that is called `.git`.
    if let Ok(own) = git.common_folder.strip_prefix(&git.root) {
        changed
            .paths
            .retain(|it| !Path::new(it.path.as_str()).starts_with(own));
    }
    Ok(changed)
}

/// The outputs of `diff-index` and of `status`.
fn staged_and_unstaged(git: &Git, from: &CommitId, status: Running) -> Result<(Vec<u8>, Vec<u8>)> {
    let diff_index = || {
        let command = ["diff-index", "--cached", "--raw"];
        git.run(&[&command[..], &OPTIONS, &[from.as_str(), "--"]].concat())
    };
    // With the base at HEAD, `status` alone is enough unless something is staged.
    if git.known_commit("HEAD") == Some(from) {
        let unstaged = status.output()?;
        let is_needed = !shows_index_at(&unstaged, from);
        let staged = if is_needed { diff_index()? } else { Vec::new() };
        return Ok((staged, unstaged));
    }
    // `status` runs meanwhile.
    let staged = diff_index();
    let unstaged = status.output()?;
    Ok((staged?, unstaged))
}

pub fn start_status(git: &Git) -> Result<Running> {
    let untracked = if leaves_out_untracked(git) {
        ["--untracked-files=no", "--ignored=no"]
    } else {
        // Git does not go into a folder that a rule matches, so listing the ignored costs nothing.
        ["--untracked-files=all", "--ignored=matching"]
    };
    let command = ["status", "--porcelain=v2", "--branch", "--no-ahead-behind"];
    git.start_unfiltered(&[&command[..], &untracked, &OPTIONS].concat(), &[], &[])
}

/// Whether `status` says that HEAD is at `commit` and that nothing is staged.
fn shows_index_at(status: &[u8], commit: &CommitId) -> bool {
    let mut lines = status.split_str("\0");
    let head = format!("# branch.oid {commit}");
    let is_staged = |line: &[u8]| matches!(line, [b'u', ..] | [b'1', b' ', b'A'..=b'Z', ..]);
    lines.next() == Some(head.as_bytes()) && !lines.any(is_staged)
}

/// A repository that is kept apart often tracks a few files of a home folder, and hides the rest.
pub fn leaves_out_untracked(git: &Git) -> bool {
    git.is_apart && git.is_turned_off("status.showuntrackedfiles")
}
