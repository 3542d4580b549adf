//! The operations of a triage, for every front end. Each loads the current triage, does one step,
//! and saves.
//!
//! Nothing is locked while an agent thinks. Instead a save fails if the triage has moved on since
//! it was loaded.

mod answer;
mod apply;
mod approve;
mod choose;
mod clarify;
mod confirm;
mod consulting;
mod files;
mod history;
mod never;
mod prompt;
mod propose;
mod reshape;
mod skip;
mod start;

use std::path::Path;

use anyhow::{Context as _, Result};

pub use self::start::Input;
use super::feedback::CustomerFeedback;
use super::scan::{Scanner, Words};
use super::state::Triage;
use super::tree::Tree;
use crate::agents::command::AgentCommand;
use crate::agents::watch::Watch;
use crate::review::context::Context;
use crate::store::{Store, TriageVersion};
use crate::summary::counted;
use crate::triage::TriageError;

pub struct TriageOps<'a> {
    pub context: &'a Context,
    pub agent: Option<AgentCommand>,
    pub watch: Watch,
}

impl TriageOps<'_> {
    /// Loads the current triage, runs `step` on it, and saves it.
    fn change(&self, step: impl FnOnce(&mut Triage) -> Result<()>) -> Result<Triage> {
        let (version, mut triage) = self.load()?;
        step(&mut triage)?;
        self.watch.check()?;
        self.save(version, &triage)?;
        Ok(triage)
    }

    fn load(&self) -> Result<(TriageVersion, Triage)> {
        self.load_if_any()?.ok_or(TriageError::NoTriage.into())
    }

    /// Loads the current triage, after undoing what a crash left half written.
    fn load_if_any(&self) -> Result<Option<(TriageVersion, Triage)>> {
        let stored = || -> Result<Option<(TriageVersion, Triage)>> {
            Store::open(self.context.workspace.store_folder())?
                .map_or(Ok(None), |store| store.triage(&self.worktree()))
        };
        let found = stored()?;
        if !found
            .as_ref()
            .is_some_and(|(_, triage)| triage.step.has_journal())
        {
            return Ok(found);
        }
        // A writer that is alive holds this lock until its journal is gone.
        let _lock = self.context.workspace.lock_files()?;
        let Some((mut version, mut triage)) = stored()? else {
            return Ok(None);
        };
        if let Some(journal) = triage.step.work().ok().and_then(|work| work.journal.take()) {
            journal
                .undo(self.tree())
                .context("cannot undo a theme that was left half applied")?;
            version = self.save(version, &triage)?;
        }
        Ok(Some((version, triage)))
    }

    /// Stores a new triage, which becomes the current one.
    fn add(&self, triage: &Triage) -> Result<()> {
        self.store()?
            .write(|writer| writer.add_triage(&self.worktree(), &summary(triage), triage))
    }

    fn save(&self, version: TriageVersion, triage: &Triage) -> Result<TriageVersion> {
        let saved = self
            .store()?
            .write(|writer| writer.replace_triage(version, &summary(triage), triage))?;
        saved.context(
            "the triage was changed from elsewhere in the meantime; look at it and try again",
        )
    }

    fn scanner<'a>(
        &'a self,
        feedback: &'a CustomerFeedback,
        sought: &[Words],
        lcov: Option<&Path>,
    ) -> Result<Scanner<'a>> {
        let paths = self.context.workspace.paths().collect();
        Scanner::new(self.tree(), paths, feedback, sought, lcov, &self.watch)
    }

    fn agent(&self) -> Result<&AgentCommand> {
        self.agent.as_ref().ok_or(TriageError::NoAgent.into())
    }

    fn store(&self) -> Result<Store> {
        Store::create(self.context.workspace.store_folder())
    }

    fn tree(&self) -> Tree<'_> {
        Tree(self.context.workspace.root())
    }

    fn worktree(&self) -> String {
        self.context.workspace.worktree()
    }
}

/// A triage's line in the history.
fn summary(Triage { feedback, step, .. }: &Triage) -> String {
    format!(
        "{}, {}, at {}",
        feedback.reading.name,
        counted(feedback.items.len(), "item"),
        step.name()
    )
}
