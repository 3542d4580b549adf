//! GitHub's answers, and the rules by which it is known to refuse a change.

use std::os::unix::net::UnixListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::TOKEN;
use super::server::{self, Api, Request, Response};
use super::state::{Comment, Lines, Review, State, Thread, VIEWER};
use crate::harness::Sandbox;

const HOST: &str = "github.localhost";
const URL: &str = "http://github.localhost/acme/notes/pull/12";

type Answer = Result<Value, &'static str>;

/// The sandbox's `gh` then sends every request to a Unix socket, whatever the host. Returns the
/// pull request's name and the remote's URL.
pub fn start(home: &Sandbox, state: &Arc<Mutex<State>>) -> (&'static str, String) {
    let socket = home.root.join("github.sock");
    let config = format!("version: '1'\nhttp_unix_socket: {}\n", socket.display());
    home.write(".config/gh/config.yml", config);
    let login = format!("{HOST}:\n  user: {VIEWER}\n  oauth_token: {TOKEN}\n");
    home.write(".config/gh/hosts.yml", login);
    let listener = UnixListener::bind(socket).unwrap();
    let api = Api {
        operation_of,
        answer,
    };
    server::start(move || Ok(listener.accept()?.0), api, state);
    ("acme/notes#12", format!("http://{HOST}/acme/notes.git"))
}

fn operation_of(request: &Request) -> (String, bool) {
    let query = request.input["query"].as_str().unwrap_or("query Files");
    let words = query.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|it| !it.is_empty()).take(2));
    (words[1].into(), words[0] == "mutation")
}

fn answer(state: &mut State, operation: &str, request: &Request) -> Response {
    if let Some(parameters) = request
        .target
        .strip_prefix("/repos/acme/notes/pulls/12/files")
    {
        return files(state, parameters);
    }
    let (query, variables) = (text(&request.input["query"]), &request.input["variables"]);
    Response::json(200, graphql(state, operation, query, variables))
}

fn graphql(state: &mut State, operation: &str, query: &str, variables: &Value) -> Value {
    let answer = match query.starts_with("mutation") {
        true => change(state, operation, variables),
        false => read(state, operation, variables),
    };
    match answer {
        Ok(mut data) => {
            keep_what_was_asked_for(&mut data, query);
            json!({ "data": data })
        }
        Err(message) => json!({ "data": null, "errors": [{ "message": message }] }),
    }
}

/// A page of the changed files.
fn files(state: &State, parameters: &str) -> Response {
    let page: usize = parameters.rsplit_once("&page=").unwrap().1.parse().unwrap();
    let names = state.changed_files();
    let mut pages = names.chunks(state.page_size).skip(page - 1);
    let file = |name: &String| {
        let patch = Some(state.shown_patch(name)).filter(|it| !it.is_empty());
        json!({ "filename": name, "patch": patch })
    };
    let files = pages.next().unwrap_or_default().iter().map(file).collect();
    let response = Response::json(200, files);
    match pages.next() {
        Some(_) => response.with_header("Link", &format!("<{URL}>; rel=\"next\"")),
        None => response,
    }
}

fn read(state: &State, operation: &str, variables: &Value) -> Answer {
    let (id, after) = (&variables["id"], &variables["after"]);
    let pull_request = state.author.map(|author| {
        json!({
            "id": "pull_12", "number": 12, "url": URL, "title": "Add notes",
            "state": state.progress.to_uppercase(),
            "closed": state.progress != "open", "merged": state.progress == "merged",
            "headRefName": "feature", "baseRefName": "main",
            "headRefOid": state.head(), "baseRefOid": state.base(),
            "viewerDidAuthor": author == VIEWER, "body": "They are kept for a week.",
            "authorAssociation": "COLLABORATOR",
            "isCrossRepository": author == "stranger" || state.fork_owner.is_some(),
            "headRepositoryOwner": { "login": state.fork_owner.unwrap_or("acme") },
        })
    });
    let node = |field: &str, items| json!({ "node": { field: page(state, items, after) } });
    let all_comments = state
        .threads
        .iter()
        .flat_map(|thread| thread.comments.iter().map(move |comment| (thread, comment)));
    Ok(match operation {
        // These two are gh's own.
        "PullRequestForBranch" => {
            let nodes =
                Vec::from_iter(pull_request.filter(|_| variables["headRefName"] == "feature"));
            json!({ "repository": { "pullRequests": { "nodes": nodes } } })
        }
        "PullRequestByNumber" if variables["pr_number"] != 12 => {
            return Err("Could not resolve to a PullRequest with that number.");
        }
        "PullRequestByNumber" | "Overview" => {
            json!({ "repository": { "pullRequest": pull_request } })
        }
        "Reviews" => node("reviews", state.reviews.iter().map(review).collect()),
        "Threads" => node(
            "reviewThreads",
            state.threads.iter().map(|it| thread(state, it)).collect(),
        ),
        "ThreadComments" | "ReviewComments" => {
            let wanted = all_comments.filter(|(thread, it)| *id == thread.id || *id == it.review);
            node(
                "comments",
                wanted
                    .map(|(thread, it)| comment(state, thread, it))
                    .collect(),
            )
        }
        "FileText" => {
            let (commit, path) = text(&variables["expression"]).split_once(':').unwrap();
            let blob = state.file(commit, path);
            let blob = blob.map(|text| json!({ "text": text, "isTruncated": false }));
            json!({ "repository": { "object": blob } })
        }
        _ => return Err("The fake does not know this query."),
    })
}

