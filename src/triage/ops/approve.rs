//! Gate 1: approves themes, and finds the files that each touches.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::TriageOps;
use super::consulting::Answerer;
use crate::agents::command::AgentCommand;
use crate::model::ThemeId;
use crate::triage::ask::FilesQuestion;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::scan::Words;
use crate::triage::state::{Approved, Step, Triage, Work};
use crate::triage::theme::Theme;

impl TriageOps<'_> {
    /// Gate 1, and the scan of what passes it. No themes means those that advance. Themes that were
    /// held or skipped can be named later.
    pub fn approve(&self, themes: &[ThemeId], lcov: Option<PathBuf>) -> Result<Triage> {
        self.change(|triage| {
            let feedback = &triage.feedback;
            let passing = match &mut triage.step {
                Step::Work(work) if !themes.is_empty() => release(work, themes)?,
                step => {
                    let (passing, held) = step.board()?.approve(themes, feedback)?;
                    *step = Step::Work(Work {
                        held,
                        ..Work::default()
                    });
                    passing
                }
            };
            let work = triage.step.work()?;
            work.lcov = lcov.or(work.lcov.take().filter(|path| path.exists()));
            if !passing.is_empty() {
                let scanned = self.scan(passing, feedback, work.lcov.as_deref())?;
                work.approved.extend(scanned);
                work.approved
                    .sort_by_cached_key(|it| it.theme.rank(feedback));
                triage.draft |= self.agent.is_none();
            }
            Ok(())
        })
    }

    fn scan(
        &self,
        themes: Vec<Theme>,
        feedback: &CustomerFeedback,
        lcov: Option<&Path>,
    ) -> Result<Vec<Approved>> {
        let sought: Vec<_> = themes
            .iter()
            .map(|it| Words::of_theme(it, feedback))
            .collect();
        let mut scanner = self.scanner(feedback, &sought, lcov)?;
        if let Some(vcs) = self.context.workspace.vcs() {
            self.watch.tell("Reading the history")?;
            scanner.read_history(vcs);
        }
        let mut scanned = Vec::new();
        for (theme, words) in themes.into_iter().zip(&sought) {
            self.watch.check()?;
            let mut approved = Approved::new(theme, scanner.scan(words));
            if let Some(agent) = &self.agent {
                self.ask_which_files_matter(agent, feedback, lcov, words, &mut approved)?;
            }
            scanned.push(approved);
        }
        Ok(scanned)
    }

    /// Has the agent order the theme's files, and set aside those that only share its `words`.
    fn ask_which_files_matter(
        &self,
        agent: &AgentCommand,
        feedback: &CustomerFeedback,
        lcov: Option<&Path>,
        words: &Words,
        approved: &mut Approved,
    ) -> Result<()> {
        let answerer = Answerer::Agent(agent);
        let sorted = self.consult(answerer, feedback, lcov, approved, |approved| {
            let mut scan = approved.scan.clone();
            let question = FilesQuestion {
                feedback,
                theme: &approved.theme,
                sources: scan.pack(self.tree(), words),
                scan,
                looks: &approved.looks,
            };
            let what = format_args!("the files of theme {}", approved.theme.id);
            self.reply(answerer, &question, what)
        })?;
        if let Some(scan) = sorted {
            approved.scan = scan;
        }
        Ok(())
    }
}

/// Takes the named themes out of those that are held. One that was skipped has its files already,
/// and only goes on.
fn release(work: &mut Work, ids: &[ThemeId]) -> Result<Vec<Theme>> {
    for &id in ids {
        if let Some(held) = work.held.iter().find(|theme| theme.id == id) {
            ensure!(
                held.kind.may_advance(),
                "theme {id} is {}, which never advances",
                held.kind
            );
            continue;
        }
        let is_known = work.approved.iter().any(|it| it.theme.id == id);
        ensure!(is_known, "there is no theme {id}");
        ensure!(
            work.unapplied(id)?.skipped.take().is_some(),
            "theme {id} is approved already"
        );
    }
    let named = work.held.extract_if(.., |theme| ids.contains(&theme.id));
    let advance = |theme| Theme {
        overruled: Some(true),
        ..theme
    };
    Ok(named.map(advance).collect())
}
