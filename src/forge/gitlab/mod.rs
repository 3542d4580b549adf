//! GitLab, through `glab` and its REST API.

mod people;
mod position;
mod quick_actions;
mod read;
mod send_review;
mod wire;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use self::people::Person;
use super::client::{Client, unless_refused};
use super::program::Program;
use super::reach::{self, Reach};
use super::{Address, Forge, NewReview, Patch, Profile, PullRequest, Thread, Wanted};
use crate::model::{CommitId, OriginKind, RelPath};

pub(super) static PROFILE: Profile = Profile {
    name: "GitLab",
    origin: OriginKind::Gitlab,
    noun: "merge request",
    sign: '!',
    url_infix: "/-/merge_requests/",
    program: "glab",
    install_url: "https://gitlab.com/gitlab-org/cli",
    create_command: "glab mr create",
    prints_carets: false,
    max_chars: 1_000_000,
    has_review_body: false,
    find: url_of,
    open: |client| Box::new(GitLab::new(client)),
};

/// The statuses for something that is not there, or that the viewer may not see.
const HIDDEN: &[u16] = &[403, 404];

struct GitLab<'a> {
    client: Client<'a>,
    /// Known from the first read on. A project that has moved takes no change under its old path.
    project_id: Cell<Option<u64>>,
    viewer: OnceCell<u64>,
    people: RefCell<HashMap<u64, Person>>,
}

impl Forge for GitLab<'_> {
    fn address(&self) -> &Address {
        &self.client.address
    }

    fn pull_request(&self) -> Result<PullRequest> {
        self.read()
    }

    fn patches(&self) -> Result<BTreeMap<String, Patch>> {
        // Some servers fail on a longer page.
        let endpoint = format!("{}/diffs?per_page=30", self.merge_request());
        let mut patches = BTreeMap::new();
        for file in self.client.get_all::<wire::FileDiff>(&endpoint)? {
            let mut patch = Patch::parse(&file.diff.unwrap_or_default());
            patch.old_path = Some(file.old_path);
            patches.insert(file.new_path, patch);
        }
        Ok(patches)
    }

    fn text(&self, commit: &CommitId, path: &RelPath) -> Result<Option<String>> {
        let (path, commit) = (encoded(path.as_str()), encoded(commit.as_str()));
        let file = format!("{}/repository/files/{path}", self.project());
        let text = self.client.get_text(&format!("{file}/raw?ref={commit}"));
        let is_text = |text: &String| !text.contains('\0');
        Ok(unless_refused(HIDDEN, text)?.filter(is_text))
    }

    fn send_review(&self, pull_request: &PullRequest, review: &NewReview) -> Result<Vec<String>> {
        self.publish(pull_request, review)
    }

    fn reply(&self, thread: &Thread, body: &str) -> Result<()> {
        let body = as_sent(body, read::commented_lines(&thread.subject));
        let notes = format!("discussions/{}/notes", thread.id);
        self.change("POST", &notes, json!({ "body": body }))
    }

    fn edit(&self, thread: &Thread, body: &str) -> Result<()> {
        let body = as_sent(body, read::commented_lines(&thread.subject));
        let note = format!("discussions/{}/notes/{}", thread.id, thread.posts[0].id);
        self.change("PUT", &note, json!({ "body": body }))
    }

    fn set_resolved(&self, thread: &Thread, is_resolved: bool) -> Result<()> {
        let discussion = format!("discussions/{}", thread.id);
        self.change("PUT", &discussion, json!({ "resolved": is_resolved }))
    }
}

impl<'a> GitLab<'a> {
    fn new(client: Client<'a>) -> GitLab<'a> {
        GitLab {
            client,
            project_id: Cell::default(),
            viewer: OnceCell::new(),
            people: RefCell::default(),
        }
    }

    /// The project's endpoint.
    fn project(&self) -> String {
        match self.project_id.get() {
            Some(id) => format!("projects/{id}"),
            None => format!("projects/{}", encoded(&self.address().project)),
        }
    }

    /// The merge request's endpoint.
    fn merge_request(&self) -> String {
        let number = self.address().number;
        format!("{}/merge_requests/{number}", self.project())
    }

    /// `what` is under the merge request's endpoint.
    fn change(&self, method: &str, what: &str, input: Value) -> Result<()> {
        let endpoint = format!("{}/{what}", self.merge_request());
        self.client.change(method, &endpoint, input)
    }
}

/// `glab` repeats a request that fails, and finds the branch of a fork by its bare name.
fn url_of(glab: &Program, wanted: Wanted) -> Result<Option<String>> {
    let which = match wanted {
        Wanted::Number(number) => Some(number.to_string()),
        Wanted::OfBookmark(bookmark) => Some(bookmark.into()),
        Wanted::OfCheckout => None,
    };
    let mut args = vec!["mr", "view", "--output", "json", "--"];
    args.extend(which.as_deref());
    let complaint = match glab.json(&args)? {
        Ok(found) => return Ok(found["web_url"].as_str().map(String::from)),
        Err(complaint) => complaint,
    };
    let says = |words| complaint.to_lowercase().contains(words);
    // In the search for a branch, a 404 is about the project.
    let is_unknown_number = matches!(wanted, Wanted::Number(_)) && says("404 not found");
    if is_unknown_number || says("no open merge request") || says("current branch") {
        return Ok(None);
    }
    bail!("glab could not find the merge request: {complaint}")
}

/// Every text goes through here, so that it means on GitLab what it means to us.
fn as_sent(body: &str, commented: Option<Reach>) -> String {
    match commented {
        Some(commented) => quick_actions::defused(&reach::spelled_out(body, commented)),
        None => quick_actions::defused(body),
    }
}

fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}
