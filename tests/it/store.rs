//! The store under strain.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use rusqlite::Connection;

use crate::harness::*;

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
fn eight_writers_and_five_hundred_kills_lose_no_acknowledged_write() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(50))]);
    let kills = AtomicUsize::new(0);
    let write = |seed| {
        let (mut random, started) = (fastrand::Rng::with_seed(seed), Instant::now());
        let mut acknowledged = vec![repo.run("annotate a.rs:1 -m first")];
        // Kills are spread over the time that a write takes on this machine, under this load.
        let mut span = started.elapsed();
        while kills.load(Ordering::Relaxed) < 500 {
            let mut writer = repo
                .command("annotate a.rs:2 -m next")
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            std::thread::sleep(span.mul_f64(random.f64()));
            writer.kill().unwrap();
            let output = writer.wait_with_output().unwrap();
            assert!(
                matches!(output.status.code(), None | Some(0)),
                "{}",
                output.status
            );
            kills.fetch_add(
                usize::from(output.status.code().is_none()),
                Ordering::Relaxed,
            );
            span = span.mul_f64(if output.status.success() { 0.9 } else { 1.05 });
            acknowledged.extend(
                String::from_utf8(output.stdout)
                    .unwrap()
                    .lines()
                    .map(String::from),
            );
        }
        acknowledged
    };
    let acknowledged = std::thread::scope(|scope| {
        let writers: Vec<_> = (0..8)
            .map(|seed| scope.spawn(move || write(seed)))
            .collect();
        writers
            .into_iter()
            .flat_map(|writer| writer.join().unwrap())
            .collect::<Vec<_>>()
    });
    let stored = repo.listed("id");
    assert!(acknowledged.len() > 8 && acknowledged.iter().all(|id| stored.contains(id)));
    assert_eq!(
        (
            count(&repo, "reviews"),
            count(
                &repo,
                "pragma_integrity_check WHERE integrity_check != 'ok'"
            )
        ),
        (1, 0)
    );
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
    for (damage, reason) in [
        (garbage as fn(&Sandbox), "is corrupt"),
        (empty, "is corrupt"),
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
        repo.git("config --global safe.directory '*'");
        fs::copy(BINARY, repo.home.join("binary")).unwrap();
        let chmod = |mode: &str, path| {
            assert!(
                repo.program("chmod")
                    .args(["-R", mode])
                    .arg(path)
                    .status()
                    .unwrap()
                    .success()
            )
        };
        chmod("a+rX", repo.home.clone());
        chmod("a-w", repo.root.join(".git"));
        let run = |args: &[&str]| {
            let mut command = repo.program(repo.home.join("binary"));
            // Permissions do not stop root.
            if fs::metadata(&repo.home).unwrap().uid() == 0 {
                command.uid(65534);
            }
            command.args(args);
            // Another test's fork can hold the fresh copy open for a moment.
            eventually(|| command.output().map_err(|error| error.to_string()))
        };
        let (list, summary, write) = (
            run(&["list"]),
            run(&["summary"]),
            run(&["annotate", "-m", "more"]),
        );
        chmod("u+w", repo.root.join(".git"));
        assert_eq!(
            (
                String::from_utf8_lossy(&list.stdout).trim_end(),
                &list.stderr[..]
            ),
            (&*expected, &b""[..])
        );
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
    repo.write("big.rs", numbered(50_000));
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

/// The files that the fixtures were left with. There is no commit, so no id in a fixture depends on a repository.
fn fixture_project() -> Sandbox {
    let repo = Sandbox::folder();
    repo.git("init -q");
    repo.write("a.rs", numbered(6).replace("input_2", "input_2, limit"));
    repo.write("b.py", "x = 1\n# REVIEW(@ada): marker\n");
    repo
}

/// A store with something in every table.
fn filled() -> Sandbox {
    let repo = fixture_project();
    repo.write("a.rs", numbered(6));
    let id = repo.run("annotate a.rs:2 -m line --category bug --severity critical");
    let whole = repo.run("annotate a.rs -m file --category question");
    for args in [
        "annotate a.rs:4-5 -m range",
        "annotate -m review",
        "score a.rs:1 5",
        "score a.rs:3-4 2",
        "reviewed b.py",
    ] {
        repo.run(args);
    }
    repo.run("submit --verdict reject -m first");
    repo.replace("a.rs", "input_2", "input_2, limit");
    repo.run(&format!("reply {id} -m done --addressed --author bo"));
    repo.run(&format!("reopen {id}"));
    repo.run(&format!("resolve {whole}"));
    repo.run("submit --verdict revise -m second");
    repo.run(&format!("reply {id} -m again --addressed --author bo"));
    repo.run(&format!(
        "delete {}",
        repo.run("annotate a.rs:6 -m deleted")
    ));
    repo.write(
        "../feedback.csv",
        "text\nThe PDF export stops after one page\nExport to PDF is missing pages\n",
    );
    repo.run("triage start ../feedback.csv --text-column text");
    repo
}

/// After adding a migration, run this with `UPDATE_EXPECT=1` to write the new fixture.
#[test]
fn the_current_format_has_a_fixture_with_the_same_tables() {
    let describe = |repo: &Sandbox| -> (u32, String) {
        let sql = "SELECT user_version, group_concat(sql, ';' ORDER BY name) FROM pragma_user_version, sqlite_schema";
        Connection::open(repo.store())
            .unwrap()
            .query_row(sql, [], |row| row.try_into())
            .unwrap()
    };
    let repo = filled();
    let fixture = project_file(&format!("tests/stores/v{}.sqlite3", describe(&repo).0));
    if !fixture.exists() && std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::copy(repo.store(), &fixture).unwrap();
    }
    assert_eq!(describe(&with_store(&fixture)), describe(&repo));
}

