//! Takes in feedback. No source file is read before the themes are approved.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};

use super::TriageOps;
use crate::triage::intake::Hints;
use crate::triage::state::{Step, Triage};
use crate::triage::{analyst, intake};

pub struct Input<'a> {
    /// The file that the content is from, or is a part of.
    pub path: Option<&'a Path>,
    /// What to call it. An extension gives the format.
    pub name: &'a str,
    pub content: &'a mut dyn Read,
}

impl TriageOps<'_> {
    /// Starts a triage, and goes on until it needs an answer from the user. Earlier ones are kept.
    pub fn start(&self, input: Input, hints: &Hints) -> Result<Triage> {
        let feedback = intake::read(input.name, input.content, hints);
        let mut feedback = feedback.with_context(|| format!("cannot read {}", input.name))?;
        feedback.path = input
            .path
            .and_then(|path| self.context.workspace.file(path).ok());
        let confirmed = feedback.items.len() == 1 || hints.text_column.is_some();
        let mut triage = Triage {
            feedback,
            step: Step::Clarify { confirmed },
            draft: false,
        };
        if analyst::is_concrete(&triage.feedback) {
            self.proceed(&mut triage, confirmed)?;
        }
        // Loading undoes a half-applied theme. It must happen now, since only the current triage is
        // ever loaded.
        self.load_if_any()?;
        self.watch.check()?;
        self.add(&triage)?;
        Ok(triage)
    }
}
