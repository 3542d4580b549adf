//! `grep`, which searches the added and the deleted lines.

use super::*;

/// `needle` is in an unchanged line, a deleted one, an added one and a deleted file.
fn with_needles() -> Sandbox {
    let kept = "needle kept\none\n";
    let repo = Sandbox::repo(&[
        ("a.txt", &format!("{kept}needle deleted\ntwo\nhay\nthree\n")),
        ("b.txt", "first\nneedle gone\n"),
        ("c.txt", "hay\n"),
    ]);
    repo.write(
        "a.txt",
        format!("{kept}two\nstraw\nthree\nan added needle\n"),
    );
    repo.git("rm -q b.txt");
    repo.write("c.txt", "chaff\n");
    repo
}

#[test]
fn every_command_lands_on_added_and_on_deleted_lines() {
    let nvim = Neovim::start_with(&with_needles(), "", "", (80, 40));
    let is_on = |line: &str| _ = nvim.until("vim.api.nvim_get_current_line()", line);
    nvim.keys(":ReviewSummary grep ne+dle<CR>");
    nvim.until("#vim.fn.getqflist()", 3)
        .sees("a.txt|3 col 1| − needle deleted");
    nvim.keys("<CR>");
    is_on("needle deleted");
    nvim.keys(":cnext<CR>").is_at("a.txt:6");
    nvim.keys(":cnext<CR>");
    is_on("needle gone");
    nvim.keys(":copen<CR>2G<CR>").is_at("a.txt:6");
    nvim.until("vim.fn.winnr('$')", 2);

    // The list outlasts the tab.
    nvim.keys("gQ:cfirst<CR>");
    is_on("needle deleted");
    nvim.keys(":ReviewSummary grep kept<CR>")
        .sees("no added or deleted line matches");
    nvim.keys(":ReviewSummary grep a(<CR>")
        .sees("unclosed group");
}

#[test]
fn on_a_small_screen_the_list_leaves_room_for_the_code_and_its_rows_for_the_line() {
    let path = "packages/server/src/utilities/request_handlers.txt";
    let repo = Sandbox::repo(&[(path, "")]);
    repo.write(path, format!("needle{}\n", " hay".repeat(30)).repeat(20));
    let nvim = Neovim::start_with(&repo, "", "", (80, 24));
    nvim.keys(":ReviewSummary grep needle<CR>")
        .sees("…lities/request_handlers.txt|6 col 1| + needle hay")
        .until("vim.fn.winheight(0)", 6);
}

#[test]
fn the_command_line_prints_only_the_hunks_that_match() {
    let repo = with_needles();
    let text = repo.run("diff --grep needle");
    for line in ["- needle deleted", "+ an added needle", "- first"] {
        assert!(text.contains(line), "{text}");
    }
    assert!(!text.contains("straw") && !text.contains("c.txt"), "{text}");
    assert!(
        repo.run("diff --grep ^straw$ --format stat")
            .contains("1 file, +1 -1")
    );

    let patch = repo.run("diff a.txt --grep needle --format patch");
    repo.git("checkout -q -- a.txt");
    repo.write("only.patch", patch.trim_end().to_owned() + "\n");
    repo.git("apply only.patch");
    let applied = std::fs::read_to_string(repo.root.join("a.txt")).unwrap();
    assert_eq!(
        applied,
        "needle kept\none\ntwo\nhay\nthree\nan added needle\n"
    );
}
