//! Finding the repository that a work tree belongs to.
//!
//! Usually a `.git` at the top of the work tree says so, and no program is needed. Git is asked
//! only where the environment or `core.worktree` keeps the two apart.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs};

use bstr::ByteSlice;

#[derive(Clone)]
pub struct Location {
    /// The top of the work tree.
    pub root: PathBuf,
    /// The folder with this work tree's `HEAD`.
    pub folder: PathBuf,
    /// No `.git` at the top leads to the folder, so git must be told of both.
    pub is_apart: bool,
}

/// The repository that git would use in `start`, unless it would look in a folder above.
pub fn at(start: &Path) -> Option<Location> {
    match from_environment() {
        Some(named) if named.root == start => Some(named.clone()),
        _ => through_dot_git(start),
    }
}

/// What `GIT_DIR` and `GIT_WORK_TREE` name. They are read once, from the folder that is current
/// then, because a hook is given relative paths.
pub fn from_environment() -> Option<&'static Location> {
    static NAMED: OnceLock<Option<Location>> = OnceLock::new();
    let find = || {
        let names_work_tree = env::var_os("GIT_WORK_TREE").is_some();
        if !names_work_tree && env::var_os("GIT_DIR").is_none() {
            return None;
        }
        let named = ask_git(Command::new("git"))?;
        // With only `GIT_DIR`, git takes the current folder for the top. A linked work tree's hook
        // is run that way, and may since have stepped into a subfolder or another repository.
        let is_guess = !names_work_tree && !may_set_work_tree(&named.folder);
        let has_dot_git = |folder: &Path| folder.join(".git").exists();
        (!is_guess || !named.root.ancestors().any(has_dot_git)).then_some(named)
    };
    NAMED.get_or_init(find).as_ref()
}

fn through_dot_git(root: &Path) -> Option<Location> {
    let folder = folder_behind_dot_git(root)?;
    // A submodule sets `core.worktree` too, but its `.git` is a file.
    if folder == root.join(".git") && may_set_work_tree(&folder) {
        let mut git = Command::new("git");
        git.current_dir(root);
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        if let Some(location) = ask_git(git) {
            return Some(location);
        }
    }
    Some(Location {
        root: root.into(),
        folder,
        is_apart: false,
    })
}

fn folder_behind_dot_git(root: &Path) -> Option<PathBuf> {
    let mut folder = root.join(".git");
    // In a linked work tree or a submodule, `.git` is a file that names the real folder.
    if folder.is_file() {
        let pointer = fs::read_to_string(&folder).ok()?;
        let target = pointer.strip_prefix("gitdir:")?.trim();
        folder = root.join(target).canonicalize().ok()?;
    }
    folder.join("HEAD").exists().then_some(folder)
}

/// A glance at the settings, which saves starting git in every ordinary repository.
fn may_set_work_tree(folder: &Path) -> bool {
    let settings = fs::read(folder.join("config")).unwrap_or_default();
    let mut keys = settings.lines().filter_map(|line| line.split_once_str("="));
    keys.any(|(key, _)| key.trim().eq_ignore_ascii_case(b"worktree"))
}

fn ask_git(mut git: Command) -> Option<Location> {
    git.args(["rev-parse", "--show-toplevel", "--absolute-git-dir"]);
    let answer = git.stdin(Stdio::null()).output().ok()?.stdout;
    let mut paths = answer.lines().map(OsStr::from_bytes);
    let root = fs::canonicalize(paths.next()?).ok()?;
    let folder = fs::canonicalize(paths.next()?).ok()?;
    let usual = folder_behind_dot_git(&root).and_then(|it| it.canonicalize().ok());
    Some(Location {
        is_apart: usual.as_ref() != Some(&folder),
        root,
        folder,
    })
}
