//! Steps 3 and 4: from gate 1, through files and options, to gate 2.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Desk;
use crate::model::RelPath;
use crate::triage::feedback::Feedback;
use crate::triage::options::{Choice, Options};
use crate::triage::scan::{Scan, Scanner};
use crate::triage::state::{Approved, Stage, Step, StepName, Triage, Work};
use crate::triage::theme::{Theme, ThemeId};
use crate::triage::{ask, memory};

impl Desk<'_> {
    /// Gate 1, and the scan of what passes it. No themes means those that advance.
    pub fn approve(&self, themes: &[ThemeId], lcov: Option<PathBuf>) -> Result<Triage> {
        self.change(|triage| {
            let feedback = &triage.feedback;
            let (themes, held) = triage.step.board()?.approve(themes, feedback)?;
            let scanner = self.scanner(feedback, &themes, lcov.as_deref())?;
            let mut approved = Vec::new();
            for theme in themes {
                self.watch.check()?;
                let mut scan = scanner.scan(&theme);
                if let Some(agent) = self.agent.as_ref().filter(|_| !scan.read.is_empty()) {
                    let sources = scan.pack(self.tree());
                    let question = ask::Files {
                        feedback,
                        theme: &theme,
                        scan: &scan,
                        sources: &sources,
                    };
                    scan = self.ask(
                        agent,
                        &question,
                        format_args!("the files of theme {}", theme.id),
                    )?;
                }
                approved.push(Approved {
                    theme,
                    scan,
                    stage: Stage::Scanned,
                });
            }
            triage.draft |= self.agent.is_none();
            triage.step = Step::Work(Work {
                approved,
                held,
                lcov,
                journal: None,
            });
            Ok(())
        })
    }

    /// Changes a theme's files. Options made from the old ones go, and a choice among them too.
    pub fn files(&self, theme: ThemeId, add: &[RelPath], drop: &[RelPath]) -> Result<Triage> {
        if add.is_empty() && drop.is_empty() {
            let mut triage = self.show()?;
            triage.step.work()?.open(theme)?;
            return Ok(triage);
        }
        self.change(|triage| {
            let work = triage.step.work()?;
            let lcov = work.lcov.clone().filter(|path| path.exists());
            let Approved { theme, scan, stage } = work.open(theme)?;
            for path in drop {
                ensure!(
                    scan.drop(path),
                    "{path} is not among the files of theme {}",
                    theme.id
                );
            }
            if !add.is_empty() {
                let scanner = self.scanner(
                    &triage.feedback,
                    std::slice::from_ref(theme),
                    lcov.as_deref(),
                )?;
                add.iter()
                    .try_for_each(|path| scanner.add(scan, theme, path))?;
            }
            *stage = Stage::Scanned;
            Ok(())
        })
    }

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
            approved.take(proposed.with_context(|| format!("theme {id}"))?);
            version = self.save(version, &triage)?;
        }
        Ok(triage)
    }

    /// Gate 2.
    pub fn choose(&self, choices: &[Choice]) -> Result<Triage> {
        self.change(|triage| {
            let work = triage.step.work()?;
            ensure!(
                !choices.is_empty(),
                "choose an option for at least one theme"
            );
            let (mut named, mut sets) = (BTreeSet::new(), Vec::new());
            for &Choice { theme, option } in choices {
                ensure!(named.insert(theme), "theme {theme} is named twice");
                let approved = work.open(theme)?;
                let none = || {
                    format!(
                        "theme {theme} has no options yet; first {}",
                        StepName::Files.next()
                    )
                };
                let options = approved.options().with_context(none)?.clone();
                sets.extend(option.map(|letter| (approved.theme.clone(), options.clone(), letter)));
                approved.stage = match option {
                    Some(letter) => Stage::Chosen(options, letter),
                    None => Stage::Proposed(options),
                };
            }
            memory::save_approved(self.tree(), &sets, &triage.feedback)
        })
    }

    pub(super) fn proposal<'a>(
        &'a self,
        feedback: &'a Feedback,
        approved: &'a Approved,
    ) -> ask::Proposal<'a> {
        let (tree, mut scan) = (self.tree(), approved.scan.clone());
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

    pub(super) fn scanner<'a>(
        &'a self,
        feedback: &'a Feedback,
        themes: &[Theme],
        lcov: Option<&Path>,
    ) -> Result<Scanner<'a>> {
        Scanner::new(
            self.tree(),
            self.session.workspace().paths().collect(),
            feedback,
            themes,
            lcov,
            &self.watch,
        )
    }
}

impl Approved {
    pub(super) fn take(&mut self, (scan, options): (Scan, Options)) {
        (self.scan, self.stage) = (scan, Stage::Proposed(options));
    }
}
