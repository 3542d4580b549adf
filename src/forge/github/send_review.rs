//! Sending new threads and a verdict as one review, which nobody sees until all of it is there.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{GitHub, PROFILE, UNFINISHED};
use crate::forge::client::Refusal;
use crate::forge::{Lines, NewReview, NewThread, PullRequest, Spot, body};
use crate::model::Side;

const START_REVIEW: &str = include_str!("queries/start_review.graphql");
const ADD_THREAD: &str = include_str!("queries/add_thread.graphql");
const SUBMIT_REVIEW: &str = include_str!("queries/submit_review.graphql");

/// The body of a review that has only comments on files and lines. GitHub may want some body.
const NOTHING_TO_ADD: &str = "<!-- review-summary:none -->";

/// How many threads go in the request that starts a review. GitHub ends a request after ten
/// seconds, so the rest go one by one.
const THREADS_AT_ONCE: usize = 30;

/// GitHub says in one of these ways that it takes no comment on some lines, or on a file.
const SPOT_REFUSED: [&str; 4] = [
    "part of the diff",
    "same hunk",
    "could not be resolved",
    "too large",
];

impl GitHub<'_> {
    /// A thread that is refused on its lines goes on its file, and failing that in the body.
    pub(super) fn draft_and_submit(
        &self,
        pull_request: &PullRequest,
        review: &NewReview,
    ) -> Result<Vec<String>> {
        let id = self.draft_review(pull_request, &review.threads)?;

        // The threads that were refused are missing, and GitHub can also drop one and report
        // success.
        let mut keys = self.keys_in_review(&id)?;
        let mut moved = Vec::from_iter(&review.threads);
        moved.retain(|thread| !keys.contains(&thread.part.key));
        for thread in moved.iter().filter(|it| it.lines.is_some()) {
            self.add_thread(&id, thread, None)?;
        }
        if !moved.is_empty() {
            keys = self.keys_in_review(&id)?;
        }

        let (mut parts, mut notes) = (review.body.clone(), Vec::new());
        for thread in moved {
            let with_thread = body::join(parts.iter().chain([&thread.part]));
            if keys.contains(&thread.part.key) {
                notes.push(thread.note_on_move(&PROFILE, Spot::File));
            } else if with_thread.chars().count() <= PROFILE.max_chars {
                parts.push(thread.part.clone());
                notes.push(thread.note_on_move(&PROFILE, Spot::General));
            } else {
                let path = thread.path();
                notes.push(format!(
                    "GitHub did not take a comment on {path}, and the review's body is full; \
                     push again to send it"
                ));
            }
        }
        let body = match parts.is_empty() {
            true => NOTHING_TO_ADD.into(),
            false => body::join(&parts),
        };
        let variables = json!({ "id": id, "event": review.event, "body": body });
        self.change(SUBMIT_REVIEW, variables)?;
        Ok(notes)
    }

    /// Starts a pending review with each thread that GitHub takes as it is, and returns its id.
    fn draft_review(&self, pull_request: &PullRequest, threads: &[NewThread]) -> Result<String> {
        let (mut batch, mut singly) = (Vec::new(), Vec::new());
        for thread in threads {
            match thread.lines {
                Some(lines) if batch.len() < THREADS_AT_ONCE => batch.push(on_lines(thread, lines)),
                _ => singly.push(thread),
            }
        }
        let id = match self.start_review(pull_request, &batch) {
            // One thread that is refused takes the rest with it, and GitHub does not say which.
            Err(error) if is_spot_refused(&error) => {
                singly = threads.iter().collect();
                self.start_review(pull_request, &[])?
            }
            started => started?,
        };
        for thread in singly {
            self.add_thread(&id, thread, thread.lines)?;
        }
        Ok(id)
    }

    /// Returns the id of a pending review that has `threads`.
    fn start_review(&self, pull_request: &PullRequest, threads: &[Value]) -> Result<String> {
        let variables = json!({
            "id": pull_request.id,
            "commit": pull_request.head,
            "body": UNFINISHED,
            "threads": threads,
        });
        let at = "/addPullRequestReview/pullRequestReview/id";
        self.client.graphql(START_REVIEW, variables, at)
    }

    /// On `lines`, else on the file. It is no failure if GitHub takes no comment there.
    fn add_thread(&self, review: &str, thread: &NewThread, lines: Option<Lines>) -> Result<()> {
        let (mut variables, subject) = match lines {
            Some(lines) => (on_lines(thread, lines), "LINE"),
            None => {
                let body = thread.part_at(Spot::File).to_string();
                (json!({ "path": thread.path(), "body": body }), "FILE")
            }
        };
        variables["id"] = review.into();
        variables["subjectType"] = subject.into();
        match self.change(ADD_THREAD, variables) {
            Err(error) if is_spot_refused(&error) => Ok(()),
            added => added.with_context(|| format!("cannot comment on {}", thread.path())),
        }
    }
}

fn is_spot_refused(error: &anyhow::Error) -> bool {
    let Some(Refusal { reason, .. }) = error.downcast_ref() else {
        return false;
    };
    SPOT_REFUSED.iter().any(|words| reason.contains(words))
}

fn on_lines(thread: &NewThread, Lines { side, range, .. }: Lines) -> Value {
    let side = if side == Side::Old { "LEFT" } else { "RIGHT" };
    let (path, body) = (thread.path(), thread.part_at(Spot::Lines).to_string());
    let mut input = json!({ "path": path, "body": body, "line": range.end(), "side": side });
    // GitHub refuses a range of one line.
    if range.start() != range.end() {
        input["startLine"] = json!(range.start());
        input["startSide"] = side.into();
    }
    input
}
