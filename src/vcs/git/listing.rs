//! Putting git's several answers about the work tree together into one list of changed paths.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;
use rayon::prelude::*;

use super::contents::TreeEntry;
use super::output::{RawEntry, StatusLine, is_submodule, raw_entries};
use super::repository::Git;
use super::spelling::other_spelling;
use super::unwatched::Unwatched;
use super::{folders, private_rules};
use crate::model::{CommitId, Content, FolderListing, RelPath};
use crate::vcs::{ChangedPath, ChangedPaths, Keeper, Recorded};

/// What is known so far of the work tree, by git's names for its files.
#[derive(Default)]
pub struct Listing<'a> {
    differences: BTreeMap<&'a [u8], Difference>,
    recorded: Vec<Recorded>,
}

/// The names that the index lacks. A folder's name ends in a slash.
pub struct Untracked<'a> {
    /// A folder among these is another repository.
    pub listed: Vec<&'a [u8]>,
    pub ignored: Vec<&'a [u8]>,
}

/// A [`ChangedPath`] without its path.
#[derive(Clone, Copy)]
pub struct Difference {
    pub is_in_old: bool,
    pub is_in_new: Option<bool>,
    pub may_be_same: bool,
}

/// Git cannot tell whether the path differs, so its contents must be compared.
const UNSURE: Difference = Difference {
    is_in_old: true,
    is_in_new: None,
    may_be_same: true,
};

const ADDED: Difference = Difference {
    is_in_old: false,
    is_in_new: None,
    may_be_same: false,
};

impl<'a> Listing<'a> {
    /// From the outputs of `diff-index --raw` against the work tree: one from `from`, and one from each
    /// commit that may be merged. The contents decide about each file that `from` has.
    pub fn without_index(since_from: &'a [u8], since_heads: &'a [Vec<u8>]) -> Listing<'a> {
        let mut listing = Listing::default();
        let mut in_from = HashMap::new();
        for entry in raw_entries(since_from) {
            let difference = Difference {
                is_in_old: entry.old.is_some(),
                is_in_new: is_submodule(&entry.new).then_some(true),
                may_be_same: entry.old.is_some(),
            };
            listing.differences.insert(entry.name, difference);
            in_from.insert(entry.name, entry.old);
        }
        for entry in since_heads.iter().flat_map(|output| raw_entries(output)) {
            if in_from.get(entry.name) != Some(&entry.old) {
                listing.record(entry.name, Keeper::Commit, entry.old);
            }
        }
        listing
    }

    /// `staged` is the index against `from`.
    pub fn add_tracked(
        &mut self,
        git: &Git,
        from: &CommitId,
        staged: &BTreeMap<&'a [u8], RawEntry>,
        lines: &BTreeMap<&'a [u8], StatusLine>,
    ) {
        // Until a merge is committed, HEAD lacks all that the merge brings.
        let is_merging = git.merging().is_some();
        let mut old_entries = Vec::new();
        for &name in BTreeSet::from_iter(staged.keys().chain(lines.keys())) {
            let (staged, line) = (staged.get(name), lines.get(name));
            if let Some(line) = line.filter(|it| it.is_conflicted) {
                let is_in_new = line.is_submodule.then_some(true);
                self.differences.insert(
                    name,
                    Difference {
                        is_in_new,
                        ..UNSURE
                    },
                );
                continue;
            }
            // Each command lists only the files in which its two sides differ.
            let (in_from, in_head, in_index) = match (staged, line) {
                (Some(staged), Some(line)) => (&staged.old, &line.in_head, &line.in_index),
                (Some(staged), None) => (&staged.old, &staged.new, &staged.new),
                (None, Some(line)) => (&line.in_index, &line.in_head, &line.in_index),
                (None, None) => unreachable!("one of them has the name"),
            };
            // A file that was taken out of the index may still be on disk, and be ignored.
            let is_edited =
                line.is_some_and(|it| it.is_edited) || in_index.is_none() && is_file(git, name);
            if in_head != in_from && (is_edited || in_head != in_index) && !is_merging {
                self.record(name, Keeper::Commit, in_head.clone());
            }
            if in_index != in_from && (in_index != in_head || is_merging) && is_edited {
                self.record(name, Keeper::Index, in_index.clone());
            }
            if staged.is_some() || is_edited {
                let is_submodule = line.map_or(is_submodule(in_index), |it| it.is_submodule);
                let difference = Difference {
                    is_in_old: in_from.is_some(),
                    // The disk says whether a file is there now, but only git knows of a submodule.
                    is_in_new: is_submodule.then_some(true),
                    // An edit after it was staged may have put the text of `from` back.
                    may_be_same: staged.is_some() && is_edited && in_from.is_some(),
                };
                self.differences.insert(name, difference);
            }
            old_entries.extend(name.to_str().map(|name| (name.to_owned(), in_from.clone())));
        }
        // Knowing them saves a start of git when the files are read.
        git.answers().keep_tree_entries(from, old_entries);
    }

    pub fn add_unwatched(&mut self, unwatched: &'a Unwatched, staged: &BTreeMap<&[u8], RawEntry>) {
        for name in unwatched.files.iter().chain(&unwatched.left_out) {
            if let Some(entry) = staged.get(name.as_slice()) {
                self.record(name, Keeper::Commit, entry.new.clone());
            }
        }
        for name in &unwatched.files {
            self.differences.insert(name, UNSURE);
        }
        for name in &unwatched.left_out {
            self.differences.remove(name.as_slice());
        }
    }

    fn record(&mut self, name: &[u8], keeper: Keeper, entry: Option<TreeEntry>) {
        if let Some(path) = path_named(name) {
            self.recorded.push(Recorded {
                path,
                keeper,
                entry,
            });
        }
    }

    /// Adds the untracked files, what private rules hide, and the folders that are one row.
    pub fn finish(
        self,
        git: &Git,
        from: &CommitId,
        untracked: &Untracked,
        unwatched: &Unwatched,
    ) -> ChangedPaths {
        let hidden = private_rules::newly_hidden(git, from, &untracked.ignored);
        let mut differences = self.differences;
        let mut folders = Vec::new();
        let hidden = hidden.iter().map(|path| path.as_os_str().as_bytes());
        for name in untracked.listed.iter().copied().chain(hidden) {
            let name = name.strip_suffix(b"/").unwrap_or(name);
            if is_folder(git, name) {
                folders.push((name, None));
            } else {
                // `git rm --cached` leaves a file both staged as deleted and untracked.
                differences.entry(name).or_insert(ADDED);
            }
        }
        for (name, commit) in &unwatched.submodules {
            if is_folder(git, name) {
                folders.push((name, Some(commit)));
            }
        }
        for (name, _) in folders.iter().filter(|(name, _)| !name.is_utf8()) {
            differences.insert(name, UNSURE);
        }
        folders.retain(|&(name, _)| path_named(name).is_some());
        let changed_folders = folders.into_par_iter().filter(|&(name, commit)| {
            let path = path_named(name).expect("the others were dropped");
            let content = folder_content(git, path, commit);
            // Git itself reports a submodule whose only change is its commit.
            content.is_some_and(|it| commit.is_none() || !FolderListing::of(&it).files.is_empty())
        });
        differences.par_extend(changed_folders.map(|(name, _)| (name, UNSURE)));

        let mut changed = ChangedPaths {
            recorded: self.recorded,
            ..ChangedPaths::default()
        };
        for (name, difference) in differences {
            if path_named(name).is_some() {
                add(&mut changed, name, difference);
            } else {
                let (stand_in, content) = folders::unnameable(git, name);
                add(&mut changed, stand_in.as_str().as_bytes(), UNSURE);
                git.answers().folders.insert(stand_in, content);
            }
        }
        changed
    }
}

