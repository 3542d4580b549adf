//! `wait`: blocking until the reviewer's next verdict.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::prompt::prompt;
use crate::listing::overview;
use crate::model::ReviewId;
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Request};
use crate::store::Store;

const SHORTEST_PAUSE: Duration = Duration::from_millis(150);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Within those bounds, a pause is this many times as long as the last look at the store took.
const PAUSE_FACTOR: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
struct EndedRound {
    review: ReviewId,
    number: u32,
}

/// The prompt of the next round to end, or at once of a round later than `after`. `None` if the
/// time ran out.
pub struct Wait {
    pub after: Option<u32>,
    pub timeout: Option<Duration>,
    pub max_bytes: Option<usize>,
}

impl Request for Wait {
    const NAME: &'static str = "wait";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Option<String>;

    fn answer(self, context: &Context) -> Result<Option<String>> {
        let Wait {
            after,
            timeout,
            max_bytes,
        } = self;
        let context = &mut context.fresh();
        let started = Instant::now();
        let mut total = rounds_anywhere(context)?;
        let mut history = rounds_of_branch(context)?;
        let seen = last_seen(context, &history, after)?;
        let mut pause = SHORTEST_PAUSE;
        loop {
            if let Some(&last) = history.last()
                && Some(last) != seen
            {
                // An accepted review is no longer the current one, so it is asked for by its id.
                let current = current::open(context)?.record.map(|record| record.id);
                context.caller.review = (Some(last.review) != current).then_some(last.review);
                return prompt(context, max_bytes).map(Some);
            }
            if timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                return Ok(None);
            }
            context.look_again();
            thread::sleep(pause);
            let looked_at = Instant::now();
            let total_now = rounds_anywhere(context)?;
            // A read-only store is copied each time that it is opened, so a large one is opened seldom.
            pause = (looked_at.elapsed() * PAUSE_FACTOR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            // Finding out which branch a round belongs to starts git, so that is done only for a
            // new round.
            if total_now != total {
                total = total_now;
                history = rounds_of_branch(context)?;
            }
        }
    }
}

/// The last round that the caller knows of.
fn last_seen(
    context: &Context,
    history: &[EndedRound],
    after: Option<u32>,
) -> Result<Option<EndedRound>> {
    let seen = match after {
        // The caller knows of no round, so a verdict that still stands is news.
        Some(0) if overview::verdict_in_force(&current::open(context)?)?.is_some() => None,
        Some(0) | None => history.last(),
        // Numbers start again after an accept, so `after` is the latest round of that number.
        Some(after) => {
            let named = history.iter().rfind(|round| round.number == after);
            named.or(history.last())
        }
    };
    Ok(seen.copied())
}

fn rounds_anywhere(context: &Context) -> Result<i64> {
    context.store()?.map_or(Ok(0), Store::rounds_ended)
}

/// Every round of this branch's reviews, oldest first.
fn rounds_of_branch(context: &Context) -> Result<Vec<EndedRound>> {
    let review = current::open(context)?;
    let mut rounds = Vec::new();
    for record in review.earlier.iter().chain(&review.record) {
        let review = record.id;
        rounds.extend((1..=record.rounds).map(|number| EndedRound { review, number }));
    }
    Ok(rounds)
}
