//! The Review scope and what is exported from it.

use super::*;

#[test]
fn the_demo_review_is_on_screen() {
    let repo = Sandbox::demo();
    let nvim = Neovim::start_with(&repo, "README.md -c ReviewSummary", "", (100, 40));
    nvim.sees("export against main (").shows(
        "│ 12 annotations · 34 scores · 8/20 files reviewed
         │ +134 −0 · 104 lines unread
         │
         │ Categories                         Severities                      Scores
         │ Bug         ■■■■■■■■■■■■■■···· 3   Critical ■■■■■■■■·········· 2   1 ■■■■■■■■■■■■■■■···  8  24%
         │ Style       ■■■■■············· 1   Major    ■■■■■■■■■■■······· 3   2 ■■■■■■■■■■■·······  6  18%
         │ Performance ■■■■■■■■■········· 2   Minor    ■■■■■■■■■■■■■■■■■■ 5   3 ■■■■■■■■■■■■■■■···  8  24%
         │ Security    ·················· 0   Info     ■■■■■■■■·········· 2   4 ■■■■■■■■■■■■■■■■■■ 10  29%
         │ Suggestion  ■■■■■■■■■■■■■■■■■■ 4                                   5 ■■■■··············  2   6%
         │ Question    ■■■■■············· 1                                   Average 2.8
         │ Nitpick     ■■■■■············· 1
         │
         │ Round  Raised  Resolved  Reopened  Critical  Major  Minor  Info  Scores  Average  Verdict
         │     1      12         0         0         2      3      5     2      34      2.8  revise
         │     2       0         0         0         0      0      0     0       0        ·  under way",
    );
    nvim.sees("(addressed, code edited) This retries")
        .sees("(addressed, code unchanged) A comma");
    nvim.sees("<CR> jump · gY resolve · gS submit · q close · g? help");
    nvim.resize(140, 40)
        .sees("Critical ■■■■■■■■■■·············· 2")
        .sees("gr read · ga comment · gS submit");

    nvim.sees("Join the parts");
    nvim.click("Critical ■")
        .sees("Only Critical")
        .sees_no("Join the parts")
        .sees("This retries");
    nvim.keys("<CR>")
        .sees("Join the parts")
        .keys("gg/Performance<CR>0<CR>")
        .sees("Each page loads")
        .sees_no("This retries");
}

#[test]
fn with_no_change_it_says_how_to_review_commits_and_so_does_reading() {
    let nvim = Neovim::start(&Sandbox::repo(&[("a.rs", "a\n")]), "a.rs");
    nvim.keys("\\rr").sees("to review commits");
    nvim.keys(":ReviewSummary<CR>").sees("[File]");
    nvim.keys("<Tab>")
        .sees("No file has changed since the base.");
}

#[test]
fn with_no_feedback_it_says_how_to_begin_and_is_the_checklist() {
    let nvim = Neovim::start(&with_changes(), "a.rs -c ReviewSummary");
    nvim.sees("[File]")
        .keys("<Tab>")
        .sees("No feedback yet. Read the change with <leader>rr")
        .sees("0/2 files reviewed");
    nvim.shows("File\na.rs\nb.rs added")
        .keys("Gv")
        .sees("1/2 files reviewed")
        .keys("<CR>")
        .is_at("b.rs:1");
    nvim.keys("\\rs").sees("[Review]");
}

#[test]
fn a_files_mark_is_toggled_from_the_row_of_its_comment_too() {
    let repo = with_changes();
    repo.run("annotate b.rs:1 -m 'Name it'");
    repo.run("reviewed b.rs");
    let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary review'");
    nvim.sees("1/2 files reviewed").sees("Name it");
    nvim.keys("/Name it<CR>v").sees("0/2 files reviewed");
}

#[test]
fn the_charts_start_folded_where_room_is_short_and_the_lines_are_counted() {
    let repo = with_changes();
    repo.run("annotate a.rs:1 -m note --severity major");
    repo.run("reviewed b.rs");
    let nvim = Neovim::start(&repo, "a.rs -c ReviewSummary");
    nvim.shows(
        "│ +5 −2 · 6 lines unread
         │
         │ ▸ Charts (C)  1 Major
         │
         Lines  Comments  Reviewed
         +4 −2         1         ·
         note
         ▸ 1 file with no feedback · 1 reviewed",
    );
    nvim.keys("G<CR>").sees("+1            ·         ✓");
    repo.run("score a.rs:1 4");
    nvim.sees("Lines  Comments  Scores  Ave  Rev")
        .sees("+4 −2         1       1  4.0    ·");
    nvim.resize(120, 40).sees("Categories");
    nvim.keys("P").sees("▸ Charts").keys("C").sees("Categories");
    nvim.keys("C").sees_no("Categories");
    nvim.keys("/Charts<CR><CR>").sees("Categories");
}

