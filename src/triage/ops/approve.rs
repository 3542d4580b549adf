//! Gate 1: approves themes, and finds the files that each touches.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::TriageOps;
use crate::triage::ask;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::scan::Scanner;
use crate::triage::state::{Approved, Stage, Step, Triage, Work};
use crate::triage::theme::{Theme, ThemeId};

impl TriageOps<'_> {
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
                    let question = ask::FilesQuestion {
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

    pub(super) fn scanner<'a>(
        &'a self,
        feedback: &'a CustomerFeedback,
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