fn change(state: &mut State, operation: &str, input: &Value) -> Answer {
    let (id, body) = (text(&input["id"]), input["body"].as_str().unwrap_or(""));
    require(body.chars().count() <= 65_536, "Body is too long")?;
    let is_mine = |it: &Review| it.author == VIEWER;
    let pending = state
        .reviews
        .iter()
        .position(|it| is_mine(it) && it.state == "PENDING");
    let pending_with_id = pending
        .filter(|&at| state.reviews[at].id == id)
        .ok_or("Not pending");
    let thread = state
        .threads
        .iter()
        .position(|it| it.id == id)
        .ok_or("No such thread");
    match operation {
        "StartReview" => {
            require(pending.is_none(), "User can only have one pending review")?;
            require(
                input["commit"] == state.head(),
                "It is not part of the pull request",
            )?;
            let threads = input["threads"].as_array().unwrap();
            for thread in threads {
                require(is_in_diff(state, thread)?, "Line could not be resolved")?;
            }
            let review = state.review(VIEWER, "PENDING", body);
            threads
                .iter()
                .for_each(|thread| add_thread(state, &review, thread));
            return Ok(
                json!({ "addPullRequestReview": { "pullRequestReview": { "id": review } } }),
            );
        }
        "AddThread" => {
            pending_with_id?;
            // Alone, a comment outside the diff is not refused. It just never appears.
            if is_in_diff(state, input)? {
                add_thread(state, id, input);
            }
        }
        "SubmitReview" => {
            let event = text(&input["event"]);
            let is_allowed = event == "COMMENT" || state.author != Some(VIEWER);
            require(is_allowed, "Can not approve your own pull request")?;
            require(!body.is_empty() || event == "APPROVE", "A body is required")?;
            let review = &mut state.reviews[pending_with_id?];
            review.body = body.into();
            review.state = match event {
                "APPROVE" => "APPROVED".into(),
                "REQUEST_CHANGES" => "CHANGES_REQUESTED".into(),
                _ => "COMMENTED".into(),
            };
        }
        "DiscardReview" => {
            state.reviews.remove(pending_with_id?);
            state.retain_comments(|comment| comment.review != id);
        }
        "EditReview" => {
            let review = state
                .reviews
                .iter_mut()
                .find(|it| it.id == id && is_mine(it));
            review.ok_or("Not yours")?.body = body.into();
        }
        "Reply" => {
            require(pending.is_none(), "User can only have one pending review")?;
            let id = state.reply(thread?, VIEWER, body);
            return Ok(json!({ "addPullRequestReviewThreadReply": { "comment": { "id": id } } }));
        }
        "EditComment" => {
            let mut comments = state.threads.iter_mut().flat_map(|it| &mut it.comments);
            let comment = comments.find(|it| it.id == id).ok_or("No such comment")?;
            let mut mine = state.reviews.iter().filter(|it| is_mine(it));
            require(mine.any(|it| it.id == comment.review), "Not yours")?;
            (comment.body, comment.is_edited) = (body.into(), true);
        }
        "Resolve" | "Unresolve" => state.threads[thread?].is_resolved = operation == "Resolve",
        _ => return Err("The fake does not know this mutation."),
    }
    Ok(json!({}))
}

