//! The folders that are one row of a changeset: a submodule, a nested repository, and a folder that
//! a private rule hides. A file that no `RelPath` can name is such a row too.
//!
//! A row's content lists its new or edited files, so an edit to one makes the row unread again.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use super::changed_paths;
use super::repository::Git;
use crate::model::{
    CommitId, Content, FolderListing, Mode, RelPath, is_repository_folder, short_id,
};
use crate::vcs::jj;

/// A file of one of these names makes its folder a cache or a virtual environment.
const TOOL_FILES: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];

/// The caches and environments that have no such file.
const TOOL_FOLDERS: [&str; 11] = [
    "__pycache__",
    "node_modules",
    ".cache",
    ".direnv",
    ".hypothesis",
    ".mypy_cache",
    ".nox",
    ".pixi",
    ".pytest_cache",
    ".ruff_cache",
    ".tox",
];

/// `in_index` is taken for the submodule's commit while the submodule has none checked out.
pub fn submodule(git: &Git, folder: &Path, in_index: &CommitId) -> Content {
    let (commit, files) = inside(git, folder);
    let title = commit.as_ref().unwrap_or(in_index).to_string();
    FolderListing { title, files }.into_content(Mode::Submodule)
}

/// `None` if the folder is empty, or is another work tree of this repository.
pub fn untracked(git: &Git, folder: &Path) -> Option<Content> {
    if is_own_work_tree(git, &git.root.join(folder)) {
        return None;
    }
    let (commit, files) = inside(git, folder);
    let title = match commit {
        Some(commit) => format!("nested repository at {}", commit.short()),
        None if files.is_empty() => return None,
        None if git.root.join(folder).join(".git").exists() => "nested repository".into(),
        None => "folder that a private rule ignores".into(),
    };
    Some(FolderListing { title, files }.into_content(Mode::Folder))
}

/// The row for a name that is not UTF-8, or that leads through a `.jj`. The row's path has those
/// parts percent-encoded.
pub fn unnameable(git: &Git, name: &[u8]) -> (RelPath, Content) {
    let path = Path::new(OsStr::from_bytes(name));
    let spell = |part: &OsStr| match RelPath::new(part) {
        Ok(plain) => plain.to_string(),
        Err(_) => percent_encode(part.as_bytes(), NON_ALPHANUMERIC).to_string(),
    };
    let stand_in = RelPath::new(PathBuf::from_iter(path.iter().map(spell)));
    let listing = FolderListing {
        title: "change under a name that cannot be opened here".into(),
        files: inside(git, path).1,
    };
    let stand_in = stand_in.expect("each part is a valid name");
    (stand_in, listing.into_content(Mode::Folder))
}

/// Whether `path` is, or lies in, a cache or a virtual environment.
pub fn is_made_by_a_tool(root: &Path, path: &Path) -> bool {
    let mut names = path.iter();
    names.any(|name| TOOL_FOLDERS.iter().any(|it| name == *it))
        || TOOL_FILES
            .iter()
            .any(|it| root.join(path).join(it).exists())
}

/// The files at or below `path`, whatever ignores them, relative to the root.
pub fn files_in(git: &Git, path: &Path) -> Vec<PathBuf> {
    let top = git.root.join(path);
    // A walk would follow a link that it starts at.
    if !top.symlink_metadata().is_ok_and(|it| it.is_dir()) {
        return vec![path.into()];
    }
    let mut walker = WalkBuilder::new(top);
    let outer = git.clone();
    walker.standard_filters(false).filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|it| it.is_dir());
        let name = Path::new(entry.file_name());
        let parent = entry.path().parent().unwrap_or(name);
        let is_left_out =
            || is_made_by_a_tool(parent, name) || is_own_work_tree(&outer, entry.path());
        !(is_repository_folder(entry.file_name()) || is_folder && is_left_out())
    });
    let mut files = Vec::new();
    for entry in walker.build().flatten() {
        if entry.file_type().is_some_and(|it| !it.is_dir()) {
            files.extend(entry.path().strip_prefix(&git.root).map(PathBuf::from));
        }
    }
    files
}

/// Such a folder has a review of its own in the same store, and the inbox lists it.
pub fn is_own_work_tree(git: &Git, folder: &Path) -> bool {
    let theirs = Git::at(folder).map(|it| it.common_folder);
    let theirs = theirs.or_else(|| jj::git_folder_of(folder));
    theirs.is_some_and(|it| it.canonicalize().ok() == git.common_folder.canonicalize().ok())
}

/// A repository's commit and the files that differ from it. Of any other folder, and of a
/// repository that git cannot read, all the files.
fn inside(git: &Git, folder: &Path) -> (Option<CommitId>, Vec<StampedFile>) {
    let top = git.root.join(folder);
    if let Some(inner) = Git::at(&top)
        && let Ok(found) = uncommitted(&inner)
    {
        return found;
    }
    let mut files = Vec::new();
    for file in BTreeSet::from_iter(files_in(git, folder)) {
        let name = file.strip_prefix(folder).unwrap_or(&file);
        files.push((name.display().to_string(), stamp(&git.root.join(&file))));
    }
    (None, files)
}

/// A file's name, and what tells one state of the file from another.
type StampedFile = (String, String);

fn uncommitted(git: &Git) -> Result<(Option<CommitId>, Vec<StampedFile>)> {
    let head = git.resolve("HEAD")?;
    let from = head.clone().map_or_else(|| git.empty_tree(), Ok)?;
    let changed = changed_paths::in_work_tree(git, &from)?;
    let mut files = Vec::new();
    for path in changed.paths.iter().map(|it| &it.path) {
        let stamp = match git.answers().folders.get(path).and_then(Content::hash) {
            Some(of_listing) => of_listing.0,
            None => stamp(&git.root.join(path)),
        };
        files.push((path.to_string(), stamp));
    }
    Ok((head, files))
}

/// Changes whenever a file is written. Hashing its bytes would mean reading a whole build folder
/// for each summary.
fn stamp(file: &Path) -> String {
    let Ok(it) = file.symlink_metadata() else {
        return String::new();
    };
    short_id(&[&format!("{} {} {}", it.len(), it.ctime(), it.ctime_nsec())])
}
