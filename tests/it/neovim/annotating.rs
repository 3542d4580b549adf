//! Annotations, scores and the reviewed mark.

use super::*;

#[test]
fn two_keys_and_the_editor_make_an_annotation() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("jVj\\rabMOne<CR>and two<C-s>").shows(
        "▌ let value_2
         ▌ let value_3
         ▌ @ada  Bug  Major
         ▌ One
         ▌ and two
         let value_4",
    );
    nvim.until("vim.fn.mode()", "n")
        .keys(":ReviewSummary annotate file<CR><CR><CR>Whole<Esc>:w<CR>")
        .sees("(whole file)");
    nvim.keys(":ReviewSummary annotate review<CR>qiTests<C-t>gc<C-s>");
    let expected = [
        "Tests null null Suggestion Critical",
        "Whole a.rs null Suggestion Minor",
        "One\nand two a.rs 3 Bug Major",
    ];
    becomes(&repo, "text path end_line category severity", &expected);
    nvim.sees_no("Annotate")
        .keys(":ReviewSummary virtual<CR>")
        .sees_no("and two")
        .sees("▌ let value_2");
}

#[test]
fn long_text_wraps_to_the_window() {
    let repo = with_changes();
    repo.run("annotate b.rs:1 -m 'one two three four five six seven eight nine ten'");
    let nvim = Neovim::start(&repo, "b.rs");
    nvim.sees("▌ one two three four five six seven eight nine ten")
        .resize(34, 24)
        .shows("▌ one two three four five six\n▌ seven eight nine ten");
}

#[test]
fn typed_text_outlasts_a_stray_key_a_failed_write_and_neovim_itself() {
    let repo = with_changes();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("\\ra<CR><CR>Precious<Esc><Esc>")
        .sees("kept as a draft")
        .keys("\\ra<CR><CR>")
        .holds("Precious");
    repo.write(".git/review-summary/store.sqlite3", "corrupt");
    nvim.keys(" text<C-s>")
        .sees("corrupt")
        .holds("Precious text");
    nvim.quit(":qa!<CR>");

    std::fs::remove_file(repo.store()).unwrap();
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("\\ra<CR><CR><C-s>")
        .sees("▌ Precious text")
        .keys("\\ra<CR><CR>")
        .sees("Annotate L1")
        .holds("\n");
}

#[test]
fn it_stays_with_its_line_when_the_file_changes_while_it_is_typed() {
    let repo = with_changes();
    repo.run("score b.rs:1 3");
    let nvim = Neovim::start(&repo, "a.rs +5");
    nvim.until(
        "require('review-summary.sidecar.process').is_running()",
        true,
    )
    .opens_editor("\\ra<CR><CR>")
    .keys("note")
    .sees("note");
    repo.write("a.rs", format!("one\ntwo\n{}", numbered(9)));
    nvim.keys("<C-s>");
    becomes(&repo, "line code", &["7 unchanged"]);
}

#[test]
fn unsaved_edits_move_it_only_in_their_own_neovim() {
    let repo = with_changes();
    repo.run("annotate a.rs:5 -m note");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.sees("▌ note")
        .keys("Onew<Esc>:ReviewSummary file<CR>")
        .sees("L6");
    assert_eq!(repo.listed("line"), ["5"]);
}

#[test]
fn the_comment_at_the_cursor_is_answered_edited_deleted_and_restored() {
    let repo = with_changes();
    repo.run("annotate a.rs:1 -m first");
    repo.run("annotate a.rs:1 -m second");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.sees("▌ second")
        .keys(":ReviewSummary delete<CR>")
        .sees("Which comment?")
        .keys("2")
        .sees_no("second");
    nvim.keys(":ReviewSummary reply Why?<CR>")
        .sees("↳ @ada: Why?")
        .keys(":ReviewSummary edit<CR>")
        .holds("first")
        .keys("!<C-s>")
        .sees("▌ first!");
    nvim.keys("\\rk")
        .sees("╭ a.rs L1")
        .keys("q\\rx")
        .sees("✓ first!")
        .keys(":ReviewSummary restore<CR>")
        .sees("▌ second");
    assert_eq!(
        repo.listed("text status"),
        ["first! resolved", "second open"]
    );
}

#[test]
fn a_buffer_that_is_no_file_is_refused_before_typing() {
    let nvim = Neovim::start(&with_changes(), "fugitive:///repo/.git//0/a.rs");
    nvim.keys("\\ra")
        .sees("this buffer is not a file")
        .sees_no("Category");
    nvim.keys(":enew<CR>\\r3").sees("no file yet");
}

#[test]
fn a_score_is_a_coloured_dot() {
    let nvim = Neovim::start(&with_changes(), "a.rs");
    let dots = "probes.sign_highlights()";
    nvim.keys("\\r1jVj\\r5")
        .shows("● let value_1\n● let value_2\n● let value_3");
    nvim.until(dots, vec!["ReviewSummaryScore1", "ReviewSummaryScore5"]);
    nvim.keys("\\r0gg\\r4")
        .until(dots, vec!["ReviewSummaryScore4"]);
    nvim.keys(":ReviewSummary score 9<CR>")
        .sees("expected one of 0, 1, 2, 3, 4, 5");
}

#[test]
fn reviewed_goes_on_to_the_next_file_and_saving_does_not_undo_it() {
    let repo = with_changes();
    repo.write(
        "a.rs",
        format!("\u{feff}{}", numbered(9).replace('\n', "\r\n")),
    );
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys("x\\rv")
        .is_at("b.rs:1")
        .sees("1/2 files reviewed")
        .keys(":silent wall<CR>\\rv")
        .sees("2/2 files reviewed");
    assert_eq!(repo.json("summary")["summary"]["files_reviewed"], 2);
}

#[test]
fn a_write_just_before_quitting_is_not_lost() {
    let repo = with_changes();
    Neovim::start(&repo, "a.rs").quit(
        ":lua require('review-summary').annotate({ text = 'last', line = 2 }) vim.cmd.qall()<CR>",
    );
    assert_eq!(repo.listed("text line"), ["last 2"]);
}

#[test]
fn writing_and_quitting_from_the_editor_stores_the_comment() {
    let repo = with_changes();
    Neovim::start(&repo, "a.rs").quit("\\ra<CR><CR>note<Esc>:wqa<CR>");
    Neovim::start(&repo, "b.rs").quit("\\rmmarker<Esc>:wqa<CR>");
    assert_eq!(repo.listed("text"), ["note", "marker"]);
}

#[test]
fn a_refusal_brings_up_no_prompt_without_a_command_line() {
    let nvim = Neovim::start_with(&with_changes(), "a.rs", "vim.o.cmdheight = 0", (80, 24));
    nvim.keys("\\rx")
        .until(
            "vim.fn.execute('messages'):find('no comment on this line') ~= nil",
            true,
        )
        .sees("value_1");
}
