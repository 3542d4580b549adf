//! Which paths differ between two commits, or between a commit and the work tree.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use super::contents::TreeEntry;
use super::repository::Git;
use super::running::Running;
use crate::model::{CommitId, RelPath};
use crate::vcs::{ChangedPath, ChangedPaths};

/// Renames are paired by `compare/`, which also sees a plain `mv`. Edits inside a submodule belong
/// to its own review, so only a change of its commit counts.
pub const OPTIONS: [&str; 3] = ["-z", "--no-renames", "--ignore-submodules=dirty"];

const SUBMODULE_MODE: &[u8] = b"160000";

pub fn between(git: &Git, from: &CommitId, to: &CommitId) -> Result<ChangedPaths> {
    let commits = [from.as_str(), to.as_str(), "--"];
    let output = git.run(&[&["diff-tree", "-r", "--raw"], &OPTIONS[..], &commits].concat())?;
    let mut changed = ChangedPaths::default();
    for entry in raw_entries(&output) {
        let difference = Difference {
            is_in_old: entry.is_in_old,
            is_in_new: Some(entry.is_in_new),
            may_be_same: false,
        };
        add(&mut changed, entry.name, difference);
    }
    Ok(changed)
}

/// `git diff` may rewrite the index, so the answer is put together from two commands that only
/// read: the index against the commit, and the work tree against the index.
pub fn in_work_tree(git: &Git, from: &CommitId) -> Result<ChangedPaths> {
    let (staged, unstaged) = staged_and_unstaged(git, from)?;

    let mut differences = BTreeMap::new();
    let mut old_entries = Vec::new();
    for entry in raw_entries(&staged) {
        old_entries.extend(entry.old_entry());
        differences.insert(entry.name, entry.in_work_tree());
    }
    for entry in unstaged.split_str("\0").filter_map(status_entry) {
        let mut difference = entry.in_work_tree();
        if let Some(staged) = differences.get(entry.name) {
            // It was edited after it was staged, which may have put the commit's text back.
            difference.is_in_old = staged.is_in_old;
            difference.may_be_same = staged.is_in_old;
        } else if entry.is_as_in_head {
            // Neither command found it staged, so the index has this file as the commit does.
            old_entries.extend(entry.old_entry());
        }
        differences.insert(entry.name, difference);
    }
    git.answers().keep_tree_entries(from, old_entries);

    let mut changed = ChangedPaths::default();
    for (name, difference) in differences {
        add(&mut changed, name, difference);
    }
    changed.nested = nested_repositories(git, &unstaged);
    // Git lists its own folder as untracked, unless that is called `.git`.
    if let Ok(own) = git.common_folder.strip_prefix(&git.root) {
        changed
            .paths
            .retain(|it| !Path::new(it.path.as_str()).starts_with(own));
    }
    Ok(changed)
}

/// The outputs of `diff-index` and of `status`.
fn staged_and_unstaged(git: &Git, from: &CommitId) -> Result<(Vec<u8>, Vec<u8>)> {
    let diff_index = || {
        let command = ["diff-index", "--cached", "--raw"];
        git.run(&[&command[..], &OPTIONS, &[from.as_str(), "--"]].concat())
    };
    let started = git.head_start().status.take();
    let status = started.map_or_else(|| start_status(git), Ok)?;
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
        "--untracked-files=no"
    } else {
        "--untracked-files=all"
    };
    let command = [
        "status",
        "--porcelain=v2",
        "--branch",
        "--no-ahead-behind",
        untracked,
    ];
    git.start_unfiltered(&[&command[..], &OPTIONS].concat(), &[], &[])
}

/// Whether `status` says that HEAD is at `commit` and that nothing is staged.
fn shows_index_at(status: &[u8], commit: &CommitId) -> bool {
    let mut lines = status.split_str("\0");
    let head = format!("# branch.oid {commit}");
    let is_staged = |line: &[u8]| matches!(line, [b'u', ..] | [b'1', b' ', b'A'..=b'Z', ..]);
    lines.next() == Some(head.as_bytes()) && !lines.any(is_staged)
}

/// From the output of `diff-index --raw` against the work tree, and the untracked files. The
/// contents decide about each file that the commit has.
pub fn to_be_compared<'a>(
    raw: &'a [u8],
    untracked: impl Iterator<Item = &'a [u8]>,
) -> ChangedPaths {
    let mut listed: BTreeMap<_, _> = untracked.map(|name| (name, (false, false))).collect();
    for entry in raw_entries(raw) {
        listed.insert(entry.name, (entry.is_in_old, entry.is_submodule));
    }
    let mut changed = ChangedPaths::default();
    for (name, (is_in_old, is_submodule)) in listed {
        let difference = Difference {
            is_in_old,
            is_in_new: is_submodule.then_some(true),
            may_be_same: is_in_old,
        };
        add(&mut changed, name, difference);
    }
    changed
}

/// The untracked folders that are repositories, other than this one's own work trees.
fn nested_repositories(git: &Git, status: &[u8]) -> Vec<String> {
    let entries = status.split_str("\0");
    let folders = entries.filter_map(|entry| entry.strip_prefix(b"? ")?.strip_suffix(b"/"));
    let is_foreign = |folder: &String| {
        Git::at(&git.root.join(folder)).is_some_and(|it| it.common_folder != git.common_folder)
    };
    let folders = folders.map(|folder| folder.to_str_lossy().into_owned());
    folders.filter(is_foreign).collect()
}

