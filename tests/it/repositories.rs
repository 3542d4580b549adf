//! Repositories that are laid out, cloned or set up in less usual ways.

use std::fs;
use std::process::{Command, Output};

use crate::harness::*;

const MARKED: &str = "x = 2  # REVIEW: left in\n";

/// Gives every repository in the sandbox a pre-commit hook.
fn set_hook(sandbox: &Sandbox, body: &str) {
    let hooks = sandbox.home.join("hooks").display().to_string();
    write_script(sandbox, &format!("{hooks}/pre-commit"), body);
    sandbox.git(&format!("config --global core.hooksPath {hooks}"));
}

fn everything_printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

/// The hook must stop a commit of `a.py` while that has a marker, and only then.
#[track_caller]
fn check_hook(tree: &Sandbox, git_options: &str) {
    tree.write("a.py", MARKED);
    let mut commit = tree.program("git");
    commit.args(git_options.split_whitespace());
    let output = commit.args(["commit", "-qam", "more"]).output().unwrap();
    let printed = everything_printed(&output);
    assert!(
        !output.status.success() && printed.contains("a.py:1"),
        "{printed}"
    );
    tree.write("a.py", "x = 3\n");
    tree.git(&format!("{git_options} commit -qam more"));
}

/// A work tree whose repository was moved to `folder`. `old.py` has a marker and never changes.
fn kept_apart(folder: &str) -> Sandbox {
    let tree = Sandbox::repo(&[("a.py", "x = 1\n"), ("old.py", "# REVIEW: old\n")]);
    fs::rename(tree.root.join(".git"), tree.root.join(folder)).unwrap();
    tree
}

