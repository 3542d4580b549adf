//! GitHub, through `gh`. The queries are in `queries/`.

mod find;
mod read;
mod send_review;
mod wire;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::client::Client;
use super::{Address, Forge, NewReview, Patch, Profile, PullRequest, Subject, Thread};
use crate::model::{CommitId, OriginKind, RelPath};

pub(super) static PROFILE: Profile = Profile {
    name: "GitHub",
    origin: OriginKind::Github,
    noun: "pull request",
    sign: '#',
    url_infix: "/pull/",
    program: "gh",
    install_url: "https://cli.github.com",
    create_command: "gh pr create",
    prints_carets: true,
    max_chars: 65_536,
    has_review_body: true,
    find: find::url_of,
    open: |client| Box::new(GitHub { client }),
};

/// The body of a review until it is submitted.
const UNFINISHED: &str = "<!-- review-summary: this push has not finished -->";

const FILE_TEXT: &str = include_str!("queries/file_text.graphql");
const DISCARD_REVIEW: &str = include_str!("queries/discard_review.graphql");
const EDIT_REVIEW: &str = include_str!("queries/edit_review.graphql");
const REPLY: &str = include_str!("queries/reply.graphql");
const EDIT_COMMENT: &str = include_str!("queries/edit_comment.graphql");
const RESOLVE: &str = include_str!("queries/resolve.graphql");
const UNRESOLVE: &str = include_str!("queries/unresolve.graphql");

struct GitHub<'a> {
    client: Client<'a>,
}

impl Forge for GitHub<'_> {
    fn address(&self) -> &Address {
        &self.client.address
    }

    fn pull_request(&self) -> Result<PullRequest> {
        self.read()
    }

    /// GraphQL has no patches, so this uses REST.
    fn patches(&self) -> Result<BTreeMap<String, Patch>> {
        let (project, number) = (&self.address().project, self.address().number);
        let endpoint = format!("repos/{project}/pulls/{number}/files?per_page=100");
        let mut patches = BTreeMap::new();
        for file in self.client.get_all::<wire::File>(&endpoint)? {
            patches.insert(file.filename, Patch::parse(&file.patch.unwrap_or_default()));
        }
        Ok(patches)
    }

    fn text(&self, commit: &CommitId, path: &RelPath) -> Result<Option<String>> {
        let variables = self.in_repository(json!({ "expression": format!("{commit}:{path}") }));
        let at = "/repository/object";
        let blob: Option<wire::Blob> = self.client.graphql(FILE_TEXT, variables, at)?;
        Ok(blob.filter(|it| !it.is_truncated).and_then(|it| it.text))
    }

    fn send_review(&self, pull_request: &PullRequest, review: &NewReview) -> Result<Vec<String>> {
        // While a review is pending, GitHub takes neither another review nor a reply.
        if let Some(leftover) = pull_request.pending.as_ref().filter(|it| it.is_leftover) {
            self.change(DISCARD_REVIEW, json!({ "id": leftover.id }))?;
        }
        match review.is_empty() {
            true => Ok(Vec::new()),
            false => self.draft_and_submit(pull_request, review),
        }
    }

    fn reply(&self, thread: &Thread, body: &str) -> Result<()> {
        let variables = json!({ "id": thread.id, "body": body });
        let at = "/addPullRequestReviewThreadReply/comment/id";
        let id: Option<String> = self.client.graphql(REPLY, variables, at)?;
        id.map(drop).context("GitHub did not take a reply")
    }

    fn edit(&self, thread: &Thread, body: &str) -> Result<()> {
        let (mutation, id) = match &thread.subject {
            Subject::ReviewBody { id, .. } => (EDIT_REVIEW, id),
            _ => (EDIT_COMMENT, &thread.posts[0].id),
        };
        self.change(mutation, json!({ "id": id, "body": body }))
    }

    fn set_resolved(&self, thread: &Thread, is_resolved: bool) -> Result<()> {
        let mutation = if is_resolved { RESOLVE } else { UNRESOLVE };
        self.change(mutation, json!({ "id": thread.id }))
    }
}

impl GitHub<'_> {
    fn change(&self, mutation: &str, variables: Value) -> Result<()> {
        let _: Value = self.client.graphql(mutation, variables, "")?;
        Ok(())
    }
}
