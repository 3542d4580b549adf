//! Carrying out a plan.

use std::collections::HashMap;

use anyhow::{Context as _, Result};

use super::ours::Ours;
use super::plan::{Change, Plan};
use crate::forge::body::{self, Part};
use crate::forge::{Client, NewThread, PullRequest, Subject, Thread};

/// Sends everything, and links it in `ours`. Returns what the reviewer should know.
pub fn send(
    client: &Client,
    mut pull_request: PullRequest,
    ours: &mut Ours,
    plan: &Plan,
) -> Result<Vec<String>> {
    let read_back = |ours: &mut Ours| {
        let mut now = client.pull_request()?;
        ours.recognise(&mut now);
        anyhow::Ok(now)
    };
    if let Some(leftover) = pull_request.pending.as_ref().filter(|it| it.is_leftover) {
        client.discard_review(&leftover.id)?;
    }
    let mut notes = Vec::new();
    if !plan.review.is_empty() {
        for NewThread { path, .. } in client.send_review(&pull_request, &plan.review)? {
            notes.push(format!(
                "GitHub did not take a comment on lines of {path}, so it went as a file comment"
            ));
        }
        pull_request = read_back(ours)?;
    }
    if plan.changes.is_empty() {
        return Ok(notes);
    }

    let threads: HashMap<_, _> = pull_request
        .threads
        .iter()
        .map(|it| (ours.id_of(it), it))
        .collect();
    let mut bodies = HashMap::new();
    for (id, change) in &plan.changes {
        let thread = threads
            .get(id)
            .with_context(|| format!("the thread of {id} is gone"))?;
        match change {
            Change::Reply(part) => client.reply(&thread.id, part)?,
            Change::Edit(part) => edit(client, thread, part, &mut bodies)?,
            Change::SetResolved(is_resolved) => client.set_resolved(&thread.id, *is_resolved)?,
        }
    }
    read_back(ours)?;
    Ok(notes)
}

/// `bodies` has the reviews that this push has edited already, since one may hold several texts.
fn edit(
    client: &Client,
    thread: &Thread,
    part: &Part,
    bodies: &mut HashMap<String, Vec<Part>>,
) -> Result<()> {
    let Subject::Review { id, whole_body } = &thread.subject else {
        return client.edit_comment(&thread.posts[0].id, part);
    };
    let parts = bodies
        .entry(id.clone())
        .or_insert_with(|| body::split(whole_body));
    for old in parts.iter_mut().filter(|old| old.key == part.key) {
        old.clone_from(part);
    }
    client.edit_review(id, &body::join(parts.iter()))
}
