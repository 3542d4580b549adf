//! `:ReviewSummary run`, and runs and coverage in the reading tab.

use super::coverage::{import, lcov, with_new_file};
use super::*;

#[test]
fn a_run_in_a_terminal_reaches_the_open_brief_and_the_accept() {
    let repo = project();
    repo.write("a.py", "one = 10\n");
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys(":ReviewSummary run<CR>")
        .sees("nothing has run here yet");
    nvim.keys(":ReviewSummary brief<CR>").sees("no alerts");
    nvim.keys(":ReviewSummary run echo $((6 * 7)) && false<CR>");
    nvim.sees("✗ echo $((6 * 7)) && false  failed with status 1 on this text")
        .sees("│ 42")
        .sees("no alerts · a run failed")
        .sees("Process exited 1");
    nvim.keys("q").sees_no("Process exited");

    nvim.keys(":ReviewSummary submit accept<CR>");
    nvim.sees("Accept anyway?").sees("false` failed").keys("n");
    nvim.keys(":ReviewSummary inbox<CR>")
        .sees("Inbox")
        .sees("false` failed");
}

#[test]
fn an_agents_command_is_shown_and_enter_does_not_run_it() {
    let repo = project();
    let mut command = repo.command("run -- sh -c 'echo ran >> ../log' 'a\u{200b}b'");
    assert_succeeds(command.env("CLAUDECODE", "1"));
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys(":ReviewSummary run<CR>")
        .sees("Run claude's command?");
    nvim.sees("echo ran >> ../log").sees("200B");
    nvim.keys("<CR>").sees_no("Run claude's command?");
    nvim.keys(":ReviewSummary run<CR>")
        .sees("Run claude's command?");
    nvim.keys("y").sees("Process exited 0");
    assert_eq!(repo.read("../log"), "ran\nran\n");
    assert_eq!(runs(&repo, "by"), ["reviewer"]);

    nvim.keys(":ReviewSummary run<CR>")
        .sees("Run it again?")
        .keys("<CR>");
    eventually(|| match repo.read("../log").lines().count() {
        3 => Ok(()),
        count => Err(format!("it ran {count} times")),
    });
    nvim.until("vim.fn.winnr('$')", 2);
}

#[test]
fn the_brief_leads_to_the_lines_that_never_ran_which_are_marked() {
    let repo = with_new_file();
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys(":ReviewSummary brief<CR>").sees("no alerts");
    import(&repo, lcov("src/net.py"));
    nvim.sees("2 added lines never ran, 3 ran");
    nvim.keys("/net.py:3-4<CR><CR>").is_at("src/net.py:3");
    nvim.sees("2 +     if not url").sees("3 +░        log");
    nvim.keys("A # edited<Esc>").sees("3 +         log");
    nvim.sees("4 +░        return None");

    // The terminal does not take over the tab's gutter or its bar.
    nvim.keys(":ReviewSummary run true<CR>")
        .sees("Process exited 0");
    nvim.until("vim.wo.statuscolumn .. vim.wo.winbar", "");
}

#[test]
fn verify_ends_with_the_runs() {
    let repo = project();
    let id = repo.run("annotate a.py:1 -m 'Make it ten'");
    repo.run("submit --verdict revise");
    let agent = repo.under("CLAUDECODE");
    agent.run("run -- true");
    repo.write("a.py", "one = 10\n");
    agent.run(&format!("reply {id} -m 'All tests pass' --addressed"));
    let nvim = Neovim::start(&repo, "");
    nvim.keys(":ReviewSummary verify<CR>")
        .sees("1 of 1")
        .keys("x");
    nvim.sees("`true` passed before a.py changed");
    agent.run("run -- true");
    nvim.sees("`true` passed on this text");
    nvim.keys("q:ReviewSummary verify<CR>");
    nvim.sees("nothing to verify").sees("`true` passed");
}