fn with_store(fixture: &Path) -> Sandbox {
    let repo = fixture_project();
    repo.write(
        ".git/review-summary/store.sqlite3",
        fs::read(fixture).unwrap(),
    );
    repo
}

#[test]
fn a_store_of_each_format_reads_back_and_can_be_written() {
    let fixtures: Vec<_> = fs::read_dir(project_file("tests/stores"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!fixtures.is_empty());
    for repo in fixtures.iter().map(|fixture| with_store(fixture)) {
        let export = repo.json("summary");
        let comments = [
            "review null null null ada Suggestion Minor open null null",
            "file a.rs null null ada Question Minor resolved null null",
            "line a.rs 2 2 ada Bug Critical addressed edited unchanged",
            "range a.rs 4 5 ada Suggestion Minor open unchanged null",
            "marker b.py 2 2 ada null null open null null",
        ];
        assert_eq!(
            pick(
                &export["comments"],
                "text path line end_line author category severity status code flag"
            ),
            comments
        );
        assert_eq!(
            export["comments"][2]["quote"],
            "let value_2 = compute_2(input_2);"
        );
        assert_eq!(
            pick(&export["comments"][2]["replies"], "author text"),
            ["bo done", "bo again"]
        );
        assert_eq!(
            pick(&export["scores"], "path line end_line score"),
            ["a.rs 1 1 5", "a.rs 3 4 2"]
        );
        assert_eq!(
            (
                &export["summary"]["files_reviewed"],
                &export["summary"]["files_total"]
            ),
            (&1.into(), &2.into())
        );
        assert_eq!(export["base"], repo.git("hash-object -t tree --stdin"));
        let rounds = pick(
            &repo.json("rounds"),
            "round verdict message raised resolved reopened",
        );
        assert_eq!(rounds, ["1 reject first 5 0 0", "2 revise second 0 1 1"]);
        let triage = repo.json("triage show");
        assert_eq!(
            (&triage["step"], pick(&triage["themes"], "mentions")),
            (&"themes".into(), vec!["2".into()])
        );
        repo.write("b.py", "x = 1\n");
        assert_eq!(repo.listed("text flag")[4], "marker vanished");

        for args in [
            "restore",
            "annotate b.py:1 -m new",
            "triage label 1 --title Export",
            "submit --verdict revise",
        ] {
            repo.run(args);
        }
        assert_eq!(repo.listed("text round")[4..], ["deleted 3", "new 3"]);
        assert_eq!(pick(&repo.json("rounds"), "round"), ["1", "2", "3"]);
        assert_eq!(
            pick(&repo.json("triage show")["themes"], "title"),
            ["Export"]
        );
    }
}
