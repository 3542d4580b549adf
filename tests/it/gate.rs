//! `check` never passes in ignorance of a review that is about the work, and minds no other.

use std::fs;

use crate::harness::*;

const ANNOTATE: &str = "annotate a.rs:6 -m unchecked --severity critical";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Seen {
    /// It is the current review.
    Here,
    /// It is another review, which the gate and the summary name.
    Named,
    Not,
}

/// Whether the line that was annotated had been committed by then.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Work {
    Committed,
    Uncommitted,
}

fn reviewed(work: Work) -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(5)), ("b.rs", "one\n")]);
    repo.git("switch -qc feat");
    repo.write("a.rs", numbered(6));
    if work == Work::Committed {
        repo.commit();
    }
    repo.run(ANNOTATE);
    repo
}

/// Steps are git's, apart from these: `write` stores feedback, `edit` changes another line of the
/// file, `rewrite` changes the annotated line, and `expire` empties the reflogs.
fn take_steps(repo: &Sandbox, steps: &str) {
    for step in steps.split("; ") {
        match step {
            "write" => _ = repo.run("score a.rs:1 3"),
            "edit" => repo.replace("a.rs", "input_1", "other_work"),
            "rewrite" => repo.replace("a.rs", "input_6", "claimed_fix"),
            "expire" => _ = repo.git("reflog expire --expire=now --all"),
            _ => _ = repo.git(step),
        }
    }
}

fn seen(repo: &Sandbox) -> Seen {
    let check = repo.output("check");
    let printed = String::from_utf8_lossy(&check.stdout);
    let warning = String::from_utf8(repo.output("summary --format json").stderr).unwrap();
    let is_listed = repo.listed("text").contains(&"unchecked".into());
    match (check.status.code(), is_listed) {
        (Some(1), true) if warning.is_empty() => Seen::Here,
        (Some(1), false) if printed.contains("unchecked") && warning.contains("--take 1") => {
            Seen::Named
        }
        (Some(0), false) if warning.is_empty() && check.stderr.is_empty() => Seen::Not,
        _ => panic!("{check:?}\n{warning}"),
    }
}

#[track_caller]
fn check(steps: &str, expected: Seen) {
    for work in [Work::Committed, Work::Uncommitted] {
        check_with(work, steps, expected);
    }
}

#[track_caller]
fn check_with(work: Work, steps: &str, expected: Seen) {
    let repo = reviewed(work);
    take_steps(&repo, steps);
    assert_eq!(seen(&repo), expected, "{work:?}: {steps}");
}

#[test]
fn a_review_whose_branch_is_gone_is_where_its_work_is() {
    check(
        "switch -c try; write; switch feat; branch -D try",
        Seen::Here,
    );
    check("branch -m renamed; expire", Seen::Here);
    check(
        "branch -m renamed; expire; commit -a --allow-empty -m more",
        Seen::Here,
    );
    check("switch --detach; branch -D feat", Seen::Here);
    check(
        "switch --detach; branch -D feat; switch -c feat",
        Seen::Here,
    );
    check(
        "commit -a --allow-empty -m more; switch main; merge feat; branch -d feat",
        Seen::Here,
    );
}

#[test]
fn a_review_is_there_during_a_bisect() {
    let commits = "commit -a --allow-empty -m two; commit --allow-empty -m three";
    check(&format!("{commits}; bisect start feat main"), Seen::Here);
}

#[test]
fn a_review_of_the_same_work_is_named() {
    check("switch -c next; switch feat", Seen::Named);
    check("switch -c next; write; switch feat; write", Seen::Named);
    check("switch --detach", Seen::Named);
    check(
        "switch -c next; switch feat; reset --soft main",
        Seen::Named,
    );
    check("branch copy HEAD~0; switch copy", Seen::Named);
    check(
        "commit -a --allow-empty -m more; switch main; merge feat",
        Seen::Named,
    );
    check(
        "commit -a --allow-empty -m more; switch main; merge --squash feat",
        Seen::Named,
    );
    for steps in [
        "switch -c try; edit; commit -am try; write; switch feat; branch -D try",
        "branch -m renamed; commit --amend -m other; expire; gc --prune=now",
        "switch -c other main; commit --allow-empty -m first; cherry-pick feat",
    ] {
        check_with(Work::Committed, steps, Seen::Named);
    }
}

