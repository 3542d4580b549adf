//! What an agent may say about a theme in place of an answer: what it needs, or why it declines.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::sections::section;
use crate::triage::scan::{Looks, MAX_LOOKS, MAX_PATHS, MAX_SEARCHES, Need};
use crate::triage::state::{Skip, SkipKind};
use crate::triage::terms::excerpt;

pub const NEED: &str = "need";
pub const DECLINE: &str = "decline";

const MAX_REQUEST_BYTES: usize = 500;

pub enum Reply<T> {
    Answer(T),
    Need(Need),
    Decline(Skip),
}

#[derive(Deserialize)]
struct AnsweredDecline {
    kind: String,
    reason: String,
}

/// The part of a prompt that offers both, with what earlier requests found.
pub fn offer(looks: &Looks) -> String {
    let limit = match MAX_LOOKS.saturating_sub(looks.count) {
        0 => "You have used all your requests, so answer or decline now.".to_owned(),
        left => format!(
            "Requests left: {left} of {MAX_LOOKS}, each of up to {MAX_SEARCHES} searches and \
             {MAX_PATHS} paths."
        ),
    };
    let findings = looks.findings.iter().map(|finding| json!(finding));
    let findings = section("What your earlier requests found", findings);
    format!("{}{limit}\n{findings}", include_str!("further.md"))
}

pub fn need(value: &Value, looks: &Looks) -> Result<Need> {
    let mut need = Need::deserialize(value).context("the need has another shape than asked for")?;
    for list in [&mut need.searches, &mut need.paths] {
        for request in list.iter_mut() {
            *request = request.trim().to_owned();
            ensure!(
                request.len() <= MAX_REQUEST_BYTES,
                "a search or a path is longer than the limit of {MAX_REQUEST_BYTES} bytes"
            );
        }
        list.retain(|request| !request.is_empty());
    }
    ensure!(
        looks.count < MAX_LOOKS,
        "all {MAX_LOOKS} requests for more are used; answer or decline"
    );
    ensure!(
        need.searches.len() + need.paths.len() > 0,
        "the need has no search and no path"
    );
    ensure!(
        need.searches.len() <= MAX_SEARCHES && need.paths.len() <= MAX_PATHS,
        "a need has at most {MAX_SEARCHES} searches and {MAX_PATHS} paths"
    );
    Ok(need)
}

pub fn decline(value: &Value) -> Result<Skip> {
    let AnsweredDecline { kind, reason } = AnsweredDecline::deserialize(value)
        .context("the decline has another shape than asked for")?;
    let kind = match kind.to_lowercase() {
        kind if kind.contains("place") => SkipKind::CannotBePlaced,
        kind if kind.contains("change") => SkipKind::NoCodeChange,
        _ => bail!("the kind of a decline is \"no code change\" or \"cannot be placed\""),
    };
    let reason = excerpt(&reason, 600);
    ensure!(!reason.is_empty(), "the decline has no reason");
    Ok(Skip {
        kind,
        reason: Some(reason),
    })
}

/// Models fill in the keys that they do not mean with null or with nothing.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(list) => list.is_empty(),
        Value::Object(fields) => fields.values().all(is_blank),
        _ => false,
    }
}
