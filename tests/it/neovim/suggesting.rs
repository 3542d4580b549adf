//! `suggest` and `apply`.

use super::*;

const CODE: &str = "def f():\n    limit = 1\n    run(limit)\n";
const RAISED: &str = "def f():\n    limit = 9\n    run(limit)\n";
const SUGGEST: &str = "annotate a.py:2 -m '```suggestion\n    limit = 9\n```'";

#[test]
fn the_lines_are_edited_as_code_shown_as_a_diff_and_applied_in_one_undo_step() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys("jVj:ReviewSummary suggest<CR>")
        .holds("```suggestion\n    limit = 1\n    run(limit)\n```")
        .until(
            "{ vim.fn.mode(), vim.bo.shiftwidth }",
            serde_json::json!(["n", 4]),
        )
        .until(
            "vim.fn.synIDattr(vim.fn.synID(2, 13, 0), 'name')",
            "pythonNumber",
        );
    nvim.keys("<C-s>").sees("change the lines first");
    nvim.keys("$r9ggObug: Too low<C-s>")
        .shows("▌ @ada  Bug  Minor\n▌ Too low\n▌ -     limit = 1\n▌ +     limit = 9");

    nvim.keys(":ReviewSummary apply<CR>").holds(RAISED);
    nvim.sees("Applied the suggestion.");
    assert_eq!(repo.read("a.py"), CODE);
    nvim.keys("u").holds(CODE);
    nvim.keys(":ReviewSummary apply<CR>").holds(RAISED);
    nvim.keys(":w<CR>");
    becomes(&repo, "status flag", &["addressed null"]);
}

#[test]
fn a_fence_in_the_lines_gets_a_longer_one_around_it() {
    let repo = Sandbox::repo(&[("a.md", "```sh\nmake\n```\n")]);
    Neovim::start(&repo, "a.md")
        .keys(":%ReviewSummary suggest<CR>")
        .holds("````suggestion\n```sh\nmake\n```\n````")
        .keys("jA test<C-s>")
        .sees("+ make test")
        .keys(":ReviewSummary apply<CR>")
        .holds("```sh\nmake test\n```");
}

#[test]
fn from_the_summary_a_file_that_is_not_open_is_changed_on_disk() {
    let repo = Sandbox::repo(&[("a.py", &CODE.replace('\n', "\r\n"))]);
    repo.run(SUGGEST);
    Neovim::start(&repo, "-c 'ReviewSummary workspace'")
        .sees("± limit = 9")
        .keys("GA")
        .sees("applied to the file");
    assert_eq!(repo.read("a.py"), RAISED.replace('\n', "\r\n"));
}

#[test]
fn unsaved_edits_count_and_of_several_one_is_picked() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    repo.run("annotate a.py:2 -m plain");
    repo.run(&SUGGEST.replace("-m '", "-m '```suggestion\n```\nor\n"));
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys("j>>:ReviewSummary apply 2<CR>")
        .sees("whitespace has changed");
    nvim.keys("uggO# New<Esc>3G:ReviewSummary apply<CR>")
        .shows("1  (delete)\n2  limit = 9")
        .keys("2")
        .holds(&format!("# New\n{RAISED}"));
}

#[test]
fn the_comments_window_shows_the_diff_and_applies_it() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    repo.run(SUGGEST);
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys("j\\rk")
        .shows("│ Suggestion\n-     limit = 1\n+     limit = 9")
        .sees("A apply")
        .keys("A")
        .sees("│   Applied the suggestion.")
        .keys("q")
        .holds(RAISED);
}

#[test]
fn under_its_code_a_long_line_wraps_and_a_tall_diff_is_cut() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    let lines = format!("{}end\n{}", "x".repeat(74), "short\n".repeat(9));
    repo.run(&format!("annotate a.rs:1-9 -m '```suggestion\n{lines}```'"));
    Neovim::start(&repo, "a.rs")
        .shows("▌ - 9 lines\n▌ + xxx\n▌ ↪ xxend\n▌ + short")
        .sees("▌ … 4 more lines");
}

#[test]
fn a_script_can_suggest_a_deletion() {
    let repo = Sandbox::repo(&[("a.py", CODE)]);
    let nvim = Neovim::start(&repo, "a.py");
    nvim.lua("require('review-summary').suggest({ line = 3, code = '', text = 'style: Unused' })");
    becomes(
        &repo,
        "category text",
        &["Style Unused\n```suggestion\n```"],
    );
}
