//! A review belongs to its branch.

use crate::harness::*;

/// On `branch`, with one annotation on an uncommitted change.
fn reviewed_on(branch: &str) -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(5))]);
    repo.git("branch older");
    repo.git(&format!("switch -q -C {branch}"));
    repo.write("a.rs", numbered(6));
    repo.run("annotate a.rs:6 -m note");
    repo
}

/// Reviews `branch`, runs git with each of `steps`, and checks whether the review is still here.
fn check(branch: &str, steps: &[&str], is_visible: bool) {
    let repo = reviewed_on(branch);
    for step in steps {
        repo.git(step);
    }
    assert_eq!(
        repo.listed("text").len(),
        usize::from(is_visible),
        "after {steps:?}"
    );
    repo.run("annotate -m later");
    assert_eq!(
        repo.listed("text").len(),
        usize::from(is_visible) + 1,
        "after {steps:?} and a write"
    );
}

#[test]
fn it_survives_what_git_does_to_the_branch() {
    check(
        "work",
        &["commit -qam one", "commit -q --amend -m two"],
        true,
    );
    check("work", &["stash -q", "clean -xfdq", "stash pop -q"], true);
    check(
        "work",
        &[
            "commit -qam one",
            "switch -q main",
            "commit -q --allow-empty -m up",
            "rebase -q main work",
        ],
        true,
    );
}

#[test]
fn it_follows_a_rename() {
    check("work", &["branch -m renamed"], true);
    check("work", &["branch -m one", "branch -m two"], true);
    check(
        "work",
        &[
            "switch -q main",
            "branch -m work renamed",
            "switch -q renamed",
        ],
        true,
    );
    check("work", &["branch -M older"], true);
    check(
        "work",
        &["branch -m renamed", "switch -q main", "switch -qc work"],
        false,
    );
}

#[test]
fn it_moves_to_a_branch_made_from_its_own() {
    check("main", &["switch -qc work"], true);
    check("main", &["checkout -qb work"], true);
    check("main", &["switch -qc one", "switch -qc two"], true);
    check("main", &["switch -qc one", "branch -m two"], true);
    check("work", &["branch -m one", "switch -qc two"], true);
    check("main", &["switch -qc work", "switch -q main"], false);
    check(
        "main",
        &["switch -qc one", "switch -q main", "switch -qc two"],
        false,
    );
}

#[test]
fn it_moves_to_a_branch_made_from_upstream_unless_work_stays_behind() {
    let fetch = "update-ref refs/remotes/origin/main HEAD";
    let switch = "switch -qc work origin/main";
    check("main", &[fetch, switch], true);
    check("main", &["commit -qam work", fetch, switch], true);
    check("main", &[fetch, "commit -qam work", switch], false);
    check("main", &[fetch, "stash -q", switch], false);
}

#[test]
fn other_branches_see_none_of_it() {
    check("work", &["switch -q older"], false);
    check("work", &["switch -q main", "switch -qc other"], false);
    check("work", &["switch -qc other older"], false);
    check("work", &["branch backup"], true);
    check("work", &["switch -q --detach"], false);
}

#[test]
fn it_goes_with_its_work_after_a_verdict() {
    for (branch, verdict) in [("main", "revise"), ("work", "reject")] {
        let repo = reviewed_on(branch);
        let id = &repo.listed("id")[0];
        repo.run("reviewed a.rs");
        repo.run(&format!("submit --verdict {verdict}"));
        repo.git("switch -qc fix");
        repo.replace("a.rs", "input_6", "checked");
        repo.commit();
        assert_eq!(changed_lines(&repo, "read"), 2);
        repo.run(&format!("reply {id} -m done --addressed"));
        assert_eq!(repo.listed("status flag"), ["addressed null"]);
        assert_eq!(changed_lines(&repo, "round"), 2);
        repo.git(&format!("switch -q {branch}"));
        assert_eq!(repo.listed("text"), [""; 0]);
    }
}

#[test]
fn it_goes_to_a_branch_that_is_made_from_a_stash_or_a_detached_head() {
    for steps in [
        ["stash -q", "stash branch next"],
        ["switch -q --detach", "switch -qc next"],
    ] {
        let repo = Sandbox::repo(&[("a.py", "one\n")]);
        repo.git("switch -qc work");
        repo.write("a.py", "two\n");
        repo.run("annotate a.py:1 -m note");
        repo.run("submit --verdict revise");
        steps.iter().for_each(|step| _ = repo.git(step));
        assert_eq!(repo.listed("text"), ["note"], "{steps:?}");
    }
}

#[test]
fn after_a_verdict_it_is_still_on_the_branch_that_has_its_commits() {
    let repo = reviewed_on("work");
    repo.commit();
    repo.run("submit --verdict revise");
    for step in ["switch -qc other", "switch -q work", "branch -m renamed"] {
        repo.git(step);
        assert_eq!(repo.listed("text"), ["note"], "{step}");
        if step.ends_with("work") {
            repo.run("score a.rs:1 3");
        }
    }
}

