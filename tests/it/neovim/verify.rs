//! The loop of `:ReviewSummary verify`.

use super::*;

const HAS_HAD_TIME_TO_LOOK: &str = "require('review-summary.verify.loop').reaction_ms = 0";

pub fn verifying(repo: &Sandbox) -> Neovim {
    let nvim = Neovim::start(repo, "");
    nvim.keys(":ReviewSummary verify<CR>").sees("╭ 1 of ");
    nvim
}

/// Two changes in `b.rs` that no comment asked for follow the answer in `a.js`.
fn with_three_stops() -> Sandbox {
    let repo = with_hidden_deletion();
    repo.replace("b.rs", "input_5", "five");
    repo.replace("b.rs", "input_25", "later");
    repo
}

#[test]
fn the_demo_has_a_hidden_deletion_that_comes_up_and_takes_a_comment() {
    let repo = Sandbox::demo();
    let nvim = verifying(&repo);
    nvim.sees("1 of 3 · notes/export/csv_writer.py L7")
        .sees("! No change bears this out.")
        .keys("o")
        .sees("Why reopen?")
        .keys("Nothing changed.<C-s>");
    nvim.sees("2 of 3 · notes/export/upload.py").keys("x");
    nvim.sees("3 of 3 · notes/export/routes.py L8")
        .sees("-     user.require_access(notebook)")
        .keys("a")
        .sees("Comment on notes/export/routes.py L8")
        .keys("Put it back.<C-s>");
    nvim.shows(
        "╭ Everything is verified
         │ 1 resolved · 1 reopened · 1 commented on
         │ Left: 12 of 20 files unread.",
    );
    let comment = "8 Put it back.\n\nDeleted here:\n>     user.require_access(notebook)";
    assert!(repo.listed("line text").contains(&comment.to_owned()));
    nvim.keys("n:ReviewSummary verify<CR>")
        .sees("nothing to verify");
}

#[test]
fn agreeing_marks_as_read_and_objecting_does_not_and_neither_comes_up_again() {
    let repo = with_three_stops();
    let nvim = verifying(&repo);
    nvim.sees("- checkPermission").keys("o").sees("Why reopen?");
    nvim.keys("<C-s>").sees("2 of 3 · b.rs L5").keys("x");
    nvim.sees("3 of 3 · b.rs L25").keys("x");
    nvim.sees("1 reopened · 2 passed");
    assert_eq!(
        pick(&repo.json("diff --since read")["files"], "path"),
        ["a.js"]
    );
    assert_eq!(repo.listed("status"), ["open"]);
    nvim.keys("n:ReviewSummary verify<CR>")
        .sees("nothing to verify");
}

#[test]
fn the_ending_leads_to_what_is_unread() {
    let repo = Sandbox::repo(&[("b.rs", &numbered(3))]);
    repo.write("a.rs", "never_read();\n");
    repo.run("submit --verdict revise");
    repo.replace("b.rs", "input_2", "two");
    let nvim = verifying(&repo);
    nvim.keys("x").sees("Left: 1 of 2 files unread.");
    nvim.keys("r").sees("never_read();");
}

#[test]
fn there_is_a_way_back_to_a_decision_to_a_skipped_stop_and_from_the_code() {
    let repo = with_three_stops();
    let nvim = verifying(&repo);
    nvim.keys("x").sees("2 of 3").keys("[[");
    nvim.sees("✓ You resolved this.").keys("o");
    nvim.sees("Why reopen?").keys("On second thought.<C-s>");
    nvim.sees("2 of 3").keys("]]").sees("3 of 3");
    assert_eq!(repo.listed("status"), ["open"]);

    nvim.keys("<CR>").is_at("b.rs:25");
    nvim.keys(":ReviewSummary verify<CR>").sees("3 of 3");
    nvim.keys("x").sees("1 reopened · 1 passed · 1 skipped");
    nvim.keys("<CR>").sees("2 of 3 · b.rs L5");
}

