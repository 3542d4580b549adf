//! `:ReviewSummary pr`, and private annotations in the editor.

use super::*;
use crate::pull_request::with_pull_request;

/// Writes the prompt and the export from Neovim, and returns both.
fn exported(repo: &Sandbox, nvim: &Neovim, name: &str) -> String {
    let export = |format: &str| {
        let file = repo.home.join(format!("{name}.{format}"));
        nvim.lua(&format!(
            "require('review-summary').export({format:?}, {file:?})"
        ));
        eventually(|| std::fs::read_to_string(&file).map_err(|_| nvim.screen()))
    };
    export("prompt") + &export("json")
}

#[test]
fn the_reviewer_sees_outside_text_and_it_leaves_neovim_only_once_admitted() {
    let (repo, github) = with_pull_request();
    github.state().comment(
        "eve",
        "b.rs:1",
        "Try\n```suggestion\nfn pineapple() {}\n```",
    );
    let nvim = Neovim::start(&repo, "b.rs");
    nvim.keys(":ReviewSummary pr pull twelve<CR>")
        .sees("is not a pull request's number");
    nvim.keys(":ReviewSummary pr pull 12<CR>")
        .sees("1 new thread")
        .sees("(not admitted)")
        .sees("fn pineapple() {}");
    nvim.keys(":ReviewSummary apply<CR>")
        .sees("without write access wrote this");
    assert!(!exported(&repo, &nvim, "before").contains("pineapple"));
    nvim.lua("require('review-summary').comments({}, function(all) vim.g.given = all[1].text end)");
    nvim.until("(vim.g.given or ''):sub(1, 9)", "(Withheld");

    nvim.keys(":ReviewSummary pr admit<CR>")
        .sees("Let agents read this? 1 of 1")
        .sees("│ fn pineapple() {}")
        .keys("a")
        .sees_no("(not admitted)");
    assert!(exported(&repo, &nvim, "after").contains("pineapple"));
}

#[test]
fn an_accepted_review_is_previewed_again_with_what_is_picked_and_then_sent() {
    let (repo, github) = with_pull_request();
    repo.run("annotate b.rs:1 -m Imported");
    repo.write("../export.json", repo.run("summary --format json"));
    std::fs::remove_dir_all(repo.store().parent().unwrap()).unwrap();
    repo.run("import ../export.json");
    repo.run("pr pull");
    repo.run("annotate a.rs:5 -m New");
    repo.run("submit --verdict accept");
    repo.run("annotate a.rs:25 -m Later");

    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":ReviewSummary pr push<CR>")
        .sees("Push 1 item to acme/notes#12")
        .sees("2 items not pushed yet: :ReviewSummary pr push 1")
        .keys("q")
        .sees("nothing was sent");
    nvim.keys(":ReviewSummary pr push 1<CR>")
        .sees("Push 2 items to acme/notes#12")
        .sees("APPROVES the pull request")
        .sees("[ ] b.rs:1")
        .keys("G<CR>")
        .sees("<C-s> preview again")
        .keys("<C-s>")
        .sees("│ Imported");
    assert_eq!(github.take_changes(), [""; 0]);
    nvim.keys("<C-s>").sees("pushed to acme/notes#12");
    let published = github.state().published();
    assert!(published.starts_with("APPROVED ada"), "{published}");
    assert!(published.contains("ada: Imported") && published.contains("ada: New"));
}

#[test]
fn a_push_is_previewed_from_a_terminals_window() {
    let (repo, _github) = with_pull_request();
    repo.run("annotate a.rs:5 -m New");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":split | terminal cat<CR>")
        .until("vim.fn.mode(1)", "nt")
        .keys(":ReviewSummary pr push<CR>")
        .sees("Push 1 item to acme/notes#12");
}

#[test]
fn a_key_in_the_editor_makes_an_annotation_private_and_public_again() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("\\rcSecret<C-l>").sees("Comment on L1 · private");
    // The draft stays private.
    nvim.keys("<Esc>")
        .until("vim.fn.mode()", "n")
        .keys("q")
        .sees("kept as a draft");
    nvim.keys("\\rc")
        .sees("Comment on L1 · private")
        .keys("<C-s>")
        .sees("(private)");
    assert_eq!(repo.listed("text"), [""; 0]);
    assert!(!exported(&repo, &nvim, "private").contains("Secret"));

    nvim.keys(":ReviewSummary edit<CR>")
        .sees("· private")
        .keys("<C-l><C-s>")
        .sees_no("(private)");
    eventually(|| match repo.listed("text") == ["Secret"] {
        true => Ok(()),
        false => Err(nvim.screen()),
    });
}
