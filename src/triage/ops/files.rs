//! Changes which files a theme touches.

use anyhow::{Result, ensure};

use super::TriageOps;
use crate::model::{RelPath, ThemeId};
use crate::triage::scan::Words;
use crate::triage::state::{Stage, Triage};

impl TriageOps<'_> {
    /// Changes a theme's files. Its options and choice were based on the old ones, so they are
    /// dropped.
    pub fn files(&self, theme: ThemeId, add: &[RelPath], drop: &[RelPath]) -> Result<Triage> {
        if add.is_empty() && drop.is_empty() {
            let mut triage = self.show()?;
            triage.step.work()?.unapplied(theme)?;
            return Ok(triage);
        }
        self.change(|triage| {
            let work = triage.step.work()?;
            let lcov = work.lcov.clone().filter(|path| path.exists());
            let approved = work.unapplied(theme)?;
            for path in drop {
                ensure!(
                    approved.scan.drop(path),
                    "{path} is not among the files of theme {theme}"
                );
            }
            if !add.is_empty() {
                let words = Words::of_theme(&approved.theme, &triage.feedback);
                let scanner = self.scanner(&triage.feedback, &[], lcov.as_deref())?;
                for path in add {
                    scanner.add(&mut approved.scan, &words, path)?;
                }
            }
            approved.enter(Stage::Scanned);
            Ok(())
        })
    }
}
