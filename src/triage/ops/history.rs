//! Lists the work tree's triages.

use anyhow::Result;

use super::TriageOps;
use crate::store::{Store, TriageEntry};

impl TriageOps<'_> {
    /// Every triage of this work tree, the current one first.
    pub fn history(&self) -> Result<Vec<TriageEntry>> {
        // Like every other operation, this one undoes what a crash left half written.
        self.load_if_any()?;
        Store::open(self.context.workspace.store_folder())?
            .map_or(Ok(Vec::new()), |store| store.triages(&self.worktree()))
    }
}
