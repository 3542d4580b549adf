//! `comment`, and the two ways to set tags in the editor.

use super::*;

const TAGGED: &str = "text category severity";

#[test]
fn the_editor_opens_at_once_and_the_text_may_start_with_tags() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("jVj\\rcbug, major: Never checked")
        .sees("Comment on L2-3 · Bug · Major")
        .keys("<C-s>")
        .shows("▌ @ada  Bug  Major\n▌ Never checked");
    nvim.keys(":ReviewSummary comment file<CR>Plain<C-s>")
        .sees("(whole file)");
    let expected = ["Plain Suggestion Minor", "Never checked Bug Major"];
    becomes(&repo, TAGGED, &expected);
}

#[test]
fn only_a_start_that_is_all_tags_is_taken_for_tags() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    let cases = [
        ("Critical security: a", "a Security Critical"),
        ("info:\nb", "b Suggestion Info"),
        ("bug, style: c", "bug, style: c Suggestion Minor"),
        ("major bug here: d", "major bug here: d Suggestion Minor"),
        ("style::Bold is e", "style::Bold is e Suggestion Minor"),
        ("question:", "question: Suggestion Minor"),
    ];
    for (row, (text, _)) in cases.iter().enumerate() {
        let options = format!("{{ line = {}, text = {text:?} }}", row + 1);
        nvim.lua(&format!("require('review-summary').comment({options})"));
    }
    becomes(&repo, TAGGED, &cases.map(|(_, stored)| stored));
}

#[test]
fn the_menus_overrule_typed_tags_and_typing_goes_on_after_them() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("\\rcbug, major: Half<C-t>")
        .sees("Category")
        .keys("s<CR> and half")
        .sees("L1 · Style · Major")
        .keys("<C-s>");
    becomes(&repo, TAGGED, &["Half and half Style Major"]);
}

#[test]
fn an_edit_takes_new_tags_but_leaves_the_start_that_the_text_had() {
    let repo = with_changes();
    repo.run("annotate a.rs:1 -m 'Question: why'");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.opens_editor(":ReviewSummary edit<CR>").keys("?<C-s>");
    becomes(&repo, TAGGED, &["Question: why? Suggestion Minor"]);
    nvim.opens_editor(":ReviewSummary edit<CR>")
        .keys("<Esc>Icritical: <C-s>");
    becomes(&repo, TAGGED, &["Question: why? Suggestion Critical"]);
}
