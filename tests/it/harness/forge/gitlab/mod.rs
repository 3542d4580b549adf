//! GitLab's routes, and the rules by which it is known to refuse or to alter a change.
//!
//! A review in the state is a reviewer's opinion here, and its body is a remark in the general
//! conversation.

mod notes;
mod positions;

use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::{Value, json};

use super::server::{self, Api, Request, Response};
use super::state::{State, VIEWER};
use super::{TOKEN, isolation};
use crate::harness::{Sandbox, assert_succeeds};

const HOST: &str = "gitlab.localhost";
const PROJECT: &str = "acme/team/notes";
const PROJECT_ID: u64 = 7;

/// Everyone who has an account, with their access level. An id is a place in this list.
const PEOPLE: [(&str, u32); 11] = [
    (VIEWER, 30),
    ("bo", 40),
    ("cy", 30),
    ("reporter", 20),
    ("awaiting", 30),
    ("eve", 0),
    ("stranger", 0),
    ("ghost", 0),
    ("linter", 0),
    ("linter[bot]", 0),
    ("other[bot]", 0),
];

/// Returns the merge request's name and the remote's URL.
pub fn start(home: &Sandbox, state: &Arc<Mutex<State>>) -> (&'static str, String) {
    isolation::assert_without_network();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let config = format!(
        "check_update: false\ntelemetry: false\nhost: {HOST}\nhosts:\n  {HOST}:\n    \
         api_host: {address}\n    api_protocol: http\n    token: {TOKEN}\n"
    );
    home.write("glab/config.yml", config);
    assert_succeeds(home.program("chmod").args(["600", "glab/config.yml"]));
    let api = Api {
        operation_of,
        answer,
    };
    server::start(move || Ok(listener.accept()?.0), api, state);
    ("acme/team/notes!12", format!("git@{HOST}:{PROJECT}.git"))
}

/// Where GitHub has the same operation, it has the same name.
fn operation_of(request: &Request) -> (String, bool) {
    let operation = match (request.method.as_str(), &path_of(request)[..]) {
        ("POST", ["graphql"]) => "RequestChanges",
        ("GET", ["v4", "user"]) => "Viewer",
        ("GET", ["v4", "users", _]) => "User",
        ("GET", [_, "projects", _, "members", "all"]) => "Members",
        ("GET", [_, "projects", _, "repository", "files", _, "raw"]) => "FileText",
        ("GET", [_, "projects", _, "merge_requests"]) => "PullRequestForBranch",
        (method, [_, "projects", _, "merge_requests", "12", rest @ ..]) => match (method, rest) {
            ("GET", []) => "Overview",
            ("GET", ["versions"]) => "Versions",
            ("GET", ["diffs"]) => "Files",
            ("GET", ["discussions"]) => "Threads",
            ("GET", ["reviewers"]) => "Reviews",
            ("GET", ["approvals"]) => "Approvals",
            ("POST", ["discussions"]) => "AddThread",
            ("POST", ["discussions", _, "notes"]) => "Reply",
            ("PUT", ["discussions", _, "notes", _]) => "EditComment",
            ("PUT", ["discussions", _]) => "Resolve",
            ("POST", ["notes"]) => "SubmitReview",
            ("POST", ["approve"]) => "Approve",
            ("POST", ["unapprove"]) => "Unapprove",
            _ => "Unknown",
        },
        _ => "Unknown",
    };
    (operation.into(), request.method != "GET")
}

fn answer(state: &mut State, operation: &str, request: &Request) -> Response {
    let path = path_of(request);
    let is_by_id = |project: &str| project == PROJECT_ID.to_string();
    match path[..] {
        [_, "projects", project, ..] if is_by_id(project) => {}
        [_, "projects", project, ..] if decoded(project) != PROJECT => return not_found(),
        // As with a project that has moved.
        [_, "projects", ..] if request.method != "GET" => return Response::refusal(405, "Moved"),
        _ => {}
    }
    match request.method.as_str() {
        "GET" => read(state, operation, request).unwrap_or_else(not_found),
        _ => match change(state, operation, &path, &request.input) {
            Ok(body) => Response::json(200, body),
            Err(refusal) => refusal,
        },
    }
}

