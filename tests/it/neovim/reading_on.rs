//! The reading tab marks exactly the lines that were on screen.

use super::reading::{reading, reading_code};
use super::*;

/// Waits until the unread lines are these, each with its sign.
#[track_caller]
pub fn unread_becomes(repo: &Sandbox, expected: &[String]) {
    eventually(|| {
        let patch = repo.run("diff --since read --format patch");
        let is_change = |line: &&str| {
            line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---")
        };
        let unread: Vec<_> = patch.lines().filter(is_change).collect();
        (unread == expected).then_some(()).ok_or(patch.clone())
    });
}

fn signed(sign: char, text: &str) -> Vec<String> {
    text.lines().map(|line| format!("{sign}{line}")).collect()
}

/// The lines of `all` that are not on screen, and come after those that are.
fn below_the_screen(nvim: &Neovim, all: &[String]) -> Vec<String> {
    // The terminal may not have been sent all of the screen yet, so Neovim is asked for it.
    let screen = nvim.eval("probes.screen()").to_string();
    let last_shown = all.iter().rposition(|line| screen.contains(&line[1..]));
    all[last_shown.unwrap() + 1..].to_vec()
}

#[test]
fn one_key_reads_on_across_files_and_another_takes_it_back() {
    let repo = with_changes();
    let nvim = reading(&repo, (80, 24));
    nvim.sees("7 of 7 lines unread").is_at("a.rs:2");
    nvim.keys("<CR>").sees("2/2 b.rs").sees("1 of 7 lines");
    unread_becomes(&repo, &signed('+', "fn b() {}"));

    nvim.keys("\x7f")
        .sees("7 of 7 lines unread")
        .is_at("a.rs:2");
    nvim.keys("<CR>").is_at("b.rs:1");
    // What was marked is still on display, in its syntax colours.
    nvim.keys("[f").sees("− gone();").sees("compute_2(old)");
    let colours = serde_json::json!(["ReviewSummaryRemovedRead", "rustKeyword"]);
    nvim.until("probes.virtual_groups('let')", colours);
    nvim.keys("<CR>").is_at("b.rs:1").keys("<CR>");
    nvim.sees("✓ 7 lines read").sees("everything is read");
    unread_becomes(&repo, &[]);
    nvim.keys("gQ\\rr").sees("since the base · ✓ 7 lines read");
    // With nothing unread, there is no file to get ready after the others.
    nvim.keys("]f").sees("1/2 a.rs").lua("vim.wait(200)");
    let messages = nvim.eval("vim.fn.execute('messages')").to_string();
    assert!(!messages.contains("traceback"), "{messages}");
}

#[test]
fn each_press_marks_all_the_hunks_on_screen_and_none_below() {
    for layout in ["", "gs"] {
        let line = |it: usize| format!("line {it:03}\n");
        let repo = Sandbox::repo(&[("a.txt", &String::from_iter((0..60).map(line)))]);
        let added = |it| format!("added {it:03}\n");
        let with_added = |it| {
            line(it)
                + &if it % 5 == 0 {
                    added(it)
                } else {
                    String::new()
                }
        };
        repo.write("a.txt", String::from_iter((0..60).map(with_added)));
        let nvim = reading(&repo, (100, 24));
        let windows = if layout.is_empty() { 1 } else { 2 };
        nvim.keys(layout).until("vim.fn.winnr('$')", windows);
        let mut unread = signed('+', &String::from_iter((0..60).step_by(5).map(added)));
        let mut presses = 0;
        while let Some(next) = unread.first() {
            nvim.sees(&next[1..])
                .sees(&format!(" {} of 12", unread.len()));
            unread = below_the_screen(&nvim, &unread);
            nvim.keys("<CR>");
            unread_becomes(&repo, &unread);
            presses += 1;
        }
        assert!((3..=4).contains(&presses), "{presses} presses");
    }
}

#[test]
fn a_line_that_is_cut_off_is_marked_only_once_its_end_has_been_on_screen() {
    let long = format!("{} middle {} sneaked", "a".repeat(36), "漢".repeat(14));
    for (before, after) in [("short", &*long), (&*long, "short")] {
        let (before, after) = (format!("top\n{before}\n"), format!("top\n{after}\n"));
        let repo = Sandbox::repo(&[("a.txt", "one\n"), ("b.txt", &before)]);
        repo.write("a.txt", "two\n");
        repo.write("b.txt", after);
        let nvim = reading(&repo, (80, 24));
        nvim.keys("gs").until("vim.fn.winnr('$')", 2);
        nvim.keys("<CR>").sees("2/2 b.txt").sees("a›");
        nvim.keys("<CR>").sees(" middle ").sees_no("sneaked");
        nvim.keys("<CR>").sees("sneaked").sees("2 of 4 lines");
        nvim.keys("<CR>").sees("everything is read");
        unread_becomes(&repo, &[]);
    }
}

