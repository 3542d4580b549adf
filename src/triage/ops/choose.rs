//! Gate 2: records which option is to be applied for a theme.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::TriageOps;
use crate::triage::options::Choice;
use crate::triage::state::{Stage, Triage};
use crate::triage::{TriageError, memory};

impl TriageOps<'_> {
    pub fn choose(&self, choices: &[Choice]) -> Result<Triage> {
        let mut examples = Vec::new();
        let triage = self.change(|triage| {
            let work = triage.step.work()?;
            ensure!(
                !choices.is_empty(),
                "choose an option for at least one theme"
            );
            let mut named = BTreeSet::new();
            for &Choice { theme, option } in choices {
                ensure!(named.insert(theme), "theme {theme} is named twice");
                let approved = work.unapplied(theme)?;
                let options = approved
                    .options()
                    .ok_or(TriageError::NoOptions { theme })?
                    .clone();
                let stage = match option {
                    Some(letter) => {
                        examples.push((approved.theme.clone(), options.clone(), letter));
                        Stage::Chosen(options, letter)
                    }
                    None => Stage::Proposed(options),
                };
                approved.enter(stage);
            }
            work.prompted = None;
            Ok(())
        })?;
        // The files come last, so that a choice that cannot be stored leaves none behind.
        memory::save_approved(self.tree(), &examples, &triage.feedback)
            .context("the choice is stored, but it was not saved as an example")?;
        Ok(triage)
    }
}
