//! Reading a pull request, every page of it.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{GitHub, PROFILE, UNFINISHED, wire};
use crate::forge::body::{self, Part};
use crate::forge::{
    ChangeRequest, ForgeError, Patch, PendingReview, Post, PullRequest, State, Subject, Thread,
};
use crate::model::{Line, LineRange, Side};

/// A query that gives comments, with the fragment that names their fields.
macro_rules! with_comment_fields {
    ($file:literal) => {
        concat!(
            include_str!($file),
            include_str!("queries/comment_fields.graphql")
        )
    };
}

const OVERVIEW: &str = include_str!("queries/overview.graphql");
const THREADS: &str = with_comment_fields!("queries/threads.graphql");
const THREAD_COMMENTS: &str = with_comment_fields!("queries/thread_comments.graphql");
const REVIEWS: &str = include_str!("queries/reviews.graphql");
const REVIEW_COMMENTS: &str = with_comment_fields!("queries/review_comments.graphql");

/// The requests for changes, by the id of their review.
type Requests<'a> = HashMap<&'a str, ChangeRequest>;

impl GitHub<'_> {
    pub(super) fn read(&self) -> Result<PullRequest> {
        let address = &self.client.address;
        let variables = self.in_repository(json!({ "number": address.number }));
        let at = "/repository/pullRequest";
        let overview: Option<wire::Overview> = self.client.graphql(OVERVIEW, variables, at)?;
        let overview = overview.ok_or(ForgeError::NoPullRequest(&PROFILE, address.to_string()))?;

        let reviews: Vec<wire::Review> = self.pages(REVIEWS, &overview.id, "reviews", None)?;
        let requests = change_requests(&reviews);
        let (mut threads, mut pending) = (Vec::new(), None);
        for review in &reviews {
            if !review.written.is_pending() {
                threads.extend(threads_of_body(review, &requests));
            } else if review.written.viewer_did_author {
                pending = Some(self.pending(&review.written)?);
            }
        }
        for thread in self.pages(THREADS, &overview.id, "reviewThreads", None)? {
            threads.extend(self.thread(thread, &requests)?);
        }
        let association = overview.author_association.as_deref();
        let is_member = matches!(association, Some("OWNER" | "MEMBER" | "COLLABORATOR"));
        Ok(PullRequest {
            id: overview.id,
            title: overview.title,
            body: overview.body.unwrap_or_default(),
            is_by_insider: is_member && !overview.is_cross_repository,
            state: match (overview.merged, overview.closed) {
                (true, _) => State::Merged,
                (false, true) => State::Closed,
                (false, false) => State::Open,
            },
            head: overview.head_ref_oid,
            base: overview.base_ref_oid,
            fork: None,
            is_own: overview.viewer_did_author,
            threads,
            pending,
        })
    }

    /// `variables` and the two that name the repository.
    pub(super) fn in_repository(&self, mut variables: Value) -> Value {
        let project = &self.client.address.project;
        let (owner, name) = project.split_once('/').unwrap_or_default();
        (variables["owner"], variables["name"]) = (owner.into(), name.into());
        variables
    }

    /// The key of each comment in a review. One that no push made has none.
    pub(super) fn keys_in_review(&self, id: &str) -> Result<Vec<Option<String>>> {
        let comments = self.pages::<wire::Comment>(REVIEW_COMMENTS, id, "comments", None)?;
        let keys = comments.iter().map(|it| Part::parse(&it.written.body).key);
        Ok(keys.collect())
    }

    fn pending(&self, review: &wire::Written) -> Result<PendingReview> {
        let is_leftover = review.body.trim() == UNFINISHED
            && self.keys_in_review(&review.id)?.iter().all(Option::is_some);
        Ok(PendingReview {
            id: review.id.clone(),
            is_leftover,
        })
    }

    /// `None` for a thread that is still a draft.
    fn thread(&self, mut thread: wire::Thread, requests: &Requests) -> Result<Option<Thread>> {
        let mut comments: Vec<_> = thread.comments.nodes.drain(..).flatten().collect();
        if let Some(after) = next_cursor(&thread.comments.page_info)? {
            comments.extend(self.pages(THREAD_COMMENTS, &thread.id, "comments", Some(after))?);
        }
        comments.retain(|comment| !comment.written.is_pending());
        let Some(first) = comments.first() else {
            return Ok(None);
        };
        let as_post = |comment: &wire::Comment| {
            let review = comment.pull_request_review.as_ref();
            let has_write_access = review.is_some_and(|it| it.author_can_push_to_repository);
            let part = Part::parse(&comment.written.body);
            post(&comment.written, has_write_access, part)
        };
        let review = first.pull_request_review.as_ref();
        Ok(Some(Thread {
            subject: subject(&thread, &first.diff_hunk),
            commit: first.original_commit.as_ref().map(|it| it.oid.clone()),
            posts: comments.iter().map(as_post).collect(),
            is_resolved: thread.is_resolved,
            can_reply: thread.viewer_can_reply,
            can_toggle: match thread.is_resolved {
                true => thread.viewer_can_unresolve,
                false => thread.viewer_can_resolve,
            },
            request: review.and_then(|it| requests.get(it.id.as_str()).copied()),
            is_internal: false,
            id: thread.id,
        }))
    }

    /// Everything in the list `field` of the node `id`, from the cursor `after` on.
    fn pages<T: DeserializeOwned>(
        &self,
        query: &str,
        id: &str,
        field: &str,
        mut after: Option<String>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        loop {
            let variables = json!({ "id": id, "after": after });
            let at = format!("/node/{field}");
            let page: wire::Page<T> = self.client.graphql(query, variables, &at)?;
            all.extend(page.nodes.into_iter().flatten());
            after = next_cursor(&page.page_info)?;
            if after.is_none() {
                return Ok(all);
            }
        }
    }
}

