//! Moves items out of a theme into a new one.

use anyhow::Result;

use super::TriageOps;
use crate::triage::feedback::ItemId;
use crate::triage::state::Triage;
use crate::triage::theme::ThemeId;

impl TriageOps<'_> {
    pub fn split(&self, theme: ThemeId, items: &[ItemId]) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.split(theme, items, &triage.feedback))
    }
}