/// The files that the index marks `assume-unchanged` or `skip-worktree`. A sparse checkout marks
/// those that it leaves out, so only the ones on disk count.
pub fn unwatched(git: &Git) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if git.stand_in.is_some() {
        return Ok(names);
    }
    // Each entry is a letter and a name. `S` is for the second mark, and lower case for the first.
    for entry in git.run(&["ls-files", "-v", "-z"])?.split_str("\0") {
        if let [b'S' | b'a'..=b'z', b' ', name @ ..] = entry
            && git.root.join(name.to_path_lossy()).exists()
        {
            names.push(name.to_str_lossy().into_owned());
        }
    }
    Ok(names)
}

/// A repository that is kept apart often tracks a few files of a home folder, and hides the rest.
pub fn leaves_out_untracked(git: &Git) -> bool {
    git.is_apart && git.is_turned_off("status.showuntrackedfiles")
}

/// A [`ChangedPath`] without its path.
struct Difference {
    is_in_old: bool,
    is_in_new: Option<bool>,
    may_be_same: bool,
}

fn add(changed: &mut ChangedPaths, name: &[u8], difference: Difference) {
    match name.to_str().ok().and_then(|name| RelPath::new(name).ok()) {
        Some(path) => changed.paths.push(ChangedPath {
            path,
            is_in_old: difference.is_in_old,
            is_in_new: difference.is_in_new,
            may_be_same: difference.may_be_same,
        }),
        None => changed.unnamed.push(name.to_str_lossy().into_owned()),
    }
}

/// One path in the output of either command.
struct Listed<'a> {
    name: &'a [u8],
    is_in_old: bool,
    is_in_new: bool,
    /// On the new side.
    is_submodule: bool,
    /// The mode and the id on the old side, which for `status` is the index.
    old: Option<[&'a [u8]; 2]>,
    /// Only `status` tells: the index has it as HEAD does.
    is_as_in_head: bool,
}

impl Listed<'_> {
    /// The disk says whether a file is there now, but only git knows of a submodule.
    fn in_work_tree(&self) -> Difference {
        Difference {
            is_in_old: self.is_in_old,
            is_in_new: self.is_submodule.then_some(true),
            may_be_same: false,
        }
    }

    /// Knowing it saves a start of git when the file is read.
    fn old_entry(&self) -> Option<(String, Option<TreeEntry>)> {
        let [mode, id] = self.old?.map(ByteSlice::to_str_lossy);
        Some((self.name.to_str().ok()?.into(), TreeEntry::new(&mode, &id)))
    }
}

/// Reads pairs of `:<old mode> <new mode> <old id> <new id> <letter>` and a name.
fn raw_entries(output: &[u8]) -> Vec<Listed<'_>> {
    let fields: Vec<_> = output.split_str("\0").collect();
    let mut entries = Vec::new();
    for pair in fields.chunks_exact(2) {
        let header: Vec<_> = pair[0].split_str(" ").collect();
        if let [old_mode, new_mode, old_id, _, letter] = header[..] {
            entries.push(Listed {
                name: pair[1],
                is_in_old: old_id.iter().any(|&digit| digit != b'0'),
                is_in_new: letter != b"D",
                is_submodule: new_mode == SUBMODULE_MODE,
                old: old_mode.strip_prefix(b":").map(|mode| [mode, old_id]),
                is_as_in_head: false,
            });
        }
    }
    entries
}

/// Reads one line of `status --porcelain=v2`, if the work tree differs from the index there.
///
/// ```text
/// ? <name>
/// 1 <XY> <sub> <HEAD's mode> <index's mode> <work tree's mode> <HEAD's id> <index's id> <name>
/// u <XY> <sub> <three stages' modes> <work tree's mode> <three stages' ids> <name>
/// ```
///
/// `X` says how the index differs from HEAD, and `Y` how the work tree differs from the index.
fn status_entry(line: &[u8]) -> Option<Listed<'_>> {
    const INDEX_MODE_FIELD: usize = 4;
    const INDEX_ID_FIELD: usize = 7;
    let (field_count, work_tree_mode_field) = match line.first()? {
        // An untracked name that ends in a slash is another repository.
        b'?' if line.ends_with(b"/") => return None,
        b'?' => {
            return Some(Listed {
                name: line.get(2..)?,
                is_in_old: false,
                is_in_new: true,
                is_submodule: false,
                old: None,
                is_as_in_head: false,
            });
        }
        b'1' => (9, 5),
        b'u' => (11, 6),
        _ => return None,
    };
    let fields: Vec<_> = line.splitn_str(field_count, " ").collect();
    let letter = *fields.get(1)?.get(1)?;
    (letter != b'.').then_some(Listed {
        name: fields.get(field_count - 1)?,
        is_in_old: letter != b'A',
        is_in_new: letter != b'D',
        is_submodule: *fields.get(work_tree_mode_field)? == SUBMODULE_MODE,
        old: Some([fields.get(INDEX_MODE_FIELD)?, fields.get(INDEX_ID_FIELD)?]),
        is_as_in_head: line.starts_with(b"1 .") && letter != b'A',
    })
}
