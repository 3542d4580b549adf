//! Turns and plans, as the reviewer meets them in Neovim.

use super::*;

const MESSAGES: &str = "vim.split(vim.fn.execute('messages'), '\\n', { trimempty = true })";

#[test]
fn the_end_of_a_turn_that_changed_anything_is_announced_once() {
    let repo = project();
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.until("package.loaded['review-summary.turns.news'] ~= nil", true);
    let (claude, codex) = (
        HookedAgent::claude(&repo, "1"),
        HookedAgent::codex(&repo, "2"),
    );
    codex.prompt("Only a question");
    codex.stop();
    claude.prompt("Go");
    repo.write("c.txt", "new\n");
    claude.stop();
    nvim.sees("claude's turn is ready");

    claude.stop();
    let _hook = codex.work_and_wait("d.txt", "new\n");
    nvim.sees("codex").until(&format!("#{MESSAGES}"), 2);
    nvim.until("vim.fn.expand('%') .. #vim.api.nvim_list_wins()", "a.txt1");
}

#[test]
fn with_only_a_terminal_open_the_message_comes_on_leaving_it() {
    let repo = project();
    let _hook = HookedAgent::claude(&repo, "s").work_and_wait("c.txt", "new\n");
    let nvim = Neovim::start(&repo, "");
    nvim.keys(":terminal cat<CR>ityped").sees("typed");
    nvim.keys("\x1c\x0e").sees("claude is ready and waits");
}

#[test]
fn checkpoint_starts_a_turn_of_the_files_on_disk() {
    let repo = project();
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.keys("ounsaved<Esc>:ReviewSummary checkpoint By hand<CR>")
        .sees("took a checkpoint");
    nvim.keys(":w<CR>").sees("written");
    assert_eq!(turns(&repo), ["By hand"]);
    assert_eq!(repo.diff_lines("--since turn"), ["+unsaved"]);
}

#[test]
fn a_marker_written_while_reading_an_ended_turn_stays_in_view_and_reaches_the_agent() {
    let repo = project();
    let hook = HookedAgent::claude(&repo, "s").work_and_wait("c.py", "limit = 3\n");
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.sees("claude is ready and waits");
    nvim.keys(":ReviewSummary read turn<CR>").sees("limit = 3");
    nvim.keys(":ReviewSummary mark Why three?<CR>")
        .holds("limit = 3\n# REVIEW(@ada): Why three?");
    nvim.keys(":w<CR>").sees("written");
    // Once this is drawn, so is everything before it.
    repo.run("annotate c.py:1 -m 'From outside'");
    nvim.sees("From outside").sees("Why three?");
    nvim.until("vim.fn.expand('%:t') .. vim.bo.buftype", "c.py");
    assert_eq!(repo.diff_lines("--since turn"), ["+limit = 3"]);

    nvim.keys(":ReviewSummary submit revise<CR>")
        .sees("sent to claude");
    assert!(hook.instruction().contains("> Why three?"));
}

#[test]
fn submit_asks_which_agent_only_if_several_wait() {
    let repo = project();
    let first = HookedAgent::claude(&repo, "first").work_and_wait("c.txt", "1\n");
    let second = HookedAgent::codex(&repo, "second").work_and_wait("d.txt", "2\n");
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.sees("codex is ready and waits");
    nvim.keys(":ReviewSummary submit revise Again<CR>").shows(
        "Who gets this verdict?
         1  codex second  turn  Write d.txt
         2  claude first  turn  Write c.txt
         n  No agent; only end the round",
    );
    nvim.keys("2").sees("round 1 ended: revise; sent to claude");
    assert!(first.instruction().contains("> Again"));
    nvim.sees_no("Hand the feedback");

    nvim.keys(":ReviewSummary release<CR>")
        .sees("released codex, with no verdict");
    assert_eq!(second.decision(), None);
    nvim.keys(":ReviewSummary release<CR>")
        .sees("no agent waits here");

    let third = HookedAgent::codex(&repo, "third").work_and_wait("e.txt", "3\n");
    nvim.keys(":ReviewSummary submit reject<CR>").until(
        "vim.fn.execute('messages'):find('reject; sent to codex') ~= nil",
        true,
    );
    assert!(third.instruction().contains("**reject**"));
}

