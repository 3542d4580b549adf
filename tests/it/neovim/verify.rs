//! `:ReviewSummary verify`, in the reading tab.

use super::*;

const HAS_HAD_TIME_TO_LOOK: &str = "require('review-summary.verify.loop').reaction_ms = 0";

const MODIFIED_FILES: &str = "#vim.fn.getbufinfo({ bufmodified = 1 })";

pub fn verifying(repo: &Sandbox) -> Neovim {
    let nvim = Neovim::start(repo, "");
    nvim.keys(":ReviewSummary verify<CR>").sees(" 1 of ");
    nvim
}

/// Changes to `b.rs` and `c.rs` that no comment asked for follow the answer in `a.js`.
fn with_three_stops() -> Sandbox {
    let repo = with_hidden_deletion();
    repo.replace("b.rs", "input_5", "five");
    repo.write("c.rs", "later();\n");
    repo
}

#[test]
fn the_demo_has_a_hidden_deletion_that_comes_up_and_takes_a_comment() {
    let repo = Sandbox::demo();
    let nvim = verifying(&repo);
    nvim.sees("1 of 13 · notes/export/csv_writer.py L7")
        .sees("! No change bears this out.")
        .keys("o")
        .sees("Why reopen?")
        .keys("Nothing changed.<C-s>");
    nvim.sees("2 of 13 · notes/export/upload.py").keys("x");
    for stop in 3..13 {
        nvim.sees(&format!("{stop} of 13 · ")).keys("<CR>");
    }
    nvim.sees("13 of 13 · notes/export/routes.py L8")
        .sees("−     user.require_access(notebook)")
        .keys("a")
        .sees("Comment on L8")
        .keys("Put it back.<C-s>");
    nvim.shows(
        "Everything is verified
         1 resolved · 1 reopened · 1 commented on · 10 left open
         The agent ignored 10 comments.
         Left: 12 of 20 files unread.",
    );
    let comment = "8 Put it back.\n\nDeleted here:\n>     user.require_access(notebook)";
    assert!(repo.listed("line text").contains(&comment.to_owned()));
    nvim.keys("q:ReviewSummary verify<CR>")
        .sees("nothing to verify");
}

#[test]
fn agreeing_marks_as_read_and_objecting_does_not_and_neither_comes_up_again() {
    let repo = with_three_stops();
    let nvim = verifying(&repo);
    nvim.sees("− checkPermission").keys("o").sees("Why reopen?");
    nvim.keys("<C-s>").sees("2 of 3 · b.rs L5").keys("x");
    nvim.sees("3 of 3 · c.rs L1").keys("x");
    nvim.sees("1 reopened · 2 passed");
    assert_eq!(
        pick(&repo.json("diff --since read")["files"], "path"),
        ["a.js"]
    );
    assert_eq!(repo.listed("status"), ["open"]);
    nvim.keys("q:ReviewSummary verify<CR>")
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
    nvim.keys("<CR>").sees("never_read();");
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

    nvim.is_at("c.rs:1").keys("gC").sees("lines unread");
    nvim.keys("gC").sees("3 of 3").keys("q").sees_no("3 of 3");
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
fn agreeing_pages_through_the_evidence_first() {
    for key in ["x", "gY"] {
        let repo = with_evidence_below_the_edge();
        let nvim = verifying(&repo);
        nvim.sees("1 of 1").sees("gY next page").sees_no("hidden");
        nvim.keys(key).sees("hidden").sees("gY resolve");
        assert_eq!(repo.listed("status"), ["addressed"]);
        nvim.keys(key).sees("Everything is verified");
        assert_eq!(repo.listed("status"), ["resolved"]);
    }
}

#[test]
fn evidence_that_was_not_on_screen_when_its_answer_was_reopened_gets_a_stop_of_its_own() {
    let nvim = verifying(&with_evidence_below_the_edge());
    nvim.sees("gY next page").keys("gN").sees("Why reopen?");
    nvim.keys("<C-s>").sees("2 of 2 · a.rs L39").sees("hidden");
}

#[test]
fn reading_on_leaves_an_answer_undecided() {
    let repo = with_evidence_below_the_edge();
    let nvim = verifying(&repo);
    nvim.sees("gY next page").keys("<CR>").sees("hidden");
    nvim.keys("<CR>").sees("1 skipped");
    assert_eq!(repo.listed("status"), ["addressed"]);
}

fn with_evidence_below_the_edge() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(40))]);
    let id = repo.run("annotate a.rs:1-40 -m fix");
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_39", "hidden");
    claim(&repo, &id);
    repo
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
    nvim.sees("When?").sees("gN write it back").keys("o");
    nvim.sees("Why reopen?").keys("Still open.<C-s>");
    nvim.sees("How much?").sees("− Data may be lost.").keys("x");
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
        "Everything is verified
         1 resolved",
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
    nvim.keys("x").sees("look again");
    nvim.lua(HAS_HAD_TIME_TO_LOOK);
    nvim.keys("x").sees("five").sees("a reply points here");
    nvim.keys("x").sees("2 of 2 · c.rs L1");
}

