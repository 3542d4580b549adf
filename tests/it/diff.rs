//! `review-summary diff`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use expect_test::expect;
use fastrand::Rng;
use serde_json::json;

use crate::harness::*;

/// Each file of the diff as its values for `keys`.
fn files(repo: &Sandbox, args: &str, keys: &str) -> Vec<String> {
    pick(&repo.json(&format!("diff {args}"))["files"], keys)
}

fn edited() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(20)), ("old.rs", "fn moved() {}\n")]);
    repo.replace("a.rs", "let value_2 = compute_2(input_2);\n", "");
    repo.replace("a.rs", "input_15", "limit");
    repo.git("mv old.rs new.rs");
    repo.write("src/b.rs", "one\n");
    repo
}

#[test]
fn text_and_stat_show_each_file_with_its_counts() {
    let repo = edited();
    expect![[r#"
        a.rs  modified  +1  -2
            1   let value_1 = compute_1(input_1);
              - let value_2 = compute_2(input_2);
            2   let value_3 = compute_3(input_3);
            3   let value_4 = compute_4(input_4);
            4   let value_5 = compute_5(input_5);
            ⋮
           11   let value_12 = compute_12(input_12);
           12   let value_13 = compute_13(input_13);
           13   let value_14 = compute_14(input_14);
              - let value_15 = compute_15(input_15);
           14 + let value_15 = compute_15(limit);
           15   let value_16 = compute_16(input_16);
           16   let value_17 = compute_17(input_17);
           17   let value_18 = compute_18(input_18);

        old.rs → new.rs  renamed  +0  -0  only renamed

        src/b.rs  added  +1  -0
            1 + one"#]]
    .assert_eq(&repo.run("diff"));
    expect![[r#"
        a.rs             modified  +1  -2
        old.rs → new.rs  renamed   +0  -0  only renamed
        src/b.rs         added     +1  -0
        3 files, +2 -2"#]]
    .assert_eq(&repo.run("diff --format stat"));
}

#[test]
fn json_has_hunks_without_context_and_the_comments_on_them() {
    let repo = edited();
    let on_new = repo.run("annotate a.rs:13-14 -m new");
    let on_old = repo.run("annotate a.rs:2 --old -m old");
    repo.run("annotate a.rs:8 -m elsewhere");
    let expected = json!({ "files": [{
        "path": "a.rs", "old_path": "a.rs", "kind": "modified",
        "added": 1, "deleted": 2, "note": null,
        "hunks": [
            {
                "old_line": 2, "old_count": 1, "line": 2, "count": 0, "comments": [on_old],
                "lines": ["-let value_2 = compute_2(input_2);"],
                "mechanical": [null],
            },
            {
                "old_line": 15, "old_count": 1, "line": 14, "count": 1, "comments": [on_new],
                "lines": [
                    "-let value_15 = compute_15(input_15);",
                    "+let value_15 = compute_15(limit);",
                ],
                "mechanical": [null, null],
            },
        ],
    }], "mechanical": [] });
    assert_eq!(repo.json("diff a.rs"), expected);
}

#[test]
fn paths_narrow_it_and_a_mistake_is_named() {
    let repo = edited();
    assert_eq!(files(&repo.at("src"), ".", "path"), ["src/b.rs"]);
    assert_eq!(files(&repo, "old.rs", "path"), ["new.rs"]);
    repo.refuses("diff typo.rs", "typo.rs does not exist");
    repo.refuses("diff --since typo", "\"typo\" is not a commit");
    repo.refuses("diff --until=--output=x", "is not a commit");
    repo.refuses("diff --since round", "no round has ended yet; `submit`");
    Sandbox::folder().refuses("diff", "not in a git repository");
    assert!(!repo.store().exists());
}

#[test]
fn either_side_can_be_a_commit_and_the_old_one_a_round() {
    let repo = edited();
    repo.run("submit --verdict revise");
    repo.commit();
    repo.write("src/b.rs", "one\ntwo\n");
    let counts = |args| files(&repo, args, "path added deleted");
    let committed = ["a.rs 1 2", "new.rs 0 0", "src/b.rs 1 0"];
    assert_eq!(counts("--since HEAD~ --until HEAD"), committed);
    assert_eq!(counts("--until HEAD"), committed);
    assert_eq!(counts("--since HEAD"), ["src/b.rs 1 0"]);
    assert_eq!(counts("--since round"), ["src/b.rs 1 0"]);
    assert_eq!(counts("--since round --until HEAD"), [""; 0]);
}

#[test]
fn setting_the_base_past_the_agents_commit_does_not_hide_it_from_the_round() {
    let repo = edited();
    repo.run("submit --verdict revise");
    repo.replace("a.rs", "input_7", "sneaked");
    repo.commit();
    repo.run("start --base HEAD");
    assert_eq!(files(&repo, "--since round", "path added"), ["a.rs 1"]);
}

#[test]
fn what_has_no_lines_gets_a_note() {
    let repo = Sandbox::repo(&[("image", "\0one"), ("run", "go\n"), ("ends", "a\nb\n")]);
    symlink("image", repo.root.join("link")).unwrap();
    let submodule = repo.at("lib");
    submodule.git("init -q");
    submodule.commit();
    repo.commit();
    let before = submodule.git("rev-parse --short=7 HEAD");
    submodule.commit();
    let after = submodule.git("rev-parse --short=7 HEAD");
    submodule.write("dirty", "not committed");
    repo.write("image", "\0two");
    repo.write("ends", "a\r\nb");
    repo.write("empty", "");
    repo.write("huge", "a line\n".repeat(3 << 20));
    fs::set_permissions(repo.root.join("run"), PermissionsExt::from_mode(0o755)).unwrap();
    fs::remove_file(repo.root.join("link")).unwrap();
    symlink("run", repo.root.join("link")).unwrap();
    let expected = [
        "empty 0 new empty file",
        "ends 2 line ends changed from LF to CRLF; no line end on the last line",
        "huge 0 the new text is over the limit of 16 MiB",
        "image 0 binary file",
        &format!("lib 0 submodule at {before} became submodule at {after}, with changes to dirty"),
        "link 0 link to image became link to run",
        "run 0 mode changed to executable",
    ];
    assert_eq!(files(&repo, "", "path added note"), expected);
    let warning = repo.output("diff --format patch").stderr;
    assert!(String::from_utf8_lossy(&warning).contains("the patch leaves out huge"));

    repo.run("reviewed .");
    repo.run("submit --verdict revise");
    assert_eq!(files(&repo, "--since read", "path"), [""; 0]);
    assert_eq!(files(&repo, "--since round", "path"), [""; 0]);
}

#[test]
fn the_base_plus_the_patch_is_the_work_tree() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let repo = Sandbox::repo(&[]);
        change_at_random(&repo, &mut random, 14);
        repo.commit();
        repo.git("clone -q . ../copy");
        repo.run("start");
        let copy = repo.at("../copy");
        for since in ["base", "round"] {
            change_at_random(&repo, &mut random, 5);
            repo.git(["add -A", "status", "add -AN"][random.usize(..3)]);
            change_at_random(&repo, &mut random, 5);
            let patch = repo.output(&format!("diff --since {since} --format patch"));
            assert!(
                patch.status.success() && patch.stderr.is_empty(),
                "{patch:?}"
            );
            repo.write("../patch", &patch.stdout);
            let apply = ["apply", "--allow-empty", "../patch"];
            let applied = copy.program("git").args(apply).output().unwrap();
            let shown = String::from_utf8_lossy(&patch.stdout);
            assert!(applied.status.success(), "{seed}: {applied:?}\n{shown}");
            assert_eq!(tree(&copy.root), tree(&repo.root), "{seed}:\n{shown}");
            repo.run("submit --verdict revise");
        }
    }
}

const NAMES: [&str; 10] = [
    "a.rs",
    "b.txt",
    "src",
    "src/c.rs",
    "src/deep/d.rs",
    "with space ",
    "two words.md",
    "é\"quoted\\",
    "tab\tand\nline",
    "-dash",
];

/// Deletes, empties, links, moves, converts or edits one of `NAMES`, that many times.
fn change_at_random(repo: &Sandbox, random: &mut Rng, times: usize) {
    for _ in 0..times {
        let path = repo.root.join(NAMES[random.usize(..NAMES.len())]);
        // A link may stand where this path has a folder, and must not be followed.
        if repo.root.join("src").is_symlink() {
            fs::remove_file(repo.root.join("src")).unwrap();
        }
        let old = fs::read(&path).ok().filter(|_| !path.is_symlink());
        let clear = |path: &Path| {
            _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
            if path.starts_with(repo.root.join("src")) {
                _ = fs::remove_file(repo.root.join("src"));
            }
            fs::create_dir_all(path.parent().unwrap()).unwrap();
        };
        let put = |path: &Path, bytes: &[u8]| {
            clear(path);
            fs::write(path, bytes).unwrap();
        };
        match (random.u8(..12), old) {
            (0, _) => clear(&path),
            (1, _) => put(&path, b""),
            (2, _) => put(
                &path,
                &[0, random.u8(..), 200, b'\n'].repeat(random.usize(1..40)),
            ),
            (3, _) => {
                clear(&path);
                symlink(format!("nowhere{}", random.u8(..3)), &path).unwrap();
            }
            (4, Some(_)) => fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap(),
            (5 | 6, Some(old)) => {
                clear(&path);
                let moved = if random.bool() {
                    edit(&old, random)
                } else {
                    old
                };
                put(&repo.root.join(NAMES[random.usize(..NAMES.len())]), &moved);
            }
            (7, Some(old)) => put(&path, &bstr::ByteSlice::replace(&old[..], "\n", "\r\n")),
            (_, Some(old)) => put(&path, &edit(&old, random)),
            (_, None) => put(&path, &edit(numbered(30).as_bytes(), random)),
        }
    }
}

fn edit(text: &[u8], random: &mut Rng) -> Vec<u8> {
    let odd: [&[u8]; 8] = [
        b"}\n",
        b"\n",
        b"-- a/b\n",
        b"\\ No newline\n",
        b"caf\xe9\n",
        b"crlf\r\n",
        b"lone\rreturn\n",
        b"\xef\xbb\xbfmark \n",
    ];
    let mut lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').collect();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=lines.len());
        let end = lines.len().min(start + random.usize(..3));
        let added = odd[random.usize(..odd.len())];
        lines.splice(start..end, vec![added; random.usize(..3)]);
    }
    let mut text = lines.concat();
    if random.u8(..4) == 0 {
        text.pop();
    }
    text
}

/// Every file below `folder`, with its kind and its bytes.
fn tree(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        let metadata = entry.metadata().unwrap();
        if metadata.is_symlink() {
            files.insert(name, format!("link {:?}", fs::read_link(path).unwrap()));
        } else if metadata.is_file() {
            let is_executable = metadata.permissions().mode() & 0o100 != 0;
            let bytes = fs::read(path).unwrap();
            files.insert(name, format!("{is_executable} {}", bytes.escape_ascii()));
        } else if name != ".git" {
            let below = tree(&path).into_iter();
            files.extend(below.map(|(below, file)| (format!("{name}/{below}"), file)));
        }
    }
    files
}
