//! What Neovim shows in a Jujutsu workspace.

use super::*;

#[test]
fn a_move_to_another_stack_is_noticed() {
    for layout in LAYOUTS {
        let repo = on_main(layout);
        // With no edit on either stack, only jj's own files tell of the move.
        repo.jj("describe -m work");
        repo.run("annotate a.rs:2 -m note");
        let first = repo.change_id("@");
        let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary review'");
        nvim.sees("1 annotation");
        repo.jj("new main");
        nvim.sees_no("1 annotation");
        repo.jj(&format!("edit {first}"));
        nvim.sees("1 annotation");
    }
}

#[test]
fn a_comment_is_saved_on_the_stack_that_it_was_begun_on() {
    let repo = reviewed(Layout::Apart);
    let first = repo.change_id("@");
    let nvim = Neovim::start(&repo, "b.rs");
    nvim.opens_editor(":ReviewSummary comment<CR>");
    repo.jj("new main");
    nvim.keys("begun before<Esc>:wq<CR>");
    eventually(|| match pick(&repo.json("reviews"), "unresolved") {
        counts if counts == ["2"] => Ok(()),
        counts => Err(format!("{counts:?}")),
    });
    assert!(repo.listed("text").is_empty());
    repo.jj(&format!("edit {first}"));
    assert_eq!(repo.listed("text"), ["note", "begun before"]);
}

#[test]
fn bookmarks_are_completed_and_health_names_jj() {
    let repo = on_main(Layout::Added);
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.until(
        "vim.fn.getcompletion('ReviewSummary start m', 'cmdline')",
        ["main"],
    );
    nvim.keys(":checkhealth review-summary<CR>G")
        .sees("jj was found, version");
}

#[test]
fn the_reading_tab_goes_to_the_workspace_of_the_current_file() {
    let first = Sandbox::repo(&[("first.rs", "one\n")]);
    first.write("first.rs", "two\n");
    let second = on_main(Layout::Apart);
    second.write("second.rs", "new\n");
    let nvim = Neovim::start(&first, "first.rs");
    nvim.keys("\\rr").sees("1/1 first.rs");
    let file = second.root.join("second.rs");
    nvim.lua(&format!("vim.cmd.tabedit({file:?})"));
    nvim.keys("\\rr").sees("1/1 second.rs");
}
