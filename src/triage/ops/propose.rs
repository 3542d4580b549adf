//! Asks the agent for three options for each theme.

use anyhow::{Context, Result, ensure};

use super::TriageOps;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::state::{Approved, StepName, Triage};
use crate::triage::{ask, memory};

impl TriageOps<'_> {
    /// Asks for the options of each theme that has none or, if all have, for new ones.
    /// Each theme's are saved as they come, so a failure or a cancel loses only the one under way.
    pub fn propose(&self) -> Result<Triage> {
        let (mut version, mut triage) = self.load()?;
        let work = triage.step.work()?;
        let again = work.next_scanned().is_none();
        let is_due = |it: &Approved| {
            if again {
                !it.is_applied()
            } else {
                it.options().is_none()
            }
        };
        let due: Vec<_> = work
            .approved
            .iter()
            .filter(|it| is_due(it))
            .map(|it| it.theme.id)
            .collect();
        ensure!(!due.is_empty(), StepName::Done.out_of_order());
        let agent = self.agent()?;
        for (&id, number) in due.iter().zip(1..) {
            let approved = triage.step.work()?.open(id)?;
            let what = format!("the options of theme {id} ({number} of {})", due.len());
            let proposed = self.ask(agent, &self.proposal(&triage.feedback, approved), what);
            approved.set_options(proposed.with_context(|| format!("theme {id}"))?);
            version = self.save(version, &triage)?;
        }
        Ok(triage)
    }

    pub(super) fn proposal<'a>(
        &'a self,
        feedback: &'a CustomerFeedback,
        approved: &'a Approved,
    ) -> ask::Proposal<'a> {
        let tree = self.tree();
        let mut scan = approved.scan.clone();
        let sources = scan.pack(tree);
        ask::Proposal {
            feedback,
            theme: &approved.theme,
            scan,
            sources,
            examples: memory::examples(tree),
            tree,
        }
    }
}
