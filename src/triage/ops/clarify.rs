//! Answers the one question that is asked about vague feedback.

use anyhow::{Result, ensure};

use super::TriageOps;
use crate::triage::state::{Step, Triage};
use crate::triage::terms::one_line;

const MAX_CLARIFICATION: usize = 4 << 10;

impl TriageOps<'_> {
    pub fn clarify(&self, text: &str) -> Result<Triage> {
        self.change(|triage| {
            let Step::Clarify { confirmed } = triage.step else {
                return Err(triage.step.name().out_of_order());
            };
            ensure!(
                !text.trim().is_empty(),
                "say what the users were trying to do"
            );
            ensure!(
                text.len() <= MAX_CLARIFICATION,
                "an answer of more than 4 KiB is feedback itself; start a triage on it"
            );
            triage.feedback.clarification = Some(one_line(text));
            self.proceed(triage, confirmed)
        })
    }
}
