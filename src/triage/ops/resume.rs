//! Goes back to an earlier triage.

use anyhow::{Result, ensure};

use super::TriageOps;
use crate::triage::TriageError;
use crate::triage::state::Triage;

impl TriageOps<'_> {
    /// Makes an earlier triage the current one.
    pub fn resume(&self, id: u32) -> Result<Triage> {
        // Loading undoes a half-applied theme, which must happen while its triage is current.
        self.load()?;
        let is_known = self
            .store()?
            .write(|writer| writer.resume_triage(&self.worktree(), id))?;
        ensure!(is_known, TriageError::UnknownTriage(id));
        self.show()
    }
}
