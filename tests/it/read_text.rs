//! What is read, and so what is unread.

use std::fs;
use std::os::unix::fs::symlink;

use crate::harness::*;

/// On a branch, with lines 5 and 15 changed.
fn edited() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(30))]);
    repo.git("switch -qc work");
    repo.replace("a.rs", "input_5)", "five)");
    repo.replace("a.rs", "input_15)", "fifteen)");
    repo
}

/// Each unread line as its sign and its argument, such as `+five`.
fn unread(repo: &Sandbox) -> Vec<String> {
    let shorten = |line: &String| match line.split_once('(') {
        Some((_, argument)) => format!("{}{}", &line[..1], argument.trim_end_matches(");")),
        None => line.clone(),
    };
    repo.diff_lines("--since read")
        .iter()
        .map(shorten)
        .collect()
}

/// The files that are reviewed, and all of them.
fn progress(repo: &Sandbox) -> String {
    let totals = &repo.json("summary")["summary"];
    format!("{}/{}", totals["files_reviewed"], totals["files_total"])
}

/// Changes `main`, and starts to rebase the branch onto it.
fn rebase_onto(repo: &Sandbox, upstream_work: impl FnOnce()) -> bool {
    repo.commit();
    repo.git("switch -q main");
    upstream_work();
    repo.commit();
    let rebase = repo
        .program("git")
        .args(["rebase", "main", "work"])
        .output();
    rebase.unwrap().status.success()
}

#[test]
fn only_the_next_edit_is_unread_however_large_the_hunk_around_it() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(500));
    repo.run("reviewed a.rs:250");
    assert_eq!(progress(&repo), "1/1");
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_77)", "fixed)");
    assert_eq!(unread(&repo), ["-input_77", "+fixed"]);
    assert_eq!(progress(&repo), "0/1");
}

#[test]
fn lines_mark_the_hunks_that_touch_them_and_undo_puts_the_base_back() {
    let repo = edited();
    repo.write("a.rs", format!("top\n{}", repo.read("a.rs")));
    repo.run("reviewed a.rs:16");
    assert_eq!(unread(&repo), ["+top", "-input_5", "+five"]);
    repo.refuses("reviewed a.rs:6 a.rs:10", "nothing is unread at a.rs:10");
    repo.refuses("reviewed a.rs:6 --undo", "nothing is marked as reviewed");
    repo.run("reviewed a.rs:4-8");
    repo.run("reviewed a.rs:16 --undo");
    assert_eq!(unread(&repo), ["+top", "-input_15", "+fifteen"]);
    repo.run("reviewed a.rs:1 a.rs:16");
    assert_eq!(progress(&repo), "1/1");
}

#[test]
fn a_deletion_touches_both_its_neighbours() {
    for line in [2, 3] {
        let repo = Sandbox::repo(&[("a", "1\n2\ngone\n3\n4\n")]);
        repo.write("a", "1\n2\n3\n4\n");
        repo.refuses("reviewed a:1", "nothing is unread");
        repo.refuses("reviewed a:4", "nothing is unread");
        assert!(!repo.store().exists());
        repo.run(&format!("reviewed a:{line}"));
        assert_eq!(unread(&repo), [""; 0]);
        repo.run(&format!("reviewed a:{line} --undo"));
        assert_eq!(unread(&repo), ["-gone"]);
    }
}

#[test]
fn a_file_that_really_has_such_a_name_wins() {
    let repo = edited();
    repo.write("a.rs:5", "odd\n");
    repo.run("reviewed a.rs:5");
    assert_eq!(
        unread(&repo),
        ["-input_5", "+five", "-input_15", "+fifteen"]
    );
}

#[test]
fn it_outlasts_renames() {
    let repo = edited();
    repo.run("reviewed a.rs:5");
    for (from, to) in [("a.rs", "b.rs"), ("b.rs", "c.rs"), ("c.rs", "a.rs")] {
        fs::rename(repo.root.join(from), repo.root.join(to)).unwrap();
        assert_eq!(unread(&repo), ["-input_15", "+fifteen"]);
        repo.run(&format!("reviewed {to}:15"));
        assert_eq!(progress(&repo), "1/1");
        repo.run(&format!("reviewed {to}:15 --undo"));
    }
}