#[test]
fn a_tall_hunk_is_marked_a_page_at_a_time() {
    for (sign, before, after) in [('+', 0, 60), ('-', 60, 0)] {
        for layout in ["", "gs"] {
            let text = |count| format!("top\n{}bottom\n", numbered(count));
            let repo = Sandbox::repo(&[("a.rs", &text(before))]);
            repo.write("a.rs", text(after));
            let nvim = reading(&repo, (100, 24));
            let windows = if layout.is_empty() { 1 } else { 2 };
            nvim.keys(layout).until("vim.fn.winnr('$')", windows);
            let mut unread = signed(sign, &numbered(60));
            while let Some(next) = unread.first() {
                nvim.sees(&next[1..])
                    .sees(&format!(" {} of 60", unread.len()));
                unread = below_the_screen(&nvim, &unread);
                nvim.keys("<CR>");
                unread_becomes(&repo, &unread);
            }
        }
    }
}

#[test]
fn hidden_whitespace_is_counted_and_stays_unread() {
    let repo = Sandbox::repo(&[("a.py", "one()\ntwo()\nthree()\n")]);
    repo.write("a.py", "  one()\n  other()\n  three()\n");
    let nvim = reading(&repo, (110, 24));
    nvim.sees("− one()").keys("g ");
    nvim.sees("2 of 2 lines unread · 2 whitespace changes hidden");
    nvim.sees_no("− one()").keys("<CR>");
    nvim.sees("only hidden whitespace is unread");
    unread_becomes(
        &repo,
        &["-one()", "+  one()", "-three()", "+  three()"].map(String::from),
    );
}

#[test]
fn another_comparison_marks_only_the_unread_changes_that_it_displays() {
    let repo = Sandbox::repo(&[("a.rs", "a\nb\nc\n")]);
    repo.run("start");
    repo.write("a.rs", "A\nb\nc\n");
    repo.commit();
    repo.write("a.rs", "new\nA\nb\nC\n");
    let nvim = Neovim::start(&repo, "-c 'ReviewSummary read HEAD~..HEAD'");
    nvim.sees("leaves out 3 unread lines").keys("<CR>");
    nvim.sees("1 file unread in another comparison");
    unread_becomes(&repo, &["+new", "-c", "+C"].map(String::from));
}

#[test]
fn a_marked_line_that_the_agent_changes_is_unread_from_what_was_read() {
    let repo = Sandbox::repo(&[("a.rs", "first\n")]);
    repo.write("a.rs", "second\n");
    let nvim = reading(&repo, (80, 24));
    nvim.keys("<CR>");
    unread_becomes(&repo, &[]);
    repo.write("a.rs", "first\n");
    nvim.shows("− second\n+ first").sees("2 of 2 lines unread");
}

#[test]
fn newer_text_on_disk_is_not_marked() {
    let repo = Sandbox::repo(&[("a.rs", "first\n")]);
    repo.write("a.rs", "second\n");
    let nvim = Neovim::start_with(&repo, "", "vim.o.autoread = false", (80, 24));
    nvim.keys("\\rr").sees("+ second");
    repo.write("a.rs", "third\n");
    nvim.keys("<CR>");
    unread_becomes(&repo, &["-second", "+third"].map(String::from));
}

#[test]
fn a_row_a_folder_or_a_range_of_the_panel_is_marked() {
    let repo = Sandbox::repo(&[("README.md", "")]);
    for name in ["lib/a", "lib/b", "c", "d", "e", "f"] {
        repo.write(&format!("{name}.rs"), format!("{name}\n"));
    }
    let nvim = reading_code(&repo, (130, 24));
    nvim.sees("A f.rs").keys("glkv").sees("3/6 c.rs");
    unread_becomes(&repo, &signed('+', "c\nd\ne\nf"));
    nvim.keys("Vjv").sees("5/6 e.rs");
    unread_becomes(&repo, &signed('+', "e\nf"));
    nvim.keys("v").sees("6/6 f.rs");
    unread_becomes(&repo, &signed('+', "f"));
    nvim.keys("kv");
    unread_becomes(&repo, &signed('+', "e\nf"));
}

#[test]
fn a_marked_line_is_not_taken_for_an_equal_one_that_is_unread() {
    let repo = Sandbox::repo(&[("a.txt", "top\nbottom\n")]);
    repo.write("a.txt", format!("top\n{}bottom\n", "same\n".repeat(60)));
    let nvim = reading(&repo, (80, 24));
    for _ in 0..3 {
        let before = nvim.eval("vim.fn.line('.')");
        nvim.keys("<CR>")
            .until(&format!("vim.fn.line('.') > {before}"), true);
        let first_unread = nvim.eval("vim.fn.line('.')").as_u64().unwrap();
        let left = 62 - first_unread as usize;
        unread_becomes(&repo, &vec!["+same".to_owned(); left]);
        let file = "require('review-summary.read.state').get().page.file";
        nvim.until(&format!("{file}.new_unread[1]"), first_unread)
            .sees(&format!("{left} of 60 lines unread"));
    }
}

/// Words such as `n007`, which are short enough to be whole on one of two pages that overlap.
fn words(letter: char, count: usize) -> Vec<String> {
    (0..count).map(|it| format!("{letter}{it:03}")).collect()
}

