//! Writes one theme's edits, whole or not at all.

use anyhow::{Context, Result, bail, ensure};

use super::TriageOps;
use crate::model::Error;
use crate::store::TriageVersion;
use crate::triage::ask::Edits;
use crate::triage::journal::Journal;
use crate::triage::state::{Stage, Step, StepName, Triage};
use crate::triage::theme::ThemeId;
use crate::triage::tree::Digest;

impl TriageOps<'_> {
    /// Applies the most severe of the chosen themes, and says which that was.
    pub fn apply(&self, allow_untested: bool) -> Result<(Triage, ThemeId)> {
        let step = self.show()?.step.name();
        ensure!(step == StepName::Chosen, step.out_of_order());
        let agent = self.agent()?;
        self.apply_with(allow_untested, |edits, theme| {
            self.ask(agent, edits, format_args!("the edits of theme {theme}"))
        })
    }

    /// Applies the next chosen theme with the edits that `answer` gives.
    pub(super) fn apply_with(
        &self,
        allow_untested: bool,
        answer: impl FnOnce(&Edits, ThemeId) -> Result<Journal>,
    ) -> Result<(Triage, ThemeId)> {
        let (version, triage) = self.load()?;
        let waiting = triage.step.waiting();
        self.write_next(version, triage, allow_untested, answer)
            .map_err(|error| self.explain_hold_up(&waiting, error))
    }

    /// Themes are applied in order, so the failure of one also holds up those `waiting` behind it.
    pub(super) fn explain_hold_up(
        &self,
        waiting: &[ThemeId],
        cause: anyhow::Error,
    ) -> anyhow::Error {
        match *waiting {
            [first, next, ..] if self.watch.check().is_ok() => {
                Error::ThemeHeldUp { first, next, cause }.into()
            }
            _ => cause,
        }
    }

    fn write_next(
        &self,
        version: TriageVersion,
        mut triage: Triage,
        allow_untested: bool,
        answer: impl FnOnce(&Edits, ThemeId) -> Result<Journal>,
    ) -> Result<(Triage, ThemeId)> {
        let (index, edits) = self.edits(&triage)?;
        if !allow_untested {
            self.require_tests(&triage)?;
        }
        let theme = edits.theme.id;
        let journal = answer(&edits, theme)?;
        self.watch.check()?;
        // With its base pinned now, the review shows these edits even once they are committed.
        self.session.start(None)?;

        let _lock = self.session.workspace().lock_files()?;
        journal
            .check(self.tree())
            .with_context(|| format!("theme {theme} was not applied"))?;
        triage.step.work()?.journal = Some(journal.clone());
        let version = self.save(version, &triage)?;
        let finished = journal.write(self.tree()).and_then(|()| {
            finish(&mut triage, index, &journal)?;
            self.save(version, &triage)
        });
        if let Err(error) = finished {
            // The stored journal stays. The next load finds nothing more to undo, and drops it.
            journal
                .undo(self.tree())
                .with_context(|| format!("{error:#}, and undoing the other edits failed too"))?;
            return Err(error.context(format!("theme {theme} was not applied")));
        }
        Ok((triage, theme))
    }

    /// The question for the next chosen theme, with that theme's index.
    pub(super) fn edits<'a>(&self, triage: &'a Triage) -> Result<(usize, Edits<'a>)> {
        let out_of_order = || triage.step.name().out_of_order();
        let Step::Work(work) = &triage.step else {
            return Err(out_of_order());
        };
        let (index, plan) = work.next_chosen().ok_or_else(out_of_order)?;
        if let Some(path) = plan
            .paths()
            .find(|path| self.session.workspace().unsaved().contains_key(path))
        {
            bail!("{path} has unsaved changes; save or discard them first");
        }
        let approved = &work.approved[index];
        Ok((
            index,
            Edits::new(
                &triage.feedback,
                &approved.theme,
                &approved.scan,
                plan,
                self.tree(),
            )?,
        ))
    }

    /// Looks for tests afresh before refusing, since the last refusal recommended writing one.
    fn require_tests(&self, triage: &Triage) -> Result<()> {
        let Step::Work(work) = &triage.step else {
            return Ok(());
        };
        let Some((index, plan)) = work.next_chosen() else {
            return Ok(());
        };
        let theme = work.approved[index].theme.id;
        let mut scan = work.approved[index].scan.clone();
        if !plan.untested(&scan).is_empty() {
            let lcov = work.lcov.as_deref().filter(|path| path.exists());
            self.scanner(&triage.feedback, &[], lcov)?
                .recheck(&mut scan);
        }
        let paths: Vec<_> = plan.untested(&scan).into_iter().cloned().collect();
        ensure!(paths.is_empty(), Error::Untested { theme, paths });
        Ok(())
    }
}

/// Marks the theme applied, and updates the digests of the files that it wrote. Otherwise later
/// themes would refuse them as changed since they were read.
fn finish(triage: &mut Triage, index: usize, journal: &Journal) -> Result<()> {
    let work = triage.step.work()?;
    work.journal = None;
    if let Stage::Chosen(options, letter) = &work.approved[index].stage {
        work.approved[index].stage = Stage::Applied(options.clone(), *letter);
    }
    for entry in &journal.0 {
        let (Some(before), Some(after)) = (&entry.before, &entry.after) else {
            continue;
        };
        let before = Digest::of(before);
        for file in work.approved.iter_mut().flat_map(|it| &mut it.scan.read) {
            if file.path == entry.path && file.digest == before {
                file.digest = Digest::of(after);
            }
        }
    }
    Ok(())
}
