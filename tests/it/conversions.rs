//! What git converts on a commit is no change, and what it keeps is one.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

const TEXT: &str = "one é\ntwo\nthree\nfour\nfive\nsix\nseven\n";

/// `setup` is a line of `.gitattributes`, or a setting after `config`.
fn repo_with(setup: &str, content: &[u8]) -> Sandbox {
    let repo = Sandbox::repo(&[]);
    if setup.starts_with("config ") {
        repo.git(setup);
    } else {
        repo.write(".gitattributes", format!("a.txt {setup}\n"));
    }
    repo.write("a.txt", content);
    repo.commit();
    repo
}

/// The removed and added lines of `git diff`.
fn lines_by_git(repo: &Sandbox) -> Vec<String> {
    let patch = repo.git("diff --unified=1 HEAD");
    let body = patch.split('\n').skip_while(|line| !line.starts_with("@@"));
    let changed = body.filter(|line| line.starts_with(['-', '+']));
    changed.map(String::from).collect()
}

fn without_line_ends(lines: Vec<String>) -> Vec<String> {
    lines.iter().map(|line| line.trim_end().into()).collect()
}

/// Edits lines of a file that `encode` writes, and follows them through every view.
#[track_caller]
fn check(setup: &str, encode: impl Fn(&str) -> Vec<u8>) {
    let repo = repo_with(setup, &encode(TEXT));
    let lines = |args| without_line_ends(repo.diff_lines(args));
    let edited = TEXT.replace("two", "2").replace("six", "6");
    repo.write("a.txt", encode(&edited));
    assert_eq!(lines(""), ["-two", "+2", "-six", "+6"], "{setup}");
    assert_eq!(repo.diff_lines(""), lines_by_git(&repo), "{setup}");

    // The patch takes the index from the base to what git itself would stage.
    repo.write("../patch", repo.output("diff --format patch").stdout);
    repo.git("apply --cached ../patch");
    assert_eq!(repo.git("diff"), "", "{setup}");

    repo.run("reviewed a.txt:2");
    assert_eq!(lines("--since read"), ["-six", "+6"], "{setup}");
    repo.run("reviewed a.txt:6");
    assert_eq!(
        repo.json("summary")["summary"]["files_reviewed"],
        1,
        "{setup}"
    );

    repo.run("submit --verdict revise");
    assert_eq!(
        pick(&repo.json("diff --since round")["files"], "path"),
        [""; 0],
        "{setup}"
    );
    repo.write("a.txt", encode(&edited.replace("four", "4")));
    assert_eq!(lines("--since round"), ["-four", "+4"], "{setup}");
    assert_eq!(lines("--since read"), ["-four", "+4"], "{setup}");
}

fn crlf(text: &str) -> Vec<u8> {
    text.replace('\n', "\r\n").into()
}

