//! Carrying out a plan.

use std::collections::HashMap;

use anyhow::{Context as _, Result};

use super::plan::{Change, Plan};
use super::plan_follow_ups::in_reply_to;
use crate::exchange::pull_request::local_side::LocalSide;
use crate::forge::body::{self, Part};
use crate::forge::{Forge, NewReview, PullRequest, Subject, Thread};

/// Sends everything, and links it in `local`. Returns what the reviewer should know.
pub fn send(
    forge: &dyn Forge,
    mut pull_request: PullRequest,
    local: &mut LocalSide,
    plan: &Plan,
) -> Result<Vec<String>> {
    let read_back = |local: &mut LocalSide| {
        let mut now = forge.pull_request()?;
        local.recognise(&mut now);
        anyhow::Ok(now)
    };
    let mut notes = forge.send_review(&pull_request, &plan.review)?;
    if !plan.review.is_empty() {
        pull_request = read_back(local)?;
    }
    if plan.changes.is_empty() {
        return Ok(notes);
    }

    let threads: HashMap<_, _> = pull_request
        .threads
        .iter()
        .map(|it| (local.id_of(it), it))
        .collect();
    let (mut bodies, mut late_review) = (HashMap::new(), NewReview::default());
    for (id, change) in &plan.changes {
        let thread = threads
            .get(id)
            .with_context(|| format!("the thread of {id} is gone"))?;
        // A thread that the forge refused is in the review's body after all, so the replies to it
        // go in the body of another review.
        let is_in_body = matches!(thread.subject, Subject::ReviewBody { .. });
        match change {
            Change::Edit(part) => forge.edit(thread, &edited_body(thread, part, &mut bodies))?,
            Change::Reply(part) if is_in_body => late_review.body.push(Part {
                place: Some(in_reply_to(&thread.posts[0].url)),
                ..part.clone()
            }),
            Change::Reply(part) => forge.reply(thread, &part.to_string())?,
            Change::SetResolved(_) if !thread.can_toggle => {
                notes.push(format!(
                    "{id} is in a thread that you may not resolve or reopen"
                ));
            }
            Change::SetResolved(is_resolved) => forge.set_resolved(thread, *is_resolved)?,
        }
    }
    if !late_review.is_empty() {
        forge.send_review(&pull_request, &late_review)?;
    }
    read_back(local)?;
    Ok(notes)
}

/// `bodies` has the reviews that this push has edited already, since one may hold several texts.
fn edited_body(thread: &Thread, part: &Part, bodies: &mut HashMap<String, Vec<Part>>) -> String {
    let Subject::ReviewBody { id, whole_body } = &thread.subject else {
        return part.to_string();
    };
    let parts = bodies
        .entry(id.clone())
        .or_insert_with(|| body::split(whole_body));
    for old in parts.iter_mut().filter(|old| old.key == part.key) {
        old.clone_from(part);
    }
    body::join(parts.iter())
}
