//! The reading tab: what it draws, and how one moves about in it.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::*;

pub fn reading(repo: &Sandbox, size: (u16, u16)) -> Neovim {
    let nvim = Neovim::start_with(repo, "", "", size);
    nvim.keys("\\rr").sees(" · since ");
    nvim
}

/// On the first file, in a change that would open on its brief.
pub fn reading_code(repo: &Sandbox, size: (u16, u16)) -> Neovim {
    let nvim = reading(repo, size);
    nvim.sees(" Brief · ").keys("<CR>").sees_no(" Brief · ");
    nvim
}

/// One function of forty statements, of which the twentieth has changed.
fn with_long_function() -> Sandbox {
    let body: String = numbered(40)
        .lines()
        .map(|it| format!("    {it}\n"))
        .collect();
    let repo = Sandbox::repo(&[("a.rs", &format!("fn total() {{\n{body}}}\n"))]);
    repo.replace("a.rs", "input_20", "other");
    repo
}

#[test]
fn deleted_lines_are_in_place_and_the_rest_is_folded_and_opens_bit_by_bit() {
    let nvim = reading(&with_long_function(), (80, 24));
    nvim.sees("1/1 a.rs · since last read · 2 of 2 lines unread")
        .is_at("a.rs:21")
        .shows(
            "17 lines  fn total()
             18       let value_17
             19       let value_18
             20       let value_19
             21 −     let value_20 = compute_20(input_20);
             21 +     let value_20 = compute_20(other);",
        );
    nvim.keys("ggzo")
        .sees(" 7 lines  fn total()")
        .sees("value_7 ");
    nvim.keys("zM").sees("17 lines  fn total()");
    nvim.keys("/value_3 <CR>").sees("value_3 ").is_at("a.rs:4");
}

#[test]
fn a_deleted_line_has_its_syntax_colours_and_its_changed_words() {
    let nvim = reading(&with_long_function(), (80, 24));
    let (line, word) = ("ReviewSummaryRemovedLine", "ReviewSummaryRemovedWord");
    nvim.until("probes.virtual_groups('let')", json!([line, "rustKeyword"]))
        .until("probes.virtual_groups('input_20')", json!([line, word]));
}

#[test]
fn files_come_in_the_order_of_reading_and_the_keys_work_in_every_window() {
    let repo = Sandbox::repo(&[(
        ".gitattributes",
        "api.rs linguist-generated\n*.min.js -diff\n",
    )]);
    for path in
        "Cargo.lock README.md api.rs b.min.js src/net/tcp.rs src/lib.rs tests/a.rs".split(' ')
    {
        repo.write(path, "one\ntwo\n");
    }
    repo.run("annotate tests/a.rs:1 -m note");
    let nvim = reading_code(&repo, (130, 24));
    nvim.shows(
        "▾ Source (2)
         ▾ src
         ▾ net
         A tcp.rs                  +2  2
         A lib.rs                   +2  2
         │
         ▾ Tests (1)
         ▾ tests
         A a.rs                  ▪1 +2  2
         │
         ▾ Docs and data (1)
         A README.md                 +2  2
         │
         ▸ Generated (3)              +6  6",
    );
    nvim.keys("]f").sees("2/7 src/lib.rs");
    nvim.keys("]c").sees("3/7 tests/a.rs");
    nvim.keys("gl]f").sees("4/7 README.md");
    nvim.until("vim.bo.filetype", "review-summary-files");
    nvim.keys("[c").sees("3/7 tests/a.rs");
    nvim.keys("fsrc/<CR>")
        .sees("2 of 7: src/")
        .sees_no("README.md");
    nvim.keys("G<CR>")
        .sees("2/2 src/lib.rs")
        .is_at("src/lib.rs:1");
    nvim.resize(80, 24).sees_no("Source");
    nvim.keys("gl").sees("Source").keys("k<CR>");
    nvim.sees("1/2 src/net/tcp.rs").sees_no("Source");
}

