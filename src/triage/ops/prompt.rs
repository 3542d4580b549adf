//! Gives the prompt that an agent would get, for the user to carry to any model.

use anyhow::{Result, bail};

use super::TriageOps;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::state::Step;
use crate::triage::{ask, memory};

impl TriageOps<'_> {
    /// What an agent would be asked now: for themes in place of the table, or for the next theme's
    /// options or edits.
    pub fn prompt(&self) -> Result<String> {
        let triage = self.show()?;
        let rules = memory::rules(self.tree())?;
        if let Step::Themes(_) = triage.step {
            return Ok(ask::prompt(&themes_question(&triage.feedback)?, &rules));
        }
        if let Step::Work(work) = &triage.step
            && work.next_chosen().is_none()
            && let Some(index) = work.next_scanned()
        {
            let proposal = self.proposal(&triage.feedback, &work.approved[index]);
            return Ok(ask::prompt(&proposal, &rules));
        }
        let (_, edits) = self
            .edits(&triage)
            .map_err(|error| self.explain_hold_up(&triage.step.waiting(), error))?;
        Ok(ask::prompt(&edits, &rules))
    }
}

/// The question for all the themes at once, since the user carries only one prompt.
pub(super) fn themes_question(feedback: &CustomerFeedback) -> Result<ask::Themes<'_>> {
    match ask::batches(&feedback.items)[..] {
        [batch] => Ok(ask::Themes {
            feedback,
            batch,
            earlier: &[],
        }),
        ref batches => bail!(
            "this feedback takes {} prompts; set an agent and start again, or go on with the draft",
            batches.len()
        ),
    }
}