#[test]
fn accepted_work_is_read_on_a_branch_made_for_it() {
    for branch in ["main", "work"] {
        let repo = reviewed_on(branch);
        repo.run("submit --verdict accept");
        repo.git("switch -qc next");
        repo.commit();
        assert_eq!(repo.run("diff --since read"), "");
        repo.run("annotate -m later");
        repo.replace("a.rs", "input_1", "more");
        assert_eq!(changed_lines(&repo, "read"), 2);
        assert_eq!(pick(&repo.json("reviews"), "branch"), [branch, "next"]);
    }
}

#[test]
fn commits_made_before_branching_off_stay_in_the_changeset() {
    let repo = reviewed_on("main");
    repo.commit();
    repo.git("switch -qc work");
    assert_eq!(repo.json("summary")["summary"]["files_total"], 1);
    repo.run("score a.rs:1 3");
    assert_eq!(repo.json("summary")["summary"]["files_total"], 1);
}

#[test]
fn it_is_there_in_the_middle_of_a_rebase() {
    let repo = reviewed_on("work");
    repo.commit();
    let rebase = ["rebase", "-q", "--exec", "false", "main"];
    assert_fails(repo.program("git").args(rebase));
    assert_eq!(repo.listed("text"), ["note"]);
}

#[test]
fn it_does_not_leak_to_a_clone_or_another_work_tree() {
    let repo = reviewed_on("work");
    let id = &repo.listed("id")[0];
    repo.git("worktree add -q -b other ../linked");
    repo.git("clone -q . ../clone");
    for elsewhere in [repo.at("../linked"), repo.at("../clone")] {
        assert_eq!(elsewhere.listed("text"), [""; 0]);
        elsewhere.run("annotate -m theirs");
        elsewhere.refuses(&format!("show {id}"), "no comment has the id");
    }
    assert_eq!(repo.at("deep/folder").listed("path text"), ["a.rs note"]);
}

#[test]
fn a_detached_head_has_its_own_through_commits() {
    let repo = Sandbox::repo(&[("a.rs", "one\n")]);
    repo.git("switch -q --detach");
    repo.run("annotate a.rs:1 -m note");
    repo.commit();
    repo.git("commit -q --allow-empty --amend -m again");
    assert_eq!(repo.listed("text"), ["note"]);
    repo.git("switch -qc work");
    assert_eq!(repo.listed("text"), ["note"]);
    repo.git("switch -q main");
    assert_eq!(repo.listed("text"), [""; 0]);
}

#[test]
fn a_repository_without_a_commit_has_one() {
    let repo = Sandbox::folder();
    repo.git("init -q");
    repo.write("a.rs", "one\n");
    repo.run("annotate a.rs:1 -m note");
    repo.git("branch -m trunk");
    repo.commit();
    let export = repo.json("summary");
    assert_eq!(export["session"], "trunk");
    assert_eq!(export["summary"]["files_total"], 1);
    assert_eq!(pick(&export["comments"], "text"), ["note"]);
}

#[test]
fn outside_git_the_workspace_is_the_nearest_folder_with_a_store() {
    let folder = Sandbox::folder();
    folder.write("docs/a.md", "one\n");
    folder.run("annotate docs/a.md:1 -m note");
    assert_eq!(folder.at("docs").listed("path text"), ["docs/a.md note"]);
    assert_eq!(folder.json("summary")["summary"]["files_total"], 0);
    assert_eq!(std::fs::read_dir(&folder.root).unwrap().count(), 1);
}

#[test]
fn another_review_can_be_read_but_not_written() {
    let repo = reviewed_on("work");
    repo.git("switch -q older");
    assert!(repo.run("reviews").starts_with("1  work  open  0 rounds"));
    assert_eq!(pick(&repo.json("list --review 1"), "text"), ["note"]);
    repo.refuses("--review 1 annotate -m more", "only reads");
    repo.refuses("--review 7 list", "there is no review 7");
}

#[test]
fn an_id_from_another_branch_is_traced_to_its_review() {
    let repo = reviewed_on("work");
    let reply = format!("reply {} -m done", repo.listed("id")[0]);
    repo.git("switch -q older");
    repo.refuses(&reply, "no comment has the id");
    repo.refuses(&reply, "in review 1, of the branch work");
}

#[test]
fn a_detached_heads_review_moves_to_its_first_branch_even_with_a_round() {
    let repo = Sandbox::repo(&[("a.rs", "one\n")]);
    repo.git("switch -q --detach");
    repo.run("annotate a.rs:1 -m note");
    repo.run("submit --verdict revise");
    repo.git("switch -qc work");
    assert_eq!(repo.listed("text"), ["note"]);
}

#[test]
fn feedback_on_a_nested_repository_is_sent_to_its_own_review() {
    let repo = Sandbox::repo(&[]);
    repo.git("worktree add -q -b other lib");
    repo.write("lib/src/b.py", "one\ntwo\n");
    for args in [
        "annotate lib/src/b.py:2 -m note",
        "annotate lib/src/b.py -m note",
        "score lib/src/b.py:2 3",
    ] {
        repo.refuses(args, "use `-C lib`");
    }
    repo.run("-C lib annotate src/b.py:2 -m note");
    assert_eq!(repo.at("lib").listed("path"), ["src/b.py"]);
}

fn changed_lines(repo: &Sandbox, since: &str) -> usize {
    let lines = repo.diff_lines(&format!("--since {since}"));
    lines.iter().filter(|line| !line.starts_with(' ')).count()
}