fn paths_in_diff(mut diff: Command) -> Vec<String> {
    let output = diff.args(["--format", "json"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    pick(&report["files"], "path")
}

#[test]
fn a_repository_that_the_environment_names_has_a_changeset_and_a_store() {
    let tree = kept_apart(".dotfiles");
    tree.write("a.py", "x = 2\n");
    tree.write("sub/new.py", "y = 1\n");
    tree.write(".dotfiles/info/exclude", "hidden.py\n");
    tree.write(".dotfiles/notes.py", MARKED);
    tree.write("hidden.py", MARKED);
    let command = |args: &str| {
        let mut command = tree.at("sub").command(args);
        command.envs([("GIT_DIR", "../.dotfiles"), ("GIT_WORK_TREE", "..")]);
        command
    };
    assert_succeeds(&mut command("annotate new.py:1 -m note"));
    assert!(tree.root.join(".dotfiles/review-summary").exists());
    assert_eq!(paths_in_diff(command("diff")), ["a.py", "sub/new.py"]);
    let listed = command("list --format json").output().unwrap().stdout;
    let listed = serde_json::from_slice(&listed).unwrap();
    assert_eq!(pick(&listed, "path"), ["old.py", "sub/new.py"]);

    tree.git("--git-dir=.dotfiles config status.showUntrackedFiles no");
    assert_eq!(paths_in_diff(command("diff")), ["a.py"]);
    let printed = everything_printed(&command("check").output().unwrap());
    assert!(
        printed.contains("untracked files are left out"),
        "{printed}"
    );
}

#[test]
fn the_hook_of_a_repository_kept_apart_stops_a_marker() {
    for (setting, options) in [
        ("core.bare true", "--git-dir=../apart --work-tree=."),
        ("core.worktree ../project", "--git-dir=../apart"),
        ("core.bare false", "--git-dir=../apart"),
    ] {
        let tree = kept_apart("../apart");
        tree.git(&format!("--git-dir=../apart config {setting}"));
        set_hook(&tree, &format!("exec {BINARY} check"));
        check_hook(&tree, options);
    }
}

#[test]
fn core_worktree_can_put_the_work_tree_elsewhere() {
    let tree = kept_apart("../moved");
    let keeper = tree.at("../keeper");
    fs::rename(tree.home.join("moved"), keeper.root.join(".git")).unwrap();
    keeper.git("config core.worktree ../../project");
    tree.write("a.py", MARKED);
    assert_eq!(paths_in_diff(keeper.command("diff")), ["a.py"]);
    assert_eq!(keeper.output("check").status.code(), Some(1));
}

#[test]
fn hooks_work_in_ordinary_and_linked_work_trees_from_any_folder() {
    let repo = Sandbox::repo(&[("a.py", "x = 1\n"), ("sub/old.py", "# REVIEW: old\n")]);
    repo.git("worktree add -q -b other ../linked");
    set_hook(&repo, &format!("cd sub && exec {BINARY} check"));
    check_hook(&repo, "");
    check_hook(&repo.at("../linked"), "");
}

#[test]
fn a_hook_can_ask_about_another_repository() {
    let tree = kept_apart("../apart");
    let other = tree.at("../other");
    other.git("init -q");
    other.write("theirs.py", "y = 1\n");
    other.commit();
    other.write("theirs.py", "y = 2\n");
    set_hook(
        &tree,
        &format!("{BINARY} -C ../other diff --format json > ../seen"),
    );
    tree.git("--git-dir=../apart --work-tree=. commit -q --allow-empty -m more");
    let report: serde_json::Value = serde_json::from_str(&tree.read("../seen")).unwrap();
    assert_eq!(
        pick(&report["files"], "path added deleted"),
        ["theirs.py 1 1"]
    );
}

/// A partial clone of a branch that changed one line, with an annotation on it.
fn partial_clone(filter: &str) -> Sandbox {
    let origin = Sandbox::repo(&[("src/a.rs", &numbered(5))]);
    origin.git("config uploadpack.allowFilter true");
    origin.git("switch -qc work");
    origin.replace("src/a.rs", "input_2", "changed");
    origin.commit();
    origin.git("switch -q main");
    let url = format!("file://{}", origin.root.display());
    origin.git(&format!(
        "clone -q --filter={filter} -b work {url} ../clone"
    ));
    let clone = origin.at("../clone");
    clone.run("annotate src/a.rs:2 -m note");
    clone
}

#[test]
fn a_blobless_clone_says_that_the_old_text_is_missing() {
    let clone = partial_clone("blob:none");
    let objects = clone.git("count-objects -v");
    let expected = "modified [] the old text is missing from this partial clone";
    assert_eq!(
        pick(&clone.json("diff")["files"], "kind hunks note"),
        [expected]
    );
    clone.run("submit --verdict revise");
    assert_eq!(clone.listed("text"), ["note"]);
    assert_eq!(clone.git("count-objects -v"), objects);
}

#[test]
fn a_treeless_clone_says_how_to_fetch_what_it_lacks() {
    let clone = partial_clone("tree:0");
    let objects = clone.git("count-objects -v");
    let remedy = format!(
        "diff --stat {}",
        clone.git("rev-parse --short=7 origin/main")
    );
    for command in [
        "diff",
        "summary",
        "check",
        "diff --since origin/main --until HEAD",
    ] {
        clone.refuses(command, &format!("`git {remedy}` fetches them"));
    }
    assert_eq!(clone.listed("text"), ["note"]);
    assert_eq!(clone.git("count-objects -v"), objects);
    clone.git(&remedy);
    assert_eq!(clone.diff_lines("").len(), 2);
}

#[test]
fn safe_directory_can_be_given_in_the_environment() {
    let repo = Sandbox::repo(&[("a.py", "x = 1\n")]);
    repo.git("config filter.some.clean cat");
    repo.write("a.py", "x = 2\n");
    let mut diff = repo.command("diff");
    // Git's own switch for its tests, since only root can give a folder to someone else.
    diff.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    assert!(everything_printed(&diff.output().unwrap()).contains("safe.directory"));
    diff.env("GIT_CONFIG_COUNT", "1");
    diff.env("GIT_CONFIG_KEY_0", "safe.directory");
    diff.env("GIT_CONFIG_VALUE_0", &repo.root);
    assert_eq!(paths_in_diff(diff), ["a.py"]);
}

#[test]
fn a_filter_that_is_given_on_gits_command_line_is_not_run() {
    let repo = Sandbox::repo(&[
        ("a.py", "x = 1\n"),
        (".gitattributes", "*.py filter=it's\n"),
    ]);
    repo.write("a.py", "x = 2\n");
    let mut diff = repo.command("diff");
    let setting = r"'filter.it'\''s.clean'='touch ../ran; cat'";
    diff.env("GIT_CONFIG_PARAMETERS", setting);
    assert_eq!(paths_in_diff(diff), ["a.py"]);
    assert!(!repo.root.join("../ran").exists());
}

#[test]
fn a_git_that_would_run_filters_is_refused_where_there_are_any() {
    let repo = Sandbox::repo(&[]);
    let path = std::env::var("PATH").unwrap();
    let old_git = format!(
        "case \"$*\" in *' version') echo git version 2.30.2; exit;; esac\n\
         PATH='{path}' exec git \"$@\""
    );
    write_script(&repo, "../old/git", &old_git);
    let mut check = repo.command("check");
    check.env("PATH", repo.home.join("old"));
    assert!(check.output().unwrap().status.success());
    repo.git("config filter.some.clean cat");
    let output = check.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(everything_printed(&output).contains("update to git 2.31 or later"));
}

#[test]
fn the_scan_takes_the_repositorys_excludes_file_in_place_of_the_users() {
    let repo = Sandbox::repo(&[(".gitignore", "!kept.py\n")]);
    for path in ["a.py", "sub/a.py", "b.py", "kept.py"] {
        repo.write(path, MARKED);
    }
    repo.write("../.config/git/ignore", "b.py\n");
    assert_eq!(repo.listed("path"), ["a.py", "kept.py", "sub/a.py"]);
    repo.write("../excludes", "/a.py\nkept.py\n");
    for setting in ["~/excludes", "../excludes"] {
        repo.git(&format!("config core.excludesFile {setting}"));
        for folder in [".", "sub"] {
            assert_eq!(
                repo.at(folder).listed("path"),
                ["b.py", "kept.py", "sub/a.py"]
            );
        }
    }
}
