//! What an accept would leave unread, unverified or failing.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::brief::{self, Fact};
use crate::comments::markers::{Document, remarks};
use crate::compare::Revision;
use crate::listing::overview;
use crate::model::Status;
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Request};
use crate::runs::{self, Run};
use crate::summary::{counted, cut, one_line};
use crate::verify::stops;

/// Of alerts, and of new markers. The others are counted.
const MAX_NAMED: usize = 8;

const MAX_QUOTED_CHARS: usize = 200;

#[derive(Serialize, JsonSchema)]
pub struct Shortfalls {
    /// A phrase for each thing that is left, such as `33 of 34 files unread`.
    pub phrases: Vec<String>,
    /// The phrase about unread files, if there are any.
    unread: Option<String>,
    has_unverified: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetShortfalls {}

impl Request for GetShortfalls {
    const NAME: &'static str = "shortfalls";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Shortfalls;

    fn answer(self, context: &Context) -> Result<Shortfalls> {
        let review = current::open(context)?;
        let survey = overview::survey(&review)?;
        let overview = survey.overview;
        // Whoever resolved a comment, by whatever means, has accounted for its evidence.
        let round = review.round();
        let ids = review.stored(|store, id| store.given_status(id, round, Status::Resolved))?;
        let mut resolved = Vec::from_iter(&overview.comments);
        resolved.retain(|comment| ids.contains(&comment.id));
        let stops = stops::stops(&review, &overview, &resolved)?;

        let runs = runs::of_work(&review, &Revision::WorkTree)?;
        let mut phrases = Vec::from_iter(runs.failures().map(Run::phrase));
        let count = overview.files.iter().filter(|file| !file.reviewed).count();
        let files = counted(overview.files.len(), "file");
        let unread = (count > 0).then(|| format!("{count} of {files} unread"));
        phrases.extend(unread.clone());
        if !stops.answers.is_empty() {
            let answers = counted(stops.answers.len(), "answer");
            phrases.push(format!("{answers} not verified"));
        }
        if !stops.changes.is_empty() {
            let changes = counted(stops.changes.len(), "change");
            phrases.push(format!("{changes} since the last round not verified"));
        }
        if unread.is_some() {
            phrases.extend(unsettled_alerts(&review)?);
        }
        phrases.extend(presumed_markers(&review, &survey.documents)?);
        Ok(Shortfalls {
            phrases,
            unread,
            has_unverified: !(stops.answers.is_empty() && stops.changes.is_empty()),
        })
    }
}

fn unsettled_alerts(review: &Review) -> Result<Vec<String>> {
    let alerts = brief::unsettled_alerts(review)?;
    let phrases = alerts.iter().map(|alert| {
        let Fact {
            path, line, text, ..
        } = &alert.fact;
        format!("an unread alert at {path}:{line}: {text}")
    });
    Ok(first_few(phrases.collect(), "more unread alert"))
}

/// An agent may have written one of these, and its words are in no count of unread lines.
fn presumed_markers(review: &Review, documents: &[Document]) -> Result<Vec<String>> {
    let mut phrases = Vec::new();
    for (path, remark) in remarks::presumed(review, documents)? {
        let (line, text) = (remark.marker_line, cut(&remark.text, MAX_QUOTED_CHARS));
        phrases.push(format!("a new marker at {path}:{line}: \"{text}\""));
    }
    Ok(first_few(phrases, "more new marker"))
}

fn first_few(phrases: Vec<String>, others: &str) -> Vec<String> {
    let mut named = Vec::from_iter(phrases.iter().take(MAX_NAMED).map(|it| one_line(it)));
    if phrases.len() > named.len() {
        named.push(counted(phrases.len() - named.len(), others));
    }
    named
}
