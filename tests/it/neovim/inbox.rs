//! The inbox's window, and its count for the statusline.

use super::*;
use crate::inbox::with_worktrees;

#[test]
fn it_stays_current_and_opens_a_work_tree_at_its_answers() {
    let (repo, [other]) = with_worktrees(["export"]);
    let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary inbox'");
    nvim.sees("• main    idle");

    other.replace("a.rs", "input_2", "limit");
    let id = other.run("annotate a.rs:2 -m 'Which limit?'");
    other.run("submit --verdict revise");
    nvim.shows("export  author's turn  2 unread  1 unresolved  just now\n• main    idle");
    other.run(&format!("--author bot reply {id} -m 'The daily one'"));
    nvim.sees("export  your turn  2 unread  1 answered  1 unresolved");

    nvim.keys("gg<CR>").sees("1 of 1").sees("The daily one");
    nvim.until("vim.fs.basename(vim.fn.getcwd())", "export")
        .until("vim.fn.tabpagenr('$')", 2);
}

#[test]
fn a_long_name_keeps_its_end_and_gets_the_room_that_is_left() {
    let (repo, [other]) =
        with_worktrees(["builder-task-that-hardens-the-tower-against-requests-with-no-key"]);
    other.replace("a.rs", "input_2", "limit");
    let nvim = Neovim::start_with(&repo, "a.rs -c 'ReviewSummary inbox'", "", (46, 24));
    nvim.sees("…quests-with-no-key  your turn  2 unread");
}

#[test]
fn the_statusline_counts_the_work_trees_that_wait() {
    let (repo, [one, two]) = with_worktrees(["one", "two"]);
    one.write("b.rs", "new\n");
    let init = r#"vim.o.statusline = "waiting: %{v:lua.require'review-summary'.inbox_count()}""#;
    let nvim = Neovim::start_with(&repo, "a.rs", init, (80, 24));
    nvim.sees("waiting: 1");
    let _hook = HookedAgent::claude(&two, "s").work_and_wait("c.rs", "new\n");
    nvim.sees("waiting: 2");
    one.run("reviewed .");
    nvim.sees("waiting: 1");
}

#[test]
fn a_work_tree_without_answers_opens_at_what_is_unread() {
    let (repo, [other]) = with_worktrees(["export"]);
    other.replace("a.rs", "input_2", "limit");
    let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary inbox'");
    nvim.sees("export  your turn")
        .keys("<CR>")
        .sees("2 of 2 lines unread")
        .until("vim.fn.tabpagenr('$')", 2)
        .until("vim.fs.basename(vim.fn.getcwd())", "export");
    nvim.keys("<CR>").sees("2 lines read");
    eventually(|| match other.run("diff --since read") {
        unread if unread.is_empty() => Ok(()),
        unread => Err(unread),
    });
}

#[test]
fn each_work_tree_has_a_reading_tab_of_its_own() {
    let (repo, [one, two]) = with_worktrees(["one", "two"]);
    one.replace("a.rs", "input_2", "first");
    two.replace("a.rs", "input_1", "second");
    let nvim = Neovim::start(&repo, "a.rs");
    let open = |name: &str| {
        nvim.keys(":ReviewSummary inbox<CR>").sees("two  ");
        nvim.keys(&format!("/{name}  <CR><CR>"));
    };
    open("one");
    nvim.sees("(first)").keys("<CR>").sees("2 lines read");
    open("two");
    nvim.sees("(second)").until("vim.fn.tabpagenr('$')", 3);
    nvim.keys("<CR>").sees("2 lines read");

    open("one");
    nvim.sees("− let value_2").sees("(first)");
    nvim.until("vim.fn.tabpagenr('$')", 3);
    nvim.keys("\x7f").sees("2 of 2 lines unread");
    assert!(one.run("diff --since read").contains("first"));
    assert_eq!(two.run("diff --since read"), "");
    nvim.keys("gQ");
    open("two");
    nvim.sees("(second)")
        .keys("\x7f")
        .sees("2 of 2 lines unread");
}
