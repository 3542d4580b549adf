//! `rounds`: the trend from round to round.

use anyhow::Result;

use crate::listing::{overview, trend};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Request};
use crate::summary::Round;

/// The rounds that have ended, oldest first.
pub struct ListRounds;

impl Request for ListRounds {
    const NAME: &'static str = "rounds";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Vec<Round>;

    fn answer(self, context: &Context) -> Result<Vec<Round>> {
        trend::ended_rounds(&current::open(context)?)
    }
}

/// The same, and then the round under way.
pub struct GetTrend;

impl Request for GetTrend {
    const NAME: &'static str = "trend";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Vec<Round>;

    fn answer(self, context: &Context) -> Result<Vec<Round>> {
        let review = current::open(context)?;
        match overview::overview(&review) {
            Ok(overview) => trend::trend(&review, &overview),
            // The rounds that ended can be read even when the base is gone.
            Err(_) => trend::ended_rounds(&review),
        }
    }
}
