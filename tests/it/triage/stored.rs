//! Triages that a release stored in format 1.
//!
//! For each, `tests/triage-states/` has the state from the store, and what that release's
//! `triage show --format json` printed for it. These files never change.

use std::fs;

use review_summary::triage::Triage;
use rusqlite::Connection;
use serde_json::Value;

use crate::harness::*;

/// Between them they have every step, every stage of a theme, and a journal.
const STATES: [&str; 9] = [
    "clarify",
    "clarified",
    "format",
    "themes",
    "files",
    "proposals",
    "chosen",
    "half-applied",
    "done",
];

fn fixture(name: &str, kind: &str) -> Value {
    let path = project_file(&format!("tests/triage-states/{name}.{kind}.json"));
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A repository whose format 1 store has this state as its only triage.
fn repo_with(state: &Value) -> Sandbox {
    let repo = Sandbox::repo(&[("notes.txt", "")]);
    fs::create_dir(repo.store().parent().unwrap()).unwrap();
    fs::copy(project_file("tests/stores/v1.sqlite3"), repo.store()).unwrap();
    let store = Connection::open(repo.store()).unwrap();
    store.execute("DELETE FROM triages", []).unwrap();
    let insert = "INSERT INTO triages VALUES (1, 'main-worktree', 1, '', '2026-01-01', ?)";
    store.execute(insert, [state.to_string()]).unwrap();
    repo
}

#[test]
fn a_format_1_triage_is_shown_as_its_release_showed_it_at_every_step() {
    for name in STATES {
        let repo = repo_with(&fixture(name, "stored"));
        assert_eq!(repo.json("triage show"), fixture(name, "shown"), "{name}");
    }
}

#[test]
fn a_format_1_journal_is_undone() {
    let repo = repo_with(&fixture("half-applied", "stored"));
    let before = super::EXPORT;
    repo.write("app/export.py", before.replace("[:1]", ""));
    repo.write("app/pages.py", "PAGES = 0\n");
    repo.run("triage show");
    assert_eq!(repo.read("app/export.py"), before);
    assert!(!repo.root.join("app/pages.py").exists());
}

/// `triage show` leaves parts of a state out, and a renamed optional field would be lost silently.
#[test]
fn the_stored_shape_is_still_that_of_format_1() {
    for name in STATES {
        let stored = fixture(name, "stored");
        let triage: Triage = serde_json::from_value(stored.clone()).expect(name);
        assert_eq!(serde_json::to_value(triage).unwrap(), stored, "{name}");
    }
}

#[test]
fn a_format_1_triage_goes_on_to_its_edits() {
    let repo = repo_with(&fixture("files", "stored"));
    for (path, text) in super::FILES {
        repo.write(path, text);
    }
    let answer = |answer: Value| {
        repo.write("../answer", answer.to_string());
        repo.run("triage answer ../answer --allow-untested");
    };
    answer(super::need(&["charge"], &[]));
    answer(super::options(super::modify("app/export.py")));
    repo.run("triage choose 1:A");
    answer(super::fix());
    assert_eq!(
        repo.read("app/export.py"),
        super::EXPORT.replace("[:1]", "")
    );
}