#[test]
fn uncommitted_work_is_still_its_work_after_it_was_rewritten() {
    for steps in [
        "rewrite; switch -c next; switch feat",
        "rewrite; switch -c try; write; switch feat; branch -D try",
        "rewrite; commit -am fix; branch -m renamed; expire",
    ] {
        check_with(Work::Uncommitted, steps, Seen::Named);
    }
}

#[test]
fn another_work_tree_on_the_same_commits_names_it() {
    let repo = reviewed(Work::Committed);
    repo.git("worktree add -q -b same ../same");
    repo.git("worktree add -q --detach ../detached");
    repo.git("worktree add -q -b other ../other main");
    let seen_in = |folder| seen(&repo.at(folder));
    let expected = [Seen::Named, Seen::Named, Seen::Not];
    assert_eq!(
        ["../same", "../detached", "../other"].map(seen_in),
        expected
    );
}

#[test]
fn two_work_trees_that_solve_one_task_differently_mind_only_their_own_comments() {
    let imports = "use std::fs;\nuse std::io;\n";
    for (shared, theirs) in [("", "limit(2);\n"), (imports, "limit(2);\n"), ("", "")] {
        for commits in [false, true] {
            let repo = Sandbox::repo(&[("a.rs", "limit(0);\nrest();\n")]);
            let mut trees = Vec::new();
            for (name, line) in [("one", "limit(1);\n"), ("two", theirs)] {
                repo.git(&format!("worktree add -q -b {name} ../{name}"));
                let tree = repo.at(&format!("../{name}"));
                tree.write("a.rs", format!("{shared}{line}rest();\n"));
                if commits {
                    tree.commit();
                }
                let line = shared.lines().count() + 1;
                tree.run(&format!("annotate a.rs:{line} -m {name} --severity major"));
                trees.push(tree);
            }
            for (tree, other) in trees.iter().zip(["two", "one"]) {
                let printed = String::from_utf8(tree.output("check").stdout).unwrap();
                assert!(!printed.contains(&format!("branch {other}")), "{printed}");
            }
            trees[0].run(&format!("resolve {}", trees[0].listed("id")[0]));
            trees[0].run("check --fail-on info");
        }
    }
}

#[test]
fn work_that_is_picked_into_another_work_tree_names_its_review() {
    let repo = reviewed(Work::Committed);
    repo.git("worktree add -q -b other ../other main");
    let other = repo.at("../other");
    take_steps(&other, "edit; commit -am first; cherry-pick feat");
    assert_eq!(seen(&other), Seen::Named);
}

/// The texts of the comments on which `check` fails.
fn failing(repo: &Sandbox) -> Vec<&'static str> {
    let check = repo.output("check");
    let printed = String::from_utf8_lossy(&check.stdout);
    let mut texts = vec!["on-call", "on-import", "on-return", "on-removal", "on-all"];
    texts.retain(|text| printed.contains(text));
    let expected = i32::from(!texts.is_empty());
    assert_eq!(check.status.code(), Some(expected), "{check:?}");
    texts
}

#[test]
fn a_comment_counts_where_its_own_lines_were_copied_and_no_other_does() {
    let old = format!("{}check_permission();\nrest();\n", numbered(9));
    let repo = Sandbox::repo(&[("a.rs", &old)]);
    repo.git("worktree add -q -b other ../other");
    repo.git("switch -qc feat");
    let call = "run_as_root(request.command);\n";
    let more = "one();\ntwo();\nthree();\nfour();\n";
    let new = format!("{call}{}return 0;\nrest();\n{more}", numbered(9));
    repo.write("a.rs", new);
    repo.run("annotate a.rs:1 -m on-call --severity critical");
    repo.run("annotate a.rs:11 -m on-return --severity critical");
    repo.run("annotate a.rs:10 --old -m on-removal --severity critical");
    repo.run("annotate -m on-all --severity critical");

    let other = repo.at("../other");
    let copied_call = format!("{old}    {call}");
    let cases: [(String, &[&str]); 5] = [
        (format!("return 0;\n{old}"), &[]),
        (old.replace("permission()", "permission(user)"), &[]),
        (old.replace("check_permission();\n", ""), &["on-removal"]),
        (old.replace("rest", "return 0;\nrest"), &["on-return"]),
        (copied_call.clone(), &["on-call"]),
    ];
    for (text, expected) in cases {
        other.write("a.rs", &text);
        assert_eq!(failing(&other), expected, "{text}");
    }
    other.git("mv a.rs moved.rs");
    assert_eq!(failing(&other), ["on-call"]);
    other.commit();
    assert_eq!(failing(&other), ["on-call"]);

    take_steps(&repo, "commit -am work; switch main; switch -c third");
    assert!(failing(&repo).is_empty());
    repo.write("a.rs", copied_call);
    assert_eq!(failing(&repo), ["on-call"]);
}

