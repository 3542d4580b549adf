//! Relabels, advances or holds a theme.

use anyhow::Result;

use super::TriageOps;
use crate::triage::board::Label;
use crate::triage::state::Triage;
use crate::triage::theme::ThemeId;

impl TriageOps<'_> {
    pub fn label(&self, theme: ThemeId, label: Label) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.label(theme, label))
    }
}
