//! With no agent, the user carries the prompt to a model and its answer back. The checks are the same.

use anyhow::{Result, anyhow, bail, ensure};

use super::Desk;
use crate::triage::agent::MAX_ANSWER;
use crate::triage::ask::{self, Question};
use crate::triage::board::Board;
use crate::triage::feedback::Feedback;
use crate::triage::memory;
use crate::triage::state::{Step, StepName, Triage};
use crate::triage::theme::ThemeId;

impl Desk<'_> {
    /// What an agent would be asked now: for themes in place of the table, or for the next theme's options or edits.
    pub fn prompt(&self) -> Result<String> {
        let (triage, rules) = (self.show()?, memory::rules(self.tree())?);
        if let Step::Themes(_) = triage.step {
            Ok(ask::prompt(&themes(&triage.feedback)?, &rules))
        } else if let Step::Work(work) = &triage.step
            && let (None, Some(index)) = (work.next_chosen(), work.next_scanned())
        {
            Ok(ask::prompt(
                &self.proposal(&triage.feedback, &work.approved[index]),
                &rules,
            ))
        } else {
            Ok(ask::prompt(
                &self
                    .edits(&triage)
                    .map_err(self.explain_hold_up(&triage))?
                    .1,
                &rules,
            ))
        }
    }

    /// Takes the answer to [`Desk::prompt`], and says which theme it applied, if it was edits.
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
        let triage = self.change(
            |Triage {
                 feedback,
                 step,
                 draft,
             }| {
                let out_of_order = step.name().out_of_order();
                if let Step::Themes(board) = step {
                    let mut merged = Vec::new();
                    ask::merge(&mut merged, accept(&themes(feedback)?, answer)?);
                    (*board, *draft) = (Board::new(merged, feedback), false);
                } else {
                    let work = step.work()?;
                    let index = work.next_scanned().ok_or(out_of_order)?;
                    let proposed = accept(&self.proposal(feedback, &work.approved[index]), answer)?;
                    work.approved[index].take(proposed);
                }
                Ok(())
            },
        )?;
        Ok((triage, None))
    }
}

fn themes(feedback: &Feedback) -> Result<ask::Themes<'_>> {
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

fn accept<Q: Question>(question: &Q, answer: &str) -> Result<Q::Checked> {
    ask::accept(question, answer)
        .map_err(|faults| anyhow!("the answer was rejected, and changed nothing:\n{faults}"))
}
