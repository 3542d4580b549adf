//! Takes a model's answer to `prompt` from the user, under the same checks as an agent's.

use anyhow::{Result, anyhow, ensure};

use super::TriageOps;
use super::prompt::themes_question;
use crate::triage::agent::MAX_ANSWER;
use crate::triage::ask;
use crate::triage::ask::Question;
use crate::triage::board::Board;
use crate::triage::state::{Step, StepName, Triage};
use crate::triage::theme::ThemeId;

impl TriageOps<'_> {
    /// Takes the answer to [`TriageOps::prompt`], and says which theme it applied, if it was edits.
    pub fn answer(&self, answer: &str, allow_untested: bool) -> Result<(Triage, Option<ThemeId>)> {
        ensure!(
            answer.len() <= MAX_ANSWER,
            "the answer is larger than the limit of {} MiB",
            MAX_ANSWER >> 20
        );
        if self.show()?.step.name() == StepName::Chosen {
            let (triage, theme) =
                self.apply_with(allow_untested, |edits, _| accept(edits, answer))?;
            return Ok((triage, Some(theme)));
        }
        let triage = self.change(|triage| {
            let Triage {
                feedback,
                step,
                draft,
            } = triage;
            let out_of_order = step.name().out_of_order();
            if let Step::Themes(board) = step {
                let mut merged = Vec::new();
                ask::merge(&mut merged, accept(&themes_question(feedback)?, answer)?);
                *board = Board::new(merged, feedback);
                *draft = false;
            } else {
                let work = step.work()?;
                let index = work.next_scanned().ok_or(out_of_order)?;
                let proposed = accept(&self.proposal(feedback, &work.approved[index]), answer)?;
                work.approved[index].set_options(proposed);
            }
            Ok(())
        })?;
        Ok((triage, None))
    }
}

fn accept<Q: Question>(question: &Q, answer: &str) -> Result<Q::Checked> {
    ask::accept(question, answer)
        .map_err(|faults| anyhow!("the answer was rejected, and changed nothing:\n{faults}"))
}
