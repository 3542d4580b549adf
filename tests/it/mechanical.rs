//! Moves, repeats and formats in `diff`.

use expect_test::expect;
use serde_json::json;

use crate::harness::*;

pub const VALID: &str = "\
def is_valid(name):
    pattern = compile('^[a-z]+$')
    found = pattern.match(name)
    return found is not None
";

const CALLS: &str = "af(1)\naf(2)\naf(3)\naf(4)\ngone()\n\nlater(af)\n";

/// A rename, a reformatting, and a move that loses a `$`.
fn changed_project() -> Sandbox {
    let names = format!("LIMIT = 1\n\n{VALID}");
    let repo = Sandbox::repo(&[
        ("calls.py", CALLS),
        ("names.py", &names),
        ("style.js", "f('a', b)\n"),
    ]);
    repo.git("switch -qc work");
    repo.write(
        "calls.py",
        CALLS.replace("af(", "afx(").replace("gone()\n", ""),
    );
    repo.write("names.py", "LIMIT = 1\n");
    repo.write("valid.py", VALID.replace('$', ""));
    repo.write("style.js", "f(\n  \"a\",\n  b,\n);\n");
    repo
}

#[test]
fn the_text_has_each_edit_once_and_then_what_is_left() {
    expect![[r#"
        m1 move  is_valid: names.py:3 → valid.py:1  7 lines
              Changed on the way:
              -     pattern = compile('^[a-z]+$')
            2 +     pattern = compile('^[a-z]+')

        r1 repeat  af → afx  4 places in 1 file
              - af(1)
            1 + afx(1)
              The old form remains: calls.py:6

        f1 format  formatting  5 lines in 1 file

        calls.py  modified  +4  -5
            ⋮ 4 lines: r1
              - gone()
            ⋮ 4 lines: r1

        names.py  modified  +0  -5
            ⋮ 5 lines: m1

        style.js  modified  +4  -1
            ⋮ 5 lines: f1

        valid.py  added  +4  -0
            ⋮ 4 lines: m1"#]]
    .assert_eq(&changed_project().run("diff"));
}

#[test]
fn the_json_names_the_edit_of_each_line() {
    let diff = changed_project().json("diff");
    let hunk = &diff["files"][0]["hunks"][0];
    assert_eq!(hunk["lines"][4], "-gone()");
    let ids = json!(["r1", "r1", "r1", "r1", null, "r1", "r1", "r1", "r1"]);
    assert_eq!(hunk["mechanical"], ids);
    let edits = diff["mechanical"].as_array().unwrap().iter();
    expect![[r#"
        {"id":"m1","kind":"move","title":"is_valid: names.py:3 → valid.py:1","lines":7,"from":{"path":"names.py","line":3,"end_line":6},"to":{"path":"valid.py","line":1,"end_line":4},"changes":[{"old_line":4,"line":2,"lines":["-    pattern = compile('^[a-z]+$')","+    pattern = compile('^[a-z]+')"]}]}
        {"id":"r1","kind":"repeat","title":"af → afx","lines":8,"remaining":[{"path":"calls.py","line":6}],"remaining_count":1}
        {"id":"f1","kind":"format","title":"formatting","lines":5}"#]].assert_eq(&Vec::from_iter(edits.map(ToString::to_string)).join("\n"));
}

#[test]
fn a_move_is_found_in_any_comparison_and_from_beyond_the_paths_asked_for() {
    let repo = changed_project();
    let ids = |args: &str| pick(&repo.json(&format!("diff {args}"))["mechanical"], "id");
    assert_eq!(ids("valid.py"), ["m1"]);
    assert_eq!(ids("--since read"), ["m1", "r1", "f1"]);
    repo.commit();
    assert_eq!(ids("--since HEAD~ --until HEAD"), ["m1", "r1", "f1"]);
}

#[test]
fn a_patch_leaves_nothing_out() {
    let repo = changed_project();
    let patch = repo.output("diff --format patch").stdout;
    repo.write(".git/patch", patch);
    repo.git("apply --reverse .git/patch");
    assert_eq!(repo.git("status --porcelain"), "");
}
