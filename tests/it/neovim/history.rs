//! Reading turns and commits in the tab, and commenting on them.

use super::reading::reading;
use super::*;
use crate::commits::with_two_commits;

const WIDE: (u16, u16) = (140, 40);

/// Types keys in the panel, on the first row that has `text`.
fn in_panel<'a>(nvim: &'a Neovim, text: &str, keys: &str) -> &'a Neovim {
    nvim.sees(text)
        .keys("gl")
        .until("vim.bo.filetype", "review-summary-files")
        .keys(&format!("gg/{text}<CR>{keys}"))
}

#[test]
fn the_panel_lists_the_commits_and_one_or_a_range_can_be_read() {
    let repo = with_two_commits();
    repo.git("commit -q --amend -m 'Limit the input' -m 'It was unbounded.'");
    repo.write("c.rs", "third\n");
    repo.git("add c.rs");
    repo.git("commit -qm 'Add c'");
    let nvim = reading(&repo, WIDE);
    nvim.sees("Commits (3)").sees_no("It was unbounded.");
    in_panel(&nvim, "Limit the input", "<CR>")
        .sees("Limit the input · ")
        .sees("1 file +2 −1")
        .sees("It was unbounded.")
        .until("vim.bo.modifiable", false);
    in_panel(&nvim, "Add c", "Vj<CR>")
        .sees("2 commits to ")
        .sees("2 files +3 −1");
}

#[test]
fn a_comment_on_a_commit_stays_on_its_line_there_and_is_tracked_to_the_work_tree() {
    let repo = with_two_commits();
    let nvim = Neovim::start_with(&repo, "-c 'ReviewSummary read main..HEAD~'", "", WIDE);
    nvim.sees("input_4")
        .keys("4Ggaunbounded<C-s>")
        .shows("compute_4(input_4);\n▌\n▌ unbounded");
    assert_eq!(repo.listed("line code"), ["5 edited"]);
    nvim.keys(":ReviewSummary reply still<CR>").sees("↳");
    assert_eq!(repo.json("list")[0]["replies"][0]["text"], "still");
}

#[test]
fn another_branch_is_read_with_no_checkout_and_keeps_its_own_review() {
    for has_work_tree in [false, true] {
        let repo = with_two_commits();
        repo.git("switch -q main");
        repo.write("upstream.rs", "newer\n");
        repo.commit();
        if has_work_tree {
            repo.git("worktree add -q ../other feature");
        }
        let nvim = Neovim::start_with(&repo, "-c 'ReviewSummary read base..feature'", "", WIDE);
        nvim.sees("1 file +6 −0")
            .sees("Commits (2)")
            .keys("5Ggatheirs<C-s>")
            .sees("▌ theirs")
            .keys("gV")
            .sees("none of 6 lines left to review");
        nvim.keys(":ReviewSummary read HEAD..feature<CR>")
            .sees("2 files +6 −1");
        assert_eq!(repo.listed("id"), [""; 0]);
        assert_eq!(
            pick(&repo.json("--review 1 list"), "text line"),
            ["theirs 5"]
        );
        // A mark is drawn before it is stored.
        eventually(|| match repo.run("--review 1 diff --since read") {
            unread if unread.is_empty() => Ok(()),
            unread => Err(unread),
        });
        assert_eq!(repo.git("status --porcelain"), "");
    }
}

#[test]
fn the_panel_lists_the_turns_and_an_ended_one_takes_comments() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    let agent = HookedAgent::claude(&repo, "s");
    for (prompt, from, to) in [
        ("Limit it", "input_2", "limit"),
        ("Name it", "input_8", "name"),
    ] {
        agent.prompt(prompt);
        repo.replace("a.rs", from, to);
        agent.stop();
    }
    let nvim = Neovim::start_with(&repo, "-c 'ReviewSummary read turn'", "", WIDE);
    nvim.sees("the last turn · 2 of 2")
        .sees("Turns (2)")
        .is_at("a.rs:8")
        .until("vim.bo.modifiable", true);
    in_panel(&nvim, "Limit it", "<CR>")
        .sees("turn: Limit it · ")
        .until("vim.bo.modifiable", false)
        .keys("gawhich limit<C-s>")
        .sees("▌ which limit");
    assert_eq!(repo.listed("line code"), ["2 unchanged"]);
}

#[test]
fn a_commit_is_unread_although_a_later_one_renames_its_file() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    repo.git("switch -qc feature");
    repo.replace("a.rs", "input_2", "limit");
    repo.commit();
    repo.git("mv a.rs b.rs");
    repo.commit();
    // The tab shows a mark before it is stored, so Neovim must outlive the wait below.
    let nvim = Neovim::start_with(&repo, "-c 'ReviewSummary read main..HEAD~'", "", WIDE);
    nvim.sees("2 of 2 lines unread")
        .keys("<CR>")
        .sees("none of 2 lines left to review");
    eventually(|| match repo.diff_lines("--since read") {
        lines if lines.is_empty() => Ok(()),
        lines => Err(lines.join("\n")),
    });
}

#[test]
fn lines_that_are_outside_the_review_are_not_called_read() {
    let repo = Sandbox::repo(&[("a.rs", "one\n")]);
    repo.git("switch -qc feature");
    repo.write("a.rs", "one\nSECRET=1\n");
    repo.commit();
    repo.write("a.rs", "one\n");
    repo.commit();
    let nvim = Neovim::start_with(&repo, "-c 'ReviewSummary read HEAD~2..HEAD~'", "", WIDE);
    nvim.sees("SECRET=1").sees("none of 1 line left to review");
    nvim.sees("+1  –").sees_no("✓");
    nvim.keys("<CR>").sees("nothing is left to review");

    repo.write("b.rs", "unread\n");
    nvim.keys(":ReviewSummary read base..HEAD~<CR>");
    nvim.sees("main..HEAD~ · none of 1 line left to review");
    nvim.keys("<CR>").sees("nothing to review here; 1 file");
}