#[test]
fn threads_are_whole_and_two_sides_stay_level() {
    let repo = with_changes();
    let long = "word ".repeat(14) + "ending";
    let id = repo.run(&format!("annotate a.rs:2 -m '{long}'"));
    for reply in ["one", "two", "three", "four"] {
        repo.run(&format!("reply {id} -m 'reply {reply}'"));
    }
    repo.run("annotate a.rs:2 -m second");
    let nvim = reading(&repo, (100, 40));
    for keys in ["", "gs"] {
        nvim.keys(keys)
            .sees("ending")
            .sees("reply one")
            .sees("second");
    }
    nvim.until("probes.windows()", ["old/a.rs!", "a.rs"]);
    for number in [1, 3, 4, 6] {
        nvim.until(&format!("probes.are_level('value_{number} ')"), true);
    }
    nvim.resize(100, 12).keys("G");
    nvim.sees("value_9")
        .until("probes.are_level('value_6 ')", true);
    nvim.keys("<C-w>hgg")
        .until("probes.are_level('value_1 ')", true);
    nvim.keys("gs").until("probes.windows()", ["a.rs"]);
}

#[test]
fn a_deletion_opens_in_a_buffer_where_it_can_be_commented_on() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(20))]);
    repo.replace("a.rs", "let value_2 = compute_2(input_2);\n", "");
    repo.run("reviewed a.rs");
    repo.replace("a.rs", "let value_9 = compute_9(input_9);\n", "");
    let nvim = reading(&repo, (80, 24));
    // The old text is the read text, whose lines are not the base's.
    nvim.keys("go").sees("before the changes");
    nvim.until("vim.fn.line('.')", 8)
        .keys("ga")
        .sees("Comment on");
    nvim.keys("Needed<C-s>");
    becomes(&repo, "line side text", &["9 old Needed"]);
    nvim.keys("q").sees_no("before the changes");
    nvim.shows("8 − let value_9\n▌\n▌ Needed");
}

#[test]
fn what_has_no_lines_or_no_file_is_still_shown() {
    let repo = Sandbox::repo(&[("gone.rs", "fn gone() {}\n"), ("old.rs", &numbered(9))]);
    repo.git("rm -q gone.rs");
    repo.git("mv old.rs moved.rs");
    repo.write("image.bin", "\0");
    symlink("moved.rs", repo.root.join("link.rs")).unwrap();
    let nvim = reading_code(&repo, (80, 24));
    for shown in [
        "1 − fn gone() {}",
        "binary file",
        "new link to moved.rs",
        "renamed from old.rs; only renamed",
    ] {
        nvim.sees(shown).keys("<CR>");
    }
    nvim.sees("everything is read");
    eventually(|| match repo.run("diff --since read --format patch") {
        unread if unread.is_empty() => Ok(()),
        unread => Err(unread),
    });
    assert!(!repo.root.join("gone.rs").exists());
}

#[test]
fn the_comparison_changes_and_a_commit_is_read_only() {
    let repo = Sandbox::repo(&[("a.rs", "first\n")]);
    repo.git("switch -qc work");
    repo.write("a.rs", "second\n");
    repo.commit();
    repo.run("submit --verdict revise");
    repo.write("a.rs", "third\n");
    let nvim = reading(&repo, (80, 24));
    nvim.keys("gb").sees("last round").keys("r");
    nvim.sees("since round 1").shows("− second\n+ third");
    nvim.keys(":ReviewSummary read main..work<CR>");
    nvim.sees("· main..work ·").shows("− first\n+ second");
    nvim.until("vim.bo.modifiable", false);
    nvim.keys(":ReviewSummary read typo<CR>");
    nvim.sees("\"typo\" is not a commit").sees("· main..work ·");
    nvim.lua("require('review-summary').read('base')");
    nvim.sees("since main").shows("− first\n+ third");
    nvim.until("vim.bo.modifiable", true);
}

#[test]
fn it_follows_the_agent_and_the_user() {
    let repo = Sandbox::repo(&[("a.rs", "one\n"), ("deep/er/b.rs", "one\n")]);
    repo.write("a.rs", "two\n");
    let nvim = reading(&repo, (130, 24));
    repo.write("a.rs", "three\n");
    nvim.shows("− one\n+ three");
    // The folders are watched a moment after the tab opens.
    eventually(|| {
        fs::write(repo.root.join("deep/er/b.rs"), "two\n").unwrap();
        let screen = nvim.screen();
        screen.contains("M b.rs").then_some(()).ok_or(screen)
    });
    nvim.keys("otyped<Esc>").sees("2 + typed");
    nvim.keys(":e deep/er/b.rs<CR>").sees("2/2 deep/er/b.rs");
}

