//! `wait`: blocking until the reviewer's next verdict.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::prompt::prompt;
use crate::model::ReviewId;
use crate::review::context::Context;
use crate::review::{current, overview};
use crate::store::Store;

const POLL: Duration = Duration::from_millis(150);

/// A review, and the number of one of its rounds.
type EndedRound = (ReviewId, u32);

/// The prompt of the next round to end, or at once of a round later than `after`. `None` if the
/// time ran out.
pub fn wait(
    context: &mut Context,
    after: Option<u32>,
    timeout: Option<Duration>,
) -> Result<Option<String>> {
    let started = Instant::now();
    let mut total = rounds_anywhere(context)?;
    let mut history = history(context)?;
    let seen = last_seen(context, &history, after)?;
    loop {
        if let Some(&(review, _)) = history.last().filter(|&&last| Some(last) != seen) {
            // An accepted review is no longer the current one, so it is asked for by its id.
            let current = current::open(context)?.record.map(|record| record.id);
            context.caller.review = (Some(review) != current).then_some(review);
            return prompt(context).map(Some);
        }
        if timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
            return Ok(None);
        }
        context.close_store();
        thread::sleep(POLL);
        // Finding out whose a round is starts git, so that waits until there is a new one.
        let now = rounds_anywhere(context)?;
        if now != total {
            total = now;
            history = self::history(context)?;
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
        Some(0) if overview::standing_verdict(&current::open(context)?)?.is_some() => None,
        Some(0) | None => history.last(),
        // Numbers start again after an accept, so `after` is the latest round of that number.
        Some(after) => history.iter().rfind(|it| it.1 == after).or(history.last()),
    };
    Ok(seen.copied())
}

fn rounds_anywhere(context: &Context) -> Result<i64> {
    context.store()?.map_or(Ok(0), Store::rounds_ended)
}

/// Every round of this branch's reviews, oldest first.
fn history(context: &Context) -> Result<Vec<EndedRound>> {
    let review = current::open(context)?;
    let mut rounds = Vec::new();
    for record in review.earlier.iter().chain(&review.record) {
        rounds.extend((1..=record.rounds).map(|round| (record.id, round)));
    }
    Ok(rounds)
}
