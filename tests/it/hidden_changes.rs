//! Whatever can be merged or run is in the changeset, even if `git status` keeps quiet about it.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, UNIX_EPOCH};

use crate::harness::*;

/// A branch whose one change is read.
fn all_read() -> Sandbox {
    let repo = Sandbox::repo(&[
        ("a.py", &numbered(30)),
        ("read.py", "x = 1\n"),
        (".gitignore", "*.log\nbuild/\n"),
    ]);
    repo.git("switch -qc work");
    repo.write("read.py", "x = 2\n");
    repo.commit();
    repo.run("reviewed .");
    repo
}

fn unread(repo: &Sandbox) -> Vec<String> {
    let files = &repo.json("diff --since read")["files"];
    pick(files, "path added deleted note")
}

fn is_inbox_idle(repo: &Sandbox) -> bool {
    pick(&repo.json("inbox"), "current waiting_on").contains(&"true null".into())
}

/// The rows are all that is unread, and stay in the changeset once they are marked.
#[track_caller]
fn check_unread_until_marked(repo: &Sandbox, rows: &[&str]) {
    assert_eq!(unread(repo), rows);
    assert!(!is_inbox_idle(repo));
    let changeset = pick(&repo.json("diff")["files"], "path");
    for row in rows {
        let path = row.split(' ').next().unwrap();
        assert!(changeset.contains(&path.into()), "{changeset:?}");
        repo.run(&format!("reviewed {path}"));
    }
    assert_eq!(unread(repo), [""; 0]);
    assert!(is_inbox_idle(repo));
    assert_eq!(pick(&repo.json("diff")["files"], "path"), changeset);
}

fn remove(repo: &Sandbox, path: &str) {
    fs::remove_file(repo.root.join(path)).unwrap();
}

#[test]
fn a_committed_file_that_only_the_work_tree_lacks_is_shown() {
    for removal in ["rm -q", "rm -q --cached"] {
        let repo = all_read();
        repo.write("secret.env", "KEY=1\n");
        repo.commit();
        repo.git(&format!("{removal} secret.env"));
        _ = fs::remove_file(repo.root.join("secret.env"));
        assert_eq!(repo.diff_lines("--since read"), ["+KEY=1"]);
        let row = "secret.env 1 0 committed, but not in the work tree";
        check_unread_until_marked(&repo, &[row]);
        repo.run("reviewed secret.env --undo");
        let said = warnings(&repo, "submit --verdict accept");
        assert!(said.contains("1 of 2 files unread"), "{said}");
        assert!(is_inbox_idle(&repo));
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "its disks refuse such a name")]
fn a_file_whose_name_cannot_be_a_path_of_ours_is_a_row() {
    let repo = all_read();
    let row = |path: &str| format!("{path} 0 0 new change under a name that cannot be opened here");
    let latin_1 = repo.at("src").root.join(OsStr::from_bytes(b"caf\xe9.py"));
    fs::write(&latin_1, "run()\n").unwrap();
    check_unread_until_marked(&repo, &[&row("src/caf%E9%2Epy")]);
    repo.commit();
    assert_eq!(unread(&repo), [""; 0]);

    repo.write("src/.jj/setup.py", "run()\n");
    repo.commit();
    check_unread_until_marked(&repo, &[&row("src/%2Ejj/setup.py")]);

    fs::write(&latin_1, "run_more()\n").unwrap();
    let said = warnings(&repo, "submit --verdict accept");
    assert!(said.contains("1 of 3 files unread"), "{said}");
}

#[test]
fn a_change_that_is_committed_or_staged_and_then_changed_back_is_shown() {
    for (keep, kept) in [("commit -qam more", "committed"), ("add -u", "staged")] {
        let repo = all_read();
        for word in ["first", "second"] {
            repo.replace("a.py", "input_3)", word);
            repo.git(keep);
            repo.write("a.py", numbered(30));
            let row = format!("a.py 1 1 {kept}, and changed back in the work tree only");
            check_unread_until_marked(&repo, &[&row]);
        }
    }
}

#[test]
fn a_committed_deletion_of_a_file_that_is_still_there_is_shown() {
    let repo = all_read();
    repo.git("rm -q --cached a.py");
    repo.git("commit -qm more");
    let row = "a.py 0 30 its deletion is committed, but the work tree has it";
    check_unread_until_marked(&repo, &[row]);
}

