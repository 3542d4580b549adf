//! The state's threads and reviews as GitLab's discussions.

use regex::Regex;
use serde_json::{Value, json};

use super::{positions, user};
use crate::harness::forge::state::{State, Thread};

pub fn discussions(state: &State) -> Vec<Value> {
    let remark = |id: &str, note| json!({ "id": id, "individual_note": true, "notes": [note] });
    let mut all = vec![remark("pushed", system_note("added 1 commit"))];
    for review in &state.reviews {
        if review.state != "PENDING" && !review.body.is_empty() {
            let note = note(&review.id, &review.author, &review.body);
            all.push(remark(&review.id, note));
        }
    }
    all.extend(state.threads.iter().map(|it| discussion(state, it)));
    all
}

/// GitLab's id for `comment_7` is 7.
pub fn number_in(id: &str) -> u64 {
    id.rsplit('_').next().unwrap().parse().unwrap()
}

fn discussion(state: &State, thread: &Thread) -> Value {
    let (position, is_outdated) = positions::of_thread(state, thread);
    let mut notes = Vec::new();
    for comment in &thread.comments {
        let mut note = note(&comment.id, &state.review_of(comment).author, &comment.body);
        note["resolvable"] = true.into();
        note["resolved"] = thread.is_resolved.into();
        note["confidential"] = thread.is_internal.into();
        note["position"] = position.clone();
        note["suggestions"] = suggestions(state, thread, &comment.body).into();
        notes.push(note);
    }
    if is_outdated {
        notes.push(system_note("changed this line in version 2 of the diff"));
    }
    json!({ "id": thread.id, "individual_note": false, "notes": notes })
}

fn note(id: &str, author: &str, body: &str) -> Value {
    json!({
        "id": number_in(id), "body": body, "author": user(author), "system": false,
        "created_at": "2026-01-02T01:00:00.000+01:00", "updated_at": "2026-01-03T00:00:00.000Z",
        "resolvable": false,
    })
}

fn system_note(body: &str) -> Value {
    let mut note = note("0", "bo", body);
    note["system"] = true.into();
    note
}

/// A suggestion counts from the comment's last line, whatever the comment's range is.
fn suggestions(state: &State, thread: &Thread, body: &str) -> Vec<Value> {
    let Some(lines) = thread.lines.as_ref().filter(|it| it.side == "RIGHT") else {
        return Vec::new();
    };
    let opening = Regex::new(r"(?mR)^```suggestion(?::-(\d+)\+(\d+))?$").unwrap();
    let suggestion = |found: regex::Captures| {
        let count = |group| {
            found
                .get(group)
                .map_or(0, |it| it.as_str().parse().unwrap())
        };
        let (above, below): (usize, usize) = (count(1), count(2));
        let text = state.file(&thread.commit, &thread.path).unwrap();
        let replaced = text.split_inclusive('\n').take(lines.last as usize + below);
        let replaced = replaced.skip((lines.last as usize).saturating_sub(above + 1));
        json!({ "from_content": String::from_iter(replaced) })
    };
    opening.captures_iter(body).map(suggestion).collect()
}
