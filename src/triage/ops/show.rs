//! Gives the current triage.

use anyhow::Result;

use super::TriageOps;
use crate::triage::TriageError;
use crate::triage::state::Triage;

impl TriageOps<'_> {
    /// The triage last worked on in this work tree.
    pub fn current(&self) -> Result<Option<Triage>> {
        Ok(self.load_if_any()?.map(|(_, triage)| triage))
    }

    pub fn show(&self) -> Result<Triage> {
        self.current()?.ok_or(TriageError::NoTriage.into())
    }
}
