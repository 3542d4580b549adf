//! Changes the table of themes before gate 1.

use anyhow::Result;

use super::TriageOps;
use crate::model::{ItemId, ThemeId};
use crate::triage::board::Label;
use crate::triage::state::Triage;

impl TriageOps<'_> {
    /// Relabels, advances or holds a theme.
    pub fn label(&self, theme: ThemeId, label: Label) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.label(theme, label))
    }

    /// Folds themes into the first one named.
    pub fn merge(&self, themes: &[ThemeId]) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.merge(themes))
    }

    /// Moves items out of a theme into a new one.
    pub fn split(&self, theme: ThemeId, items: &[ItemId]) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.split(theme, items, &triage.feedback))
    }
}
