//! Feedback follows its code from file to file.
//! How lines are matched within a file is tested in `src/tracking`.

use std::fs;

use crate::harness::*;

const BLOCK: &str = "\
fn retry(limit: u32) -> Outcome {
    let attempts = count_attempts(limit);
    give_up_after(attempts)
}
";

/// Ends `a.rs` with `BLOCK`, and annotates the block's second line.
fn annotated(sandbox: Sandbox) -> Sandbox {
    sandbox.write("a.rs", numbered(20) + BLOCK);
    sandbox.run("annotate a.rs:22 -m note");
    sandbox
}

#[test]
fn the_export_sees_an_outside_edit_with_no_refresh() {
    let repo = annotated(Sandbox::repo(&[]));
    repo.write(
        "a.rs",
        format!("one\r\ntwo\r\n{}", repo.read("a.rs").replace('\n', "\r\n")),
    );
    assert_eq!(
        pick(&repo.json("summary")["comments"], "line code"),
        ["24 unchanged"]
    );
}

#[test]
fn a_plain_mv_is_followed_whether_or_not_git_knows_the_file() {
    let committed = Sandbox::repo(&[("a.rs", &(numbered(20) + BLOCK))]);
    for sandbox in [committed, Sandbox::repo(&[]), Sandbox::folder()].map(annotated) {
        sandbox.run("annotate a.rs -m whole");
        sandbox.write("src/b.rs", format!("// moved\n{}", sandbox.read("a.rs")));
        fs::remove_file(sandbox.root.join("a.rs")).unwrap();
        assert_eq!(
            sandbox.listed("text path line code"),
            ["whole src/b.rs null null", "note src/b.rs 23 unchanged"]
        );
    }
}

#[test]
fn a_block_is_followed_into_another_changed_file() {
    let repo = annotated(Sandbox::repo(&[("b.rs", "use other;\n")]));
    repo.replace("a.rs", BLOCK, "");
    repo.write("b.rs", format!("use other;\n{BLOCK}"));
    assert_eq!(repo.listed("path line code"), ["b.rs 3 unchanged"]);
}

#[test]
fn a_copy_that_was_there_all_along_is_not_taken_for_a_move() {
    let in_the_base = annotated(Sandbox::repo(&[("b.rs", BLOCK)]));
    let in_the_last_round = annotated(Sandbox::repo(&[]));
    in_the_last_round.write("b.rs", BLOCK);
    in_the_last_round.run("submit --verdict revise");
    for repo in [in_the_base, in_the_last_round] {
        repo.replace("a.rs", BLOCK, "");
        repo.write("b.rs", format!("use other;\n{BLOCK}"));
        assert_eq!(repo.listed("path code"), ["a.rs deleted"]);
    }
}

#[test]
fn a_deleted_line_does_not_follow_a_copy_of_the_lines_that_stayed() {
    let repo = annotated(Sandbox::repo(&[]));
    repo.write(
        "b.rs",
        BLOCK.replace("count_attempts(limit)", "count_attempts(other)"),
    );
    repo.replace("a.rs", "    let attempts = count_attempts(limit);\n", "");
    assert_eq!(repo.listed("path code"), ["a.rs deleted"]);
}

#[test]
fn deleted_code_is_still_listed_and_comes_back() {
    let repo = annotated(Sandbox::repo(&[]));
    let text = repo.read("a.rs");
    repo.replace("a.rs", BLOCK, "");
    assert_eq!(
        repo.listed("line code quote"),
        ["20 deleted     let attempts = count_attempts(limit);"]
    );
    fs::remove_file(repo.root.join("a.rs")).unwrap();
    assert_eq!(repo.listed("path code"), ["a.rs deleted"]);
    repo.write("a.rs", text);
    assert_eq!(repo.listed("line code"), ["22 unchanged"]);
}

#[test]
fn a_rename_that_a_rebase_brought_in_is_followed() {
    let repo = Sandbox::repo(&[("a.rs", &(numbered(20) + BLOCK))]);
    repo.git("switch -qc work");
    repo.replace("a.rs", "input_1)", "changed)");
    repo.commit();
    repo.run("annotate a.rs:22 -m note");
    for step in [
        "switch -q main",
        "mv a.rs b.rs",
        "commit -qm rename",
        "rebase -q main work",
    ] {
        repo.git(step);
    }
    assert_eq!(repo.listed("path line code"), ["b.rs 22 unchanged"]);
}
