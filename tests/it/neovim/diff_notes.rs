//! The diff says what its lines cannot show.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use encoding_rs::SHIFT_JIS;
use serde_json::json;

use super::*;

/// The lines of the current window that are marked as changed.
const CHANGED: &str = "vim.fn.filter(vim.fn.range(1, vim.fn.line('$')), 'diff_hlID(v:val, 1)')";

fn diff_of(repo: &Sandbox, init: &str) -> Neovim {
    let nvim = Neovim::start_with(repo, "a.py", init, (140, 24));
    nvim.keys("\\rd").sees("1/1 a.py");
    nvim
}

#[test]
fn a_change_of_line_ends_or_of_mode_is_named() {
    let repo = Sandbox::repo(&[("a.py", "a = 1\nb = 2\n")]);
    repo.write("a.py", "a = 1\r\nb = 2\r\n");
    fs::set_permissions(repo.root.join("a.py"), Permissions::from_mode(0o755)).unwrap();
    diff_of(&repo, "")
        .sees("mode changed to executable; line ends changed from LF to CRLF")
        .keys(":ReviewSummary diff close<CR>")
        .sees_no("mode changed")
        .until("vim.wo.winbar", "");
}

#[test]
fn with_mixed_line_ends_only_the_edited_line_differs() {
    let repo = Sandbox::repo(&[("a.py", "a = 1\r\nb = 2\nc = 3\r\n")]);
    repo.replace("a.py", "b = 2", "b = 9");
    diff_of(&repo, "").until(CHANGED, json!([2]));
}

#[test]
fn a_base_that_git_keeps_in_utf_8_is_not_converted_again() {
    let repo = Sandbox::repo(&[(".gitattributes", "a.py working-tree-encoding=SHIFT-JIS\n")]);
    repo.write("a.py", SHIFT_JIS.encode("a = '日本語'\nb = 2\n").0);
    repo.commit();
    repo.write("a.py", SHIFT_JIS.encode("a = '日本語'\nb = 9\n").0);
    diff_of(&repo, "vim.o.fileencodings = 'utf-8,cp932'").until(CHANGED, json!([2]));
}

#[test]
fn a_missing_old_text_is_said_to_be_missing() {
    let repo = Sandbox::repo(&[("a.py", "\0")]);
    repo.write("a.py", "a = 1\n");
    diff_of(&repo, "")
        .sees("the old text is a binary file")
        .until("vim.wo.diff", false);
}

#[test]
fn a_file_that_is_deleted_under_its_buffer_shows_as_deleted() {
    for (typed, left) in [("", json!([""])), ("Ax<Esc>", json!(["a = 1x"]))] {
        let repo = Sandbox::repo(&[("a.py", "a = 1\n")]);
        let nvim = Neovim::start(&repo, "a.py");
        nvim.keys(typed).until("vim.bo.modified", !typed.is_empty());
        fs::remove_file(repo.root.join("a.py")).unwrap();
        nvim.keys("\\rd").sees("1/1 a.py");
        nvim.until("vim.fn.getline(1, '$')", left);
        assert!(!repo.root.join("a.py").exists());
    }
}

#[test]
fn a_link_is_named_skipped_and_marked_in_the_summary() {
    let repo = Sandbox::repo(&[("AGENTS.md", "one\n"), ("z.md", "one\n")]);
    symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    let nvim = Neovim::start_with(&repo, "", "", (140, 24));
    nvim.keys("\\rd")
        .sees("only links or submodules changed: CLAUDE.md");
    repo.write("AGENTS.md", "two\n");
    repo.write("z.md", "two\n");
    nvim.keys("\\rd")
        .sees("1/2 AGENTS.md; no diff for CLAUDE.md");
    nvim.keys("\\rd").sees("2/2 z.md");
    nvim.keys("\\rv").sees("1/3 files reviewed");
    nvim.keys("\\rv")
        .sees("2/3 files reviewed; links or submodules are left");
    nvim.keys(":ReviewSummary review<CR>").sees("[Review]");
    nvim.until("vim.fn.search('CLAUDE.md') > 0", true)
        .keys("v")
        .sees("3/3");
}
