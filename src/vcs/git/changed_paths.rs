//! Which paths differ between two commits, or between a commit and the work tree.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use super::repository::Git;
use crate::model::{CommitId, RelPath};
use crate::vcs::{ChangedPath, ChangedPaths};

/// Renames are paired by `compare/`, which also sees a plain `mv`. Edits inside a submodule belong
/// to its own review, so only a change of its commit counts.
const OPTIONS: [&str; 3] = ["-z", "--no-renames", "--ignore-submodules=dirty"];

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
    let index_command = ["diff-index", "--cached", "--raw"];
    let untracked = if leaves_out_untracked(git) {
        "--untracked-files=no"
    } else {
        "--untracked-files=all"
    };
    let status_command = ["status", "--porcelain=v2", untracked];
    let (staged, unstaged) = rayon::join(
        || git.run(&[&index_command[..], &OPTIONS, &[from.as_str(), "--"]].concat()),
        || git.run_unfiltered(&[status_command, OPTIONS].concat()),
    );
    let (staged, unstaged) = (staged?, unstaged?);

    let mut differences = BTreeMap::new();
    for entry in raw_entries(&staged) {
        let difference = Difference {
            is_in_old: entry.is_in_old,
            is_in_new: entry.is_submodule.then_some(true),
            may_be_same: false,
        };
        differences.insert(entry.name, difference);
    }
    for entry in unstaged.split_str("\0").filter_map(status_entry) {
        let difference = match differences.get(entry.name) {
            Some(staged) => Difference {
                is_in_old: staged.is_in_old,
                is_in_new: entry.is_submodule.then_some(true),
                may_be_same: staged.is_in_old,
            },
            None => Difference {
                is_in_old: entry.is_in_old,
                is_in_new: entry.is_submodule.then_some(true),
                may_be_same: false,
            },
        };
        differences.insert(entry.name, difference);
    }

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
}

/// Reads pairs of `:<old mode> <new mode> <old id> <new id> <letter>` and a name.
fn raw_entries(output: &[u8]) -> Vec<Listed<'_>> {
    let fields: Vec<_> = output.split_str("\0").collect();
    let mut entries = Vec::new();
    for pair in fields.chunks_exact(2) {
        let header: Vec<_> = pair[0].split_str(" ").collect();
        if let [_, new_mode, old_id, _, letter] = header[..] {
            entries.push(Listed {
                name: pair[1],
                is_in_old: old_id.iter().any(|&digit| digit != b'0'),
                is_in_new: letter != b"D",
                is_submodule: new_mode == SUBMODULE_MODE,
            });
        }
    }
    entries
}

/// Reads one line of `status --porcelain=v2`, if the work tree differs from the index there.
fn status_entry(line: &[u8]) -> Option<Listed<'_>> {
    let (field_count, mode_field) = match line.first()? {
        // An untracked name that ends in a slash is another repository.
        b'?' if line.ends_with(b"/") => return None,
        b'?' => {
            return Some(Listed {
                name: line.get(2..)?,
                is_in_old: false,
                is_in_new: true,
                is_submodule: false,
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
        is_submodule: *fields.get(mode_field)? == SUBMODULE_MODE,
    })
}