#[test]
fn a_committed_file_is_shown_although_it_has_left_the_index_and_is_ignored() {
    let repo = all_read();
    repo.write("secret.log", "KEY=1\n");
    repo.git("add -f secret.log");
    repo.git("commit -qm more");
    repo.git("rm -q --cached secret.log");
    check_unread_until_marked(&repo, &["secret.log 1 0 null"]);
}

#[test]
fn a_line_that_only_the_commit_has_is_noted_beside_the_files_other_changes() {
    let repo = all_read();
    repo.write("read.py", "x = 2\nleak()\n");
    repo.commit();
    repo.write("read.py", "x = 3\n");
    let row = "read.py 1 1 committed, but not in the work tree: `+x = 2` and 1 more";
    assert_eq!(unread(&repo), [row]);
    repo.run("reviewed read.py:1");
    assert_eq!(unread(&repo), [""; 0]);

    repo.write("read.py", "x = 3\nleak()\n");
    repo.commit();
    repo.write("read.py", "x = 3\n");
    let row = "read.py 1 0 committed, but not in the work tree: `+leak()`";
    check_unread_until_marked(&repo, &[row]);
}

#[test]
fn deleting_a_file_that_was_read_says_that_the_commit_still_has_it() {
    let repo = all_read();
    repo.write("secret.env", "KEY=1\n");
    repo.commit();
    repo.run("reviewed .");
    remove(&repo, "secret.env");
    let row = "secret.env 0 1 committed, but not in the work tree";
    check_unread_until_marked(&repo, &[row]);
}

#[test]
fn a_commits_own_row_is_read_hunk_by_hunk() {
    let repo = all_read();
    repo.replace("a.py", "input_3)", "one");
    repo.replace("a.py", "input_25)", "two");
    repo.commit();
    repo.write("a.py", numbered(30));
    repo.run("reviewed a.py:3");
    let left = repo.diff_lines("--since read");
    assert_eq!(left[1..], ["+let value_25 = compute_25(two;"]);
    repo.run("reviewed a.py:25");
    assert_eq!(unread(&repo), [""; 0]);
}

#[test]
fn adding_to_or_renaming_a_committed_file_undoes_nothing() {
    let repo = all_read();
    repo.write("new.py", noise(400, 1));
    repo.commit();
    repo.run("reviewed .");
    fs::rename(repo.root.join("new.py"), repo.root.join("better.py")).unwrap();
    repo.write("read.py", "x = 2\ny = 1\n");
    assert_eq!(unread(&repo), ["read.py 1 0 null"]);
}

#[test]
fn a_secret_that_only_the_history_has_is_shown() {
    for (path, secret, line) in [
        ("secret.env", "KEY=1\n", 1),
        ("read.py", "x = 2\npassword = 'correct4horse'\n", 2),
    ] {
        let repo = all_read();
        repo.write(path, secret);
        repo.commit();
        let commit = repo.git("rev-parse --short=7 HEAD");
        repo.git("revert --no-edit HEAD");
        let note = "the history keeps what may be a secret";
        let row = format!("{path} 1 0 {note}, at line {line} in commit {commit}");
        check_unread_until_marked(&repo, &[&row]);
        repo.git("rebase -q --force-rebase --committer-date-is-author-date --signoff main");
        assert_eq!(unread(&repo), [""; 0]);
    }
}

#[test]
fn a_secret_in_the_history_is_shown_although_its_file_is_still_there_and_ignored() {
    let repo = all_read();
    repo.write(".gitignore", ".env\n");
    repo.run("reviewed .");
    repo.write(".env", "KEY=1\n");
    repo.git("add -f .env");
    repo.commit();
    let commit = repo.git("rev-parse --short=7 HEAD");
    repo.git("rm -q --cached .env");
    repo.commit();
    let note = "the history keeps what may be a secret";
    let row = format!(".env 1 0 {note}, at line 1 in commit {commit}");
    check_unread_until_marked(&repo, &[&row]);
}

