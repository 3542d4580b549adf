//! The operations of a triage, for every front end. Each loads the current triage, does one step, and saves.
//!
//! Nothing is locked while an agent thinks. Instead a save fails if the triage has moved on since it was loaded.

mod applying;
mod by_hand;
mod grouping;
mod proposing;

use anyhow::{Context, Result, bail};

pub use self::applying::Untested;
pub use self::grouping::Input;
use super::agent::Agent;
use super::ask::{self, Question};
use super::memory;
use super::state::{Step, Triage};
use super::tree::Tree;
use super::watch::Watch;
use crate::review::Session;
use crate::store::{Store, TriageEntry, TriageVersion};
use crate::summary::counted;

pub struct Desk<'a> {
    pub session: &'a Session,
    pub agent: Option<Agent>,
    pub watch: Watch,
}

const NO_TRIAGE: &str = "there is no triage here; first start one, with `triage start FILE`";

impl Desk<'_> {
    /// The triage last worked on in this work tree.
    pub fn current(&self) -> Result<Option<Triage>> {
        Ok(self.find()?.map(|(_, triage)| triage))
    }

    pub fn show(&self) -> Result<Triage> {
        self.current()?.context(NO_TRIAGE)
    }

    /// Every triage of this work tree, the current one first.
    pub fn history(&self) -> Result<Vec<TriageEntry>> {
        // Like every other operation, this one undoes what a crash left half written.
        self.find()?;
        Store::open(self.session.workspace().store_folder())?
            .map_or(Ok(Vec::new()), |store| store.triages(&self.worktree()))
    }

    /// Makes an earlier triage the current one.
    pub fn resume(&self, id: u32) -> Result<Triage> {
        self.load()?;
        self.store()?
            .write(|writer| writer.resume_triage(&self.worktree(), id))?;
        self.show()
    }

    /// Saves a rule for every later prompt, and gives it as it was saved.
    pub fn never(&self, rule: &str) -> Result<String> {
        let triage = self.current()?;
        let _lock = self.session.workspace().lock_files()?;
        memory::add_rule(
            self.tree(),
            rule,
            triage.as_ref().map(|triage| &triage.feedback),
        )
    }

    fn change(&self, step: impl FnOnce(&mut Triage) -> Result<()>) -> Result<Triage> {
        let (version, mut triage) = self.load()?;
        step(&mut triage)?;
        self.watch.check()?;
        self.save(version, &triage)?;
        Ok(triage)
    }

    fn load(&self) -> Result<(TriageVersion, Triage)> {
        self.find()?.context(NO_TRIAGE)
    }

    /// Loads the current triage, after undoing what a crash left half written.
    fn find(&self) -> Result<Option<(TriageVersion, Triage)>> {
        let stored = || -> Result<Option<(TriageVersion, Triage)>> {
            Store::open(self.session.workspace().store_folder())?
                .map_or(Ok(None), |store| store.triage(&self.worktree()))
        };
        let found = stored()?;
        if !matches!(&found, Some((_, Triage { step: Step::Work(work), .. })) if work.journal.is_some())
        {
            return Ok(found);
        }
        // A writer that is alive holds this lock until its journal is gone.
        let _lock = self.session.workspace().lock_files()?;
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

    fn save(&self, version: TriageVersion, triage: &Triage) -> Result<TriageVersion> {
        let saved = self
            .store()?
            .write(|writer| writer.replace_triage(version, &summary(triage), triage))?;
        saved.context(
            "the triage was changed from elsewhere in the meantime; look at it and try again",
        )
    }

    fn ask<Q: Question>(
        &self,
        agent: &Agent,
        question: &Q,
        what: impl std::fmt::Display,
    ) -> Result<Q::Checked> {
        self.watch
            .tell(format_args!("Asking the agent for {what}"))?;
        ask::ask(question, &memory::rules(self.tree())?, agent, &self.watch)
    }

    fn agent(&self) -> Result<&Agent> {
        let Some(agent) = &self.agent else {
            bail!(
                "this step needs an agent. Set one with --agent or REVIEW_SUMMARY_AGENT: claude, codex, opencode or a \
                 command.\nOr give the output of `triage prompt` to any model, and its answer to `triage answer FILE`"
            )
        };
        Ok(agent)
    }

    fn store(&self) -> Result<Store> {
        Store::create(self.session.workspace().store_folder())
    }

    fn tree(&self) -> Tree<'_> {
        Tree(self.session.workspace().root())
    }

    fn worktree(&self) -> String {
        self.session.workspace().worktree()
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
