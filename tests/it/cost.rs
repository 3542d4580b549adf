//! Memory and the store stay in proportion, however large the change.

use std::fs;

use crate::harness::*;

#[test]
fn a_large_file_is_not_kept_again_in_each_round() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(3));
    assert_eq!(warnings(&repo, "submit --verdict revise"), "");
    for round in 0..2 {
        repo.write("deps.lock", noise(5 << 20, round));
        assert_eq!(
            warnings(&repo, "submit --verdict revise"),
            "warning: only a hash was kept of deps.lock: the budget is 32 MiB, and 4 MiB a file\n"
        );
    }
    assert!(fs::metadata(repo.store()).unwrap().len() < 1 << 20);
    assert_eq!(repo.run("diff --since round"), "");
}

#[test]
fn past_the_budget_files_still_count_as_reviewed_and_a_note_says_so() {
    let repo = Sandbox::repo(&[]);
    let text = "x".repeat(12 << 20);
    for name in ["a.txt", "b.txt", "c.txt", "d.txt"] {
        repo.write(name, &text);
    }
    assert_eq!(
        warnings(&repo, "reviewed ."),
        "warning: only a hash was kept of c.txt and 1 more: \
         the budget is 32 MiB, and 16 MiB a file\n"
    );
    assert_eq!(repo.json("summary")["summary"]["files_reviewed"], 4);
}

#[test]
fn many_large_files_are_not_in_memory_together() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    let text = vec![0; 8 << 20];
    for number in 0..20 {
        repo.write(&format!("old/{number}.bin"), &text);
    }
    repo.commit();
    delete_an_annotated_line(&repo);
    fs::rename(repo.root.join("old"), repo.root.join("new")).unwrap();
    stays_under_100_mb(
        &repo,
        &[
            "list",
            "diff --format stat",
            "submit --verdict revise",
            "reviewed .",
            "summary",
        ],
    );
}

#[test]
fn many_short_lines_are_not_all_searched_for_moves_and_renames() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9)), ("gone.rs", "gone\n")]);
    delete_an_annotated_line(&repo);
    fs::remove_file(repo.root.join("gone.rs")).unwrap();
    for file in 0..100 {
        let lines = (0..15_000).map(|line| format!("x{file}_{line}\n"));
        repo.write(&format!("deps/{file}.rs"), lines.collect::<String>());
    }
    stays_under_100_mb(&repo, &["list"]);
    let notes = warnings(&repo, "summary");
    assert!(
        notes.contains("renames were looked for in only 34 of the 101"),
        "{notes}"
    );
    assert!(
        notes.contains("was looked for in only 27 of 101 files"),
        "{notes}"
    );
}

#[test]
fn check_starts_git_no_more_often_for_more_reviews_elsewhere() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(3))]);
    let mut counts = Vec::new();
    for number in 1..=8 {
        repo.git(&format!("switch -qc work{number} main"));
        repo.write("a.rs", format!("{}work_{number}();\n", numbered(3)));
        repo.commit();
        repo.run("annotate a.rs:4 -m note --severity critical");
        repo.git("switch -q main");
        repo.git(&format!("commit -q --allow-empty -m upstream{number}"));
        if number % 2 == 0 {
            repo.git(&format!("rebase -q main work{number}"));
        }
        if number % 4 == 0 {
            repo.git(&format!("switch -qc mine{number} main"));
            counts.push(starts_of_git_by_check(&repo));
        }
    }
    assert!(counts[0] > 0 && counts[0] == counts[1], "{counts:?}");
}

#[test]
fn check_starts_git_no_more_often_for_more_work_trees_whose_work_has_landed() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(3))]);
    let mut counts = Vec::new();
    for name in ["one", "two", "three"] {
        repo.git(&format!("worktree add -q -b {name} ../{name} main"));
        let tree = repo.at(&format!("../{name}"));
        tree.write(name, "work();\n");
        tree.commit();
        tree.run(&format!("annotate {name}:1 -m note --severity critical"));
        repo.git(&format!("merge -q {name}"));
        repo.git(&format!("switch -qc after-{name}"));
        counts.push(starts_of_git_by_check(&repo));
        repo.git("switch -q main");
    }
    assert_eq!(counts[1], counts[2], "{counts:?}");
}

fn starts_of_git_by_check(repo: &Sandbox) -> usize {
    let log = repo.home.join("trace");
    fs::write(&log, "").unwrap();
    assert_succeeds(repo.command("check").env("GIT_TRACE", &log));
    let log = fs::read_to_string(log).unwrap();
    log.matches("built-in: git").count()
}

fn delete_an_annotated_line(repo: &Sandbox) {
    repo.run("annotate a.rs:5 -m note");
    repo.replace("a.rs", "let value_5 = compute_5(input_5);\n", "");
}

/// Linux counts every allocation against the limit on data, so a process that passes it fails.
fn stays_under_100_mb(repo: &Sandbox, commands: &[&str]) {
    for args in commands {
        let capped = format!("ulimit -d 100000; exec \"$0\" {args}");
        let mut shell = repo.program("sh");
        // Each thread's stack counts too.
        shell.env("RAYON_NUM_THREADS", "2");
        let output = shell.args(["-c", &capped, BINARY]).output().unwrap();
        assert!(output.status.success(), "{args}: {output:?}");
    }
}
