//! Gives the prompt that an agent would get, for the user to carry to any model.

use anyhow::{Result, ensure};

use super::TriageOps;
use crate::model::ThemeId;
use crate::triage::board::Board;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::state::{Step, StepName};
use crate::triage::{ask, memory};

impl TriageOps<'_> {
    /// What an agent would be asked now: for the next batch's themes, or for the options or edits
    /// of `theme` or else of the next one. The answer will be taken as that theme's.
    pub fn prompt(&self, theme: Option<ThemeId>) -> Result<String> {
        let (version, mut triage) = self.load()?;
        let rules = memory::rules(self.tree())?;
        if let Step::Themes(board) = &triage.step {
            ensure!(theme.is_none(), StepName::Themes.out_of_order());
            return Ok(ask::prompt(&next_batch(board, &triage.feedback), &rules));
        }
        let out_of_order = triage.step.name().out_of_order();
        let waiting = triage.step.waiting();
        let work = triage.step.work()?;
        let before = work.prompted;
        // A theme for which the model has asked for more stays the subject.
        let unfinished =
            before.filter(|&id| work.unapplied(id).is_ok_and(|it| !it.looks.is_empty()));
        work.prompted = theme.or(unfinished);
        let has_changed_theme = work.prompted != before;

        let theme = work.asked_by_hand().ok_or(out_of_order)?;
        let approved = work.unapplied(theme)?;
        let prompt = if approved.plan().is_some() {
            let edits = self.edits(&triage.feedback, approved);
            let edits = edits.map_err(|error| self.explain_hold_up(theme, &waiting, error))?;
            ask::prompt(&edits, &rules)
        } else {
            ask::prompt(&self.proposal(&triage.feedback, approved), &rules)
        };
        if has_changed_theme {
            self.save(version, &triage)?;
        }
        Ok(prompt)
    }
}

/// The question for the first batch that the user has not yet carried an answer back for.
pub(super) fn next_batch<'a>(board: &'a Board, feedback: &'a CustomerFeedback) -> ask::Themes<'a> {
    let (answered, earlier) = match &board.by_hand {
        Some(answered) => (answered.batches, &answered.themes[..]),
        None => (0, &[][..]),
    };
    ask::Themes {
        feedback,
        batch: ask::batches(&feedback.items)[answered],
        earlier,
    }
}
