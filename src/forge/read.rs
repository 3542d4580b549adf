//! Reading a pull request, every page of it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::body::{self, Part};
use super::{Address, Client, Patch, PendingReview, Post, PullRequest, Subject, Thread, wire};
use crate::forge::ForgeError;
use crate::model::{CommitId, Line, LineRange, RelPath, Side};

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
const FILE_TEXT: &str = include_str!("queries/file_text.graphql");

const REQUESTS_CHANGES: &str = "CHANGES_REQUESTED";

impl Client<'_> {
    pub fn pull_request(&self) -> Result<PullRequest> {
        let Address {
            owner,
            name,
            number,
            ..
        } = &self.address;
        let variables = json!({ "owner": owner, "name": name, "number": number });
        let overview: Option<wire::Overview> =
            self.graphql(OVERVIEW, variables, "/repository/pullRequest")?;
        let overview = overview.ok_or(ForgeError::NoPullRequest(self.address.to_string()))?;

        let (mut threads, mut pending) = (Vec::new(), None);
        for review in self.pages::<wire::Review>(REVIEWS, &overview.id, "reviews", None)? {
            if !review.written.is_pending() {
                threads.extend(threads_of_body(&review));
            } else if review.written.viewer_did_author {
                pending = Some(self.pending(review.written)?);
            }
        }
        for thread in self.pages(THREADS, &overview.id, "reviewThreads", None)? {
            threads.extend(self.thread(thread)?);
        }
        let association = overview.author_association.as_deref();
        let is_member = matches!(association, Some("OWNER" | "MEMBER" | "COLLABORATOR"));
        Ok(PullRequest {
            id: overview.id,
            title: overview.title,
            body: overview.body.unwrap_or_default(),
            is_by_insider: is_member && !overview.is_cross_repository,
            is_closed: overview.closed,
            head: overview.head_ref_oid,
            base: overview.base_ref_oid,
            is_own: overview.viewer_did_author,
            threads,
            pending,
        })
    }

    /// GitHub's own diff, which decides what lines can take a comment. Only REST has it.
    pub fn patches(&self) -> Result<BTreeMap<String, Patch>> {
        let Address {
            owner,
            name,
            number,
            ..
        } = &self.address;
        let files = format!("repos/{owner}/{name}/pulls/{number}/files?per_page=100");
        let mut patches = BTreeMap::new();
        for page in 1.. {
            let (files, has_more) = self.page::<wire::File>(&format!("{files}&page={page}"))?;
            for file in files {
                patches.insert(file.filename, Patch::parse(&file.patch.unwrap_or_default()));
            }
            if !has_more {
                break;
            }
        }
        Ok(patches)
    }

    /// A file in a commit that the clone may lack, as after a force-push.
    pub fn text(&self, commit: &CommitId, path: &RelPath) -> Result<Option<String>> {
        let Address { owner, name, .. } = &self.address;
        let expression = format!("{commit}:{path}");
        let variables = json!({ "owner": owner, "name": name, "expression": expression });
        let blob: Option<wire::Blob> = self.graphql(FILE_TEXT, variables, "/repository/object")?;
        Ok(blob.filter(|it| !it.is_truncated).and_then(|it| it.text))
    }

    /// The key of each comment in a review. One that no push made has none.
    pub(super) fn keys_in_review(&self, id: &str) -> Result<Vec<Option<String>>> {
        let comments = self.pages::<wire::Comment>(REVIEW_COMMENTS, id, "comments", None)?;
        let keys = comments.iter().map(|it| Part::parse(&it.written.body).key);
        Ok(keys.collect())
    }

    fn pending(&self, review: wire::Written) -> Result<PendingReview> {
        let is_leftover = review.body.trim() == body::UNFINISHED
            && self.keys_in_review(&review.id)?.iter().all(Option::is_some);
        Ok(PendingReview {
            id: review.id,
            is_leftover,
        })
    }

    /// `None` for one that is still a draft.
    fn thread(&self, mut thread: wire::Thread) -> Result<Option<Thread>> {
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
            requests_changes: review.is_some_and(|it| it.state == REQUESTS_CHANGES),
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
            let page: wire::Page<T> = self.graphql(query, variables, &format!("/node/{field}"))?;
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

/// A push puts several texts in a body, each with its key. Anyone else's body is one text.
fn threads_of_body(review: &wire::Review) -> Vec<Thread> {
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
            subject: Subject::Review {
                id: written.id.clone(),
                whole_body: written.body.clone(),
            },
            commit: review.commit.as_ref().map(|it| it.oid.clone()),
            posts: vec![post],
            is_resolved: false,
            can_reply: false,
            can_toggle: false,
            requests_changes: written.state == REQUESTS_CHANGES,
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
        // It runs from removed lines into added ones, and a comment here has one side.
        Some(first) if start_side != side => patch.first_from(start_side, first, side),
        first => first,
    };
    let range = LineRange::new(first.unwrap_or(last), last);
    Subject::Lines {
        path,
        side,
        range,
        quote: patch.lines(side, range),
    }
}
