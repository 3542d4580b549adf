//! Comments on commits: `annotate --at`.

use crate::harness::*;

/// On `feature`, whose first commit adds `b.rs` and whose second edits it.
pub fn with_two_commits() -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    repo.git("switch -qc feature");
    repo.write("b.rs", numbered(5));
    repo.commit();
    repo.write("b.rs", format!("// top\n{}", numbered(5)));
    repo.replace("b.rs", "input_4", "limit");
    repo.commit();
    repo
}

#[test]
fn a_comment_on_a_commit_of_this_branch_is_tracked_to_the_work_tree() {
    let repo = with_two_commits();
    repo.run("annotate b.rs:2 --at HEAD~ -m same");
    let id = repo.run("annotate b.rs:4 --at HEAD~ -m edited");
    assert_eq!(
        repo.listed("text line code"),
        ["same 3 unchanged", "edited 5 edited"]
    );
    assert_eq!(
        pick(&repo.json("reviews"), "branch current"),
        ["feature true"]
    );

    // The second commit came before the comment, so it does not answer it.
    repo.run(&format!("reply {id} -m done --addressed"));
    assert_eq!(repo.listed("flag")[1], "unchanged");
    repo.replace("b.rs", "limit", "checked(limit)");
    assert_eq!(repo.listed("flag")[1], "null");
}

#[test]
fn a_comment_on_another_branch_goes_to_its_review() {
    for revision in ["feature~", "origin/feature~"] {
        let repo = with_two_commits();
        repo.git("switch -q main");
        if revision.starts_with("origin") {
            repo.git("remote add origin .");
            repo.git("update-ref refs/remotes/origin/feature feature");
            repo.git("branch -qD feature");
        }
        repo.run(&format!("annotate b.rs:2 --at {revision} -m note"));
        assert_eq!(repo.listed("id"), [""; 0]);
        assert!(repo.run("check").starts_with("Passed"));
        assert_eq!(repo.git("status --porcelain"), "");
        assert_eq!(
            pick(&repo.json("--review 1 list"), "line code"),
            ["3 unchanged"]
        );

        repo.git("switch -q feature");
        assert_eq!(repo.listed("line code"), ["3 unchanged"]);
        assert_eq!(pick(&repo.json("diff")["files"], "path"), ["b.rs"]);
    }
}

#[test]
fn a_branch_in_another_work_tree_gets_it_there() {
    let repo = with_two_commits();
    repo.git("switch -q main");
    repo.git("worktree add -q ../other feature");
    let other = repo.at("../other");
    other.run("annotate b.rs:1 -m first");
    let commit = repo.git("rev-parse feature~");
    repo.run(&format!("annotate b.rs:2 --at {commit} -m second"));
    assert_eq!(other.listed("text line"), ["first 1", "second 3"]);
}

#[test]
fn what_the_commit_lacks_is_refused_and_nothing_is_stored() {
    let repo = with_two_commits();
    repo.refuses("annotate b.rs:1 --at nothing -m x", "is not a commit here");
    repo.refuses("annotate b.rs:6 --at HEAD~ -m x", "past the end of b.rs in");
    repo.refuses("annotate b.rs:1 --at main -m x", "b.rs does not exist in");
    repo.refuses("annotate b.rs --at main -m x", "b.rs does not exist");
    assert!(!repo.store().exists());
}