#[test]
fn a_rename_that_changes_what_a_read_file_is_for_is_unread() {
    for (from, to, is_unread) in [
        ("docs/deploy.yml", ".github/workflows/deploy.yml", true),
        ("tests/test_auth.py", "tests/auth_old.py", true),
        ("notes.md", "AGENTS.md", true),
        ("setup.txt", "setup.py", true),
        ("tests/test_auth.py", "tests/test_login.py", false),
        ("auth.py", "src/login.py", false),
    ] {
        let repo = all_read();
        repo.write(from, noise(20, 1));
        repo.run("reviewed .");
        repo.write(to, repo.read(from));
        fs::remove_file(repo.root.join(from)).unwrap();
        match is_unread {
            true => check_unread_until_marked(&repo, &[&format!("{to} 0 0 only renamed")]),
            false => assert_eq!(unread(&repo), [""; 0]),
        }
    }
}

#[test]
fn other_versions_that_only_the_history_has_are_no_news() {
    let repo = all_read();
    let kept = "token = 'test1234'\n";
    repo.write("scratch.py", "print(1)\n");
    repo.write("old.py", numbered(9) + kept);
    repo.commit();
    repo.write("old.py", numbered(10) + kept);
    repo.commit();
    repo.git("rm -q scratch.py");
    repo.git("mv old.py new.py");
    repo.commit();
    assert_eq!(unread(&repo), ["new.py 11 0 null"]);
}

