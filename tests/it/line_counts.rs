//! The summary's line counts and its unread total.

use crate::harness::*;

/// The summary's totals, whose count of reviewed files must be the export's.
#[track_caller]
fn check(repo: &Sandbox, files: &str, lines: &str) {
    let text = repo.run("summary");
    assert!(
        text.contains(&format!("{files} files reviewed\n{lines}\n")),
        "{text}"
    );
    let totals = &repo.json("summary")["summary"];
    let exported = format!("{}/{}", totals["files_reviewed"], totals["files_total"]);
    assert_eq!(exported, files);
}

#[test]
fn the_unread_total_follows_marks_markers_and_later_edits() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9)), ("gone", "1\n2\n"), ("c.rs", "c\n")]);
    repo.replace("a.rs", "input_2", "two");
    repo.replace("a.rs", "input_8", "eight");
    repo.git("rm -q gone");
    repo.write("new.rs", "a\n// REVIEW: why\nb\n");
    repo.write("c.rs", "c\n// REVIEW: only a marker\n");
    repo.write("image", "\0");
    check(&repo, "1/5", "+6 -4 · 8 lines unread");

    repo.run("reviewed a.rs:2 new.rs image");
    check(&repo, "3/5", "+6 -4 · 4 lines unread");
    repo.run("reviewed .");
    check(&repo, "5/5", "+6 -4 · 0 lines unread");

    repo.write("a.rs", numbered(9));
    repo.git("add new.rs");
    repo.git("mv new.rs moved.rs");
    check(&repo, "4/5", "+4 -2 · 4 lines unread");
}

#[test]
fn an_accept_does_not_make_lines_look_read() {
    let repo = Sandbox::repo(&[("a", "1\n")]);
    repo.write("a", "2\n");
    repo.run("submit --verdict accept");
    check(&repo, "0/1", "+1 -1 · 2 lines unread");
}
