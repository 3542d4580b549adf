//! Steps 1 and 2: from input to a table of themes. Nothing here reads a source file.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Desk, summary};
use crate::triage::board::{Board, Label};
use crate::triage::feedback::ItemId;
use crate::triage::intake::{self, Hints};
use crate::triage::state::{Step, Triage};
use crate::triage::terms::one_line;
use crate::triage::theme::ThemeId;
use crate::triage::{analyst, ask};

pub struct Input<'a> {
    /// The file that the content is from, or is a part of.
    pub path: Option<&'a Path>,
    /// What to call it. An extension gives the format.
    pub name: &'a str,
    pub content: &'a mut dyn Read,
}

impl Desk<'_> {
    /// Starts a triage, and takes it as far as needs no word from the user. The one before is kept.
    pub fn start(&self, input: Input, hints: &Hints) -> Result<Triage> {
        let feedback = intake::read(input.name, input.content, hints);
        let mut feedback = feedback.with_context(|| format!("cannot read {}", input.name))?;
        feedback.path = input
            .path
            .and_then(|path| self.session.workspace().file(path).ok());
        let confirmed = feedback.items.len() == 1 || hints.text_column.is_some();
        let mut triage = Triage {
            feedback,
            step: Step::Clarify { confirmed },
            draft: false,
        };
        if analyst::is_concrete(&triage.feedback) {
            self.proceed(&mut triage, confirmed)?;
        }
        // Loading undoes a half-applied theme, which nobody would look at again once its triage is no longer current.
        self.find()?;
        self.watch.check()?;
        self.store()?
            .write(|writer| writer.add_triage(&self.worktree(), &summary(&triage), &triage))?;
        Ok(triage)
    }

    pub fn clarify(&self, text: &str) -> Result<Triage> {
        self.change(|triage| {
            let Step::Clarify { confirmed } = triage.step else {
                return Err(triage.step.name().out_of_order());
            };
            ensure!(
                !text.trim().is_empty(),
                "say what the users were trying to do"
            );
            ensure!(
                text.len() <= 4096,
                "an answer of more than 4 KiB is feedback itself; start a triage on it"
            );
            triage.feedback.clarification = Some(one_line(text));
            self.proceed(triage, confirmed)
        })
    }

    pub fn confirm(&self) -> Result<Triage> {
        self.change(|triage| match triage.step {
            Step::Format => self.proceed(triage, true),
            _ => Err(triage.step.name().out_of_order()),
        })
    }

    pub fn merge(&self, themes: &[ThemeId]) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.merge(themes))
    }

    pub fn split(&self, theme: ThemeId, items: &[ItemId]) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.split(theme, items, &triage.feedback))
    }

    pub fn label(&self, theme: ThemeId, label: Label) -> Result<Triage> {
        self.change(|triage| triage.step.board()?.label(theme, label))
    }

    fn proceed(&self, triage: &mut Triage, confirmed: bool) -> Result<()> {
        let feedback = &triage.feedback;
        if !confirmed {
            triage.step = Step::Format;
            return Ok(());
        }
        let mut themes = Vec::new();
        if let Some(agent) = &self.agent {
            let batches = ask::batches(&feedback.items);
            for (batch, number) in batches.iter().zip(1..) {
                let question = ask::Themes {
                    feedback,
                    batch,
                    earlier: &themes,
                };
                let found = self.ask(
                    agent,
                    &question,
                    format_args!("themes ({number} of {})", batches.len()),
                )?;
                ask::merge(&mut themes, found);
            }
        } else {
            themes = analyst::themes(feedback, &self.watch)?;
        }
        triage.draft = self.agent.is_none();
        triage.step = Step::Themes(Board::new(themes, feedback));
        Ok(())
    }
}
