//! The inbox, and reviews that are read against their own work trees.

use crate::harness::*;

/// The main work tree, and a linked one for each branch.
pub fn with_worktrees<const N: usize>(branches: [&str; N]) -> (Sandbox, [Sandbox; N]) {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    let linked = branches.map(|branch| {
        repo.git(&format!("worktree add -q -b {branch} ../{branch}"));
        repo.at(&format!("../{branch}"))
    });
    (repo, linked)
}

fn inbox(repo: &Sandbox, keys: &str) -> Vec<String> {
    pick(&repo.json("inbox"), keys)
}

#[test]
fn two_agents_in_two_work_trees() {
    let (repo, [other]) = with_worktrees(["export"]);
    repo.write("mine.txt", "the reviewer's own edit\n");
    let claude = HookedAgent::claude(&repo, "one");
    let codex = HookedAgent::codex(&other, "two");
    codex.prompt("Add an export");
    other.write("export.rs", "fn export() {}\n");
    let hook = claude.work_and_wait("retry.rs", "fn retry() {}\n");

    let keys = "branch waiting_on held running unread";
    let expected = ["main reviewer true false 2", "export author false true 1"];
    assert_eq!(inbox(&repo, keys), expected);
    assert_eq!(inbox(&other, keys), expected);
    assert_eq!(repo.diff_lines("--since turn"), ["+fn retry() {}"]);

    repo.run("annotate retry.rs:1 -m 'Limit the tries'");
    repo.run("submit --verdict revise");
    assert!(hook.instruction().contains("> Limit the tries"));
    let waiting = codex.hold(&codex.stop_event());
    let expected = ["export reviewer true false 1", "main author false true 2"];
    assert_eq!(inbox(&repo, keys), expected);
    assert_eq!(other.diff_lines("--since turn"), ["+fn export() {}"]);

    other.run("submit --verdict accept");
    assert_eq!(waiting.decision(), None);
    assert_eq!(
        inbox(&repo, "branch waiting_on"),
        ["main author", "export null"]
    );
}

#[test]
fn the_turn_passes_back_and_forth() {
    let (repo, []) = with_worktrees([]);
    let agent = HookedAgent::claude(&repo, "s");
    let state = || inbox(&repo, "waiting_on unread answered unresolved").remove(0);
    assert_eq!(state(), "null 0 0 0");
    assert!(!repo.store().exists());

    agent.prompt("Edit it");
    repo.replace("a.rs", "input_2", "limit");
    agent.stop();
    assert_eq!(state(), "reviewer 2 0 0");
    let first = repo.run("annotate a.rs:2 -m one");
    let second = repo.run("annotate a.rs:8 -m two");
    repo.run("reviewed .");
    assert_eq!(state(), "null 0 0 2");

    repo.run("submit --verdict revise");
    assert_eq!(state(), "author 0 0 2");
    repo.run(&format!("--author bot reply {first} -m done --addressed"));
    assert_eq!(state(), "author 0 1 2");
    // The agent has stopped, so nobody should wait for its other answer.
    agent.prompt("Address the review");
    agent.stop();
    assert_eq!(state(), "reviewer 0 1 2");

    repo.run("submit --verdict revise");
    assert_eq!(state(), "author 0 1 2");
    repo.run(&format!("--author bot reply {second} -m 'Why?'"));
    assert_eq!(state(), "reviewer 0 2 2");
}

#[test]
fn markers_count_only_in_the_files_that_the_present_change_has_touched() {
    let marked = "Text.\n<!-- REVIEW(@ada): Why? -->\n<!-- REVIEW(@ada, addressed): Typo -->\n";
    let repo = Sandbox::repo(&[("old.md", marked)]);
    let state = || inbox(&repo, "waiting_on answered unresolved").remove(0);
    repo.git("switch -qc parent");
    repo.write("parent.md", marked);
    repo.commit();
    assert_eq!(state(), "reviewer 1 2");
    repo.run("submit --verdict accept");
    assert_eq!(state(), "null 0 0");

    repo.git("switch -qc child");
    repo.write("child.md", "More.\n");
    assert_eq!(state(), "reviewer 0 0");
    repo.run("start --base parent --follow");
    assert_eq!(state(), "reviewer 0 0");
    repo.replace("parent.md", "Text", "Words");
    assert_eq!(state(), "reviewer 1 2");
}

#[test]
fn a_work_tree_that_is_gone_is_left_out_and_a_broken_one_says_why() {
    let (repo, [gone, broken]) = with_worktrees(["gone", "broken"]);
    std::fs::remove_dir_all(&gone.root).unwrap();
    repo.write(".git/worktrees/broken/index", "not an index");
    let entries = repo.json("inbox");
    assert_eq!(
        pick(&entries, "waiting_on current"),
        ["null false", "null true"]
    );
    assert_eq!(
        entries[0]["worktree"],
        broken.root.canonicalize().unwrap().to_str().unwrap()
    );
    assert!(entries[0]["note"].as_str().unwrap().contains("index"));
    assert!(repo.run("inbox").starts_with("(broken)  unreadable"));
    Sandbox::folder().refuses("inbox", "no work trees");
}

#[test]
fn a_siblings_review_is_read_against_its_own_files() {
    let (repo, [other]) = with_worktrees(["export"]);
    other.write("src/export.rs", "fn export() {}\n# REVIEW: theirs\n");
    let id = other.run("annotate src/export.rs:1 -m note");
    other.write("src/export.rs", "// top\nfn export() {}\n");
    let listed = |args| pick(&repo.json(args), "path line code");
    let expected = ["src/export.rs 2 unchanged"];
    assert_eq!(listed("--review 1 list"), expected);
    assert_eq!(listed("--review 1 list src"), expected);
    assert_eq!(
        repo.json(&format!("--review 1 show {id}"))["now"],
        "fn export() {}"
    );

    // With its work tree gone, the branch's tip has its files.
    other.commit();
    repo.git("worktree remove ../export");
    assert_eq!(listed("--review 1 list"), expected);
    let files = &repo.json("--review 1 diff")["files"];
    assert_eq!(pick(files, "path added"), ["src/export.rs 2"]);
}
