//! Buffers whose files are not in UTF-8.

use encoding_rs::SHIFT_JIS;

use super::*;

const CP932: &str = "vim.o.fileencodings = 'utf-8,cp932'";

fn with_japanese() -> Sandbox {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", SHIFT_JIS.encode("name = '日本語'\nx = 1\n").0);
    repo.commit();
    repo.write("a.py", SHIFT_JIS.encode("name = '日本語'\nx = 2\n").0);
    repo
}

#[test]
fn an_untouched_line_reads_as_unchanged() {
    // Without the setting, Neovim takes the file for Latin-1.
    for (init, word) in [(CP932, "日本語"), ("", "“ú–{Œê")] {
        for before in ["", "Goy = 3<Esc>gg", "\\rd"] {
            let repo = with_japanese();
            let nvim = Neovim::start_with(&repo, "a.py", init, (140, 24));
            nvim.keys(before);
            if before == "\\rd" {
                nvim.sees("x = 1").keys("<C-w>hgg");
            }
            nvim.keys(":ReviewSummary annotate<CR><CR><CR>Why?<C-s>")
                .sees("▌ Why?");
            assert_eq!(
                repo.listed("line code quote"),
                [format!("1 unchanged name = '{word}'")]
            );
            if before != "\\rd" {
                repo.run(&format!(
                    "reply {} -m done --addressed",
                    repo.listed("id")[0]
                ));
                nvim.sees("unchanged");
            }
        }
    }
}

#[test]
fn a_false_claim_on_a_marker_is_flagged_in_its_buffer() {
    let repo = Sandbox::repo(&[]);
    repo.write(
        "a.py",
        SHIFT_JIS.encode("name = '日本語'\n# REVIEW: 変更\n").0,
    );
    repo.run("submit --verdict revise");
    repo.run(&format!(
        "reply {} -m done --addressed",
        repo.listed("id")[0]
    ));
    Neovim::start_with(&repo, "a.py", CP932, (140, 24))
        .keys("Go<CR>def other(): pass<Esc>\\rs")
        .sees("unchanged");
}

#[test]
fn a_marker_that_could_not_be_saved_is_refused() {
    Neovim::start_with(&with_japanese(), "a.py", CP932, (140, 24))
        .keys("\\rm한국어<C-s>")
        .sees("lacks a character")
        .holds("한국어");
}

#[test]
fn an_annotation_keeps_its_buffers_encoding_for_the_agent() {
    let repo = with_japanese();
    Neovim::start_with(&repo, "a.py", CP932, (140, 24))
        .keys(":ReviewSummary annotate<CR><CR><CR>Why?<C-s>")
        .sees("▌ Why?");
    let id = &repo.listed("id")[0];
    assert!(repo.run("summary --format prompt").contains("日本語"));

    repo.run(&format!("edit {id} -m '```suggestion\nname = 英語\n```'"));
    repo.run(&format!("apply {id}"));
    assert_eq!(
        repo.bytes("a.py"),
        *SHIFT_JIS.encode("name = 英語\nx = 2\n").0
    );
    assert!(repo.run(&format!("show {id}")).contains("name = 英語"));
}

#[test]
fn an_annotation_keeps_a_code_page_of_dos() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.bat", b"echo \x9c5 \xe6s\n");
    Neovim::start_with(&repo, "a.bat", "vim.o.fileencodings = 'cp437'", (140, 24))
        .keys(":ReviewSummary annotate<CR><CR><CR>Why?<C-s>")
        .sees("▌ Why?");
    assert_eq!(repo.listed("code quote"), ["unchanged echo £5 µs"]);
}

#[test]
fn a_buffer_that_is_not_in_the_encoding_that_git_declares_takes_nothing_that_would_be_garbled() {
    for (name, bytes, keys) in [
        ("CP850", &b"x = '\x82'\n"[..], "\\rmwhy é?<C-s>"),
        ("UTF-16LE", b"x\0=\x001\0\n\0", "\\rmwhy?<C-s>"),
    ] {
        let repo = Sandbox::repo(&[]);
        repo.write(
            ".gitattributes",
            format!("*.py working-tree-encoding={name}"),
        );
        repo.write("a.py", bytes);
        Neovim::start_with(&repo, "a.py", "", (140, 24))
            .keys(keys)
            .sees("git declares another encoding for a.py");
    }
}

#[test]
fn the_reading_tab_shows_deleted_lines_in_the_buffers_encoding() {
    let repo = with_japanese();
    repo.write("a.py", SHIFT_JIS.encode("name = '英語'\nx = 1\n").0);
    Neovim::start_with(&repo, "", CP932, (140, 24))
        .keys(":ReviewSummary read<CR>")
        .sees("name = '英語'")
        .sees("name = '日本語'");
}
