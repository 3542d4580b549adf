//! Where a thread is: the positions that GitLab gives, and those that it takes.

use serde_json::{Value, json};

use crate::harness::forge::server::Response;
use crate::harness::forge::state::{Lines, State, Thread};

/// A line of a diff that shows the whole file.
struct Row {
    old_line: Option<u64>,
    new_line: Option<u64>,
    line_code: String,
    text: String,
}

pub fn diff_refs(state: &State, head: &str) -> Value {
    let base = state.origin.git(&format!("merge-base main {head}"));
    json!({ "base_sha": base, "start_sha": state.base(), "head_sha": head })
}

/// Also says whether the thread is outdated. One whose line is still there is moved to the new
/// head, while its range keeps the numbers from before.
pub fn of_thread(state: &State, thread: &Thread) -> (Value, bool) {
    if thread.path.is_empty() {
        return (Value::Null, false);
    }
    let position_in = |commit: &str, kind: &str| {
        let mut position = diff_refs(state, commit);
        position["position_type"] = kind.into();
        position["old_path"] = state.old_name(&thread.path).into();
        position["new_path"] = thread.path.as_str().into();
        position
    };
    let Some(lines) = &thread.lines else {
        return (position_in(&state.head(), "file"), false);
    };
    let then = rows(state, &thread.commit, &thread.path);
    let row_at = |line| then.iter().find(|row| row.on(&lines.side) == Some(line));
    let (first, last) = (row_at(lines.first).unwrap(), row_at(lines.last).unwrap());
    let now = rows(state, &state.head(), &thread.path);
    let moved = now.iter().find(|row| row.text == last.text);
    let (commit, row) = moved.map_or((thread.commit.clone(), last), |row| (state.head(), row));
    let mut position = position_in(&commit, "text");
    position["old_line"] = row.old_line.into();
    position["new_line"] = row.new_line.into();
    position["line_range"] = json!({ "start": first.as_range_end(), "end": last.as_range_end() });
    (position, moved.is_none())
}

/// The path and the lines of a new thread's position, if GitLab takes that.
pub fn checked(state: &State, position: &Value) -> Result<(String, Option<Lines>), Response> {
    if position.is_null() {
        return Ok((String::new(), None));
    }
    let refusal = || Response::refusal(400, r#"Note {:line_code=>["must be a valid line code"]}"#);
    let path = position["new_path"].as_str().ok_or_else(refusal)?;
    let refs = diff_refs(state, &state.head());
    let mut refs = refs.as_object().unwrap().iter();
    let is_in_diff = refs.all(|(key, commit)| position[key] == *commit)
        && position["old_path"] == state.old_name(path)
        && state.changed_files().iter().any(|it| it == path)
        && state.too_large != Some(path);
    if !is_in_diff {
        return Err(refusal());
    }
    if position["position_type"] == "file" {
        return Ok((path.into(), None));
    }
    let lines = lines_of(&rows(state, &state.head(), path), position);
    let lines = lines.filter(|it| Some(it.last) != state.refused_line);
    Ok((path.into(), Some(lines.ok_or_else(refusal)?)))
}

/// A line is named by all the numbers that it has, and a range's ends also by their codes.
fn lines_of(rows: &[Row], position: &Value) -> Option<Lines> {
    let numbers = (position["old_line"].as_u64(), position["new_line"].as_u64());
    let last = rows
        .iter()
        .find(|it| (it.old_line, it.new_line) == numbers)?;
    let range = &position["line_range"];
    let is_start = |row: &&Row| range["start"] == row.as_range_end();
    let first = match range.is_null() {
        true => last,
        false if range["end"] == last.as_range_end() => rows.iter().find(is_start)?,
        false => return None,
    };
    let is_new = first.new_line.is_some() && last.new_line.is_some();
    let side = if is_new { "RIGHT" } else { "LEFT" };
    Some(Lines {
        side: side.into(),
        first: first.on(side)?,
        last: last.on(side)?,
    })
}

fn rows(state: &State, commit: &str, path: &str) -> Vec<Row> {
    let hash = sha1_smol::Sha1::from(path).digest();
    let patch = state.patch_with_context(commit, path, 100_000);
    let (mut old, mut new) = (u64::from(!patch.starts_with("@@ -0,0")), 1);
    let mut rows = Vec::new();
    for line in patch.lines().skip(1) {
        let (is_old, is_new) = (!line.starts_with('+'), !line.starts_with('-'));
        rows.push(Row {
            old_line: is_old.then_some(old),
            new_line: is_new.then_some(new),
            line_code: format!("{hash}_{old}_{new}"),
            text: line.into(),
        });
        old += u64::from(is_old);
        new += u64::from(is_new);
    }
    rows
}

impl Row {
    fn on(&self, side: &str) -> Option<u64> {
        match side {
            "LEFT" => self.old_line,
            _ => self.new_line,
        }
    }

    fn as_range_end(&self) -> Value {
        let mut end = json!({
            "line_code": self.line_code, "old_line": self.old_line, "new_line": self.new_line,
            "type": if self.old_line.is_none() { "new" } else { "old" },
        });
        end.as_object_mut().unwrap().retain(|_, it| !it.is_null());
        end
    }
}
