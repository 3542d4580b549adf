//! What an accept would leave unread, unverified or failing.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::brief::{self, Fact};
use crate::compare::Revision;
use crate::listing::overview;
use crate::model::Status;
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Request};
use crate::runs::{self, Run};
use crate::summary::{counted, one_line};
use crate::verify::stops;

/// The other alerts are counted.
const MAX_NAMED_ALERTS: usize = 8;

/// A phrase for each thing that is left, such as `33 of 34 files unread`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetShortfalls {}

impl Request for GetShortfalls {
    const NAME: &'static str = "shortfalls";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Vec<String>;

    fn answer(self, context: &Context) -> Result<Vec<String>> {
        let review = current::open(context)?;
        let overview = overview::overview(&review)?;
        // Whoever resolved a comment, by whatever means, has accounted for its evidence.
        let round = review.round();
        let ids = review.stored(|store, id| store.given_status(id, round, Status::Resolved))?;
        let mut resolved = Vec::from_iter(&overview.comments);
        resolved.retain(|comment| ids.contains(&comment.id));
        let stops = stops::stops(&review, &overview, &resolved)?;

        let runs = runs::of_work(&review, &Revision::WorkTree)?;
        let mut shortfalls = Vec::from_iter(runs.failures().map(Run::phrase));
        let unread = overview.files.iter().filter(|file| !file.reviewed).count();
        if unread > 0 {
            let files = counted(overview.files.len(), "file");
            shortfalls.push(format!("{unread} of {files} unread"));
        }
        if !stops.answers.is_empty() {
            let answers = counted(stops.answers.len(), "answer");
            shortfalls.push(format!("{answers} not verified"));
        }
        if !stops.changes.is_empty() {
            let changes = counted(stops.changes.len(), "change");
            shortfalls.push(format!("{changes} since the last round not verified"));
        }
        if unread > 0 {
            shortfalls.extend(unsettled_alerts(&review)?);
        }
        Ok(shortfalls)
    }
}

fn unsettled_alerts(review: &Review) -> Result<Vec<String>> {
    let alerts = brief::unsettled_alerts(review)?;
    let mut phrases = Vec::new();
    for alert in alerts.iter().take(MAX_NAMED_ALERTS) {
        let Fact {
            path, line, text, ..
        } = &alert.fact;
        phrases.push(one_line(&format!(
            "an unread alert at {path}:{line}: {text}"
        )));
    }
    if alerts.len() > phrases.len() {
        phrases.push(counted(alerts.len() - phrases.len(), "more unread alert"));
    }
    Ok(phrases)
}
