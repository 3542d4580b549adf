//! The store under strain.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::sync::atomic::{AtomicUsize, Ordering};

use review_summary::comments::annotate::{About, Annotate};
use review_summary::model::RelPath;
use review_summary::review::context::{Caller, Context};
use review_summary::review::request::Request;
use review_summary::workspace::Workspace;
use rusqlite::Connection;

use crate::harness::*;

/// The id of the user `nobody`.
const NOBODY: u32 = 65534;

fn annotated() -> Sandbox {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", "x = 1\n# REVIEW: marker\n");
    repo.run("annotate a.py:1 -m note");
    repo
}

fn count(repo: &Sandbox, table: &str) -> u32 {
    Connection::open(repo.store())
        .unwrap()
        .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
            row.get(0)
        })
        .unwrap()
}

#[test]
fn a_corrupt_or_newer_store_is_left_untouched_and_markers_keep_working() {
    let garbage = |repo: &Sandbox| fs::write(repo.store(), "not a database ".repeat(99)).unwrap();
    let empty = |repo: &Sandbox| fs::write(repo.store(), "").unwrap();
    let newer = |repo: &Sandbox| {
        Connection::open(repo.store())
            .unwrap()
            .pragma_update(None, "user_version", 99)
            .unwrap()
    };
    fn cut_off<const BYTES: usize>(repo: &Sandbox) {
        let whole = fs::read(repo.store()).unwrap();
        fs::write(repo.store(), &whole[..whole.len() - BYTES]).unwrap();
    }
    for (damage, reason) in [
        (garbage as fn(&Sandbox), "is corrupt"),
        (empty, "is corrupt"),
        (cut_off::<1>, "is corrupt"),
        (cut_off::<4000>, "is corrupt"),
        (cut_off::<4096>, "is corrupt"),
        (newer, "newer review-summary"),
    ] {
        let repo = annotated();
        damage(&repo);
        let before = fs::read(repo.store()).unwrap();
        for args in [
            "summary",
            "annotate -m more",
            "check",
            "submit --verdict accept",
            "show unknown",
        ] {
            repo.refuses(args, reason);
        }
        assert!(String::from_utf8_lossy(&repo.output("list").stderr).contains(reason));
        repo.run(&format!("resolve {}", repo.listed("id")[0]));
        assert_eq!(repo.listed("text status"), ["marker resolved"]);
        assert_eq!(fs::read(repo.store()).unwrap(), before);
    }
}

#[test]
fn a_read_only_git_folder_can_be_read_and_a_write_names_the_remedy() {
    for repo in [annotated(), Sandbox::repo(&[])] {
        let expected = repo.run("list");
        let [list, summary, write] =
            ["list", "summary", "annotate -m more"].map(|it| repo.output_with_read_only_git(it));
        assert_eq!(String::from_utf8_lossy(&list.stdout).trim_end(), expected);
        assert_eq!(String::from_utf8_lossy(&list.stderr), "");
        assert!(summary.status.success());
        assert!(
            write.status.code() == Some(2)
                && String::from_utf8_lossy(&write.stderr).contains("use the MCP server"),
            "{write:?}"
        );
    }
}

#[test]
fn a_write_that_does_not_fit_gives_a_clear_error_and_loses_nothing() {
    let repo = annotated();
    repo.write("big.rs", noise(2 << 20, 1));
    let capped = "trap '' XFSZ; ulimit -f 500; exec \"$0\" annotate big.rs:1 -m more";
    let output = repo
        .program("sh")
        .args(["-c", capped, BINARY])
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("disk full"),
        "{output:?}"
    );
    assert_eq!(repo.listed("text"), ["note", "marker"]);
}

#[test]
fn a_text_is_stored_once_and_removed_when_nothing_refers_to_it() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(3)), ("b.rs", &numbered(4))]);
    let id = repo.run("annotate a.rs:1 -m note");
    repo.run("score a.rs:2 3");
    repo.run("score b.rs:2 3");
    assert_eq!(count(&repo, "blobs"), 2);
    repo.run("score a.rs:2 0");
    repo.run("score b.rs:2 0");
    assert_eq!(count(&repo, "blobs"), 1);
    repo.run(&format!("delete {id}"));
    repo.run("submit --verdict revise");
    assert_eq!((count(&repo, "blobs"), count(&repo, "annotations")), (0, 0));
}

#[test]
fn a_reader_that_cannot_write_is_right_beside_a_busy_writer() {
    let repo = annotated();
    let is_root = fs::metadata(&repo.home).unwrap().uid() == 0;
    // This leaves a copy of the binary that anyone can run.
    repo.output_with_read_only_git("list");
    // Only root can read as one user while it writes as another. Anyone else writes through a
    // connection that was opened before the store became read-only.
    let workspace = Workspace::holding(&repo.root, &repo.root).unwrap();
    let kept_open = Context::new(workspace, Caller::default());
    let chmod = |mode| {
        assert_succeeds(
            repo.program("chmod")
                .args(["-R", mode, ".git/review-summary"]),
        )
    };
    if !is_root {
        kept_open.store_for_writing().unwrap();
        chmod("a-w");
    }
    let write = || {
        if is_root {
            repo.run("annotate b.txt -m more");
            return;
        }
        let annotate = Annotate {
            path: RelPath::new("b.txt").ok(),
            about: About::File,
            text: "more".into(),
            category: None,
            severity: None,
            private: false,
        };
        annotate.answer(&kept_open).unwrap();
    };
    let written = AtomicUsize::new(0);
    let read = || {
        for _ in 0..100 {
            let at_least = written.load(Ordering::SeqCst);
            let mut reader = repo.program(repo.home.join("binary"));
            if is_root {
                reader.uid(NOBODY);
            }
            let output = reader.arg("list").output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stderr), "");
            let listed = String::from_utf8_lossy(&output.stdout);
            let found = listed.matches("more").count();
            let at_most = written.load(Ordering::SeqCst) + 1;
            assert!(
                (at_least..=at_most).contains(&found),
                "{found} of {at_least}"
            );
        }
    };
    std::thread::scope(|scope| {
        let reader = scope.spawn(read);
        while !reader.is_finished() {
            let count = written.load(Ordering::SeqCst);
            repo.write("b.txt", noise(2000, count as u64));
            write();
            written.fetch_add(1, Ordering::SeqCst);
        }
    });
    chmod("u+w");
}

#[test]
fn a_text_is_stored_compressed_and_damage_to_it_is_noticed() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(20_000))]);
    repo.run("annotate a.rs:7 -m note");
    assert_eq!(repo.listed("quote"), ["let value_7 = compute_7(input_7);"]);
    let stored = count(&repo, "blobs WHERE length(content) < size / 3");
    assert_eq!(stored, 1);

    let damage = "UPDATE blobs SET content = substr(content, 1, 999)";
    let store = Connection::open(repo.store()).unwrap();
    store.execute_batch(damage).unwrap();
    repo.refuses("summary", "a file's text is damaged");
}