fn read(state: &State, operation: &str, request: &Request) -> Option<Response> {
    let path = path_of(request);
    let one = |value| Some(Response::json(200, value));
    let paged = |items| Some(page(state, request, items));
    match operation {
        "Viewer" => one(user(VIEWER)),
        "User" => {
            let (name, _) = PEOPLE.get(path[2].parse::<usize>().ok()?)?;
            let mut user = user(name);
            user["bot"] = name.ends_with("[bot]").into();
            one(user)
        }
        "Members" => paged(members(&parameters(request, "user_ids[]"))),
        "FileText" => {
            let commit = parameters(request, "ref").pop()?;
            Some(Response {
                status: 200,
                headers: "Content-Type: text/plain\r\n".into(),
                body: state.file(&commit, &decoded(path[5]))?,
            })
        }
        "PullRequestForBranch" => {
            let is_wanted = parameters(request, "source_branch") == ["feature"];
            paged(Vec::from_iter(merge_request(state).filter(|_| is_wanted)))
        }
        "Overview" => one(merge_request(state)?),
        "Versions" => {
            let refs = positions::diff_refs(state, &state.head());
            one(json!([{
                "base_commit_sha": refs["base_sha"], "start_commit_sha": refs["start_sha"],
                "head_commit_sha": refs["head_sha"],
            }]))
        }
        "Files" if number(request, "per_page") > Some(30) => Some(Response::refusal(500, "Error")),
        "Files" => {
            let file = |path: &String| {
                let (old_path, diff) = (state.old_name(path), state.shown_patch(path));
                json!({ "old_path": old_path, "new_path": path, "diff": diff })
            };
            paged(state.changed_files().iter().map(file).collect())
        }
        "Threads" => paged(notes::discussions(state)),
        "Reviews" => paged(reviewers(state)),
        "Approvals" => {
            let mut approvers = reviewers(state);
            approvers.retain(|it| it["state"] == "approved");
            one(json!({ "approved_by": approvers }))
        }
        _ => None,
    }
}

fn change(
    state: &mut State,
    operation: &str,
    path: &[&str],
    input: &Value,
) -> Result<Value, Response> {
    let body = input["body"].as_str().map(|it| run_commands(state, it));
    let body = body.ok_or_else(|| Response::json(400, json!({ "error": "body is missing" })));
    let is_named = |id: &str| path.get(6) == Some(&id);
    let thread = state.threads.iter().position(|it| is_named(&it.id));
    let thread = thread.ok_or_else(not_found);
    let opinion = opinion_of(state, VIEWER);
    match operation {
        "AddThread" => {
            let (path, lines) = positions::checked(state, &input["position"])?;
            let review = state.review(VIEWER, "COMMENTED", "");
            state.add_thread(&review, &path, lines, &body?);
        }
        "Reply" => drop(state.reply(thread?, VIEWER, &body?)),
        "EditComment" => {
            let thread = thread?;
            let mut comments = state.threads[thread].comments.iter();
            let at = comments.position(|it| notes::number_in(&it.id).to_string() == path[8]);
            let at = at.ok_or_else(not_found)?;
            if state.review_of(&state.threads[thread].comments[at]).author != VIEWER {
                return Err(Response::refusal(403, "403 Forbidden"));
            }
            state.threads[thread].comments[at].body = body?;
        }
        "Resolve" => state.threads[thread?].is_resolved = input["resolved"] == true,
        // The note is kept with the opinion before it, so that it prints as on GitHub.
        "SubmitReview" => match state.reviews.last_mut() {
            Some(last) if last.author == VIEWER && last.body.is_empty() => last.body = body?,
            _ => drop(state.review(VIEWER, "COMMENTED", &body?)),
        },
        "Approve" if input["sha"] != state.head() => return Err(Response::refusal(409, "Moved")),
        "Approve" if opinion == "approved" || !state.takes_verdicts => {
            return Err(Response::refusal(401, "401 Unauthorized"));
        }
        "Approve" => drop(state.review(VIEWER, "APPROVED", "")),
        "Unapprove" if opinion != "approved" => return Err(not_found()),
        "Unapprove" => drop(state.review(VIEWER, "DISMISSED", "")),
        "RequestChanges" => {
            let is_it = input["variables"] == json!({ "project": PROJECT, "number": "12" });
            let error = (!is_it || !state.takes_verdicts).then_some("Reviewer not found");
            if error.is_none() && opinion != "requested_changes" {
                state.review(VIEWER, "CHANGES_REQUESTED", "");
            }
            let payload = json!({ "errors": Vec::from_iter(error) });
            return Ok(json!({ "data": { "mergeRequestRequestChanges": payload } }));
        }
        _ => return Err(not_found()),
    }
    Ok(json!({}))
}

