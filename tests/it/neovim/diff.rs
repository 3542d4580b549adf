//! The diff, and what changed since the last round.

use serde_json::json;

use super::*;

const PANES: &str = "probes.diff_panes()";

#[test]
fn it_steps_through_the_changed_files_and_closes_cleanly() {
    let nvim = Neovim::start(&with_changes(), "");
    nvim.keys("\\rd")
        .until(PANES, json!(["base/a.rs", "a.rs"]))
        .sees("gone();")
        .is_at("a.rs:2");
    nvim.keys("\\rd")
        .until(PANES, json!(["base/b.rs", "b.rs"]))
        .sees("2/2 b.rs");
    nvim.keys("[f").sees("1/2 a.rs").keys("]f").sees("2/2 b.rs");
    nvim.keys(":e a.rs<CR>")
        .until(PANES, json!(["base/a.rs", "a.rs"]));
    nvim.keys("\\rv").until(PANES, json!(["base/b.rs", "b.rs"]));
    nvim.keys(":bwipeout a.rs<CR>:e a.rs<CR>").is_at("a.rs:2");
    nvim.keys("<C-w>hq")
        .until(PANES, json!([]))
        .until("#vim.api.nvim_list_wins()", 1);
}

#[test]
fn annotations_keep_the_panes_aligned_and_a_jump_keeps_the_layout() {
    let repo = with_changes();
    repo.run("annotate b.rs:1 -m 'on b'");
    let nvim = Neovim::start_with(&repo, "a.rs", "", (140, 24));
    nvim.keys("\\rd")
        .sees("gone();")
        .keys("<C-w>h4G\\ra<CR><CR>Needed<C-s>")
        .sees("gone();  ▌ Needed");
    assert_eq!(repo.listed("line side quote")[0], "4 old gone();");

    nvim.keys("F")
        .sees("[Review]")
        .keys("zR")
        .sees("on b")
        .keys("G<CR>")
        .is_at("b.rs:1");
    nvim.until(PANES, json!(["base/b.rs", "b.rs"]))
        .sees("fn b() {}  ▌ on b");
    nvim.keys("\\rs")
        .sees("[Review]")
        .keys("zR")
        .sees("Needed")
        .keys("/Needed<CR><CR>");
    nvim.until(PANES, json!(["base/a.rs", "a.rs"]))
        .until("vim.api.nvim_get_current_line()", "gone();");
}

#[test]
fn a_summary_opened_from_the_base_pane_does_not_pass_for_the_base() {
    let repo = with_changes();
    let nvim = Neovim::start_with(&repo, "a.rs", "", (200, 24));
    nvim.keys("\\rd")
        .sees("gone();")
        .keys("<C-w>h4G\\ra<CR><CR>Needed<C-s>")
        .sees("gone();  ▌ Needed");
    nvim.keys(":ReviewSummary dock file<CR>").sees("[File]");

    repo.run("annotate a.rs:9 -m Later");
    nvim.sees("▌ Later").until("probes.signs()", json!([]));
    for action in ["annotate", "revert"] {
        nvim.keys(&format!(":ReviewSummary {action}<CR>"))
            .sees("this buffer is not a file")
            .keys(":echo ''<CR>")
            .sees_no("this buffer is not a file");
    }
}

#[test]
fn the_docked_summary_takes_its_room_from_both_panes() {
    let widths = "vim.tbl_map(vim.fn.winwidth, { 1, 2, 3 })";
    let nvim = Neovim::start_with(&with_changes(), "a.rs", "", (140, 24));
    nvim.keys("\\rd").sees("gone();");
    nvim.keys(":ReviewSummary dock file<CR>")
        .until(widths, json!([41, 41, 56]));
}

#[test]
fn the_pane_shows_what_went_at_the_top_and_follows_the_base() {
    let repo = Sandbox::repo(&[(
        "a.rs",
        &format!("first_gone();\nsecond_gone();\n{}", numbered(5)),
    )]);
    repo.write("a.rs", numbered(5));
    repo.run("start");
    let nvim = Neovim::start(&repo, "");
    nvim.keys("\\rd").sees("first_gone();");
    repo.commit();
    repo.run("start --base HEAD");
    nvim.sees_no("first_gone();");
}

#[test]
fn another_plugins_diff_is_left_as_it_is() {
    let repo = with_changes();
    repo.run("annotate b.rs:1 -m 'on b'");
    let nvim = Neovim::start(
        &repo,
        "a.rs -c diffthis -c 'vnew | set buftype=nofile | diffthis | wincmd p'",
    );
    nvim.keys(":ReviewSummary next<CR>")
        .is_at("b.rs:1")
        .keys("gT")
        .until(PANES, json!(["", "a.rs"]));
}