/// Presses `<CR>` until all is read, and returns every screen on the way.
fn screens_while_reading(nvim: &Neovim) -> String {
    let mut screens = String::new();
    for _ in 0..150 {
        let screen = nvim.eval("probes.screen()").to_string();
        if screen.contains('✓') {
            return screens;
        }
        screens.push_str(&screen);
        nvim.lua("vim.api.nvim_feedkeys('\\r', 'mx', false); vim.cmd.redraw()");
    }
    panic!("reading never ends\n{}", nvim.screen());
}

#[test]
fn every_word_of_a_very_long_line_is_shown_before_it_is_marked() {
    for (layout, size) in [("", (80, 24)), ("gs", (160, 40)), ("", (50, 12))] {
        for (old, new) in [(1, 580), (580, 1), (580, 580), (140, 140)] {
            let (old, new) = (words('o', old), words('n', new));
            let text = |words: &[String]| format!("top\n{}\nbottom\n", words.join(" "));
            let repo = Sandbox::repo(&[("a.txt", "one\n"), ("b.txt", &text(&old))]);
            // The layout is chosen in another file, so that the line is shown in that one only.
            repo.write("a.txt", "two\n");
            repo.write("b.txt", text(&new));
            let nvim = reading(&repo, size);
            let is_paired = "require('review-summary.read.state').get().is_paired";
            nvim.keys(layout).until(is_paired, layout == "gs");
            nvim.keys("<CR>").sees("2/2 b.txt");
            let screens = screens_while_reading(&nvim);
            for word in old.iter().chain(&new) {
                assert!(screens.contains(word), "{word} in {size:?}");
            }
            unread_becomes(&repo, &[]);
        }
    }
}

#[test]
fn a_line_that_is_too_long_to_show_stays_unread_and_says_so() {
    let long = "word ".repeat(1000) + "end";
    for layout in ["", "gs"] {
        let repo = Sandbox::repo(&[("a.txt", "top\nold\n")]);
        repo.write("a.txt", format!("top\nshort\n{long}\n"));
        let nvim = reading(&repo, (80, 24));
        let windows = if layout.is_empty() { 1 } else { 2 };
        nvim.keys(layout).until("vim.fn.winnr('$')", windows);
        nvim.keys("<CR>").sees("1 of 3").keys("<CR>");
        nvim.sees("line 3 is too long to show; gV marks the whole file");
        unread_becomes(&repo, &signed('+', &long));
        nvim.keys("gV");
        unread_becomes(&repo, &[]);
    }
}

#[test]
fn a_change_that_only_the_commit_has_is_read_in_the_commits_text() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(30))]);
    repo.git("switch -qc work");
    repo.replace("a.rs", "input_3)", "first)");
    repo.replace("a.rs", "input_25)", "second)");
    repo.commit();
    repo.write("a.rs", numbered(30));
    // Only one of the two hunks fits on screen.
    let nvim = reading(&repo, (80, 14));
    nvim.sees("committed, and changed back in the work tree only")
        .sees("compute_3(first)");
    nvim.keys("<CR>").sees("2 of 4 lines unread");
    // A key is ignored until the tab is back at the hunk.
    nvim.keys("\x7f")
        .sees("4 of 4 lines unread")
        .until("vim.fn.line('.')", 3);
    nvim.keys("<CR>")
        .sees("2 of 4 lines unread")
        .sees("compute_25(second)");
    nvim.keys("<CR>").sees("✓ 4 lines read");
    eventually(|| {
        let unread = repo.run("diff --since read");
        unread.is_empty().then_some(()).ok_or(unread)
    });
}

/// Until `is_held` is false, no list of files is asked for in the order of reading.
const HOLD_THE_ORDER: &str = "
    local sidecar = require('review-summary.sidecar')
    local call = sidecar.call
    is_held = true
    function sidecar.call(method, source, params)
      while is_held and method == 'read' and params.tab.order ~= 'path' do
        require('review-summary.task').sleep(5)
      end
      return call(method, source, params)
    end";

#[test]
fn a_named_comparison_is_drawn_before_its_order_is_known_and_lists_no_other() {
    let repo = Sandbox::repo(&[("README", "")]);
    repo.write("a_uses.py", "total = fetch_all(1)\n");
    repo.write("z_defines.py", "def fetch_all(n):\n    return n\n");
    for (file, meanwhile, key, after) in [
        ("", "Finding the order", "", "1/2 z_defines.py"),
        (
            "a_uses.py",
            "+ total = fetch_all(1)",
            "[f",
            "1/2 z_defines.py",
        ),
        ("a_uses.py", "+ total = fetch_all(1)", "", "2/2 a_uses.py"),
    ] {
        let nvim = Neovim::start_with(&repo, file, "", (140, 24));
        nvim.lua(HOLD_THE_ORDER);
        nvim.keys(":ReviewSummary read base<CR>").sees(meanwhile);
        nvim.sees("2 files +3");
        assert!(!nvim.screen().contains("z_defines"));
        nvim.keys(key).lua("is_held = false");
        nvim.sees(after).sees("Source (2)");
    }
}
