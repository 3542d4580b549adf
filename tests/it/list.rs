//! Finding markers in a workspace, and changing them from the command line.

use std::os::unix::fs::{PermissionsExt, symlink};

use expect_test::expect;

use crate::harness::*;

const MARKED: &str = "x = 1\n# REVIEW: here\n";

#[test]
fn the_three_formats_give_the_same_comments() {
    let folder = Sandbox::folder();
    folder.write(
        "docs/spec.md",
        "# Goals\nRetry.\n<!-- REVIEW(@bo, bug, major): How often? -->\n",
    );
    folder.write("è.py", "x = 1  # REVIEW(@ada, resolved): 日本\n");
    expect![[r#"
        docs/spec.md
          fb9a5adec7  L3  @bo   Bug  Major  How often?
        è.py
          edf83b0453  L1  @ada              (resolved) 日本"#]]
    .assert_eq(&folder.run("list"));
    expect![[r#"
        docs/spec.md:3:6: @bo [Bug, Major] How often?
        è.py:1:10: @ada (resolved) 日本"#]]
    .assert_eq(&folder.run("list --format quickfix"));
    expect![[r#"
        [
          {
            "id": "fb9a5adec7",
            "kind": "marker",
            "path": "docs/spec.md",
            "line": 3,
            "end_line": 3,
            "column": 6,
            "author": "bo",
            "text": "How often?",
            "category": "Bug",
            "severity": "Major",
            "status": "open",
            "section": "Goals",
            "heading": "Goals",
            "code": null,
            "side": null,
            "quote": "Retry.",
            "round": null,
            "created_at": null,
            "replies": [],
            "flag": null
          }
        ]"#]]
    .assert_eq(&folder.run("list docs --format json"));
}

#[test]
fn filters_and_paths_narrow_the_list() {
    let repo = Sandbox::repo(&[("old/a.py", "# REVIEW(@Ada): mine\n")]);
    repo.write(
        "new.py",
        "# REVIEW(@bo, addressed): claimed\n# REVIEW(@bo, resolved): done\n",
    );
    let texts = |args: &str| pick(&repo.json(args), "text");
    assert_eq!(texts("list --filter mine"), ["mine"]);
    assert_eq!(texts("list --filter mine --author bo"), ["claimed", "done"]);
    assert_eq!(texts("list --filter unresolved"), ["claimed", "mine"]);
    assert_eq!(texts("list --filter addressed"), ["claimed"]);
    assert_eq!(texts("list --scope review"), ["claimed", "done"]);
    assert_eq!(texts("-C old list . a.py"), ["mine"]);
    assert!(
        repo.run("-C old list --format quickfix")
            .starts_with("../new.py:1:3: ")
    );
    repo.refuses("list missing", "missing does not exist");
    repo.refuses("list ..", "outside the workspace");
}

#[test]
fn ignore_files_count_with_or_without_git() {
    for sandbox in [Sandbox::folder(), Sandbox::repo(&[])] {
        sandbox.write(".gitignore", "build/\n");
        for path in ["build/a.py", ".hidden/a.py", ".git/a.py"] {
            sandbox.write(path, MARKED);
        }
        sandbox.write("binary.py", format!("\0\n{MARKED}"));
        assert_eq!(sandbox.listed("path"), [".hidden/a.py"]);
    }
}

#[test]
fn a_changed_file_is_left_out_by_dot_ignore_but_not_by_gitignore() {
    let repo = Sandbox::repo(&[("fixtures/a.py", ""), ("build/a.py", "")]);
    repo.write(".ignore", "fixtures/\n");
    repo.write(".gitignore", "build/\n");
    repo.write("fixtures/a.py", MARKED);
    repo.write("build/a.py", MARKED);
    assert_eq!(
        pick(&repo.json("list --scope review"), "path"),
        ["build/a.py"]
    );
}

#[test]
fn a_marker_is_found_wherever_a_read_ends_and_not_in_a_nested_work_tree() {
    let repo = Sandbox::repo(&[]);
    // A file is read 64 KiB at a time.
    for offset in 65_525..65_540 {
        repo.write(
            &format!("{offset}.py"),
            "\n".repeat(offset) + "# REVIEW: here\n",
        );
    }
    repo.git("worktree add -q nested");
    repo.write("nested/deep/a.py", MARKED);
    assert_eq!(repo.listed("text").len(), 15);
}

#[test]
fn odd_files_cause_no_error_and_no_stall() {
    let folder = Sandbox::folder();
    folder.write(
        "long.js",
        format!(
            "let a = '{}';\n// REVIEW: after a long line\n",
            "x".repeat(5 << 20)
        ),
    );
    folder.write("latin1.py", b"x = '\xe9'\n# REVIEW: caf\xe9\n");
    let with_bom = format!("\u{feff}{MARKED}");
    let utf16 = with_bom.encode_utf16().flat_map(u16::to_le_bytes);
    folder.write("wide.py", Vec::from_iter(utf16));
    folder.write("huge.py", MARKED.repeat(1 << 20));
    symlink("loop", folder.root.join("loop")).unwrap();
    symlink(".", folder.root.join("again")).unwrap();
    assert_succeeds(folder.program("mkfifo").arg("pipe.py"));

    assert_eq!(
        folder.listed("path text"),
        [
            "latin1.py café",
            "long.js after a long line",
            "wide.py here"
        ]
    );
    assert_eq!(
        warnings(&folder, "list"),
        "warning: 1 file skipped, over 16 MiB: huge.py\n"
    );
    assert_eq!(folder.run("list pipe.py"), "");
    folder.refuses(
        "annotate pipe.py:1 -m note",
        "pipe.py is not a regular file",
    );
    folder.refuses("annotate huge.py:1 -m note", "over the limit of 16 MiB");
    folder.refuses(
        &format!("resolve {}", folder.listed("id")[2]),
        "wide.py is UTF-16",
    );
}

#[test]
fn a_marker_is_changed_in_place_and_nothing_else_is() {
    let folder = Sandbox::folder();
    let file = |marker: &str| format!("\u{feff}run()\r\n{marker}end()");
    folder.write("a.py", file("# REVIEW(@bo, ticket=7): why?\r\n"));
    std::fs::set_permissions(folder.root.join("a.py"), PermissionsExt::from_mode(0o751)).unwrap();
    let act =
        |verb: &str, rest: &str| folder.run(&format!("{verb} {} {rest}", folder.listed("id")[0]));

    act("reply", "-m because --addressed --author cy");
    assert_eq!(
        folder.read("a.py"),
        file("# REVIEW(@bo, ticket=7, addressed): why?\r\n# REVIEW(@cy, reply): because\r\n")
    );
    act("reopen", "");
    act("edit", "-m 'why not?' --severity MAJOR");
    assert_eq!(
        folder.listed("text severity status"),
        ["why not? Major open"]
    );
    act("resolve", "");
    assert_eq!(folder.run("clean"), "Removed 1 resolved marker.");
    assert_eq!(folder.read("a.py"), file(""));
    let metadata = folder.root.join("a.py").metadata().unwrap();
    assert_eq!(metadata.permissions().mode() & 0o777, 0o751);
}

#[test]
fn a_marker_that_changed_since_it_was_listed_is_refused() {
    let folder = Sandbox::folder();
    folder.write("a.py", MARKED);
    let id = &folder.listed("id")[0];
    folder.replace("a.py", "here", "there");
    folder.refuses(&format!("delete {id}"), "no comment has the id");
}

#[test]
fn edits_to_one_file_at_once_all_land() {
    let folder = Sandbox::folder();
    folder.write(
        "a.py",
        (0..8)
            .map(|n| format!("x = {n}\n# REVIEW: {n}\n"))
            .collect::<String>(),
    );
    std::thread::scope(|scope| {
        for id in folder.listed("id") {
            let folder = &folder;
            scope.spawn(move || folder.run(&format!("resolve {id}")));
        }
    });
    assert_eq!(folder.listed("status"), ["resolved"; 8]);
}