#[test]
fn a_file_changed_back_stays_listed_until_that_is_read() {
    let repo = edited();
    repo.write("new.rs", "new\n");
    repo.run("reviewed .");
    repo.git("checkout a.rs");
    fs::remove_file(repo.root.join("new.rs")).unwrap();
    let expected = ["-five", "+input_5", "-fifteen", "+input_15", "-new"];
    assert_eq!(unread(&repo), expected);
    assert_eq!(progress(&repo), "0/2");
    repo.run("reviewed a.rs new.rs");
    assert_eq!(progress(&repo), "0/0");
}

#[test]
fn markers_are_never_unread() {
    let repo = edited();
    repo.run("reviewed a.rs");
    repo.replace("a.rs", "let value_3 ", "// REVIEW: why\nlet value_3 ");
    repo.run(&format!("reply {} -m because", repo.listed("id")[0]));
    assert_eq!(progress(&repo), "1/1");
    repo.replace("a.rs", "input_20)", "twenty)");
    let hunks = &repo.json("diff --since read")["files"][0]["hunks"];
    assert_eq!(pick(hunks, "line count"), ["22 1"]);
    repo.run("reviewed a.rs:22");
    repo.run(&format!("delete {}", repo.listed("id")[0]));
    assert_eq!(progress(&repo), "1/1");
}

#[test]
fn upstreams_work_is_not_unread_even_where_it_renamed_the_file() {
    let repo = edited();
    repo.run("reviewed a.rs:5");
    assert!(rebase_onto(&repo, || {
        repo.replace("a.rs", "input_25)", "upstream)");
        repo.git("mv a.rs b.rs");
        repo.write("theirs.rs", "theirs\n");
    }));
    assert_eq!(unread(&repo), ["-input_15", "+fifteen"]);
    repo.run("reviewed b.rs:15");
    assert_eq!(progress(&repo), "1/1");
}

#[test]
fn a_read_file_that_is_renamed_hides_no_deletion_of_one_like_it() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    repo.write("b.rs", numbered(8));
    repo.run("reviewed b.rs");
    repo.git("rm -q a.rs");
    std::fs::rename(repo.root.join("b.rs"), repo.root.join("c.rs")).unwrap();
    assert!(unread(&repo).contains(&"-input_9".into()));
}

#[test]
fn a_conflicts_resolution_is_unread_whichever_side_won() {
    for (resolution, expected) in [
        ("both", "-five -upstream +both"),
        ("upstream", "-five"),
        ("five", "-upstream"),
    ] {
        let repo = edited();
        repo.run("reviewed a.rs");
        let resolved = repo.read("a.rs").replace("five", resolution);
        assert!(!rebase_onto(&repo, || {
            repo.replace("a.rs", "input_5)", "upstream)");
        }));
        repo.write("a.rs", resolved);
        assert_eq!(unread(&repo).join(" "), expected);
    }
}

#[test]
fn what_was_accepted_is_read_until_later_commits_build_on_it() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(9));
    repo.run("submit --verdict accept");
    repo.replace("a.rs", "input_2)", "two)");
    assert_eq!(unread(&repo), ["-input_2", "+two"]);
    repo.commit();
    assert_eq!(progress(&repo), "0/0");
    repo.replace("a.rs", "input_8)", "eight)");
    assert_eq!(unread(&repo), ["-input_8", "+eight"]);
}

#[test]
fn a_changed_link_is_marked_itself_and_an_unchanged_one_stands_for_its_target() {
    let repo = edited();
    symlink("a.rs", repo.root.join("link")).unwrap();
    repo.run("reviewed link");
    assert_eq!(
        pick(&repo.json("diff --since read")["files"], "path"),
        ["a.rs"]
    );
    repo.git("add link");
    repo.git("commit -qm link");
    repo.run("start --base HEAD");
    repo.run("reviewed link");
    assert_eq!(progress(&repo), "1/1");
}

#[test]
fn neovim_marks_the_text_that_it_displays_and_not_what_is_newer_on_disk() {
    let repo = edited();
    let nvim = Neovim::start_with(&repo, "a.rs", "vim.o.autoread = false", (80, 24));
    repo.replace("a.rs", "input_20)", "unseen)");
    nvim.keys("\\rv").sees("0/1 files reviewed");
    assert_eq!(unread(&repo), ["-input_20", "+unseen"]);
}