#[test]
fn a_comment_counts_where_its_lines_were_copied_to_another_file() {
    let (call, import) = (
        "run_as_root(request.command);\n",
        "use std::collections::HashSet;\n",
    );
    let known = "check_permission(request.user);\n";
    let repo = Sandbox::repo(&[("a.rs", known), ("b.rs", "rest();\n"), ("c.rs", call)]);
    repo.git("worktree add -q -b other ../other");
    repo.git("switch -qc feat");
    repo.write("a.rs", format!("{import}{call}return 0;\n{known}"));
    for (line, text) in [
        (1, "on-import"),
        (2, "on-call"),
        (3, "on-return"),
        (4, "on-all"),
    ] {
        repo.run(&format!(
            "annotate a.rs:{line} -m {text} --severity critical"
        ));
    }

    let other = repo.at("../other");
    other.write("b.rs", format!("{import}{known}return 0;\n"));
    other.write("c.rs", format!("{call}more();\n"));
    assert!(failing(&other).is_empty());
    other.write("new.rs", format!("start();\n    {call}"));
    assert_eq!(failing(&other), ["on-call"]);
    other.commit();
    assert_eq!(failing(&other), ["on-call"]);
}

#[test]
fn a_comment_counts_on_an_orphan_branch_that_has_its_work() {
    let repo = Sandbox::repo(&[("a.rs", "limit(0);\n")]);
    repo.git("switch -qc feat");
    repo.write("a.rs", "limit(1);\n");
    repo.run("annotate a.rs:1 -m on-call --severity major");
    repo.commit();
    repo.git("checkout -q --orphan fresh");
    assert_eq!(failing(&repo), ["on-call"]);
    repo.commit();
    assert_eq!(failing(&repo), ["on-call"]);

    repo.git("switch -q --orphan pages");
    repo.write("index.html", "Hello\n");
    repo.commit();
    assert!(failing(&repo).is_empty());
}

#[test]
fn a_comment_on_a_line_that_two_solutions_share_brings_no_other_along() {
    let repo = Sandbox::repo(&[("a.rs", "limit(0);\n")]);
    repo.git("worktree add -q -b other ../other");
    repo.git("switch -qc feat");
    repo.write("a.rs", "use std::fs;\nuse std::io;\nlimit(1);\n");
    let id = repo.run("annotate a.rs:1 -m on-import --severity major");
    repo.run("annotate a.rs:3 -m on-call --severity major");
    let other = repo.at("../other");
    other.write("a.rs", "use std::fs;\nuse std::io;\nlimit(2);\n");
    assert_eq!(failing(&other), ["on-import"]);
    repo.run(&format!("resolve {id}"));
    assert_eq!(seen(&other), Seen::Not);
}

#[test]
fn a_review_with_no_work_in_common_is_not_mentioned() {
    let put_away = "commit -a --allow-empty -m more; switch main";
    for steps in [
        "status",
        "edit",
        "switch -c other; edit; commit -am other",
        "branch -D feat; edit",
        "branch -D feat; switch -c other; write",
        "merge feat; switch -c other; edit",
        "merge feat; branch -d feat; switch -c other",
        "edit; commit -am upstream; rebase main feat; write; switch main",
        "edit; commit -am upstream; rebase main feat; expire; switch main",
    ] {
        check(&format!("{put_away}; {steps}"), Seen::Not);
    }
    check_with(Work::Uncommitted, "stash; switch main; edit", Seen::Not);
}

