//! Our windows, through every way to close, reload, rename and restore them.

use serde_json::json;

use super::*;

const WINDOWS: &str = "probes.windows()";
const DIFF: [&str; 2] = ["base/a.rs!~", "a.rs~"];

fn in_diff(repo: &Sandbox, init: &str) -> Neovim {
    let nvim = Neovim::start_with(repo, "a.rs", init, (120, 24));
    nvim.keys("\\rd").until(WINDOWS, DIFF).sees("gone();");
    nvim
}

#[test]
fn closing_either_half_of_the_diff_leaves_an_ordinary_window() {
    for init in [String::new(), lua_file("common_autocommands")] {
        let nvim = in_diff(&with_changes(), &init);
        for keys in [
            ":q<CR>",
            ":only<CR>",
            "<C-w>h:q<CR>",
            "<C-w>h:only<CR>",
            "<C-w>h:bd<CR>",
            "<C-w>h:bw<CR>",
            "<C-w>h:bunload<CR>",
            "<C-w>h:split<CR>q",
            "<C-w>T:tabonly<CR>",
            "<C-w>h<C-w>T",
        ] {
            println!("{keys}");
            nvim.keys(keys).until(WINDOWS, ["a.rs"]);
            nvim.keys("\\rd").until(WINDOWS, DIFF);
        }
        nvim.keys(":bw<CR>").until(WINDOWS, [""]);
    }
}

#[test]
fn a_file_that_was_in_the_diff_comes_back_without_diff_mode() {
    let nvim = in_diff(&with_changes(), "");
    nvim.keys("\\rd").sees("2/2 b.rs");
    nvim.keys(":ReviewSummary diff close<CR>:e a.rs<CR>")
        .until(WINDOWS, ["a.rs"])
        .until("vim.wo.scrollbind or not vim.wo.wrap", false);
}

#[test]
fn our_buffers_keep_their_text_and_name() {
    let repo = with_changes();
    repo.run("annotate a.rs:2 -m 'on a'");
    for (open, text) in [
        ("\\rd", "gone();"),
        (":ReviewSummary file<CR>", "on a"),
        (":ReviewSummary dock file<CR>", "on a"),
        ("2G\\rk", "on a"),
    ] {
        let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary virtual'");
        nvim.keys(open).sees(text);
        if open == "\\rd" {
            nvim.keys("<C-w>h");
        }
        nvim.until("vim.bo.modifiable", false);
        let state = "{ vim.fn.bufname(), vim.fn.getline(1, '$'), vim.bo.buflisted }";
        let before = nvim.eval(state);
        for (count, command) in ["e", "e!", "file b.rs", "0file"].iter().enumerate() {
            nvim.keys(&format!(":silent {command}<CR>:let done = {count}<CR>"))
                .until("vim.g.done", count)
                .until(state, before.clone());
        }
        nvim.keys(":e! b.rs<CR>").holds("fn b() {}");
        nvim.until("vim.fn.win_gettype() == '' and not vim.wo.winfixbuf", true);
    }
}

#[test]
fn a_key_in_a_split_of_the_summary_acts_on_the_row_there() {
    let repo = with_changes();
    repo.run("annotate a.rs:1 -m first");
    repo.run("annotate a.rs:2 -m second");
    let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary dock file'");
    nvim.sees("L2  second").keys(":split<CR>Gx");
    becomes(&repo, "text status", &["first open", "second resolved"]);
    nvim.keys("q").until(WINDOWS, ["a.rs"]);
    nvim.keys(":ReviewSummary dock<CR>:only<CR>:e b.rs<CR>")
        .until(WINDOWS, ["b.rs"]);
}

#[test]
fn the_diff_comes_back_with_a_session() {
    for options in ["ssop&", "ssop-=blank", "ssop+=localoptions", "ssop=winsize"] {
        let repo = with_changes();
        // As session managers do it. No `SessionWritePost` fires there.
        let init = format!("vim.cmd('set {options} | autocmd VimLeavePre * mksession! ../s.vim')");
        in_diff(&repo, &init).quit("<C-w>h:qa<CR>");
        let nvim = Neovim::start(&repo, "-S ../s.vim");
        nvim.sees("gone();").until(WINDOWS, DIFF);
        nvim.keys("<C-w>h:silent source ../s.vim | let done = 1<CR>")
            .until("vim.g.done", 1)
            .sees("gone();")
            .until(WINDOWS, DIFF);
        nvim.keys(":ReviewSummary diff close<CR>")
            .until(WINDOWS, ["a.rs"])
            .until("vim.wo.scrollbind", false);
    }
}