fn mixed(text: &str) -> Vec<u8> {
    text.replacen('\n', "\r\n", 3).into()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn line_ends_are_compared_as_a_commit_stores_them() {
    for setup in [
        "config core.autocrlf true",
        "config core.autocrlf input",
        "text",
        "text=auto",
        "eol=crlf",
        "crlf",
        "-text",
    ] {
        check(setup, crlf);
    }
    check("text=auto", mixed);
    check("config core.autocrlf false", mixed);
}

#[test]
fn an_encoding_of_the_work_tree_is_undone() {
    check("working-tree-encoding=UTF-16LE", utf16);
    check("working-tree-encoding=UTF-16", |text| {
        utf16(&format!("\u{feff}{text}"))
    });
    check("working-tree-encoding=UTF-16LE-BOM eol=crlf", |text| {
        utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")))
    });
    check("working-tree-encoding=UTF-32BE", |text| {
        text.chars()
            .flat_map(|it| u32::from(it).to_be_bytes())
            .collect()
    });
    for name in ["ISO-8859-1", "latin-1", "CP1252"] {
        check(&format!("working-tree-encoding={name}"), |text| {
            text.chars().map(|it| it as u8).collect()
        });
    }
    check("working-tree-encoding=SHIFT-JIS", |text| {
        let text = text.replace('é', "日本語");
        encoding_rs::SHIFT_JIS.encode(&text).0.into()
    });
}

#[test]
fn an_expanded_ident_is_no_change() {
    check("ident", |text| text.replace('é', "$Id: 1a2b3c $").into());
}

#[test]
fn code_in_the_place_of_an_ident_is_a_change() {
    let repo = repo_with("ident", b"id = '$Id$'\n");
    repo.write("a.txt", "id = '$Id: '; run(); '$'\n");
    assert_eq!(
        repo.diff_lines(""),
        ["-id = '$Id$'", "+id = '$Id: '; run(); '$'"]
    );
}

#[test]
fn a_file_that_was_committed_with_crlf_keeps_it_under_autocrlf() {
    let repo = repo_with("config core.autocrlf false", &crlf(TEXT));
    repo.git("config core.autocrlf true");
    repo.write("a.txt", crlf(&TEXT.replace("two", "2")));
    assert_eq!(repo.diff_lines(""), ["-two\r", "+2\r"]);
    assert_eq!(repo.diff_lines(""), lines_by_git(&repo));
}

#[test]
fn a_change_of_line_ends_shows_unless_git_would_undo_it() {
    for (setup, expected) in [
        ("-text", "7 line ends changed from LF to CRLF"),
        ("text", "0 nothing changed that a commit would record"),
    ] {
        let repo = repo_with(setup, TEXT.as_bytes());
        repo.write("a.txt", crlf(TEXT));
        assert_eq!(pick(&repo.json("diff")["files"], "added note"), [expected]);
        repo.run("reviewed a.txt");
        assert_eq!(repo.json("summary")["summary"]["files_reviewed"], 1);
    }
}

#[test]
fn a_mode_is_no_change_where_git_does_not_trust_modes() {
    let repo = repo_with("config core.fileMode false", TEXT.as_bytes());
    repo.replace("a.txt", "two", "2");
    repo.run("reviewed a.txt:2");
    repo.run("submit --verdict revise");
    fs::set_permissions(repo.root.join("a.txt"), fs::Permissions::from_mode(0o755)).unwrap();
    let notes = |args| pick(&repo.json(args)["files"], "note");
    assert_eq!(notes("diff"), ["null"]);
    assert!(!repo.run("diff --format patch").contains("100755"));
    assert_eq!(
        [notes("diff --since round"), notes("diff --since read")],
        [[""; 0]; 2]
    );
    repo.git("config core.fileMode true");
    assert_eq!(notes("diff"), ["mode changed to executable"]);
}

#[test]
fn under_a_clean_filter_the_base_is_withheld_and_later_edits_show() {
    let repo = Sandbox::repo(&[(".gitattributes", "a.txt filter=upper\n")]);
    repo.git("config filter.upper.clean 'touch ../ran; tr a-z A-Z'");
    repo.write("a.txt", TEXT);
    repo.commit();
    fs::remove_file(repo.home.join("ran")).unwrap();

    repo.replace("a.txt", "two", "TWO");
    let note = "the old text is stored through the filter `upper`, which is never run";
    assert_eq!(
        pick(&repo.json("diff")["files"], "hunks note"),
        [format!("[] {note}")]
    );
    let patch = repo.output("diff --format patch");
    assert!(
        String::from_utf8_lossy(&patch.stderr).contains("a.txt"),
        "{patch:?}"
    );
    repo.refuses("reviewed a.txt:2", "stored through the filter");

    repo.run("reviewed a.txt");
    repo.run("submit --verdict revise");
    repo.replace("a.txt", "four", "4");
    assert_eq!(repo.diff_lines("--since round"), ["-four", "+4"]);
    repo.run("reviewed a.txt:4");
    assert_eq!(repo.diff_lines("--since read"), [""; 0]);
    assert!(!repo.home.join("ran").exists());
}