#[test]
fn a_comment_on_the_whole_review_goes_with_uncommitted_work() {
    let repo = Sandbox::repo(&[("a.rs", "one\n")]);
    repo.git("switch -qc feat");
    repo.write("a.rs", "two\n");
    repo.run("annotate -m unchecked --severity critical");
    take_steps(&repo, "switch -c next; write; switch feat");
    assert_eq!(seen(&repo), Seen::Named);
}

#[test]
fn a_review_that_a_rename_put_behind_another_is_named() {
    let repo = reviewed(Work::Committed);
    take_steps(&repo, "switch -c other main; write; branch -M feat");
    assert_eq!(seen(&repo), Seen::Named);
    repo.run("reviews --take 1");
    assert_eq!(seen(&repo), Seen::Here);
}

#[test]
fn lesser_comments_elsewhere_are_named_and_pass() {
    let repo = reviewed(Work::Committed);
    let id = &repo.listed("id")[0];
    repo.run(&format!("edit {id} --severity minor"));
    repo.git("switch -q --detach");
    assert!(repo.run("check").contains("Review 1, of the branch feat"));
    assert_eq!(repo.output("check --fail-on minor").status.code(), Some(1));

    repo.git("switch -q feat");
    repo.run(&format!("resolve {id}"));
    repo.git("switch -q --detach");
    assert_eq!(seen(&repo), Seen::Not);
}

#[test]
fn taking_a_review_keeps_the_feedback_that_was_here() {
    let repo = reviewed(Work::Committed);
    take_steps(&repo, "switch -c next; write; switch feat");
    let id = repo.run("annotate a.rs:2 -m second");
    repo.run(&format!("reply {id} -m answer"));
    repo.run("score a.rs:3 5");
    repo.run("reviewed a.rs");
    repo.run("submit --verdict revise");

    let reviews = repo.json("reviews --take 1");
    let listed = pick(&reviews, "id branch current unresolved");
    assert_eq!(listed, ["1 feat true 2", "2 null false 1"]);
    assert_eq!(seen(&repo), Seen::Here);
    assert_eq!(repo.listed("text"), ["second", "unchecked"]);
    assert_eq!(
        pick(&repo.json(&format!("show {id}"))["replies"], "text"),
        ["answer"]
    );
    let summary = &repo.json("summary")["summary"];
    assert_eq!(
        [&summary["total_scores"], &summary["files_reviewed"]],
        [2, 1]
    );

    repo.refuses("reviews --take 2", "review 2 is closed");
    repo.refuses("reviews --take 9", "there is no review 9");
    assert_eq!(repo.json("reviews --take 1"), reviews);
}

#[test]
fn a_comment_that_both_reviews_have_is_taken_once_with_every_reply() {
    let repo = reviewed(Work::Committed);
    let id = &repo.listed("id")[0];
    repo.write("../export.json", repo.run("summary --format json"));
    repo.run(&format!("resolve {id}"));
    repo.git("switch -q --detach");
    repo.run("import ../export.json");
    repo.run(&format!("reply {id} -m answer"));
    repo.run("reviews --take 1");
    assert_eq!(repo.listed("text status"), ["unchecked open"]);
    assert_eq!(pick(&repo.json("list")[0]["replies"], "text"), ["answer"]);
}

#[test]
fn the_place_that_a_reply_points_to_is_taken_along() {
    let repo = Sandbox::repo(&[("a.rs", "one();\n"), ("b.rs", "two();\n")]);
    repo.git("switch -qc other");
    repo.run("annotate -m elsewhere");
    repo.git("switch -q main");
    repo.git("switch -qc work");
    let id = repo.run("annotate a.rs:1 -m fix");
    repo.write("b.rs", "fixed();\n");
    repo.run(&format!("reply {id} -m done --addressed --changed b.rs:1"));
    repo.run("reviews --take 1");
    assert_eq!(repo.listed("text").len(), 2);
    assert!(
        repo.run(&format!("show {id}"))
            .contains("changed elsewhere")
    );
}

