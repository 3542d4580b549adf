//! Giving back the space of closed reviews.

use std::fs;

use rusqlite::Connection;

use crate::harness::*;

const KIB: u64 = 1 << 10;

/// A repository whose review 1 was accepted in its second round, and the id of one annotation.
fn accepted() -> (Sandbox, String) {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(9));
    repo.write("b.py", "x = 1\n# REVIEW: marker\n");
    repo.write("large.txt", noise(400_000, 1));
    repo.run("annotate large.txt:2000-2002 -m note");
    repo.run("annotate large.txt -m whole");
    let small = repo.run("annotate a.rs:2 -m small");
    repo.run("score large.txt:3000 4");
    repo.run("submit --verdict revise");
    repo.write("large.txt", format!("top\n{}", repo.read("large.txt")));
    repo.run(&format!("reply {small} -m done --addressed"));
    repo.run("reviewed .");
    repo.run("submit --verdict accept");
    (repo, small)
}

/// Of the store, its log and everything else beside it.
fn bytes_stored(repo: &Sandbox) -> u64 {
    let files = fs::read_dir(repo.store().parent().unwrap()).unwrap();
    files.map(|it| it.unwrap().metadata().unwrap().len()).sum()
}

/// Each table takes a page or more, however little it holds.
fn bytes_of_new_store() -> u64 {
    let repo = Sandbox::repo(&[]);
    repo.run("start");
    fs::metadata(repo.store()).unwrap().len()
}

#[test]
fn a_pruned_review_reads_the_same_from_a_smaller_store() {
    let (repo, id) = accepted();
    let read = || {
        let reads = ["list", "summary", "rounds", &format!("show {id}")];
        let mut answers = reads.map(|args| repo.json(&format!("--review 1 {args}")));
        // An export says when it was made.
        answers[1]["timestamp"].take();
        answers
    };
    let before = read();
    assert!(bytes_stored(&repo) > 700 * KIB);
    // While another program has the store open, SQLite does not remove its log.
    let other = Connection::open(repo.store()).unwrap();
    other.execute_batch("UPDATE reviews SET id = id").unwrap();

    let said = repo.run("prune --all");
    assert!(
        said.starts_with("Pruned 1 closed review and freed "),
        "{said}"
    );
    // SQLite keeps 32 KiB beside a store that is open.
    assert!(bytes_stored(&repo) < bytes_of_new_store() + (32 + 20) * KIB);
    assert_eq!(read(), before);
    assert!(repo.run("prune --all").contains("freed 0 KiB"));
    assert_eq!(read(), before);
}

#[test]
fn what_is_left_of_a_large_text_is_not_taken_for_evidence() {
    let (repo, _) = accepted();
    repo.run("prune --all");
    let listed = repo.json("--review 1 list");
    let mut comments = listed.as_array().unwrap().iter();
    let id = &comments.find(|it| it["text"] == "note").unwrap()["id"];
    let shown = repo.json(&format!("--review 1 show {id}"));
    assert_eq!(shown["hunks"], serde_json::json!([]));
    assert_eq!(shown["note"], "the file's text from then was pruned");
}

#[test]
fn without_all_only_reviews_closed_over_30_days_ago_are_pruned() {
    let (repo, _) = accepted();
    for (days, said) in [(29, "Nothing to prune"), (31, "Pruned 1 closed review")] {
        let sql = "UPDATE reviews SET closed_at = strftime('%FT%TZ', 'now', ? || ' days')";
        let store = Connection::open(repo.store()).unwrap();
        store.execute(sql, [-days]).unwrap();
        drop(store);
        assert!(repo.run("prune").starts_with(said));
        assert_eq!(bytes_stored(&repo) < 250 * KIB, days > 30);
    }
}

#[test]
fn the_latest_accept_still_says_which_files_are_unchanged() {
    let (repo, _) = accepted();
    repo.run("prune --all");
    assert_eq!(repo.run("diff --since read"), "");
    repo.replace("a.rs", "input_2", "limit");
    for since in ["read", "round"] {
        let files = &repo.json(&format!("diff --since {since}"))["files"];
        assert_eq!(pick(files, "path"), ["a.rs"]);
    }

    repo.run("submit --verdict accept");
    repo.run("prune --all");
    assert_eq!(repo.run("diff --since read"), "");
    repo.refuses("--review 1 diff --since round", "were pruned");
}

#[test]
fn what_an_open_review_needs_is_kept() {
    let (repo, _) = accepted();
    repo.run("annotate large.txt:4000 -m open");
    repo.replace("a.rs", "input_2", "limit");
    let read = || ["list", "diff --since read", "diff --since round"].map(|args| repo.json(args));
    for step in ["start", "submit --verdict revise", "reviewed b.py"] {
        repo.run(step);
        repo.replace("a.rs", "input", "given");
        let before = read();
        repo.run("prune --all");
        assert_eq!(read(), before, "after {step}");
    }
}

#[test]
fn with_no_store_it_makes_none() {
    let repo = Sandbox::repo(&[]);
    assert!(repo.run("prune --all").starts_with("Nothing to prune"));
    assert!(!repo.store().exists());
}
