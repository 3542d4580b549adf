//! What an accept says of the unread and the unverified, and what the trend says of scores.

use super::*;

/// Nothing is unresolved, but one change is neither read nor verified.
fn with_a_change_left() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(3))]);
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_2", "unseen");
    repo
}

fn verdicts(repo: &Sandbox) -> Vec<String> {
    pick(&repo.json("rounds"), "verdict")
}

#[test]
fn the_command_asks_and_offers_to_verify_after_which_it_asks_nothing() {
    let repo = with_a_change_left();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":ReviewSummary submit accept<CR>").shows(
        "╭ Accept anyway?
         │ 1 of 1 file unread
         │ 1 change since the last round not verified",
    );
    nvim.keys("v").sees("1 of 1 · a.rs L2");
    assert_eq!(verdicts(&repo), ["revise"]);
    nvim.keys("x")
        .sees("Everything is verified")
        .keys("gS")
        .sees("Verdict on round 2")
        .keys("a")
        .sees("Message with accept")
        .keys("<C-s>")
        .sees("round 2 ended: accept");
    // With nothing to hand over, no question stands between the reviewer and the summary.
    nvim.until("vim.bo.filetype", "review-summary");
}

#[test]
fn a_call_from_lua_only_warns() {
    let repo = with_a_change_left();
    let nvim = Neovim::start_with(&repo, "a.rs", "", (120, 24));
    nvim.lua("require('review-summary').submit('accept')");
    nvim.sees("accepted anyway: 1 of 1 file unread; 1 change since the last round");
    assert_eq!(verdicts(&repo), ["revise", "accept"]);
}

#[test]
fn without_a_ui_the_command_only_warns() {
    let repo = with_a_change_left();
    let output = repo
        .program("nvim")
        .args(["--clean", "--headless", "-l"])
        .arg(project_file("tests/it/lua/accept_headless.lua"))
        .args([PROJECT, BINARY])
        .output()
        .unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(
        said.contains("accepted anyway: 1 of 1 file unread"),
        "{said}"
    );
    assert_eq!(verdicts(&repo), ["revise", "accept"]);
}

#[test]
fn the_trend_has_each_rounds_own_scores() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(3))]);
    repo.run("score a.rs:1 1");
    repo.run("score a.rs:3 5");
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_1", "edited");
    repo.run("score a.rs:3 2");
    Neovim::start_with(&repo, "-c 'ReviewSummary review'", "", (80, 40))
        .shows("2  3.0  revise\n1  2.0  under way");
}