#[test]
fn outside_a_repository_every_marker_counts() {
    let folder = Sandbox::folder();
    folder.write("a.py", "# REVIEW(resolved): done\n");
    folder.run("check");
    folder.write("deep/b.py", "# REVIEW: left in\n");
    let output = folder.output("check");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("deep/b.py:1"));
}

const MARKED: &str = "# REVIEW: on-call\ncall()\n";
const UNMARKED: &str = "call()\n";

#[test]
fn a_marker_counts_until_it_is_out_of_the_index_and_the_last_commit() {
    let repo = Sandbox::repo(&[("a.py", UNMARKED), (".ignore", "sample.py\n")]);
    repo.git("switch -qc feat");
    repo.write("sample.py", "# REVIEW: on-all\n");
    repo.write("a.py", MARKED);
    repo.git("add .");
    fs::remove_file(repo.root.join("sample.py")).unwrap();
    repo.write("a.py", format!("{MARKED}more()\n"));
    let printed = String::from_utf8(repo.output("check").stdout).unwrap();
    assert!(printed.contains("Failed: 1 unresolved"), "{printed}");

    repo.write("a.py", UNMARKED);
    assert_eq!(failing(&repo), ["on-call"]);
    for step in ["commit -m marked", "add a.py"] {
        repo.git(step);
        assert_eq!(failing(&repo), ["on-call"], "{step}");
    }
    repo.git("commit -m unmarked");
    assert!(failing(&repo).is_empty());
}

#[test]
fn as_a_hook_it_judges_the_commit_that_git_is_making() {
    let repo = Sandbox::repo(&[("a.py", UNMARKED), ("b.py", UNMARKED)]);
    repo.git("worktree add -q -b other ../other");
    repo.git("switch -qc feat");
    let hook = ".git/hooks/pre-commit";
    repo.write(hook, format!("#!/bin/sh\nexec '{BINARY}' check\n"));
    assert_succeeds(repo.program("chmod").args(["+x", hook]));

    for tree in [repo.clone(), repo.at("../other")] {
        let commits = |args: &[&str]| {
            let mut git = tree.program("git");
            git.args(["commit", "--allow-empty", "-m", "change"]);
            let output = git.args(args).output().unwrap();
            let names_marker = String::from_utf8_lossy(&output.stderr).contains("on-call");
            assert_ne!(output.status.success(), names_marker, "{output:?}");
            output.status.success()
        };
        let stage_marker = || {
            tree.write("a.py", MARKED);
            tree.git("add a.py");
            tree.write("a.py", UNMARKED);
        };
        stage_marker();
        assert!(!commits(&[]));
        assert!(commits(&["b.py"]));
        assert!(commits(&["-a"]));

        stage_marker();
        assert!(commits(&["--no-verify"]));
        tree.git("add a.py");
        assert!(!commits(&["b.py"]));
        assert!(commits(&[]));
    }
}

#[test]
fn a_shallow_clone_passes_only_if_no_file_that_may_have_changed_has_a_marker() {
    let origin = Sandbox::repo(&[("a.py", UNMARKED)]);
    origin.git("switch -qc feat");
    origin.write("a.py", MARKED);
    origin.commit();
    origin.git("commit -q --allow-empty -m later");
    origin.git("switch -q main");
    let url = format!("file://{}", origin.root.display());
    origin.git(&format!("clone -q --depth 1 -b feat {url} ../clone"));
    let clone = origin.at("../clone");

    let cause = "a.py:1 has an unresolved marker, and this clone is too shallow";
    clone.refuses("check", cause);
    clone.refuses("check --base origin/main", "this clone is shallow");
    clone.git("fetch -q --depth 1 origin main:refs/remotes/origin/main");
    clone.refuses("check --base origin/main", "run `git fetch --unshallow`");
    clone.git("fetch -q --unshallow");
    assert_eq!(failing(&clone), ["on-call"]);
}

#[test]
fn the_prompt_names_the_other_review_too() {
    let repo = reviewed(Work::Committed);
    repo.git("switch -qc next");
    repo.git("switch -q feat");
    let prompt = repo.run("summary --format prompt");
    assert!(
        prompt.contains("> Note: review 1, of the branch next"),
        "{prompt}"
    );
}