#[test]
fn a_key_typed_before_the_first_stop_is_drawn_edits_no_file() {
    let nvim = Neovim::start(&with_three_stops(), "b.rs");
    nvim.lua("require('review-summary').verify(); vim.api.nvim_feedkeys('x', 'mx', false)");
    nvim.sees("1 of 3").keys("q").sees_no("1 of 3");
    assert_eq!(nvim.eval(MODIFIED_FILES), 0);
}

#[test]
fn keys_that_are_typed_past_the_last_stop_edit_no_file() {
    let repo = with_three_stops();
    let nvim = verifying(&repo);
    eventually(|| match nvim.keys("xxxxxxxxddp").screen() {
        screen if screen.contains("Everything is verified") => Ok(()),
        screen => Err(screen),
    });
    nvim.keys("xoddg?").sees("Keys");
    assert_eq!(nvim.eval(MODIFIED_FILES), 0);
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
    nvim.sees("2 of 2 · new.py").sees("− added_then").keys("a");
    nvim.sees("Comment on").keys("Keep it.<C-s>");
    nvim.sees("2 commented on");
    assert_eq!(repo.listed("path text"), ["image Why?", "new.py Keep it."]);
    assert!(
        repo.run("summary --format prompt")
            .contains("added_then_deleted()")
    );
}

/// The only stop is a new file of 50 lines, which takes three pages at 80 by 24.
fn with_tall_change() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", "a\n")]);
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
        nvim.sees("<CR> next page").sees("input_20").keys("x");
        nvim.sees("input_21").sees("input_38").keys("x");
        nvim.sees("input_39").sees("input_50").sees("<CR> pass");
        assert_eq!(count_unread(&repo), 50);
        nvim.keys("x").sees("1 passed");
        assert_eq!(count_unread(&repo), 0);
    }
}

#[test]
fn a_jump_to_the_end_of_a_change_does_not_count_for_its_middle() {
    let repo = with_tall_change();
    let nvim = verifying(&repo);
    // What is on screen is noted a moment after it is drawn.
    nvim.until(
        "require('review-summary.read.state').get().page.new.seen[1]",
        true,
    );
    nvim.keys("G").sees("input_50").sees("<CR> next page");
    nvim.keys("x").sees("input_25").sees("<CR> pass");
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
fn an_answer_is_not_resolved_while_the_middle_of_its_evidence_was_never_shown() {
    let repo = Sandbox::repo(&[("a.rs", "old\n")]);
    let id = repo.run("annotate a.rs:1 -m fix");
    repo.run("submit --verdict revise");
    repo.write("a.rs", numbered(50));
    claim(&repo, &id);
    let nvim = verifying(&repo);
    nvim.keys("G").sees("input_50").keys("x");
    nvim.sees("input_25").sees("1 of 1 · a.rs");
    assert_eq!(repo.listed("status"), ["addressed"]);
    assert_eq!(count_unread(&repo), 51);
}

#[test]
fn a_stray_editing_key_is_ignored_at_a_stop_in_its_help_and_in_a_menu() {
    let nvim = verifying(&with_hidden_deletion());
    nvim.keys("Vd<Esc>ddpiJu").sees("gC pauses that");
    nvim.keys("g?").sees("Skip to the next stop");
    nvim.keys("xddq").sees_no("Skip to the next stop");
    nvim.keys("x").sees("Everything is verified");
    nvim.keys("xVd<Esc>gS").sees("Verdict on round 2");
    nvim.keys("pdd~<Esc>").sees_no("Verdict on round 2");
    assert_eq!(nvim.eval(MODIFIED_FILES), 0);
    assert_eq!(nvim.eval("vim.v.errmsg"), "");
}

#[test]
fn a_stop_is_the_files_own_buffer_which_has_its_keys_back_in_a_pause() {
    let nvim = verifying(&with_hidden_deletion());
    nvim.is_at("a.js:1").until("vim.bo.buftype", "");
    assert_eq!(nvim.eval("vim.wo.diff"), false);
    nvim.keys(":edit b.rs<CR>").sees("<CR> goes back");
    nvim.keys("x").is_at("a.js:1").sees("gY resolve");
    nvim.keys("gC").sees("lines unread").keys("0x");
    nvim.sees(" wait db.saveProfile");
}

#[test]
fn an_ignored_comment_has_a_stop_and_is_in_the_tally() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(30)), ("b.rs", "old();\n")]);
    repo.run("annotate a.rs:20 -m 'Check the limit'");
    repo.run("submit --verdict revise");
    repo.write("b.rs", "new();\n");
    let nvim = verifying(&repo);
    nvim.sees("1 of 2 · a.rs L20 · ignored comment").shows(
        "▌ ! The agent ignored this
         ▌ @ada
         ▌ Check the limit
         input_20",
    );
    nvim.keys("<CR>").sees("2 of 2 · b.rs").keys("<CR>");
    nvim.shows("1 passed · 1 left open\nThe agent ignored 1 comment.");
    assert_eq!(repo.listed("status"), ["open"]);
}

