//! The folder under review: its files, and the unsaved buffers that win over them.

mod atomic;
mod buffers;
mod eligible;
mod files;
mod if_killed;
mod many_files;
mod overwrite;
mod plan;
mod read_ahead;
mod skipped;
mod walk;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;

pub use atomic::{discard_draft, write_atomically};
pub use buffers::{Buffer, Layout};
pub use eligible::Eligible;
pub use if_killed::IfKilled;
pub use plan::PlanCopy;
pub use read_ahead::{ListingThread, Readiness};
pub use skipped::Skipped;

use crate::model::{Charset, Checkout, CommitId, RelPath, short_id};
use crate::vcs::{self, IgnoreFiles, Vcs};

/// The store's folder has this name in a repository, and is below one of this name outside any.
const STORE_FOLDER: &str = "review-summary";

#[derive(Clone)]
pub struct Workspace {
    root: PathBuf,
    vcs: Option<Arc<dyn Vcs>>,
    /// The work tree that the request was made in, if that is another. Paths may be given in it.
    reached_from: Option<Box<Workspace>>,
    store_folder: PathBuf,
    plan: Option<PlanCopy>,
    unsaved: BTreeMap<RelPath, Buffer>,
    /// Of the files that Neovim has loaded, and that are not in UTF-8.
    charsets: BTreeMap<RelPath, Charset>,
    /// Which files' markers count.
    pub eligible: Arc<Eligible>,
    /// Version control is asked for them once, by the first walk.
    ignore_files: OnceLock<IgnoreFiles>,
}

impl Workspace {
    /// The workspace that holds `folder`.
    ///
    /// Outside a repository it is the nearest folder above with a store, else `cwd` if that holds
    /// `folder`, else `folder`.
    pub fn holding(folder: &Path, cwd: &Path) -> Result<Workspace> {
        let folder = resolve(folder);
        for root in folder.ancestors() {
            if let Some(plan) = PlanCopy::at(root) {
                let workspace = Workspace::new(root, plan.store_folder());
                let plan = Some(plan);
                return Ok(Workspace { plan, ..workspace });
            }
            if let Some(vcs) = vcs::open(root) {
                return Workspace::in_repository(vcs, &folder);
            }
        }
        let stores = unversioned_stores()?;
        let store_of = |root: &Path| unversioned_store(&stores, root);
        let cwd = resolve(cwd);
        let root = match folder.ancestors().find(|root| store_of(root).exists()) {
            Some(root) => root,
            None if folder.starts_with(&cwd) => &cwd,
            None => &folder,
        };
        Ok(Workspace::new(root, store_of(root)))
    }

    /// Version 0.1 took a Jujutsu workspace without a `.git` for a plain folder. A store that it
    /// made there, for the root or for a folder on the way to `folder`, stays in use.
    fn in_repository(vcs: Box<dyn Vcs>, folder: &Path) -> Result<Workspace> {
        let mut workspace = Workspace::new(vcs.root(), vcs.shared_folder().join(STORE_FOLDER));
        if !vcs.is_known_to_git() {
            let stores = unversioned_stores()?;
            for root in folder.ancestors().filter(|it| it.starts_with(vcs.root())) {
                let store = unversioned_store(&stores, root);
                if store.exists() {
                    workspace = Workspace::new(root, store);
                    break;
                }
            }
        }
        workspace.vcs = (workspace.root == vcs.root()).then(|| vcs.into());
        Ok(workspace)
    }

    fn new(root: &Path, store_folder: PathBuf) -> Workspace {
        Workspace {
            root: root.into(),
            vcs: None,
            eligible: Arc::default(),
            reached_from: None,
            store_folder,
            plan: None,
            unsaved: BTreeMap::new(),
            charsets: BTreeMap::new(),
            ignore_files: OnceLock::new(),
        }
    }

    /// The same workspace, for a request that was made in another work tree of its repository.
    pub fn reached_from(self, other: Workspace) -> Workspace {
        Workspace {
            eligible: other.eligible.clone(),
            reached_from: Some(Box::new(other)),
            ..self
        }
    }

    pub fn is_reached_from_another(&self) -> bool {
        self.reached_from.is_some()
    }

    /// The workspace that the request was made in, where words such as `HEAD` have their meaning.
    pub fn asked(&self) -> &Workspace {
        self.reached_from.as_deref().unwrap_or(self)
    }

    /// A workspace whose files are those of a branch's tip. It can only be read.
    pub fn as_if_on(&self, owner: &Checkout) -> Result<Option<Workspace>> {
        let Some(vcs) = self.vcs() else {
            return Ok(None);
        };
        Ok(vcs.as_if_on(owner)?.map(|vcs| Workspace {
            vcs: Some(vcs.into()),
            ..Workspace::new(&self.root, self.store_folder.clone())
        }))
    }

