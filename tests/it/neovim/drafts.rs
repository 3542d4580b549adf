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

/// Leaves `text` as a draft, in the editor that `keys` open.
#[track_caller]
fn leave(nvim: &Neovim, keys: &str, text: &str) {
    nvim.keys(keys).sees("<C-s>").keys(text).holds(text);
    close(nvim);
}

/// Checks what the editor that `keys` open starts with.
#[track_caller]
fn offers(nvim: &Neovim, keys: &str, text: &str) {
    nvim.keys(keys).sees("<C-s>").holds(&format!("{text}\n"));
    close(nvim);
}

/// Rewrites the file as the agent would, and waits until Neovim shows that.
#[track_caller]
fn rewrite(repo: &Sandbox, nvim: &Neovim, code: &str) {
    repo.write("a.py", code);
    nvim.keys(":checktime<CR>").holds(code);
}

#[test]
fn a_draft_follows_its_line_and_no_other_line_gets_it() {
    let above = format!("def z():\n    return None\n{CODE}");
    let edited = CODE.replacen("None", "1", 1);
    let moved = format!("limit = 2\n{}", CODE.replace("limit = 2\n", ""));
    let split = CODE.replace("limit = 2", "limit = (\n    2\n)");
    // The draft's line, the file afterwards, a line that must not get it, and the one that must.
    let cases = [
        (2, CODE, 4, 2),
        (4, &above, 4, 6),
        (2, &edited, 4, 2),
        (5, &moved, 5, 1),
        (5, &split, 8, 6),
    ];
    for keys in ["\\rc", "\\rm"] {
        for (line, code, other, expected) in cases {
            println!("{keys} on {line}, then\n{code}");
            let repo = with_code();
            let nvim = Neovim::start(&repo, "a.py");
            leave(&nvim, &format!("{line}G{keys}"), "Why?");
            rewrite(&repo, &nvim, code);
            offers(&nvim, &format!("{other}G{keys}"), "");
            offers(&nvim, &format!("{expected}G{keys}"), "Why?");
        }
    }
}

#[test]
fn identical_lines_have_a_draft_each_and_saving_one_keeps_the_other() {
    let repo = with_code();
    let nvim = Neovim::start(&repo, "a.py");
    leave(&nvim, "2G\\rc", "First");
    leave(&nvim, "4G\\rc", "Second");
    nvim.quit(":qa<CR>");
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys("4G\\rc").holds("Second").keys("<C-s>");
    becomes(&repo, "line text", &["4 Second"]);
    nvim.sees_no("<C-s>");
    offers(&nvim, "2G\\rc", "First");
}

#[test]
fn in_the_reading_tab_a_draft_outlasts_an_edit_that_is_made_while_it_is_typed() {
    let repo = with_code();
    let nvim = super::reading::reading(&repo, (80, 24));
    nvim.is_at("a.py:1").keys("5GgaWhy?<C-l>").sees("· private");
    let code = CODE.replace("= 2", "= 22");
    repo.write("a.py", &code);
    close(&nvim);
    nvim.holds(&code).sees("limit = 22").keys("5Gga");
    nvim.holds("Why?")
        .sees("L5 · private · draft on changed lines");
}

#[test]
fn drafts_whose_lines_are_deleted_come_back_anywhere_in_the_file_the_nearest_first() {
    let repo = with_code();
    let nvim = Neovim::start(&repo, "a.py");
    leave(&nvim, "1G\\rc", "Top");
    leave(&nvim, "3G\\rc", "Middle");
    leave(&nvim, "6G\\rc", "Bottom");
    let code = CODE.replace("def a():\n", "").replace("run()\n", "");
    rewrite(&repo, &nvim, &code);
    // A line's own draft comes before them.
    offers(&nvim, "2G\\rc", "Middle");
    nvim.keys("4G\\rc").sees("L4 · draft on deleted lines");
    nvim.holds("Bottom");
    close(&nvim);
    offers(&nvim, "3G\\rc", "Top");
    // Each now stays where it was opened, and is out of the way of other comments.
    offers(&nvim, "1G\\rc", "");
    offers(&nvim, "4G\\rc", "Bottom");
}

#[test]
fn the_draft_of_a_suggestion_follows_its_line_too() {
    let repo = with_code();
    let nvim = Neovim::start(&repo, "a.py");
    let fenced = |code| format!("```suggestion\n    return {code}\n```");
    nvim.keys(":2ReviewSummary suggest<CR>wC0<Esc>")
        .holds(&fenced("0"))
        .keys("q")
        .sees_no("<C-s>");
    rewrite(&repo, &nvim, &CODE.replacen("None", "1", 1));
    nvim.keys(":4ReviewSummary suggest<CR>")
        .holds(&fenced("None"))
        .keys("q:2ReviewSummary suggest<CR>")
        .holds(&fenced("0"))
        .sees("draft on changed lines");
}

#[test]
fn a_draft_keeps_text_that_is_not_utf_8_and_a_damaged_one_is_passed_over() {
    let repo = with_code();
    repo.write("a.py", b"limit = 2\nname = '\xff\0'\n");
    let args = "-b a.py";
    let nvim = Neovim::start(&repo, args);
    leave(&nvim, "\\rc", "Why?");
    nvim.quit(":qa<CR>");
    let nvim = Neovim::start(&repo, args);
    offers(&nvim, "\\rc", "Why?");
    nvim.quit(":qa<CR>");

    let folder = repo.home.join(".local/state/nvim/review-summary/drafts");
    for file in std::fs::read_dir(folder).unwrap() {
        std::fs::write(file.unwrap().path(), "{\"lines\":").unwrap();
    }
    offers(&Neovim::start(&repo, args), "\\rc", "");
}

#[test]
fn a_draft_from_the_verify_loop_comes_back_in_the_file() {
    let repo = Sandbox::demo();
    let nvim = super::verify::verifying(&repo);
    for stop in 1..13 {
        nvim.sees(&format!(" {stop} of 13")).keys("]]");
    }
    nvim.sees("13 of 13 · notes/export/routes.py L8");
    leave(&nvim, "a", "Put it back.");
    nvim.quit(":qa!<CR>");
    let nvim = Neovim::start(&repo, "notes/export/routes.py");
    offers(&nvim, "7G\\rc", "");
    offers(&nvim, "8G\\rc", "Put it back.");
}

#[test]
fn in_a_long_file_a_draft_follows_its_lines_and_stays_off_distant_ones() {
    let repo = Sandbox::repo(&[("a.py", "")]);
    repo.write("a.py", numbered(9000));
    let nvim = Neovim::start(&repo, "+5000 a.py");
    nvim.keys("\\rcKept").holds("Kept");
    close(&nvim);

    nvim.keys("gg\\rc").sees("Comment on L1").sees_no("Kept");
    close(&nvim);
    nvim.keys("gg3000dd2000G\\rc")
        .sees("Comment on L2000")
        .holds("Kept");
}

#[test]
fn the_reason_for_a_revert_keeps_its_tags() {
    let repo = with_code();
    let nvim = Neovim::start(&repo, "a.py");
    nvim.keys(":ReviewSummary revert<CR>")
        .sees("Tell the agent")
        .keys("yRisky<C-t>bM")
        .sees("· Bug · Major");
    close(&nvim);
    nvim.keys("u:ReviewSummary revert<CR>")
        .sees("Tell the agent")
        .keys("y")
        .sees("Why it was reverted · Bug · Major");
}
