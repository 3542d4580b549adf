//! Asks the agent for three options for each theme.

use anyhow::{Context, Result, ensure};

use super::TriageOps;
use super::consulting::Answerer;
use crate::model::ThemeId;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::scan::Words;
use crate::triage::state::{Approved, Stage, StepName, Triage, Work};
use crate::triage::{ask, memory};

impl TriageOps<'_> {
    /// Asks for the options of the named themes. With none named, it asks for the themes that have
    /// no options yet or, if all have some, for all again.
    ///
    /// Each theme's options are saved as they come, so a rejected answer holds up no other theme.
    pub fn propose(&self, themes: &[ThemeId]) -> Result<Triage> {
        let (mut version, mut triage) = self.load()?;
        let due = due(triage.step.work()?, themes)?;
        let answerer = Answerer::Agent(self.agent()?);
        let mut rejections = Vec::new();
        for (&id, number) in due.iter().zip(1..) {
            let what = format!("the options of theme {id} ({number} of {})", due.len());
            let outcome = self.propose_for(&mut triage, id, answerer, &what);
            match outcome.with_context(|| format!("theme {id}")) {
                Ok(()) => version = self.save(version, &triage)?,
                Err(error) if error.is::<ask::Rejected>() => rejections.push(format!("{error:#}")),
                Err(error) => return Err(error),
            }
        }
        if !rejections.is_empty() && rejections.len() < due.len() {
            rejections.push("The other themes went on. Propose again, or skip what failed.".into());
        }
        ensure!(rejections.is_empty(), rejections.join("\n"));
        Ok(triage)
    }

    /// New options drop an earlier choice. On an error the triage is as it was.
    pub(super) fn propose_for(
        &self,
        triage: &mut Triage,
        theme: ThemeId,
        answerer: Answerer,
        what: &str,
    ) -> Result<()> {
        let feedback = &triage.feedback;
        let work = triage.step.work()?;
        let mut approved = work.unapplied(theme)?.clone();
        let lcov = work.lcov.as_deref();
        let proposed = self.consult(answerer, feedback, lcov, &mut approved, |approved| {
            self.reply(answerer, &self.proposal(feedback, approved), what)
        })?;
        if let Some((scan, options)) = proposed {
            approved.scan = scan;
            approved.enter(Stage::Proposed(options));
        }
        work.update(approved)
    }

    pub(super) fn proposal<'a>(
        &'a self,
        feedback: &'a CustomerFeedback,
        approved: &'a Approved,
    ) -> ask::Proposal<'a> {
        let tree = self.tree();
        let mut scan = approved.scan.clone();
        let sources = scan.pack(tree, &Words::of_theme(&approved.theme, feedback));
        ask::Proposal {
            feedback,
            theme: &approved.theme,
            scan,
            sources,
            looks: &approved.looks,
            examples: memory::examples(tree),
            tree,
        }
    }
}

/// The themes to ask about, the most severe first.
fn due(work: &mut Work, named: &[ThemeId]) -> Result<Vec<ThemeId>> {
    for &id in named {
        work.unapplied(id)?;
    }
    let again = work.next_scanned().is_none();
    let is_due = |it: &&Approved| match named {
        [] => !it.is_skipped() && !it.is_applied() && (again || it.options().is_none()),
        _ => named.contains(&it.theme.id),
    };
    let due: Vec<_> = work
        .approved
        .iter()
        .filter(is_due)
        .map(|it| it.theme.id)
        .collect();
    ensure!(!due.is_empty(), StepName::Done.out_of_order());
    Ok(due)
}