#[test]
fn an_edit_to_the_stop_on_screen_is_pointed_out_and_another_is_added_at_the_end() {
    let repo = with_hidden_deletion();
    repo.replace("b.rs", "input_5", "five");
    let nvim = verifying(&repo);
    nvim.keys("x").sees("2 of 2 · b.rs L5");
    repo.write("a.js", repo.read("a.js") + "\nmore();\n");
    repo.replace("b.rs", "five", "sneaked");
    nvim.sees("! The files changed while you were looking.")
        .sees("sneaked")
        .sees("2 of 3 · b.rs L5");
    nvim.lua(HAS_HAD_TIME_TO_LOOK);
    nvim.keys("x").sees("3 of 3 · a.js").sees("+ more();");
}

#[test]
fn an_edit_that_no_watcher_reports_is_not_agreed_to_unseen() {
    let repo = with_hidden_deletion();
    let nvim = Neovim::start(&repo, "");
    nvim.lua("require('review-summary.live.changes').announce = function() end");
    nvim.keys(":ReviewSummary verify<CR>").sees("1 of 1");
    repo.replace("a.js", "user.id", "everyone");
    nvim.keys("x").sees("look again").sees("everyone");
    assert_eq!(repo.listed("status"), ["addressed"]);
}

#[test]
fn evidence_below_the_windows_edge_gets_a_stop_of_its_own() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(40))]);
    let id = repo.run("annotate a.rs:1-40 -m fix");
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_39", "hidden");
    claim(&repo, &id);
    let nvim = verifying(&repo);
    nvim.sees("1 of 1").sees("more · x resolve").keys("x");
    nvim.sees("2 of 2 · a.rs L39").sees("hidden");
}

#[test]
fn a_removed_marker_is_let_go_or_written_back() {
    let repo = Sandbox::repo(&[]);
    let risks = "## Risks\nData may be lost.\n<!-- REVIEW(@ada): How much? -->\n";
    let goal = "## Goal\nShip.\n";
    repo.write(
        "plan.md",
        format!("{goal}<!-- REVIEW(@ada): When? -->\n{risks}"),
    );
    repo.run("submit --verdict revise");
    repo.write("plan.md", goal);
    let nvim = verifying(&repo);
    nvim.sees("When?").sees("o write it back").keys("o");
    nvim.sees("Why reopen?").keys("Still open.<C-s>");
    nvim.sees("How much?").sees("- Data may be lost.").keys("x");
    nvim.sees("1 resolved · 1 reopened");
    assert_eq!(repo.listed("text status"), ["When? open"]);
    assert!(repo.read("plan.md").contains("Still open."));
}

#[test]
fn the_tally_is_given_even_if_the_last_stop_goes_by_itself() {
    let repo = with_hidden_deletion();
    repo.replace("b.rs", "input_5", "five");
    let nvim = verifying(&repo);
    nvim.keys("x").sees("2 of 2 · b.rs L5");
    repo.replace("b.rs", "five", "input_5");
    nvim.shows(
        "╭ Everything is verified
         │ 1 resolved",
    );
}

#[test]
fn a_change_that_was_settled_with_an_answer_does_not_come_up_again() {
    let repo = with_three_stops();
    let nvim = Neovim::start_with(&repo, "", "", (80, 40));
    nvim.lua("require('review-summary.live.changes').announce = function() end");
    nvim.keys(":ReviewSummary verify<CR>").sees("1 of 3");
    // The stop on line 5 is listed already, and now becomes evidence of the answer too.
    let id = &repo.listed("id")[0];
    repo.run(&format!("reply {id} -m Also --changed b.rs:5 --author bot"));
    nvim.keys("x").sees("look again").sees("five");
    nvim.lua(HAS_HAD_TIME_TO_LOOK);
    nvim.keys("x").sees("2 of 2 · b.rs L25");
}

#[test]
fn a_key_typed_before_the_first_stop_is_drawn_edits_no_file() {
    let nvim = Neovim::start(&with_three_stops(), "b.rs");
    nvim.lua("require('review-summary').verify(); vim.api.nvim_feedkeys('x', 'mx', false)");
    nvim.sees("1 of 3").keys("q").sees_no("1 of 3");
    assert_eq!(nvim.eval("vim.bo.modified"), false);
}

