//! Changing a pull request.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::body::{self, Part};
use super::client::Refusal;
use super::{Client, PullRequest};
use crate::model::{LineRange, Side};

const START_REVIEW: &str = include_str!("queries/start_review.graphql");
const ADD_THREAD: &str = include_str!("queries/add_thread.graphql");
const SUBMIT_REVIEW: &str = include_str!("queries/submit_review.graphql");
const DISCARD_REVIEW: &str = include_str!("queries/discard_review.graphql");
const EDIT_REVIEW: &str = include_str!("queries/edit_review.graphql");
const REPLY: &str = include_str!("queries/reply.graphql");
const EDIT_COMMENT: &str = include_str!("queries/edit_comment.graphql");
const RESOLVE: &str = include_str!("queries/resolve.graphql");
const UNRESOLVE: &str = include_str!("queries/unresolve.graphql");

/// How many threads go in the request that starts a review. GitHub ends a request after ten
/// seconds, so the rest go one by one.
const THREADS_AT_ONCE: usize = 30;

/// GitHub says in one of these ways that it takes no comment on some lines.
const LINES_REFUSED: [&str; 3] = ["part of the diff", "same hunk", "could not be resolved"];

#[derive(Debug, Default)]
pub struct NewReview {
    pub event: Event,
    pub body: Vec<Part>,
    pub threads: Vec<NewThread>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Event {
    #[default]
    Comment,
    Approve,
    RequestChanges,
}

#[derive(Debug)]
pub struct NewThread {
    pub path: String,
    /// With none it is a comment on the file.
    pub lines: Option<Lines>,
    /// The text as a file comment. On lines it is sent without its `place`, which GitHub shows.
    pub part: Part,
}

#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub side: Side,
    pub range: LineRange,
}

impl NewReview {
    pub fn is_empty(&self) -> bool {
        self.body.is_empty() && self.threads.is_empty()
    }
}

impl NewThread {
    pub fn as_sent(&self) -> Part {
        let place = self.part.place.clone().filter(|_| self.lines.is_none());
        Part {
            place,
            ..self.part.clone()
        }
    }
}

impl Client<'_> {
    /// Nobody sees any of it until all of it is there. Returns the threads that GitHub did not take
    /// on their lines, and that went on their files.
    pub fn send_review<'r>(
        &self,
        pull_request: &PullRequest,
        review: &'r NewReview,
    ) -> Result<Vec<&'r NewThread>> {
        let id = self.draft_review(pull_request, &review.threads)?;

        // Those that were refused are missing, and GitHub can also drop one and report success.
        let dropped = self.missing_from(&id, review)?;
        if !dropped.is_empty() {
            for thread in &dropped {
                self.add_thread(&id, thread, None)?;
            }
            let lost = self.missing_from(&id, review)?;
            let paths = Vec::from_iter(lost.iter().map(|it| it.path.as_str())).join(", ");
            ensure!(lost.is_empty(), "GitHub takes no comment on {paths}");
        }

        let body = match review.body.is_empty() {
            true => body::NOTHING_TO_ADD.into(),
            false => body::join(&review.body),
        };
        self.change(
            SUBMIT_REVIEW,
            json!({ "id": id, "event": review.event, "body": body }),
        )?;
        Ok(dropped)
    }

    pub fn discard_review(&self, id: &str) -> Result<()> {
        self.change(DISCARD_REVIEW, json!({ "id": id }))
    }

    pub fn edit_review(&self, id: &str, body: &str) -> Result<()> {
        self.change(EDIT_REVIEW, json!({ "id": id, "body": body }))
    }

    pub fn reply(&self, thread: &str, part: &Part) -> Result<()> {
        let variables = json!({ "id": thread, "body": part.to_string() });
        let at = "/addPullRequestReviewThreadReply/comment/id";
        let id: Option<String> = self.graphql(REPLY, variables, at)?;
        id.map(drop).context("GitHub did not take a reply")
    }

    pub fn edit_comment(&self, id: &str, part: &Part) -> Result<()> {
        self.change(EDIT_COMMENT, json!({ "id": id, "body": part.to_string() }))
    }

    pub fn set_resolved(&self, thread: &str, is_resolved: bool) -> Result<()> {
        let mutation = if is_resolved { RESOLVE } else { UNRESOLVE };
        self.change(mutation, json!({ "id": thread }))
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
            Err(error) if are_lines_refused(&error) => {
                singly = threads.iter().collect();
                self.start_review(pull_request, &[])?
            }
            started => started?,
        };
        for thread in singly {
            match self.add_thread(&id, thread, thread.lines) {
                Err(error) if thread.lines.is_some() && are_lines_refused(&error) => {}
                added => added?,
            }
        }
        Ok(id)
    }

    /// Returns the id of a pending review that has `threads`.
    fn start_review(&self, pull_request: &PullRequest, threads: &[Value]) -> Result<String> {
        let variables = json!({
            "id": pull_request.id,
            "commit": pull_request.head,
            "body": body::UNFINISHED,
            "threads": threads,
        });
        let at = "/addPullRequestReview/pullRequestReview/id";
        self.graphql(START_REVIEW, variables, at)
    }

    fn add_thread(&self, review: &str, thread: &NewThread, lines: Option<Lines>) -> Result<()> {
        let (mut variables, subject) = match lines {
            Some(lines) => (on_lines(thread, lines), "LINE"),
            None => (
                json!({ "path": thread.path, "body": thread.part.to_string() }),
                "FILE",
            ),
        };
        variables["id"] = review.into();
        variables["subjectType"] = subject.into();
        self.change(ADD_THREAD, variables)
            .with_context(|| format!("cannot comment on {}", thread.path))
    }

    fn missing_from<'r>(&self, id: &str, review: &'r NewReview) -> Result<Vec<&'r NewThread>> {
        let keys = self.keys_in_review(id)?;
        let threads = review.threads.iter();
        Ok(threads.filter(|it| !keys.contains(&it.part.key)).collect())
    }

    fn change(&self, mutation: &str, variables: Value) -> Result<()> {
        self.graphql::<Value>(mutation, variables, "").map(drop)
    }
}

fn are_lines_refused(error: &anyhow::Error) -> bool {
    let Some(Refusal(reason)) = error.downcast_ref() else {
        return false;
    };
    LINES_REFUSED.iter().any(|words| reason.contains(words))
}

fn on_lines(thread: &NewThread, Lines { side, range }: Lines) -> Value {
    let side = if side == Side::Old { "LEFT" } else { "RIGHT" };
    let body = thread.as_sent().to_string();
    let mut input = json!({ "path": thread.path, "body": body, "line": range.end(), "side": side });
    // GitHub refuses a range of one line.
    if range.start() != range.end() {
        input["startLine"] = json!(range.start());
        input["startSide"] = side.into();
    }
    input
}