fn is_in_diff(state: &State, input: &Value) -> Result<bool, &'static str> {
    let path = text(&input["path"]);
    let is_changed = state.changed_files().iter().any(|it| it == path);
    require(is_changed, "Path could not be resolved")?;
    require(
        state.too_large != Some(path),
        "Pull request review thread path diff too large",
    )?;
    let Some(lines) = lines_of(input) else {
        return require(input["subjectType"] == "FILE", "A line is required").map(|()| true);
    };
    require(
        input["startLine"] != input["line"],
        "The start line must precede the end line",
    )?;
    require(
        Some(lines.last) != state.refused_line,
        "Pull request review thread line must be part of the diff",
    )?;
    Ok(state.hunk_to("feature", path, &lines).is_some())
}

fn add_thread(state: &mut State, review: &str, input: &Value) {
    let lines = lines_of(input);
    if lines
        .as_ref()
        .is_none_or(|it| Some(it.last) != state.dropped_line)
    {
        state.add_thread(review, text(&input["path"]), lines, text(&input["body"]));
    }
}

fn lines_of(input: &Value) -> Option<Lines> {
    let last = input["line"].as_u64()?;
    let first = input["startLine"].as_u64().unwrap_or(last);
    Some(Lines {
        side: text(&input["side"]).into(),
        first,
        last,
    })
}

fn thread(state: &State, thread: &Thread) -> Value {
    let lines = thread.lines.as_ref();
    // A thread on one line can have a start line, and then no start side.
    let range = lines.filter(|it| it.first != it.last);
    let comments = thread.comments.iter().map(|it| comment(state, thread, it));
    json!({
        "id": thread.id, "path": thread.path, "isResolved": thread.is_resolved,
        "viewerCanReply": true,
        "viewerCanResolve": !thread.is_resolved, "viewerCanUnresolve": thread.is_resolved,
        "subjectType": if lines.is_some() { "LINE" } else { "FILE" },
        "originalLine": lines.map_or(1, |it| it.last),
        "originalStartLine": lines.map(|it| it.first),
        "diffSide": lines.map_or("RIGHT", |it| &it.side),
        "startDiffSide": range.map(|it| &it.side),
        "comments": page(state, comments.collect(), &Value::Null),
    })
}

fn comment(state: &State, thread: &Thread, comment: &Comment) -> Value {
    let its_review = state.review_of(comment);
    let hunk = |lines| state.hunk_to(&thread.commit, &thread.path, lines);
    let mut fields = review(its_review);
    fields["pullRequestReview"] = review(its_review);
    fields["id"] = json!(comment.id);
    fields["url"] = json!(format!("{URL}#{}", comment.id));
    fields["body"] = json!(comment.body);
    fields["state"] = json!(if its_review.state == "PENDING" {
        "PENDING"
    } else {
        "SUBMITTED"
    });
    fields["lastEditedAt"] = json!(comment.is_edited.then_some("2026-01-03T00:00:00Z"));
    fields["diffHunk"] = json!(thread.lines.as_ref().and_then(hunk).unwrap_or_default());
    fields["originalCommit"] = json!({ "oid": thread.commit });
    fields
}

fn review(review: &Review) -> Value {
    let bot = review.author.strip_suffix("[bot]");
    let author = json!({
        "__typename": if bot.is_some() { "Bot" } else { "User" },
        "login": bot.unwrap_or(&review.author),
    });
    json!({
        "id": review.id, "url": format!("{URL}#{}", review.id), "body": review.body,
        "state": review.state, "createdAt": "2026-01-02T00:00:00Z", "lastEditedAt": null,
        "viewerDidAuthor": review.author == VIEWER, "commit": { "oid": review.commit },
        "authorCanPushToRepository": matches!(review.author.as_str(), VIEWER | "bo" | "cy"),
        "author": (review.author != "ghost").then_some(author),
    })
}

fn page(state: &State, items: Vec<Value>, after: &Value) -> Value {
    let start = after.as_str().map_or(0, |cursor| cursor.parse().unwrap());
    let end = items.len().min(start + state.page_size);
    let has_more = end < items.len();
    let info = json!({ "hasNextPage": has_more, "endCursor": end.to_string() });
    json!({ "nodes": items[start..end], "pageInfo": info })
}

/// So a field that a query forgets is missing here as it would be on GitHub.
fn keep_what_was_asked_for(value: &mut Value, query: &str) {
    match value {
        Value::Object(fields) => {
            let words = || query.split(|c: char| !c.is_alphanumeric() && c != '_');
            fields.retain(|name, _| words().any(|word| word == name));
            fields
                .values_mut()
                .for_each(|it| keep_what_was_asked_for(it, query));
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|it| keep_what_was_asked_for(it, query)),
        _ => {}
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(otherwise)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
