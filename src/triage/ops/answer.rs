//! Takes a model's answer to `prompt` from the user, under the same checks as an agent's.

use anyhow::{Result, ensure};

use super::TriageOps;
use super::consulting::Answerer;
use super::prompt::next_batch;
use crate::agents::command::MAX_ANSWER;
use crate::model::ThemeId;
use crate::triage::ask;
use crate::triage::board::Board;
use crate::triage::state::{Step, Triage};

impl TriageOps<'_> {
    /// Takes the answer to [`TriageOps::prompt`]. If that asked for edits, says of which theme.
    pub fn answer(&self, answer: &str, allow_untested: bool) -> Result<(Triage, Option<ThemeId>)> {
        ensure!(
            answer.len() <= MAX_ANSWER,
            "the answer is larger than the limit of {} MiB",
            MAX_ANSWER >> 20
        );
        let answerer = Answerer::ByHand(answer);
        let (version, mut triage) = self.load()?;
        if let Step::Themes(_) = triage.step {
            self.take_batch(&mut triage, answerer)?;
        } else {
            let out_of_order = triage.step.name().out_of_order();
            let work = triage.step.work()?;
            let theme = work.asked_by_hand().ok_or(out_of_order)?;
            if work.unapplied(theme)?.plan().is_some() {
                let triage = self.apply_theme(version, triage, theme, answerer, allow_untested)?;
                return Ok((triage, Some(theme)));
            }
            self.propose_for(&mut triage, theme, answerer, "the options")?;
        }
        self.watch.check()?;
        self.save(version, &triage)?;
        Ok((triage, None))
    }

    /// The themes of the last batch complete the answer, which then replaces the table.
    fn take_batch(&self, triage: &mut Triage, answerer: Answerer) -> Result<()> {
        let feedback = &triage.feedback;
        let board = triage.step.board()?;
        let themes = self.plain_answer(answerer, &next_batch(board, feedback), "themes")?;
        let answered = board.by_hand.get_or_insert_default();
        ask::merge(&mut answered.themes, themes);
        answered.batches += 1;
        if answered.batches == ask::batches(&feedback.items).len() {
            *board = Board::new(std::mem::take(&mut answered.themes), feedback);
            triage.draft = false;
        }
        Ok(())
    }
}
