//! Folds themes into the first one named.

use anyhow::Result;

use super::TriageOps;
use crate::triage::state::Triage;
use crate::triage::theme::ThemeId;

impl TriageOps<'_> {
    pub fn merge(&self, themes: &[ThemeId]) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.merge(themes))
    }
}