#[test]
fn a_docked_summary_comes_back_with_a_session_saved_on_exit() {
    let repo = with_spec();
    let init = "vim.cmd('autocmd VimLeavePre * mksession')";
    let nvim = Neovim::start_with(&repo, "spec.md", init, (80, 24));
    nvim.keys(":ReviewSummary dock<CR>").sees("▾ Goals");
    nvim.quit(":qa<CR>");
    Neovim::start(&repo, "-c 'silent source Session.vim'")
        .sees("▾ Goals")
        .until(WINDOWS, ["spec.md", "summary!"]);
}

#[test]
fn a_diff_and_a_jump_go_on_after_the_question_about_a_swap_file() {
    let repo = with_changes();
    repo.run("annotate b.rs:1 -m 'on b'");
    // Neovim answers by itself if the swap file's owner is running.
    let init = "vim.o.swapfile = true; vim.cmd('autocmd! nvim.swapfile')";
    let owner = Neovim::start_with(&repo, "b.rs", init, (80, 24));
    owner.keys("ox<Esc>:preserve<CR>").sees("preserved");
    for (command, answer, windows) in [
        ("diff prev", "e", json!(["base/b.rs!~", "b.rs~"])),
        ("next", "o", json!(["b.rs"])),
        ("diff prev", "q", json!([""])),
    ] {
        let nvim = Neovim::start_with(&repo, "", init, (120, 50));
        nvim.keys(&format!(":ReviewSummary {command}<CR>"))
            .sees("(E)dit anyway")
            .keys(answer)
            .until(WINDOWS, windows)
            .sees_no("E325");
        if answer != "q" {
            nvim.sees("on b").until("vim.bo.filetype", "rust");
        }
    }
}

#[test]
fn the_panes_are_level_on_coming_back_and_never_show_two_files() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(200)), ("b.rs", "old b\n")]);
    repo.write("a.rs", numbered(200).replace("0)", "0, more)"));
    repo.write("b.rs", "new b\n");
    let nvim = Neovim::start_with(&repo, "a.rs", "", (140, 24));
    nvim.keys("\\rd").until(WINDOWS, DIFF);
    nvim.lua("seen = probes.record_first_lines()");
    for (away, back) in [("\\rd", "\\rd"), (":e b.rs<CR>", ":b a.rs<CR>")] {
        nvim.keys("150G").keys(away).sees("old b");
        nvim.keys(back)
            .sees("(input_150, more)")
            .sees("(input_150);")
            .until("vim.fn.line('.', vim.fn.win_getid(1))", 150)
            .until(
                "vim.fn.line('w0', vim.fn.win_getid(1)) - vim.fn.line('w0')",
                0,
            );
    }
    let first = numbered(1).trim().to_owned();
    let seen = nvim.eval("seen");
    assert_eq!(seen["old b|new b"], true);
    assert!(seen[format!("{first}|new b")].is_null(), "{seen}");
    assert!(seen[format!("old b|{first}")].is_null(), "{seen}");
}

#[test]
fn an_answer_waits_for_the_command_line_window_and_spares_a_closed_one() {
    let nvim = Neovim::start(&with_changes(), "a.rs");
    nvim.keys(":ReviewSummary diff<CR>").until(WINDOWS, DIFF);
    nvim.keys(":lua require('review-summary').diff()<CR>q:")
        .until("vim.fn.getcmdwintype()", ":");
    // Long enough for the answer to come while the window is open.
    nvim.lua("vim.wait(500)");
    nvim.keys(":q<CR>").until(WINDOWS, ["base/b.rs!~", "b.rs~"]);
    nvim.keys(":split | lua require('review-summary').loclist() vim.cmd.close()<CR>")
        .keys(":ReviewSummary export json ../done<CR>")
        .sees("wrote");
    let messages = nvim.eval("vim.fn.execute('messages')").to_string();
    assert!(
        !messages.contains("E11") && !messages.contains("traceback"),
        "{messages}"
    );
}