#[test]
fn closing_it_leaves_no_map_fold_option_or_line_behind() {
    let repo = with_long_function();
    repo.write("b.rs", "new\n");
    let nvim = Neovim::start_with(&repo, "a.rs", "", (130, 24));
    nvim.lua("vim.keymap.set('n', ']c', 'j', { buffer = true })");
    let before = nvim.eval("probes.window_state()");
    for keys in [
        "gQ",
        ":tabclose<CR>",
        ":q<CR>",
        "glq",
        "gs<C-w>hq",
        "gT:tabonly<CR>",
    ] {
        println!("{keys}");
        nvim.keys("\\rr").sees("lines  fn total()").keys(keys);
        nvim.until("vim.fn.tabpagenr('$')", 1)
            .until("probes.window_state()", before.clone())
            .sees_no("input_20");
    }
    // A new window copies the options of one that the file is in, or was in.
    nvim.keys("\\rr").sees("lines  fn total()");
    nvim.keys(":tabnew a.rs<CR>")
        .until("probes.window_state()", before.clone());
    nvim.keys("20G").sees("(other)").sees_no("input_20");
    nvim.keys(":q<CR>\\rr:e b.rs<CR>").sees("2/2 b.rs");
    nvim.keys("gQ:enew | b a.rs<CR>")
        .until("probes.window_state()", before);
}

#[test]
fn its_keys_are_listed_and_can_be_changed() {
    let init = "options.read_keys = { next_file = 'L', side_by_side = false, quit = 'Q' }";
    let nvim = Neovim::start_with(&with_changes(), "", init, (80, 24));
    nvim.keys("\\rr").sees("1/2 a.rs").keys("g?");
    nvim.sees("L     Next file").sees_no("Side by side");
    nvim.keys("q").sees_no("Next file");
    nvim.keys("go").sees("Q closes");
    nvim.keys("L").sees("2/2 b.rs");
}

#[test]
fn every_key_is_in_sight_on_a_small_screen() {
    let nvim = reading(&with_changes(), (80, 24));
    nvim.keys("g?")
        .sees("Mark the screen")
        .sees("List these keys");
    nvim.keys("q\\rs").sees("Review Summary").keys("g?");
    nvim.sees("Next scope").sees("List these keys");
}

#[test]
fn the_list_of_the_panels_keys_cuts_none_short() {
    reading(&with_changes(), (80, 24))
        .keys("glg?")
        .sees("<CR> <2-LeftMouse>  Open or fold the row")
        .sees("<BS>                Take the last mark back");
}

#[test]
fn the_footers_lead_through_a_round() {
    let nvim = Neovim::start(&with_changes(), "a.rs");
    nvim.keys("\\rs")
        .sees("gr read · ga comment · gS submit · q close · g? help");
    nvim.keys("gr")
        .sees("<CR> read on · ga comment · gS submit · gC verify · g? keys");
    nvim.keys("gs").sees("ga comment   ").sees(" gS submit · ");
    nvim.keys("gsgS").sees("Verdict on round 1");
    nvim.keys("<Esc>").sees_no("Verdict on round 1");
    nvim.keys("gQ").sees_no("read on");
}

#[test]
fn a_status_line_that_the_user_has_set_up_stays() {
    let init = "vim.o.statusline = 'my own line'";
    let nvim = Neovim::start_with(&with_changes(), "", init, (80, 24));
    nvim.keys("\\rr").sees("1/2 a.rs").sees("my own line");
    nvim.sees("<CR> read on · ga comment · gS submit");
    nvim.resize(170, 24)
        .until("vim.wo.winbar:find('gC') ~= nil", true);
}

#[test]
fn long_lines_wrap_between_words_or_say_that_they_are_cut_off() {
    let words = "alphabet ".repeat(7);
    let repo = Sandbox::repo(&[("a.txt", &format!("{words}unbreakable_before\n"))]);
    repo.replace("a.txt", "before", "after");
    let nvim = reading(&repo, (80, 24));
    nvim.sees(" unbreakable_before").sees(" unbreakable_after");
    nvim.keys("gs").sees("›│").sees_no("unbreakable");
}