#[test]
fn a_comment_on_one_of_a_files_changes_leaves_only_that_one_unread() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(30))]);
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_5", "five");
    repo.replace("a.rs", "input_25", "later");
    let nvim = verifying(&repo);
    nvim.sees("1 of 1 · a.rs L5")
        .keys("ga")
        .sees("Comment on L5");
    nvim.keys("Why?<C-s>").is_at("a.rs:25").keys("<CR>");
    nvim.sees("1 commented on");
    let unread = repo.diff_lines("--since read").concat();
    assert!(unread.contains("five") && !unread.contains("later"));
}

#[test]
fn a_reply_is_to_the_stops_comment_and_a_marker_is_resolved_on_disk() {
    let repo = Sandbox::repo(&[]);
    repo.write("plan.md", "Ship.\n<!-- REVIEW(@ada): When? -->\n");
    repo.run("submit --verdict revise");
    repo.replace("plan.md", "Ship.", "Ship in May.");
    claim(&repo, &repo.listed("id")[0]);
    let nvim = verifying(&repo);
    nvim.sees("gY resolve").keys("gggR").sees("Reply to: When?");
    nvim.keys("Good.<C-s>").sees("@ada: Good.").keys("gY");
    nvim.sees("1 resolved");
    assert_eq!(repo.listed("status"), ["resolved"]);
    assert_eq!(nvim.eval(MODIFIED_FILES), 0);
}

#[test]
fn an_answer_on_the_review_and_one_outside_version_control_are_verified_too() {
    let folder = Sandbox::folder();
    folder.write("a.py", "old()\n");
    let id = folder.run("annotate a.py:1 -m fix");
    folder.write("a.py", "new()\n");
    claim(&folder, &id);
    let id = folder.run("annotate -m 'Why all this?'");
    folder.run(&format!("reply {id} -m Because. --author bot"));
    let nvim = verifying(&folder);
    nvim.shows("− old()\n+ new()").keys("gY");
    nvim.sees("2 of 2 · The whole review").sees("Because.");
    nvim.keys("gY").sees("2 resolved");
    assert_eq!(nvim.eval("vim.fn.execute('messages')"), "");
}

#[test]
fn a_deletion_that_is_taller_than_the_window_is_paged_through() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(40))]);
    repo.run("submit --verdict revise");
    repo.write(
        "a.rs",
        numbered(40)
            .split_inclusive('\n')
            .skip(25)
            .collect::<String>(),
    );
    let nvim = verifying(&repo);
    nvim.sees("<CR> next page").sees_no("− let value_25");
    nvim.keys("<CR>").sees("− let value_25").sees("<CR> pass");
    assert_eq!(count_unread(&repo), 25);
    nvim.keys("<CR>").sees("1 passed");
    assert_eq!(count_unread(&repo), 0);
}

#[test]
fn the_tab_follows_into_the_next_round() {
    let repo = with_hidden_deletion();
    let nvim = verifying(&repo);
    nvim.keys("gN").sees("Why reopen?").keys("No.<C-s>");
    nvim.sees("1 reopened")
        .keys("gS")
        .sees("Verdict on round 2");
    nvim.keys("r").sees("Message with revise").keys("<C-s>");
    nvim.sees("Hand the feedback").keys("n").sees_no("Hand the");
    nvim.keys("q").sees("Nothing is left to verify");
    repo.replace("a.js", "await db", "check(); await db");
    claim(&repo, &repo.listed("id")[0]);
    nvim.sees("1 waiting").keys("<CR>");
    nvim.sees("1 of 1 · a.js").sees("check();");
}
