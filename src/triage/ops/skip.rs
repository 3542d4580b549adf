//! Passes over a theme, so that the others can go on without it.

use anyhow::Result;

use super::TriageOps;
use crate::model::ThemeId;
use crate::triage::board::Label;
use crate::triage::state::{Skip, SkipKind, Step, Triage};

impl TriageOps<'_> {
    /// Before gate 1, this holds the theme.
    pub fn skip(&self, theme: ThemeId) -> Result<Triage> {
        self.change(|triage| {
            if let Step::Themes(board) = &mut triage.step {
                let hold = Label {
                    advance: Some(false),
                    ..Label::default()
                };
                return board.label(theme, hold);
            }
            let work = triage.step.work()?;
            let approved = work.unapplied(theme)?;
            // If the agent has declined the theme, its reason is kept.
            let skip = approved.skipped.take().unwrap_or(Skip {
                kind: SkipKind::ByUser,
                reason: None,
            });
            approved.skip(skip);
            work.prompted.take_if(|prompted| *prompted == theme);
            Ok(())
        })
    }
}