#[test]
fn a_plan_opens_takes_comments_and_comes_back_as_a_diff() {
    let repo = project();
    repo.run("annotate a.txt:1 -m 'About the code'");
    let nvim = Neovim::start(&repo, "a.txt");
    let agent = HookedAgent::claude(&repo, "s");
    let hook = agent.hold(&agent.plan_event("# Export\n\nAdd CSV.\n\nDrop the API.\n"));
    nvim.sees("claude waits for your verdict on this plan")
        .sees("Drop the API.");
    nvim.keys("3G:ReviewSummary mark And JSON<CR>")
        .sees("REVIEW(@ada): And JSON");
    nvim.keys("G")
        .lua("require('review-summary').annotate({ line = 6, text = 'Keep it' })");
    nvim.sees("▌ Keep it");
    nvim.keys(":ReviewSummary submit accept<CR>")
        .sees("Not sent: 2 comments.");
    nvim.keys("n").sees_no("Not sent");
    nvim.keys(":ReviewSummary submit<CR>")
        .sees("Verdict on claude's plan");
    nvim.keys("r").sees("Message with revise");
    nvim.keys("Nearly<C-s>")
        .sees("revise; sent to claude")
        .is_at("a.txt:1");
    let objection = hook.objection();
    for said in ["> Nearly", "> And JSON", "> Keep it"] {
        assert!(objection.contains(said), "{objection}");
    }

    let hook = agent.hold(&agent.plan_event("# Export\n\nAdd CSV and JSON.\n"));
    nvim.sees("version 2")
        .sees("3 − Add CSV.")
        .sees("3 + Add CSV and JSON.")
        .sees("− Drop the API.");
    nvim.until("#vim.api.nvim_tabpage_list_wins(0)", 1);
    nvim.until("not vim.wo.diff and vim.fn.line('.')", 3);
    nvim.keys("ggA it<Esc>").sees("1 + # Export it");
    nvim.keys("]c").until("vim.fn.line('.')", 3);
    nvim.keys("u").sees_no("1 − # Export");
    nvim.keys(":ReviewSummary submit accept<CR>")
        .sees("accept; sent to claude");
    let decision = hook.decision().unwrap();
    assert_eq!(
        decision["hookSpecificOutput"]["decision"]["behavior"],
        "allow"
    );
    nvim.until("#vim.api.nvim_list_wins()", 1);
    assert_eq!(repo.listed("text"), ["About the code"]);
}

#[test]
fn a_plan_takes_neither_the_keys_nor_a_verdict_that_was_meant_for_the_code() {
    let repo = project();
    let nvim = Neovim::start(&repo, "a.txt");
    nvim.keys("ityping").sees("typing");
    let agent = HookedAgent::claude(&repo, "s");
    let hook = agent.hold(&agent.plan_event("# Export\n"));
    // A key every moment, for as long as it takes.
    eventually(|| match nvim.keys("<Esc>").screen() {
        screen if screen.contains("claude's plan waits for you") => Ok(()),
        screen => Err(screen),
    });
    nvim.keys("u:ReviewSummary submit revise<CR>")
        .sees("1  claude s  plan  Export");
    nvim.keys("n").sees("Hand the feedback");
    nvim.keys("n").sees_no("Hand the feedback");

    nvim.keys("q:ReviewSummary plan<CR>").holds("# Export");
    drop(hook);
    nvim.keys(":ReviewSummary submit accept<CR>")
        .sees("no longer waits");
}

#[test]
fn a_plan_that_another_neovim_has_open_is_only_announced() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    let _hook = agent.hold(&agent.plan_event("# Export\n"));
    let start = || Neovim::start_with(&repo, "a.txt", "vim.o.swapfile = true", (80, 24));
    let first = start();
    first.holds("# Export").keys(":bdelete a.txt<CR>");
    first.until("vim.fn.bufloaded('a.txt')", 0);
    start().sees("claude's plan waits for you").is_at("a.txt:1");
}