#[test]
fn the_counts_follow_typing_marks_and_a_new_base() {
    let repo = Sandbox::repo(&[("a.txt", "a\n")]);
    repo.git("checkout -qb work");
    repo.write("a.txt", "a\nb\n");
    repo.commit();
    repo.write("a.txt", "a\nb\nc\n");
    let nvim = Neovim::start_with(&repo, "a.txt -c 'ReviewSummary dock review'", "", (120, 24));
    nvim.sees("+2 −0 · 2 lines unread")
        .keys("<C-w>pccA<Esc>")
        .sees("+3 −1 · 4 lines unread");
    nvim.keys(":ReviewSummary start HEAD<CR>")
        .sees("+2 −1 · 3 lines unread");
    nvim.keys(":ReviewSummary reviewed<CR>")
        .sees("+2 −1 · 0 lines unread");
}

#[test]
fn untagged_markers_are_counted_and_no_scores_are_no_chart() {
    let repo = with_changes();
    repo.write("c.py", "# REVIEW: plain\n");
    Neovim::start(&repo, "-c 'ReviewSummary review'")
        .sees("▸ Charts")
        .keys("C")
        .sees("+ 1 untagged marker")
        .sees_no("Average 0");
}

#[test]
fn exports_go_to_the_clipboard_a_register_or_a_file() {
    let repo = with_changes();
    repo.run("annotate a.rs:1 -m note");
    let nvim = Neovim::start_with(
        &repo,
        "a.rs -c ReviewSummary",
        "vim.g.loaded_clipboard_provider = 1",
        (80, 24),
    );
    nvim.sees("[Review]")
        .keys("p")
        .sees("no clipboard provider")
        .until(
            "vim.trim(vim.fn.getreg())",
            repo.run("summary --format prompt"),
        );
    nvim.keys(":ReviewSummary export json ../my\\ review.json<CR>")
        .sees("wrote ");
    let export: serde_json::Value = serde_json::from_str(&repo.read("../my review.json")).unwrap();
    assert_eq!(export["comments"], repo.json("list"));
    nvim.keys(":ReviewSummary export prompt b.rs<CR>")
        .sees("b.rs is not an export")
        .keys("<CR>")
        .sees_no("not an export");
    assert_eq!(repo.read("b.rs"), "fn b() {}\n");
    nvim.keys(":ReviewSummary export json missing/a.json<CR>")
        .sees("cannot write");

    let provider = lua_file("fake_clipboard");
    let nvim = Neovim::start_with(&repo, "a.rs -c ReviewSummary", &provider, (80, 24));
    nvim.sees("[Review]")
        .keys("y")
        .sees("to the clipboard")
        .until("vim.json.decode(vim.g.copied).summary.total_annotations", 1);
}

#[test]
fn accept_asks_first_while_comments_are_unresolved() {
    let repo = with_changes();
    repo.run("annotate a.rs:1 -m note");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":ReviewSummary submit accept<CR>")
        .sees("[Review]")
        .sees("Accept with 1 unresolved comment?")
        .keys("<CR>")
        .sees_no("Accept with");
    assert_eq!(pick(&repo.json("rounds"), "verdict"), [""; 0]);
    nvim.keys("S")
        .sees("Verdict on round 1")
        .keys("a")
        .sees("Accept with")
        .keys("y")
        .sees("<C-s>")
        .keys("Fine.<C-s>")
        .sees("Hand the feedback to the agent?")
        .keys("n");
    assert_eq!(
        pick(&repo.json("rounds"), "verdict message"),
        ["accept Fine."]
    );
}

#[test]
fn submit_shows_what_is_about_to_be_sent_and_lets_it_be_edited() {
    let repo = with_changes();
    let long = format!("{}ending", "word ".repeat(40));
    repo.run(&format!("annotate a.rs:1 -m '{long}'"));
    repo.run("annotate a.rs:2 -m Tpyo");
    let done = repo.run("annotate b.rs:1 -m Settled");
    repo.run(&format!("resolve {done}"));
    let nvim = Neovim::start_with(&repo, "a.rs -c 'ReviewSummary submit'", "", (100, 40));
    nvim.sees("Verdict on round 1")
        .sees("2 comments to send")
        .sees("word ending")
        .sees("▸ 1 file with nothing to send")
        .sees_no("Settled")
        .sees_no("Categories");
    nvim.keys("e")
        .sees_no("Verdict")
        .keys("]]]]e")
        .sees("<C-s>");
    nvim.keys("<Esc>ccTypo<C-s>").sees("L2  Typo");
    nvim.keys("S").sees("Verdict").keys("r").sees("<C-s>");
    nvim.keys("<C-s>").sees("Hand the feedback").keys("n");
    nvim.sees("3 comments").sees("Settled");
    assert!(repo.run("summary --format prompt").contains("Typo"));
}
