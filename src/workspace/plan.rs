//! The stored copy of an agent's plan.
//!
//! It is a workspace of its own, with one file and its own store. So every command works in it, and
//! nothing that is said about a plan gets into a review of the code.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::STORE_FOLDER;
use crate::model::{PlanId, RelPath};

const PLANS: &str = "plans";
const ROOT: &str = "plan";
const FILE: &str = "plan.md";
const COMMENTS: &str = "comments";

/// The folder `plans/ID` beside a repository's store.
#[derive(Clone)]
pub struct PlanCopy {
    pub id: PlanId,
    /// The store folder of the repository that the plan is for.
    pub repository_store: PathBuf,
}

impl PlanCopy {
    pub fn new(repository_store: &Path, id: PlanId) -> PlanCopy {
        PlanCopy {
            id,
            repository_store: repository_store.into(),
        }
    }

    /// The copy that `root` is the workspace of, if any.
    pub(super) fn at(root: &Path) -> Option<PlanCopy> {
        // A copy's root is `STORE/plans/ID/plan`.
        let id = root.parent()?.file_name()?.to_str()?.parse().ok()?;
        let store = root.ancestors().nth(3)?;
        let copy = PlanCopy::new(store, id);
        let is_ours = store.ends_with(STORE_FOLDER) && copy.store_folder().is_dir();
        (is_ours && copy.root() == root).then_some(copy)
    }

    /// Makes the copy, in place of whatever an earlier store has left there.
    pub fn create(&self, text: &str) -> Result<()> {
        self.remove();
        fs::create_dir_all(self.store_folder())
            .and_then(|()| fs::create_dir_all(self.root()))
            .and_then(|()| fs::write(self.file(), text))
            .with_context(|| format!("cannot write {}", self.file().display()))
    }

    pub fn remove(&self) {
        _ = fs::remove_dir_all(self.folder());
    }

    pub fn root(&self) -> PathBuf {
        self.folder().join(ROOT)
    }

    pub fn file(&self) -> PathBuf {
        self.root().join(FILE)
    }

    /// The file's name in its workspace.
    pub fn path() -> RelPath {
        RelPath::new(FILE).expect("it is a plain name")
    }

    /// For feedback that is too long to hand to the agent directly.
    pub fn feedback_file(&self) -> PathBuf {
        self.folder().join("feedback.md")
    }

    pub(super) fn store_folder(&self) -> PathBuf {
        self.folder().join(COMMENTS)
    }

    fn folder(&self) -> PathBuf {
        self.repository_store.join(PLANS).join(self.id.to_string())
    }
}