#[test]
fn a_change_without_lines_and_a_file_that_is_gone_take_comments_too() {
    let repo = Sandbox::repo(&[("image", "\0one")]);
    repo.write("new.py", "added_then_deleted()\n");
    repo.run("submit --verdict revise");
    repo.write("image", "\0two");
    std::fs::remove_file(repo.root.join("new.py")).unwrap();
    let nvim = verifying(&repo);
    nvim.sees("1 of 2 · image").keys("a");
    nvim.sees("Comment on").keys("Why?<C-s>");
    nvim.sees("2 of 2 · new.py").sees("- added_then").keys("a");
    nvim.sees("Comment on").keys("Keep it.<C-s>");
    nvim.sees("2 commented on");
    assert_eq!(repo.listed("text"), ["Keep it.\n\nDeleted: new.py", "Why?"]);
}

/// The only stop is a new file of 50 lines, which takes three pages at 80 by 24.
fn with_tall_change() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", "a\n")]);
    repo.run("annotate a.rs:1 -m fix");
    repo.run("submit --verdict revise");
    repo.write("tall.rs", numbered(50));
    repo
}

fn count_unread(repo: &Sandbox) -> usize {
    let lines = repo.diff_lines("--since read");
    lines.iter().filter(|it| it.starts_with(['+', '-'])).count()
}

#[test]
fn a_tall_change_is_passed_only_after_its_last_page() {
    for init in ["", "vim.o.scrolloff = 999"] {
        let repo = with_tall_change();
        let nvim = Neovim::start_with(&repo, "", init, (80, 24));
        nvim.keys(":ReviewSummary verify<CR>");
        nvim.sees("more · x next page").sees("input_17").keys("x");
        nvim.sees("input_18").sees("input_37").keys("x");
        nvim.sees("input_38").sees("input_50").sees("x pass");
        assert_eq!(count_unread(&repo), 50);
        nvim.keys("x").sees("1 passed");
        assert_eq!(count_unread(&repo), 0);
    }
}

#[test]
fn a_jump_to_the_end_of_a_change_does_not_count_for_its_middle() {
    let repo = with_tall_change();
    let nvim = verifying(&repo);
    nvim.keys("G").sees("input_50").sees("x next page");
    nvim.keys("x").sees("input_25").sees("x pass");
    assert_eq!(count_unread(&repo), 50);
}

#[test]
fn a_comment_on_a_tall_change_leaves_it_unread() {
    let repo = with_tall_change();
    let nvim = verifying(&repo);
    nvim.keys("a").sees("Comment on").keys("Why?<C-s>");
    nvim.sees("1 commented on").sees("unread.");
    assert_eq!(count_unread(&repo), 50);
}

#[test]
fn a_tall_hunk_of_evidence_stays_unread_if_its_middle_was_never_shown() {
    let repo = Sandbox::repo(&[("a.rs", "old\n")]);
    let id = repo.run("annotate a.rs:1 -m fix");
    repo.run("submit --verdict revise");
    repo.write("a.rs", numbered(50));
    claim(&repo, &id);
    let nvim = verifying(&repo);
    nvim.keys("G").sees("input_50").keys("x");
    nvim.sees("2 of 2 · a.rs").sees("x next page");
    nvim.sees("review-summary: the changes get stops");
    assert_eq!(count_unread(&repo), 51);
}

#[test]
fn a_stray_editing_key_is_ignored_at_a_stop_in_its_help_and_in_a_menu() {
    let nvim = verifying(&with_hidden_deletion());
    nvim.keys("ddpiJug?").sees("List these keys");
    nvim.keys("xddq").sees_no("List these keys");
    nvim.keys("x").sees("Everything is verified");
    nvim.keys("xVd<Esc>s").sees("Verdict on round 2");
    nvim.keys("pdd~<Esc>").sees_no("Verdict on round 2");
    assert_eq!(nvim.eval("vim.v.errmsg"), "");
}
