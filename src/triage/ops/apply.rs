//! Writes one theme's edits, whole or not at all.

use std::path::Path;
use std::{env, io};

use anyhow::{Context, Result, bail, ensure};

use super::TriageOps;
use super::consulting::Answerer;
use crate::model::ThemeId;
use crate::review::writing;
use crate::store::TriageVersion;
use crate::triage::TriageError;
use crate::triage::ask::Edits;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::journal::Journal;
use crate::triage::state::{Approved, Stage, Triage};
use crate::triage::tree::Digest;
use crate::workspace::IfKilled;

impl TriageOps<'_> {
    /// Applies the most severe of the chosen themes unless the agent declines it, and says which
    /// that was.
    pub fn apply(&self, allow_untested: bool) -> Result<(Triage, ThemeId)> {
        let (version, triage) = self.load()?;
        let Some(&theme) = triage.step.waiting().first() else {
            return Err(triage.step.name().out_of_order());
        };
        let answerer = Answerer::Agent(self.agent()?);
        let triage = self.apply_theme(version, triage, theme, answerer, allow_untested)?;
        Ok((triage, theme))
    }

    pub(super) fn apply_theme(
        &self,
        version: TriageVersion,
        triage: Triage,
        theme: ThemeId,
        answerer: Answerer,
        allow_untested: bool,
    ) -> Result<Triage> {
        let waiting = triage.step.waiting();
        self.ask_and_write(version, triage, theme, answerer, allow_untested)
            .map_err(|error| self.explain_hold_up(theme, &waiting, error))
    }

    /// Themes are applied in order, so the failure of one also holds up those `waiting` behind it.
    pub(super) fn explain_hold_up(
        &self,
        theme: ThemeId,
        waiting: &[ThemeId],
        cause: anyhow::Error,
    ) -> anyhow::Error {
        match *waiting {
            [first, next, ..] if first == theme && self.watch.check().is_ok() => {
                TriageError::ThemeHeldUp { first, next, cause }.into()
            }
            _ => cause,
        }
    }

    fn ask_and_write(
        &self,
        version: TriageVersion,
        mut triage: Triage,
        theme: ThemeId,
        answerer: Answerer,
        allow_untested: bool,
    ) -> Result<Triage> {
        let feedback = &triage.feedback;
        let work = triage.step.work()?;
        let mut approved = work.unapplied(theme)?.clone();
        let lcov = work.lcov.as_deref().filter(|path| path.exists());
        // A changed file is refused first, since no test would help with that.
        self.edits(feedback, &approved)?;
        if !allow_untested {
            self.require_tests(feedback, &approved, lcov)?;
        }
        let journal = self.consult(answerer, feedback, lcov, &mut approved, |approved| {
            let what = format_args!("the edits of theme {theme}");
            self.reply(answerer, &self.edits(feedback, approved)?, what)
        })?;
        work.update(approved)?;
        match journal {
            Some(journal) => self.write(version, &mut triage, theme, &journal)?,
            // The agent declined, or the user has another prompt to carry.
            None => _ = self.save(version, &triage)?,
        }
        Ok(triage)
    }

    fn write(
        &self,
        version: TriageVersion,
        triage: &mut Triage,
        theme: ThemeId,
        journal: &Journal,
    ) -> Result<()> {
        self.watch.check()?;
        // With its base pinned now, the review shows these edits even once they are committed.
        writing::write(self.context, |_| Ok(()))?;

        let _lock = self.context.workspace.lock_files()?;
        journal
            .check(self.tree())
            .with_context(|| format!("theme {theme} was not applied"))?;
        let _undo = self.undo_if_killed()?;
        triage.step.work()?.journal = Some(journal.clone());
        let version = self.save(version, triage)?;
        let finished = journal.write(self.tree()).and_then(|()| {
            mark_applied(triage, theme, journal)?;
            self.save(version, triage)
        });
        if let Err(error) = finished {
            // The stored journal stays. The next load finds nothing more to undo, and drops it.
            journal
                .undo(self.tree())
                .with_context(|| format!("{error:#}, and undoing the other edits failed too"))?;
            return Err(error.context(format!("theme {theme} was not applied")));
        }
        Ok(())
    }

    /// Loading a triage undoes a theme that was left half written, so any command will do.
    fn undo_if_killed(&self) -> io::Result<IfKilled> {
        let (program, root) = (env::current_exe()?, self.context.workspace.root());
        let script = r#"exec "$1" -C "$2" triage show"#;
        IfKilled::run(script, &[program.as_os_str(), root.as_os_str()])
    }

    /// The question for a chosen theme.
    pub(super) fn edits<'a>(
        &self,
        feedback: &'a CustomerFeedback,
        approved: &'a Approved,
    ) -> Result<Edits<'a>> {
        let plan = approved.plan().context("no option is chosen")?;
        if let Some(path) = plan
            .paths()
            .find(|path| self.context.workspace.unsaved().contains_key(path))
        {
            bail!("{path} has unsaved changes; save or discard them first");
        }
        Edits::new(feedback, approved, plan, self.tree())
    }

    /// Looks for tests afresh before refusing, since the last refusal recommended writing one.
    fn require_tests(
        &self,
        feedback: &CustomerFeedback,
        approved: &Approved,
        lcov: Option<&Path>,
    ) -> Result<()> {
        let plan = approved.plan().context("no option is chosen")?;
        let mut scan = approved.scan.clone();
        if !plan.untested(&scan).is_empty() {
            self.scanner(feedback, &[], lcov)?.recheck(&mut scan);
        }
        let theme = approved.theme.id;
        let paths: Vec<_> = plan.untested(&scan).into_iter().cloned().collect();
        ensure!(paths.is_empty(), TriageError::Untested { theme, paths });
        Ok(())
    }
}

/// Marks the theme applied, and updates the digests of the files that it wrote. Otherwise later
/// themes would refuse them as changed since they were read.
fn mark_applied(triage: &mut Triage, theme: ThemeId, journal: &Journal) -> Result<()> {
    let work = triage.step.work()?;
    work.journal = None;
    let approved = work.unapplied(theme)?;
    if let Stage::Chosen(options, letter) = approved.stage.clone() {
        approved.enter(Stage::Applied(options, letter));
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