#[test]
fn a_clipboard_that_fails_is_not_said_to_have_the_text() {
    for (provider, message) in [
        ("copy = function() error('no') end", "the clipboard failed"),
        ("copy = 'false'", "the clipboard failed"),
        ("copy = 'no-such-program'", "the clipboard failed"),
        ("copy, cache = 'false', 1", "the clipboard failed"),
        ("copy, cache = 'sleep 2', 1", "copied the JSON"),
        ("copy = 'cat'; vim.fn.system('false')", "copied the JSON"),
    ] {
        let init = format!(
            "{provider}; local both = {{ ['+'] = copy, ['*'] = copy }}
             vim.g.clipboard = {{ copy = both, paste = both, cache_enabled = cache }}"
        );
        Neovim::start_with(&with_changes(), "a.rs", &init, (100, 24))
            .keys(":ReviewSummary export json<CR>")
            .sees(message)
            .until("vim.fn.getreg('0'):sub(1, 1)", "{");
    }
}

#[test]
fn every_rewritten_buffer_is_reloaded_and_only_a_new_file_type_is_set_up() {
    let repo = with_spec();
    let names: Vec<_> = (1..=50).map(|number| format!("{number}.rs")).collect();
    names.iter().for_each(|name| repo.write(name, "old\n"));
    repo.write("tool", "old\n");
    let args = format!(
        "{} tool spec.md -c 'for name in argv() | exe \"silent e\" name | endfor'",
        names.join(" ")
    );
    let nvim = Neovim::start_with(&repo, &args, "vim.o.modeline = true", (80, 24));
    nvim.keys(":ReviewSummary dock workspace<CR>").sees("a.py");
    nvim.lua("vim.cmd('let types = [] | autocmd FileType * call add(types, &filetype)')");

    names.iter().for_each(|name| repo.write(name, "new text\n"));
    repo.write("tool", "# vim: ft=sh\n");
    for name in names {
        nvim.until(
            &format!("vim.fn.getbufoneline(vim.fn.bufadd('{name}'), 1)"),
            "new text",
        );
    }
    nvim.until("vim.g.types", ["sh"])
        .until("vim.fn.getbufvar('1.rs', 'current_syntax')", "rust")
        .until("vim.o.eventignore", "");
}

#[test]
fn a_file_that_changed_before_it_was_watched_is_reloaded() {
    let repo = with_spec();
    let nvim = Neovim::start(&repo, "plain.md");
    nvim.is_at("plain.md:1");
    repo.write("plain.md", "Rewritten by the agent\n");
    repo.run("annotate -m 'the first feedback'");
    nvim.sees("Rewritten by the agent");
}

#[test]
fn an_editing_key_does_nothing_in_a_window_of_ours() {
    let repo = with_changes();
    let nvim = Neovim::start_with(&repo, "a.rs", "", (130, 24));
    for (open, name, close) in [
        (":ReviewSummary<CR>", "summary", "q"),
        (":ReviewSummary inbox<CR>", "review-summary-inbox", "q"),
        ("\\rd", "a.rs", ""),
        ("<C-w>h", "base/a.rs", "q"),
        ("\\rr", "a.rs", ""),
        ("gl", "files", "<C-w>l"),
        ("go", "old/a.rs", ""),
    ] {
        let is_there =
            format!("(vim.fn.bufname() .. vim.bo.filetype):find('{name}', 1, true) ~= nil");
        nvim.keys(open).until(&is_there, true);
        match open {
            "\\rd" => _ = nvim.sees("gone();"),
            "\\rr" => _ = nvim.sees("lines unread"),
            _ => {
                nvim.keys("iIJO~X.:let g:typed = 1<CR>")
                    .until("vim.g.typed", 1)
                    .lua("vim.g.typed = nil");
                assert_eq!(nvim.eval("vim.v.errmsg"), "", "in {name}");
            }
        }
        nvim.keys(close);
    }
}