/// Stopping early would make the rest look deleted, so a missing cursor is a failure.
fn next_cursor(page: &wire::PageInfo) -> Result<Option<String>> {
    let cursor = || page.end_cursor.clone().context("GitHub gave no next page");
    page.has_next_page.then(cursor).transpose()
}

/// A person's approval lifts all that they requested before, and so does the dismissal of a later
/// review of theirs. GitHub does not say what a dismissed review was, and it is usually a request.
fn change_requests(reviews: &[wire::Review]) -> Requests<'_> {
    let mut requests = Requests::new();
    let mut satisfied_authors = Vec::new();
    for review in reviews.iter().rev().map(|it| &it.written) {
        let state = review.state.as_str();
        if matches!(state, "APPROVED" | "DISMISSED") {
            satisfied_authors.push(&review.author);
        }
        if matches!(state, "CHANGES_REQUESTED" | "DISMISSED") {
            let request = match satisfied_authors.contains(&&review.author) {
                true => ChangeRequest::Lifted,
                false => ChangeRequest::InForce,
            };
            requests.insert(&review.id, request);
        }
    }
    requests
}

/// A push puts several texts in a body, each with its key. Anyone else's body is one text.
fn threads_of_body(review: &wire::Review, requests: &Requests) -> Vec<Thread> {
    let written = &review.written;
    let mut parts = match written.viewer_did_author {
        true => body::split(&written.body),
        false => vec![Part::parse(&written.body)],
    };
    parts.retain(|part| !part.text.is_empty());
    let as_thread = |part| {
        let mut post = post(written, review.author_can_push_to_repository, part);
        if let Some(key) = post.key() {
            post.id = format!("{}#{key}", written.id);
        }
        Thread {
            id: format!("body of {}", post.id),
            subject: Subject::ReviewBody {
                id: written.id.clone(),
                whole_body: written.body.clone(),
            },
            commit: review.commit.as_ref().map(|it| it.oid.clone()),
            posts: vec![post],
            is_resolved: false,
            can_reply: false,
            can_toggle: false,
            request: requests.get(written.id.as_str()).copied(),
            is_internal: false,
        }
    };
    parts.into_iter().map(as_thread).collect()
}

fn post(written: &wire::Written, has_write_access: bool, part: Part) -> Post {
    let author = written.author.as_ref();
    Post {
        id: written.id.clone(),
        url: written.url.clone(),
        author: author.map(|author| author.login.clone()),
        is_bot: author.is_some_and(|author| author.kind == "Bot"),
        has_write_access,
        is_own: written.viewer_did_author,
        created_at: written.created_at.clone(),
        is_edited: written.last_edited_at.is_some(),
        part,
    }
}

fn subject(thread: &wire::Thread, diff_hunk: &str) -> Subject {
    let path = thread.path.clone();
    let last = thread.original_line.and_then(Line::new);
    let Some(last) = last.filter(|_| thread.subject_type != "FILE") else {
        return Subject::File { path };
    };
    let side_of = |word: &str| if word == "LEFT" { Side::Old } else { Side::New };
    let side = side_of(&thread.diff_side);
    let start_side = thread.start_diff_side.as_deref().map_or(side, side_of);
    let patch = Patch::parse(diff_hunk);
    let first = match thread.original_start_line.and_then(Line::new) {
        // The thread runs from removed lines into added ones, while our comments have one side.
        Some(first) if start_side != side => patch.first_from(start_side, first, side),
        first => first,
    };
    let range = LineRange::new(first.unwrap_or(last), last);
    Subject::Lines {
        path,
        side,
        range,
        quote: patch.texts(side, range),
        old_file: None,
        reach: None,
    }
}