#[test]
fn a_file_that_git_is_told_to_skip_is_compared_all_the_same() {
    for mark in ["assume-unchanged", "skip-worktree"] {
        for layout in ["--no-split-index", "--split-index", "--index-version 4"] {
            let repo = all_read();
            repo.git(&format!("update-index --{mark} a.py .gitignore"));
            repo.git(&format!("update-index {layout}"));
            assert_eq!(unread(&repo), [""; 0]);
            repo.replace("a.py", "input_3)", "other");
            check_unread_until_marked(&repo, &["a.py 1 1 null"]);
        }
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_date_is_seen_whatever_git_is_told_to_check() {
    let repo = all_read();
    repo.git("config core.checkStat minimal");
    repo.git("config core.trustctime false");
    let replace_with = |text: &str| {
        let copy = repo.root.join("copy");
        fs::write(&copy, text).unwrap();
        let long_ago = UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        fs::File::open(&copy)
            .unwrap()
            .set_modified(long_ago)
            .unwrap();
        fs::rename(copy, repo.root.join("a.py")).unwrap();
    };
    replace_with(&numbered(30));
    repo.git("update-index --refresh");
    replace_with(&numbered(30).replace("input_3)", "other_3)"));
    assert_eq!(repo.git("status --porcelain"), "");
    check_unread_until_marked(&repo, &["a.py 1 1 null"]);
}

#[test]
fn outside_a_sparse_checkout_only_what_is_committed_counts() {
    let repo = all_read();
    repo.write("far/new.py", "y = 1\n");
    repo.commit();
    repo.git("sparse-checkout set --no-cone /read.py");
    let row = "far/new.py 1 0 committed, but not in the work tree";
    check_unread_until_marked(&repo, &[row]);
}

/// A repository at `lib`, with one committed file. Also gives its commit.
fn inner_repository(repo: &Sandbox) -> (Sandbox, String) {
    let inner = repo.at("lib");
    inner.git("init -q");
    inner.write("b.py", "y = 1\n");
    inner.write(".gitignore", "*.tmp\n");
    inner.commit();
    let commit = inner.git("rev-parse --short=7 HEAD");
    (inner, commit)
}

#[test]
fn each_edit_in_a_submodule_makes_its_row_unread() {
    let repo = Sandbox::repo(&[]);
    let (inner, commit) = inner_repository(&repo);
    repo.commit();
    inner.write("ignored.tmp", "x\n");
    inner.write(".git/info/attributes", "* filter=some\n");
    inner.git("config filter.some.clean 'touch ../../ran; cat'");
    assert_eq!(unread(&repo), [""; 0]);
    for (path, text) in [("b.py", "y = 2\n"), ("b.py", "y = 3\n"), ("c.py", "")] {
        inner.write(path, text);
        let row = format!("lib 0 0 submodule at {commit}, with changes to {path}");
        check_unread_until_marked(&repo, &[&row]);
    }
    assert!(!repo.home.join("ran").exists());
    assert_eq!(repo.run("diff --format patch"), "");
}

#[test]
fn a_nested_repository_is_one_row_and_a_linked_work_tree_is_none() {
    let repo = all_read();
    repo.git("worktree add -q -b other linked");
    let (inner, commit) = inner_repository(&repo);
    let name = format!("nested repository at {commit}");
    assert_eq!(unread(&repo), [format!("lib 0 0 new {name}")]);
    repo.run("reviewed lib");
    inner.write("b.py", "y = 2\n");
    let row = format!("lib 0 0 {name}, with changes to b.py");
    check_unread_until_marked(&repo, &[&row]);
}

#[test]
fn a_new_private_rule_hides_nothing() {
    for rule_file in [".git/info/exclude", "../.config/git/ignore", "../named"] {
        let repo = all_read();
        if rule_file == "../named" {
            repo.git("config core.excludesFile ~/named");
        }
        repo.write(rule_file, "conftest.py\ntools/\n*.log\nbuild/\n*.pyc\n");
        for path in ["sub/conftest.py", "tools/a", "tools/deep/b"] {
            repo.write(path, "run()\n");
        }
        for no_news in ["a.log", "build/out", "sub/__pycache__/a.pyc"] {
            repo.write(no_news, "x\n");
        }
        let folder = "tools 0 0 new folder that a private rule ignores, with changes to a, deep/b";
        check_unread_until_marked(&repo, &["sub/conftest.py 1 0 null", folder]);
    }
}

#[test]
fn a_private_rule_from_before_the_work_still_hides() {
    let repo = Sandbox::repo(&[]);
    repo.write(".git/info/exclude", "notes.md\n");
    repo.write("own/.gitignore", "*\n");
    repo.write("a.py", "x = 1\n");
    repo.commit();
    repo.write("notes.md", "mine\n");
    repo.write("own/more.md", "mine\n");
    assert_eq!(unread(&repo), [""; 0]);
}

#[test]
fn a_folder_that_ignores_itself_is_one_row_unless_a_tool_made_it() {
    let repo = all_read();
    for (folder, file) in [
        (".venv", "pyvenv.cfg"),
        ("results", "CACHEDIR.TAG"),
        (".pytest_cache", "README.md"),
        ("plugins", "a.py"),
    ] {
        repo.write(&format!("{folder}/.gitignore"), "*\n");
        repo.write(&format!("{folder}/{file}"), "x\n");
    }
    let name = "folder that a private rule ignores";
    let row = format!("plugins 0 0 new {name}, with changes to .gitignore, a.py");
    check_unread_until_marked(&repo, &[&row]);

    repo.write("plugins/__pycache__/a.pyc", "x\n");
    assert_eq!(unread(&repo), [""; 0]);
    repo.write("plugins/a.py", "run()\n");
    let row = format!("plugins 0 0 {name}, with changes to a.py");
    check_unread_until_marked(&repo, &[&row]);
}

#[test]
fn an_ignore_file_that_hides_itself_among_tracked_files_is_shown() {
    let repo = Sandbox::repo(&[("src/a.py", "x = 1\n")]);
    repo.write("src/.gitignore", ".gitignore\nconftest.py\n");
    repo.write("src/conftest.py", "run()\n");
    let rows = ["src/.gitignore 2 0 null", "src/conftest.py 1 0 null"];
    check_unread_until_marked(&repo, &rows);
}

#[test]
fn an_ignored_folder_of_linked_work_trees_is_no_news() {
    let repo = all_read();
    repo.write(".git/info/exclude", "trees/\n");
    repo.git("worktree add -q -b other trees/one");
    assert_eq!(unread(&repo), [""; 0]);
}

#[test]
fn a_private_rule_stays_new_after_a_rebase() {
    let repo = all_read();
    repo.write(".git/info/exclude", "conftest.py\n");
    repo.write("conftest.py", "run()\n");
    repo.git("switch -q main");
    repo.write("upstream.py", "z = 1\n");
    repo.commit();
    repo.git("rebase -q main work");
    check_unread_until_marked(&repo, &["conftest.py 1 0 null"]);
}

#[test]
fn a_file_that_is_deleted_under_skip_worktree_is_unread() {
    let repo = all_read();
    repo.git("update-index --skip-worktree a.py");
    fs::remove_file(repo.root.join("a.py")).unwrap();
    assert_eq!(unread(&repo), ["a.py 0 30 null"]);
}