/// Returns what is left of a note once its quick actions have been run.
fn run_commands(state: &mut State, body: &str) -> String {
    let code_or_command = Regex::new(r"(?ims)^```.+?\n```$|^/(close|merge|approve)\b[^\n]*\n?");
    let (body, code_or_command) = (body.replace('\r', ""), code_or_command.unwrap());
    let left = code_or_command.replace_all(&body, |found: &regex::Captures| match found.get(1) {
        Some(command) => {
            state.commands_run.push(command.as_str().into());
            String::new()
        }
        None => found[0].to_owned(),
    });
    left.trim_end().into()
}

fn merge_request(state: &State) -> Option<Value> {
    let author = state.author?;
    let refs = state
        .has_diff_refs
        .then(|| positions::diff_refs(state, &state.head()));
    let reviewers = Vec::from_iter(reviewers(state).iter().map(|it| it["user"].clone()));
    Some(json!({
        "id": 1012, "iid": 12, "project_id": PROJECT_ID, "target_project_id": PROJECT_ID,
        "source_project_id": if state.fork_owner.is_some() { 8 } else { PROJECT_ID },
        "title": "Add notes", "description": "They are kept for a week.",
        "state": if state.progress == "open" { "opened" } else { state.progress },
        "author": user(author), "reviewers": reviewers, "diff_refs": refs,
        "source_branch": "feature", "target_branch": "main",
        "web_url": format!("http://{HOST}/{PROJECT}/-/merge_requests/12"),
    }))
}

fn members(ids: &[String]) -> Vec<Value> {
    let mut members = Vec::new();
    for (id, (name, level)) in PEOPLE.into_iter().enumerate() {
        if level > 0 && ids.contains(&id.to_string()) {
            let membership = if name == "awaiting" { name } else { "active" };
            members.push(json!({
                "id": id, "access_level": level, "state": "active", "membership_state": membership,
            }));
        }
    }
    members
}

fn reviewers(state: &State) -> Vec<Value> {
    let opinions = PEOPLE
        .iter()
        .map(|(name, _)| (name, opinion_of(state, name)));
    let given = opinions.filter(|(_, opinion)| *opinion != "unreviewed");
    Vec::from_iter(given.map(|(name, opinion)| json!({ "user": user(name), "state": opinion })))
}

fn opinion_of(state: &State, name: &str) -> &'static str {
    let mut reviews = state.reviews.iter().rev().filter(|it| it.author == name);
    let newest = reviews.find_map(|review| match review.state.as_str() {
        "APPROVED" => Some("approved"),
        "CHANGES_REQUESTED" => Some("requested_changes"),
        "DISMISSED" => Some("unapproved"),
        _ => None,
    });
    newest.unwrap_or("unreviewed")
}

fn user(name: &str) -> Value {
    let id = PEOPLE.iter().position(|(other, _)| *other == name).unwrap();
    json!({ "id": id, "username": name.trim_end_matches("[bot]") })
}

fn page(state: &State, request: &Request, items: Vec<Value>) -> Response {
    let size = number(request, "per_page")
        .unwrap_or(20)
        .min(state.page_size);
    let number = number(request, "page").unwrap_or(1);
    let mut pages = items.chunks(size).skip(number - 1);
    let response = Response::json(200, pages.next().unwrap_or_default().into());
    let next = pages.next().map(|_| (number + 1).to_string());
    response.with_header("X-Next-Page", &next.unwrap_or_default())
}

/// The parts of the path after `/api/`.
fn path_of(request: &Request) -> Vec<&str> {
    let path = request.target.split('?').next().unwrap();
    path.split('/').skip(2).collect()
}

fn parameters(request: &Request, name: &str) -> Vec<String> {
    let pairs = request.target.split(['?', '&']).skip(1);
    let pairs = pairs.filter_map(|pair| pair.split_once('='));
    let named = pairs.filter(|(key, _)| decoded(key) == name);
    named.map(|(_, value)| decoded(value)).collect()
}

fn number(request: &Request, name: &str) -> Option<usize> {
    parameters(request, name).pop()?.parse().ok()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8().unwrap().into()
}

fn not_found() -> Response {
    Response::refusal(404, "404 Not Found")
}
