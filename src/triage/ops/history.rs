//! The work tree's triages: showing the current one, listing them all, and going back to one.

use anyhow::{Result, ensure};

use super::TriageOps;
use crate::model::TriageId;
use crate::store::{Store, TriageEntry};
use crate::triage::error::TriageError;
use crate::triage::state::Triage;

impl TriageOps<'_> {
    /// The triage last worked on in this work tree.
    pub fn current(&self) -> Result<Option<Triage>> {
        Ok(self.load_if_any()?.map(|(_, triage)| triage))
    }

    pub fn show(&self) -> Result<Triage> {
        self.current()?.ok_or(TriageError::NoTriage.into())
    }

    /// Makes an earlier triage the current one.
    pub fn resume(&self, id: TriageId) -> Result<Triage> {
        // Loading undoes a half-applied theme, which must happen while its triage is current.
        self.load()?;
        let is_known = self
            .store()?
            .write(|writer| writer.resume_triage(&self.worktree(), id))?;
        ensure!(is_known, TriageError::UnknownTriage(id));
        self.show()
    }

    /// Every triage of this work tree, the current one first.
    pub fn history(&self) -> Result<Vec<TriageEntry>> {
        // Like every other operation, this one undoes what a crash left half written.
        self.load_if_any()?;
        Store::open(self.context.workspace.store_folder())?
            .map_or(Ok(Vec::new()), |store| store.triages(&self.worktree()))
    }
}
