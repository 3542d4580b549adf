//! Finding a workspace's repository from the files in `.jj`, with no program.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::Checkout;

#[derive(Clone)]
pub struct Location {
    /// The top of the workspace.
    pub root: PathBuf,
    /// The folder that all the workspaces share.
    pub repo: PathBuf,
    /// The git folder that holds the commits.
    pub git_folder: PathBuf,
}

/// `None` unless `root` is the top of a workspace whose commits are kept by git.
pub fn at(root: &Path) -> Option<Location> {
    let mut repo = root.join(".jj/repo");
    // In an added workspace it is a file that names the real folder.
    if fs::metadata(&repo).ok()?.is_file() {
        repo = pointed_to(&repo)?;
    }
    Some(Location {
        root: root.into(),
        git_folder: pointed_to(&repo.join("store/git_target"))?,
        repo,
    })
}

fn pointed_to(pointer: &Path) -> Option<PathBuf> {
    let target = fs::read_to_string(pointer).ok()?;
    pointer.parent()?.join(target).canonicalize().ok()
}

impl Location {
    /// It has an empty file named after the last operation.
    pub fn operation_heads(&self) -> PathBuf {
        self.repo.join("op_heads/heads")
    }

    /// Commands that ran side by side leave several. Merging them as jj does would be a write, so
    /// the newest is taken.
    pub fn last_operation(&self) -> Option<String> {
        let heads = fs::read_dir(self.operation_heads()).ok()?.flatten();
        let dated = heads.filter_map(|head| {
            let id = head.file_name().into_string().ok()?;
            let time = head.metadata().ok()?.modified().ok()?;
            let is_id = id.bytes().all(|digit| digit.is_ascii_hexdigit());
            is_id.then_some((time, id))
        });
        dated.max().map(|(_, id)| id)
    }

    /// Our name for this workspace, which outlasts moving it.
    pub fn worktree_name(&self) -> String {
        if self.repo == self.root.join(".jj/repo") {
            // With the name of git's main work tree, it keeps the reviews made through git.
            return Checkout::FIRST_WORKTREE.into();
        }
        let folder = || Some(self.root.file_name()?.to_string_lossy().into_owned());
        let name = self.working_copy().map(|it| it.workspace).or_else(folder);
        format!("workspaces/{}", name.unwrap_or_default())
    }

    pub fn working_copy(&self) -> Option<WorkingCopy> {
        WorkingCopy::parse(&fs::read(self.root.join(".jj/working_copy/checkout")).ok()?)
    }
}

pub struct WorkingCopy {
    /// The operation that last brought the files up to date.
    pub operation: String,
    pub workspace: String,
}

impl WorkingCopy {
    /// The file is a protocol buffer of two fields, each a tag, a length and that many bytes.
    fn parse(bytes: &[u8]) -> Option<WorkingCopy> {
        const OPERATION_TAG: u8 = 0x12;
        const WORKSPACE_TAG: u8 = 0x1a;
        let [OPERATION_TAG, length, rest @ ..] = bytes else {
            return None;
        };
        let (operation, rest) = rest.split_at_checked(usize::from(*length))?;
        // A length from 0x80 up takes more than one byte, which is not read here.
        let [WORKSPACE_TAG, length @ ..0x80, name @ ..] = rest else {
            return None;
        };
        Some(WorkingCopy {
            operation: operation.iter().map(|it| format!("{it:02x}")).collect(),
            workspace: String::from_utf8(name.get(..usize::from(*length))?.into()).ok()?,
        })
    }
}