#[test]
fn changes_lists_the_hunks_since_the_last_round_less_what_a_rebase_brought() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(30))]);
    repo.git("switch -qc work");
    repo.replace("a.rs", "input_10", "first");
    let id = repo.run("annotate a.rs:10 -m note");
    repo.run("submit --verdict revise");
    repo.commit();
    repo.git("switch -q main");
    repo.replace("a.rs", "input_1)", "upstream)");
    repo.write("upstream.rs", "work\n");
    repo.commit();
    repo.git("rebase -q main work");
    repo.replace("a.rs", "first", "second");
    repo.replace("a.rs", "input_25", "extra");

    let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary changes'");
    nvim.until(
        "probes.quickfix_labels()",
        json!([format!("10[near {id}]"), "25W[unasked]"]),
    );
    nvim.keys(":cclose | ReviewSummary diff round<CR>")
        .until(PANES, json!(["round/a.rs", "a.rs"]));
    nvim.until(
        "vim.fn.getbufline(vim.fn.winbufnr(1), 10)[1]",
        "let value_10 = compute_10(first);",
    );
}

/// Each row of `changes` as its file and its text.
const CHANGES: &str = "probes.quickfix_texts()";

#[test]
fn changes_has_a_row_for_what_is_no_hunk_of_code_also_after_an_accept() {
    let repo = Sandbox::repo(&[
        ("a.rs", &numbered(5)),
        ("old.bin", "\0old"),
        ("gone.bin", "\0gone"),
    ]);
    repo.write("kept.bin", "\0kept");
    repo.write("m.py", "x = 1\n# REVIEW: why\n");
    let id = &repo.listed("id")[0];
    repo.run("submit --verdict accept");
    repo.git("mv a.rs b.rs");
    repo.git("rm -q gone.bin");
    for (path, content) in [
        ("old.bin", "\0changed"),
        ("new.bin", "\0new"),
        ("empty", ""),
        ("m.py", "x = 1\n"),
    ] {
        repo.write(path, content);
    }
    let rows = json!([
        "b.rs [unasked] +0 -0  renamed from a.rs",
        "empty [unasked] +0 -0  new empty file",
        "gone.bin [unasked] +0 -0  deleted, and was not text",
        format!("m.py [near {id}] +0 -1  only a marker: # REVIEW: why"),
        "new.bin [unasked] +0 -0  new content that is not text",
        "old.bin [unasked] +0 -0  new content that is not text",
    ]);
    Neovim::start(&repo, "m.py -c 'ReviewSummary changes'").until(CHANGES, rows);
}

#[test]
fn changes_leaves_out_a_rebase_and_keeps_pushed_work_where_the_base_does_not_advance() {
    for setup in ["switch -q main", "switch -qc work --track origin/main"] {
        let origin = Sandbox::repo(&[("a.rs", &numbered(30))]);
        origin.git("config receive.denyCurrentBranch updateInstead");
        origin.git("clone -q . ../clone");
        let clone = origin.at("../clone");
        clone.git(setup);
        clone.run(if setup.contains("work") {
            "start --base main"
        } else {
            "start"
        });
        clone.replace("a.rs", "input_10", "first");
        clone.commit();
        clone.run("submit --verdict revise");
        origin.replace("a.rs", "input_1)", "upstream)");
        origin.write("upstream.bin", "\0");
        origin.commit();
        clone.git("pull -q --rebase");
        clone.replace("a.rs", "input_25", "extra");
        clone.commit();
        clone.git("push -q origin HEAD:main");
        let rows = json!(["a.rs [unasked] +1 -1  let value_25 = compute_25(extra);"]);
        Neovim::start(&clone, "a.rs -c 'ReviewSummary changes'").until(CHANGES, rows);
    }
}

#[test]
fn changes_is_refused_outside_git() {
    let folder = Sandbox::folder();
    folder.write("a.rs", "one\n");
    folder.run("submit --verdict revise");
    Neovim::start(&folder, "a.rs")
        .keys(":ReviewSummary changes<CR>")
        .sees("not in a git repository");
}

#[test]
fn an_autocommand_that_fails_in_our_buffers_ends_no_action() {
    let repo = with_changes();
    let init = "vim.cmd('autocmd BufEnter * lcd %:p:h')";
    let nvim = Neovim::start_with(&repo, "a.rs", init, (130, 24));
    nvim.keys("\\rd").until(PANES, json!(["base/a.rs", "a.rs"]));
    nvim.keys(":ReviewSummary diff next<CR>")
        .until(PANES, json!(["base/b.rs", "b.rs"]))
        .sees("2/2 b.rs");
    nvim.keys(":ReviewSummary diff close<CR>\\rs")
        .sees("[File]");
    nvim.keys("q").sees_no("[File]").keys("\\rr");
    nvim.sees("2/2 b.rs ·").keys("[f").sees("1/2 a.rs ·");
    nvim.keys("gs").until("vim.fn.winnr('$')", 2);
    nvim.keys("ga<CR><CR>Why<C-s>").sees("▌ Why");
    let messages = nvim.eval("vim.fn.execute('messages')").to_string();
    assert!(!messages.contains("E472"), "{messages}");
}
