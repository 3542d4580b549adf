//! Accepts how the feedback was read, and groups it into themes.

use anyhow::Result;

use super::TriageOps;
use super::consulting::Answerer;
use crate::triage::board::Board;
use crate::triage::state::{Step, Triage};
use crate::triage::{analyst, ask};

impl TriageOps<'_> {
    pub fn confirm(&self) -> Result<Triage> {
        self.change(|triage| match triage.step {
            Step::Format => self.proceed(triage, true),
            _ => Err(triage.step.name().out_of_order()),
        })
    }

    /// Groups the feedback into themes, or stops to have its format `confirmed` first.
    pub(super) fn proceed(&self, triage: &mut Triage, confirmed: bool) -> Result<()> {
        let feedback = &triage.feedback;
        if !confirmed {
            triage.step = Step::Format;
            return Ok(());
        }
        let mut themes = Vec::new();
        if let Some(agent) = &self.agent {
            let batches = ask::batches(&feedback.items);
            for (batch, number) in batches.iter().zip(1..) {
                let question = ask::Themes {
                    feedback,
                    batch,
                    earlier: &themes,
                };
                let found = self.plain_answer(
                    Answerer::Agent(agent),
                    &question,
                    format_args!("themes ({number} of {})", batches.len()),
                )?;
                ask::merge(&mut themes, found);
            }
        } else {
            themes = analyst::themes(feedback, &self.watch)?;
        }
        triage.draft = self.agent.is_none();
        triage.step = Step::Themes(Board::new(themes, feedback));
        Ok(())
    }
}