fn is_file(git: &Git, name: &[u8]) -> bool {
    let metadata = git.root.join(name.to_path_lossy()).symlink_metadata();
    metadata.is_ok_and(|it| !it.is_dir()) && other_spelling(git, &name.to_str_lossy()).is_none()
}

fn is_folder(git: &Git, name: &[u8]) -> bool {
    let metadata = git.root.join(name.to_path_lossy()).symlink_metadata();
    metadata.is_ok_and(|it| it.is_dir())
}

/// A folder's content, which is worked out once. A submodule comes with the index's commit.
fn folder_content(git: &Git, path: RelPath, submodule: Option<&CommitId>) -> Option<Content> {
    if let Some(known) = git.answers().folders.get(&path) {
        return Some(known.clone());
    }
    let content = match submodule {
        Some(commit) => folders::submodule(git, path.as_ref(), commit),
        None => folders::untracked(git, path.as_ref())?,
    };
    git.answers().folders.insert(path, content.clone());
    Some(content)
}

pub fn path_named(name: &[u8]) -> Option<RelPath> {
    RelPath::new(name.to_str().ok()?).ok()
}

pub fn add(changed: &mut ChangedPaths, name: &[u8], difference: Difference) {
    match path_named(name) {
        Some(path) => changed.paths.push(ChangedPath {
            path,
            is_in_old: difference.is_in_old,
            is_in_new: difference.is_in_new,
            may_be_same: difference.may_be_same,
        }),
        None => changed.unnamed.push(name.to_str_lossy().into_owned()),
    }
}
