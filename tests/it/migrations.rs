//! A store of each released format opens, whole.

use std::fs;
use std::path::Path;

use rusqlite::Connection;

use crate::harness::*;

/// The files that the fixtures were left with. There is no commit, so no id in a fixture depends on
/// a repository.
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
    repo.run("checkpoint -m label");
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
        let sql = "SELECT user_version, group_concat(sql, ';' ORDER BY name)
                   FROM pragma_user_version, sqlite_schema";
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

pub fn with_store(fixture: &Path) -> Sandbox {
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
        assert_eq!(export["summary"]["files_reviewed"], 1);
        assert_eq!(export["summary"]["files_total"], 2);
        assert_eq!(export["base"], repo.git("hash-object -t tree --stdin"));
        let rounds = pick(
            &repo.json("rounds"),
            "round verdict message raised resolved reopened",
        );
        assert_eq!(rounds, ["1 reject first 5 0 0", "2 revise second 0 1 1"]);
        let triage = repo.json("triage show");
        assert_eq!(triage["step"], "themes");
        assert_eq!(pick(&triage["themes"], "mentions"), ["2"]);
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
        let added = ["deleted 3", "marker null", "new 3"];
        assert_eq!(repo.listed("text round")[4..], added);
        assert_eq!(pick(&repo.json("rounds"), "round"), ["1", "2", "3"]);
        assert_eq!(
            pick(&repo.json("triage show")["themes"], "title"),
            ["Export"]
        );
    }
}

pub fn format_1() -> Sandbox {
    with_store(&project_file("tests/stores/v1.sqlite3"))
}

fn format_of(repo: &Sandbox) -> u32 {
    let store = Connection::open(repo.store()).unwrap();
    store
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .unwrap()
}

#[test]
fn the_rounds_of_format_1_keep_every_figure_and_their_files() {
    let repo = format_1();
    let sql = "SELECT json_group_array(json(record)) FROM rounds";
    let store = Connection::open(repo.store()).unwrap();
    let recorded: serde_json::Value = store.query_row(sql, [], |row| row.get(0)).unwrap();
    drop(store);
    let mut rounds = repo.json("rounds");
    for round in rounds.as_array_mut().unwrap() {
        // Format 1 did not count these.
        let lapsed = round.as_object_mut().unwrap().remove("lapsed_scores");
        assert_eq!(lapsed.unwrap(), 0);
        let given = round.as_object_mut().unwrap().remove("scores_given");
        if round["round"] == 1 {
            assert_eq!(given.unwrap(), round["score_distribution"]);
        }
    }
    assert_eq!(rounds, recorded);
    assert_eq!(repo.diff_lines("--since round"), [""; 0]);
    repo.write("b.py", "x = 2\n# REVIEW(@ada): marker\n");
    assert_eq!(repo.diff_lines("--since round"), ["-x = 1", "+x = 2"]);
}

#[test]
fn a_mark_of_format_1_becomes_read_text_and_no_later_read_writes() {
    let marked = "never = 1\nstored = 2\n";
    let repo = format_1();
    let hash = blake3::hash(marked.as_bytes()).to_string();
    for path in ["c.py", "d.py"] {
        let sql = "INSERT INTO reviewed VALUES (1, ?, ?)";
        let store = Connection::open(repo.store()).unwrap();
        store.execute(sql, [path, &hash]).unwrap();
    }
    repo.write("c.py", "other = 0\n");
    repo.write("d.py", marked);

    // The store has the text that `b.py` was marked at, so its edit is all that is unread.
    repo.write("b.py", "x = 2\n");
    assert_eq!(repo.diff_lines("b.py --since read"), ["-x = 1", "+x = 2"]);

    // The work tree had the text of `d.py` when the store was migrated.
    repo.write("d.py", format!("{marked}more = 3\n"));
    assert_eq!(repo.diff_lines("d.py --since read"), ["+more = 3"]);

    // Only the hash of `c.py` is known, and it outlasts other marks.
    repo.run("reviewed a.rs");
    assert_eq!(repo.diff_lines("c.py --since read"), ["+other = 0"]);
    let stored = fs::read(repo.store()).unwrap();
    repo.write("c.py", marked);
    assert_eq!(repo.diff_lines("c.py --since read"), [""; 0]);
    assert!(fs::read(repo.store()).unwrap() == stored);
}

#[test]
fn a_read_only_store_of_format_1_is_read_and_left_as_it_is() {
    let (repo, writable) = (format_1(), format_1());
    for args in [
        "list",
        "rounds",
        "summary",
        "diff --since read",
        "triage show",
    ] {
        let output = repo.output_with_read_only_git(args);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(printed.trim_end(), writable.run(args));
    }
    let write = repo.output_with_read_only_git("annotate -m more");
    assert!(
        String::from_utf8_lossy(&write.stderr).contains("is read-only here"),
        "{write:?}"
    );
    assert_eq!(format_of(&repo), 1);
}

#[test]
fn processes_that_open_an_old_store_at_once_migrate_it_once() {
    let repo = format_1();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| repo.run("annotate -m racing"));
        }
    });
    assert_eq!(repo.listed("id").len(), 5 + 6);
}
