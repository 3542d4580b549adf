//! The folder under review: its files, and what git says about them.

mod atomic;
mod buffers;
mod changeset;
mod files;
mod git;
mod lineage;
mod walk;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;

pub use atomic::{discard_draft, write_atomically};
pub use buffers::{Buffer, Layout, Text};
pub use changeset::{ChangedFile, Changeset};
pub use files::{MAX_FILE_BYTES, NoText};
pub use git::{Git, Head};
pub use lineage::{Lineage, Owner};
pub use walk::{Eligible, Skipped};

use crate::model::{RelPath, short_id};

pub struct Workspace {
    root: PathBuf,
    git: Option<Git>,
    store_folder: PathBuf,
    unsaved: BTreeMap<RelPath, Buffer>,
}

impl Workspace {
    /// The workspace that holds `folder`, found without running git.
    ///
    /// Outside git it is the nearest folder above with a store, else `cwd` if that holds `folder`, else `folder`.
    pub fn holding(folder: &Path, cwd: &Path) -> Result<Workspace> {
        let folder = resolve(folder);
        if let Some((root, git)) = folder
            .ancestors()
            .find_map(|root| Some((root, Git::at(root)?)))
        {
            let store_folder = git.common_folder().join("review-summary");
            return Ok(Workspace {
                root: root.into(),
                git: Some(git),
                store_folder,
                unsaved: BTreeMap::new(),
            });
        }
        let data = etcetera::choose_base_strategy()?
            .data_dir()
            .join("review-summary");
        let store_of = |root: &Path| data.join(short_id(&[&root.to_string_lossy()]));
        let cwd = resolve(cwd);
        let unstored = if folder.starts_with(&cwd) {
            &cwd
        } else {
            &folder
        };
        let root = folder
            .ancestors()
            .find(|root| store_of(root).exists())
            .unwrap_or(unstored);
        Ok(Workspace {
            root: root.into(),
            git: None,
            store_folder: store_of(root),
            unsaved: BTreeMap::new(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn git(&self) -> Option<&Git> {
        self.git.as_ref()
    }

    /// Tells this work tree from the others of its repository. It is empty outside one.
    pub fn worktree(&self) -> String {
        self.git().map(Git::worktree).unwrap_or_default()
    }

    /// Where the store is, or would be.
    pub fn store_folder(&self) -> &Path {
        &self.store_folder
    }

    /// The workspace's name for an absolute path, which need not exist. `None` is the root itself.
    pub fn relative(&self, path: &Path) -> Result<Option<RelPath>> {
        let resolved = resolve(path);
        let below = resolved.strip_prefix(&self.root).ok().with_context(|| {
            format!(
                "{} is outside the workspace {}",
                resolved.display(),
                self.root.display()
            )
        })?;
        (below != Path::new(""))
            .then(|| RelPath::new(below))
            .transpose()
    }

    /// Like `relative`, where only a file will do.
    pub fn file(&self, path: &Path) -> Result<RelPath> {
        ensure!(
            !path.is_dir(),
            "{} is a folder; a file is needed here",
            path.display()
        );
        self.relative(path)?
            .context("a file is needed here, not the whole workspace")
    }

    /// The submodule or nested work tree that `path` lies in, if it does.
    pub fn nested_root<'p>(&self, path: &'p RelPath) -> Option<&'p Path> {
        let folders = Path::new(path.as_str()).ancestors().skip(1);
        folders
            .take_while(|folder| *folder != Path::new(""))
            .find(|folder| Git::at(&self.root.join(folder)).is_some())
    }

    /// Held from reading a file to writing it back, so that two of our processes cannot undo each other's edit.
    pub fn lock_files(&self) -> Result<File> {
        let root = File::open(&self.root)?;
        root.lock()?;
        Ok(root)
    }
}

/// `path` with symlinks and `..` resolved as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = fs::canonicalize(path) {
        return resolved;
    }
    let mut parts = path.components();
    let (last, mut resolved) = match parts.next_back() {
        Some(last) => (last, resolve(parts.as_path())),
        None => return PathBuf::new(),
    };
    match last {
        Component::ParentDir => drop(resolved.pop()),
        name => resolved.push(name),
    }
    // Stepping out of a missing folder can lead back to something that exists, and may be a link.
    fs::canonicalize(&resolved).unwrap_or(resolved)
}