    /// The commit whose files are read in place of those on disk, if any.
    pub fn stand_in(&self) -> Option<&CommitId> {
        self.vcs()?.stand_in()
    }

    /// Where a store for `folder` is, or could come to be. Outside a repository, that depends on
    /// which folder a review is begun in.
    pub fn possible_store_folders(folder: &Path) -> Result<Vec<PathBuf>> {
        let workspace = Workspace::holding(folder, folder)?;
        if workspace.vcs.is_some() || workspace.plan.is_some() {
            return Ok(vec![workspace.store_folder]);
        }
        let stores = unversioned_stores()?;
        let store_of = |root: &Path| unversioned_store(&stores, root);
        Ok(resolve(folder).ancestors().map(store_of).collect())
    }

    /// Drops what version control has said so far. A branch that stands in stays as it was.
    pub fn look_again(&mut self) {
        if self.vcs.is_some() && self.stand_in().is_none() {
            self.vcs = vcs::open(&self.root).map(Arc::from).or(self.vcs.take());
        }
    }

    pub fn forget_unsaved(&mut self) {
        self.unsaved.clear();
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// `None` outside a repository.
    pub fn vcs(&self) -> Option<&dyn Vcs> {
        self.vcs.as_deref()
    }

    /// `None` unless this workspace is the stored copy of a plan.
    pub fn plan(&self) -> Option<&PlanCopy> {
        self.plan.as_ref()
    }

    /// The name in version control's settings. A plan's copy goes by the repository around it.
    pub fn user_name(&self) -> Option<String> {
        if self.vcs.is_none() && self.plan.is_some() {
            let around = self.root.ancestors().find_map(vcs::open)?;
            return around.user_name().map(String::from);
        }
        self.vcs()?.user_name().map(String::from)
    }

    /// Tells this work tree from the others of its repository. It is empty outside one.
    pub fn worktree(&self) -> String {
        self.vcs().map(|vcs| vcs.worktree()).unwrap_or_default()
    }

    /// Where the store is, or would be.
    pub fn store_folder(&self) -> &Path {
        &self.store_folder
    }

    /// The workspace's name for an absolute path, which need not exist. `None` is the root itself.
    pub fn relative(&self, path: &Path) -> Result<Option<RelPath>> {
        let resolved = resolve(path);
        let below = self.below_root(&resolved).with_context(|| {
            let (path, root) = (resolved.display(), self.root.display());
            format!("{path} is outside the workspace {root}")
        })?;
        if below == Path::new("") {
            return Ok(None);
        }
        Ok(Some(self.as_git_spells(RelPath::new(below)?)))
    }

    /// On a Mac, a name from the disk or from the user may differ from git's in case or in accents.
    fn as_git_spells(&self, path: RelPath) -> RelPath {
        self.other_spelling(&path).unwrap_or(path)
    }

    fn other_spelling(&self, path: &RelPath) -> Option<RelPath> {
        self.vcs()?.plain_git()?.other_spelling(path)
    }

    /// Like `relative`, except that a link in the workspace stands for itself, not for its target.
    pub fn entry(&self, path: &Path) -> Result<Option<RelPath>> {
        if path.is_symlink()
            && let (Some(folder), Some(name)) = (path.parent(), path.file_name())
            && let Some(below) = self.below_root(&resolve(folder))
        {
            return RelPath::new(below.join(name)).map(Some);
        }
        self.relative(path)
    }

    /// One work tree may lie in another, so the deeper root counts.
    fn below_root<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let roots = [&self.root, &self.asked().root].into_iter();
        let below = roots.filter_map(|root| path.strip_prefix(root).ok());
        below.min_by_key(|below| below.as_os_str().len())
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
        path.folders()
            .find(|folder| vcs::open(&self.root.join(folder)).is_some())
    }

    /// Held from reading a file to writing it back, so that two of our processes cannot undo each
    /// other's edit.
    pub fn lock_files(&self) -> Result<File> {
        let root = File::open(&self.root)?;
        root.lock()?;
        Ok(root)
    }
}

/// The folder that has the stores of all workspaces outside a repository.
fn unversioned_stores() -> Result<PathBuf> {
    let data = etcetera::choose_base_strategy()?.data_dir();
    Ok(data.join(STORE_FOLDER))
}

fn unversioned_store(stores: &Path, root: &Path) -> PathBuf {
    stores.join(short_id(&[&root.to_string_lossy()]))
}

/// `path` with links and `..` resolved, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = fs::canonicalize(path) {
        return resolved;
    }
    let mut parts = path.components();
    let Some(last) = parts.next_back() else {
        return PathBuf::new();
    };
    let mut resolved = resolve(parts.as_path());
    match last {
        Component::ParentDir => _ = resolved.pop(),
        name => resolved.push(name),
    }
    // Stepping out of a missing folder can lead back to something that exists, and may be a link.
    fs::canonicalize(&resolved).unwrap_or(resolved)
}