#[test]
fn a_resolved_suggestion_takes_one_line_with_no_fence() {
    let repo = with_changes();
    let id = repo.run("annotate a.rs:2 -m '```suggestion\nbetter();\n```'");
    repo.run(&format!("resolve {id}"));
    reading(&repo, (80, 24)).sees("✓ ± better();");
}

#[test]
fn the_code_stays_the_widest_window_beside_a_docked_summary() {
    let nvim = reading(&with_changes(), (130, 24));
    nvim.sees("Source").keys(":ReviewSummary dock<CR>");
    let is_widest =
        "vim.fn.winwidth(vim.fn.bufwinid('^a.rs$')) > vim.fn.winwidth(vim.fn.winnr('$'))";
    nvim.sees_no("Source").until(is_widest, true);
    nvim.keys("<C-w>hgs")
        .until("probes.windows()", ["old/a.rs!", "a.rs", "summary!"])
        .until(is_widest, true);
}

#[test]
fn two_sides_stay_level_while_a_long_file_is_scrolled() {
    let (mut old, mut new) = (String::new(), String::new());
    for block in 0..40 {
        let lines = |name: &str, count| -> String {
            (0..count)
                .map(|line| format!("{name}_{block}_{line}\n"))
                .collect()
        };
        old += &(lines("same", 2) + &lines("old", block * 3 % 7));
        new += &(lines("same", 2) + &lines("new", block * 2 % 5));
    }
    let repo = Sandbox::repo(&[("a.txt", &old)]);
    repo.write("a.txt", new);
    let nvim = reading(&repo, (100, 24));
    nvim.keys("gs").until("vim.fn.winnr('$')", 2);
    let half_page = "\x04";
    for keys in [half_page; 6]
        .into_iter()
        .chain(["G", "60G", "<C-w>h", "30j", half_page])
    {
        nvim.keys(keys)
            .until("probes.is_level_throughout('same_')", true);
    }
}

#[test]
fn a_thread_that_is_too_tall_says_how_much_more_there_is() {
    let repo = with_changes();
    repo.run(&format!("annotate b.rs:1 -m '{}'", numbered(40)));
    let nvim = reading(&repo, (80, 24));
    nvim.keys("]f")
        .sees("value_1 ")
        .sees("more lines · <leader>rk shows all");
}

#[test]
fn a_jump_and_a_revert_stay_in_the_tab() {
    let repo = with_changes();
    repo.run("annotate b.rs:1 -m 'on b'");
    let nvim = reading(&repo, (100, 24));
    nvim.keys(":ReviewSummary next<CR>")
        .sees("2/2 b.rs")
        .sees("on b");
    nvim.keys("[f").sees("1/2 a.rs").keys("]c").is_at("a.rs:4");
    nvim.keys("go")
        .until("vim.api.nvim_get_current_line()", "gone();");
    nvim.keys("gX")
        .sees("Reverted")
        .keys("n")
        .sees("6 of 6 lines")
        .until("vim.fn.getline(4)", "gone();");
}

#[test]
fn a_session_does_not_bring_its_folds_back() {
    let repo = with_long_function();
    reading(&repo, (80, 24)).quit(":mksession ../s.vim | qa<CR>");
    Neovim::start(&repo, "-S ../s.vim")
        .sees("value_19")
        .until("probes.window_state().folded", json!([]))
        .until("vim.wo.foldexpr", "0");
}

#[test]
fn a_comment_is_found_answered_resolved_and_reopened_with_the_tabs_own_keys() {
    let repo = with_changes();
    repo.run("annotate a.rs:8 -m 'Why eight?'");
    let nvim = reading(&repo, (80, 40));
    nvim.keys("g?").sees("Reply to the comment").keys("q");
    nvim.sees_no("Reply to the").keys("]]").is_at("a.rs:8");
    nvim.opens_editor("gR").keys("Or nine<C-s>").sees("↳");
    nvim.keys("gY").sees("✓ Why eight?");
    becomes(&repo, "status", &["resolved"]);
    nvim.opens_editor("gN").keys("Still<C-s>");
    becomes(&repo, "status", &["open"]);
}
