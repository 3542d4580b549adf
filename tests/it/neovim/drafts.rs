//! A draft comes back as it was left, and where it was left.

use super::*;

const CODE: &str = "def a():\n    return None\ndef b():\n    return None\nlimit = 2\nrun()\n";

fn with_code() -> Sandbox {
    let repo = Sandbox::repo(&[("a.py", "")]);
    repo.write("a.py", CODE);
    repo
}

/// Closes the editor, and waits until it is gone.
#[track_caller]
fn close(nvim: &Neovim) {
    nvim.keys("<C-o>:q<CR>")
        .sees_no("<C-s>")
        .keys("<Esc>")
        .until("vim.fn.mode()", "n");
}

#[test]
fn a_private_draft_is_private_after_a_restart() {
    for keys in ["<C-l>Secret", "Secret<C-l>"] {
        let repo = with_code();
        let nvim = Neovim::start(&repo, "a.py");
        nvim.keys("\\rc").keys(keys).holds("Secret");
        nvim.sees("· private")
            .keys("<Esc>q")
            .sees("kept as a draft");
        nvim.quit(":qa!<CR>");

        let nvim = Neovim::start(&repo, "a.py");
        nvim.keys("\\rc").sees("Comment on L1 · private");
        nvim.keys("<C-s>").sees("(private)");
        assert_eq!(repo.listed("text"), [""; 0]);
        nvim.keys("\\rcOpen<C-s>");
        becomes(&repo, "text", &["Open"]);
    }
}

#[test]
fn a_draft_keeps_its_tags() {
    // The keys that leave it, and those that bring it back.
    for (leave, resume, expected) in [
        ("\\rcSlow<C-t>bM", "\\rc", "Slow Bug Major"),
        ("\\rabMSlow", "\\rc", "Slow Bug Major"),
        ("\\rcSlow<C-t>bM", "\\ra<CR><CR>", "Slow Bug Major"),
        ("\\rcSlow<C-t>bM", "\\rap<CR>", "Slow Performance Major"),
        ("\\rcstyle: Slow<C-t>bM", "\\rc", "Slow Bug Major"),
    ] {
        println!("{leave} {resume}");
        let repo = with_code();
        let nvim = Neovim::start(&repo, "a.py");
        nvim.keys(leave).sees("· Bug · Major").sees("Slow");
        close(&nvim);
        nvim.quit(":qa!<CR>");
        let nvim = Neovim::start(&repo, "a.py");
        nvim.keys(resume).sees("Slow").keys("<C-s>");
        becomes(&repo, "text category severity", &[expected]);
    }
}

#[test]
fn a_suggestion_keeps_its_tags_and_its_privacy() {
    let repo = with_code();
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys(":5ReviewSummary suggest<CR>$r9<C-l><C-t>bM")
        .sees("· Bug · Major · private");
    nvim.quit(":qa!<CR>");
    Neovim::start(&repo, "a.py")
        .keys(":5ReviewSummary suggest<CR>")
        .sees("L5 · Bug · Major · private")
        .sees("limit = 9");
}

#[test]
fn the_draft_of_an_edit_keeps_only_the_tags_that_were_changed_in_it() {
    let repo = with_code();
    let id = repo.run("annotate a.py:1 -m note");
    let nvim = Neovim::start(&repo, "a.py");
    nvim.sees("▌ note")
        .keys(":ReviewSummary edit<CR>")
        .holds("note")
        .keys("!<C-l>")
        .sees("· private");
    nvim.quit("<Esc>:qa!<CR>");
    repo.run(&format!("edit {id} --severity critical"));
    Neovim::start(&repo, "a.py")
        .sees("▌ note")
        .keys(":ReviewSummary edit<CR>")
        .holds("note!")
        .sees("· Critical · private");
}

#[test]
fn a_comment_that_is_given_whole_leaves_the_draft_alone() {
    let repo = with_code();
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys("\\rcSecret<C-l>").sees("· private");
    close(&nvim);
    nvim.lua("require('review-summary').comment(nil, { text = 'Open' })");
    becomes(&repo, "text", &["Open"]);
    nvim.keys("\\rc").holds("Secret").sees("· private");
}

#[test]
fn a_plain_draft_of_an_earlier_release_comes_back_once() {
    for (key, keys) in [
        ("annotate %s nil limit = 2", "5G\\rc"),
        ("annotate %s nil file", ":ReviewSummary comment file<CR>"),
        ("mark %s limit = 2", "5G\\rm"),
    ] {
        let repo = with_code();
        let nvim = Neovim::start(&repo, "a.py");
        let name = nvim.eval(&format!(
            "vim.fn.sha256(('{key}'):format(vim.api.nvim_buf_get_name(0)))"
        ));
        let folder = repo.home.join(".local/state/nvim/review-summary/drafts");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(name.as_str().unwrap()), "Old\ntext\n").unwrap();
        nvim.keys(keys).holds("Old\ntext");
        close(&nvim);
        nvim.keys(keys).holds("Old\ntext").keys("<C-s>");
        eventually(|| match std::fs::read_dir(&folder).unwrap().count() {
            0 => Ok(()),
            left => Err(format!("{left} drafts are left")),
        });
        // A marker is only in the buffer until that is written.
        nvim.sees_no("<C-s>").keys(":w<CR>");
        let is_marker = key.starts_with("mark");
        let saved = if is_marker { "Old text" } else { "Old\ntext" };
        becomes(&repo, "text", &[saved]);
    }
}
