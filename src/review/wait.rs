//! Waiting for the reviewer's next verdict.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Session;
use crate::store::{ReviewId, Store};

const POLL: Duration = Duration::from_millis(150);

impl Session {
    /// Blocks until the next `submit`, or not at all if a round later than `after` exists, and returns its prompt.
    /// `None` if the time ran out.
    pub fn wait(mut self, after: Option<u32>, timeout: Option<Duration>) -> Result<Option<String>> {
        let started = Instant::now();
        let (mut total, mut history) = (self.rounds_anywhere()?, self.history()?);
        // Numbers start again after an accept, so `after` is the latest round of that number.
        let seen = match after {
            Some(0) if self.review()?.standing_verdict()?.is_some() => None,
            Some(0) | None => history.last().copied(),
            Some(after) => history
                .iter()
                .rfind(|&&(_, round)| round == after)
                .or(history.last())
                .copied(),
        };
        loop {
            if let Some(&(review, _)) = history.last().filter(|&&last| Some(last) != seen) {
                // An accepted review is no longer the current one, so it is asked for by its id.
                let current = self.review()?.record.map(|record| record.id);
                self.review = Some(review).filter(|&review| Some(review) != current);
                return self.prompt().map(Some);
            }
            if timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                return Ok(None);
            }
            self.store.take();
            thread::sleep(POLL);
            // Git is asked whose the new round is only when there is one.
            let now = self.rounds_anywhere()?;
            if now != total {
                (total, history) = (now, self.history()?);
            }
        }
    }

    fn rounds_anywhere(&self) -> Result<i64> {
        self.store()?.map_or(Ok(0), Store::rounds_ended)
    }

    /// Every round of this branch's reviews, oldest first.
    fn history(&self) -> Result<Vec<(ReviewId, u32)>> {
        let review = self.review()?;
        let records = review.earlier.iter().chain(&review.record);
        Ok(records
            .flat_map(|record| (1..=record.rounds).map(|round| (record.id, round)))
            .collect())
    }
}
