//! Unread work that lands from another branch or stack is unread wherever the user goes on.

use super::landing::{WORK, jj_clones, jj_land, work};
use super::*;

/// On a branch whose review has read one change and not `WORK`. Both are committed.
fn partly_read() -> (Sandbox, Sandbox) {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    repo.replace("a.py", "a11()", "read()");
    repo.run("reviewed a.py");
    work(&repo);
    repo.commit();
    (repo, colleague)
}

/// The colleague lands the branch, between two commits of their own.
fn land_upstream(colleague: &Sandbox, how: &str) {
    colleague.publish("a6()", "before()");
    colleague.git(&format!("pull -q --no-rebase {how}"));
    colleague.commit();
    colleague.publish("a8()", "after()");
}

const MERGE: &str = "--no-ff ../ours work";
const SQUASH: &str = "--squash --ff ../ours work";

/// `WORK` is all that is unread, until it is marked.
#[track_caller]
fn assert_waits(repo: &Sandbox, when: &str) {
    assert_eq!(repo.unread(), WORK, "{when}");
    let inbox = pick(&repo.json("inbox"), "current waiting_on unread");
    assert!(inbox.contains(&"true reviewer 2".into()), "{when}");
    repo.run("reviewed a.py");
    assert_eq!(repo.unread(), [""; 0], "{when}");
}

#[test]
fn it_is_unread_on_the_default_branch_however_it_got_there() {
    for how in [MERGE, SQUASH] {
        for ending in ["status", "branch -D work", "switch -qc next"] {
            let (repo, colleague) = partly_read();
            land_upstream(&colleague, how);
            repo.gits(&format!("switch -q main; pull -q; {ending}"));
            assert_waits(&repo, &format!("{how}, {ending}"));
        }
    }
    for steps in [
        "merge -q work",
        "commit -q --allow-empty -m other; merge -q work; branch -d work",
        "merge -q --squash work; commit -qm all",
        "merge -q work; push -q",
        "merge -q work; remote remove origin",
        "merge -q --squash work; commit -qm all; remote remove origin",
    ] {
        let (repo, _) = partly_read();
        repo.gits(&format!("switch -q main; {steps}"));
        assert_waits(&repo, steps);
    }
}

#[test]
fn a_review_that_the_default_branch_has_already_takes_it_on() {
    let (repo, colleague) = partly_read();
    repo.git("switch -q main");
    repo.write("b.py", "other()\n");
    repo.run("reviewed b.py");
    land_upstream(&colleague, SQUASH);
    repo.git("pull -q");
    assert_waits(&repo, "after the pull");
    repo.run("reviewed a.py --undo");
    assert_eq!(repo.unread(), WORK);
}

#[test]
fn it_is_asked_for_only_once() {
    for merge in ["merge -q work; push -q", "merge -q work"] {
        for answer in ["reviewed a.py", "submit --verdict accept"] {
            let (repo, colleague) = partly_read();
            repo.gits(&format!("switch -q main; {merge}"));
            let said = warnings(&repo, answer);
            assert_eq!(
                said.contains("1 of 1 file unread"),
                answer.contains("accept")
            );
            repo.git("push -q");
            colleague.publish("a8()", "later()");
            repo.git("pull -q");
            assert_eq!(repo.unread(), [""; 0], "{merge}, {answer}");
            repo.git("switch -qc next");
            assert_eq!(repo.unread(), [""; 0], "{merge}, {answer}");
        }
    }
}

#[test]
fn work_that_was_read_or_accepted_is_no_news() {
    for answers in [
        &["reviewed a.py"][..],
        &["submit --verdict accept"],
        &["submit --verdict accept", "start"],
    ] {
        let (repo, colleague) = partly_read();
        answers.iter().for_each(|answer| _ = repo.run(answer));
        land_upstream(&colleague, SQUASH);
        repo.gits("switch -q main; pull -q");
        assert_eq!(repo.unread(), [""; 0], "{answers:?}");
    }
}

#[test]
fn accepted_work_is_read_in_a_merge_that_is_not_pushed() {
    let (repo, _) = partly_read();
    repo.run("submit --verdict accept");
    repo.replace("a.py", "a5()", "later()");
    repo.commit();
    repo.gits("switch -q main; merge -q work");
    assert_eq!(repo.unread(), ["-a5()", "+later()"]);
    repo.run("reviewed a.py --undo");
    assert_eq!(repo.unread().len(), 6);
}

#[test]
fn what_follows_a_merge_that_is_not_pushed_is_unread() {
    let repo = Sandbox::repo(&[("a.py", "a()\n"), ("b.py", "b()\n"), ("c.bin", "\0")]);
    repo.gits("branch base; branch -qu base; switch -qc work");
    repo.write("a.py", "a()\nread()\n");
    repo.write("b.py", "read()\n");
    repo.write("c.bin", "\0read");
    repo.run("reviewed .");
    repo.gits("commit -qam work; switch -q main; merge -q work; rm -q b.py");
    repo.write("a.py", "a()\nread()\nlater()\n");
    repo.write("c.bin", "\0later");
    repo.commit();
    let unread = repo.json("diff --since read");
    assert_eq!(pick(&unread["files"], "path"), ["a.py", "b.py", "c.bin"]);
    assert_eq!(repo.unread(), ["+later()", "-b()"]);
}

#[test]
fn with_no_upstream_each_branch_that_is_merged_brings_its_marks() {
    let repo = Sandbox::repo(&[("a.py", &lines("a", 12))]);
    repo.run("start");
    for (branch, text) in [("one", "one()\n"), ("two", "one()\ntwo()\n")] {
        repo.git(&format!("worktree add -q -b {branch} ../{branch}"));
        let tree = repo.at(&format!("../{branch}"));
        tree.write("b.py", text);
        tree.run("reviewed b.py");
        tree.write(&format!("{branch}.py"), "unread()\n");
        tree.commit();
        repo.git(&format!("merge -q {branch}"));
    }
    assert_eq!(repo.unread(), ["+unread()", "+unread()"]);
}

#[test]
fn only_the_part_that_has_landed_is_unread() {
    let (repo, _) = partly_read();
    repo.git("push -q origin work:main");
    repo.replace("a.py", "a5()", "later()");
    repo.write("b.py", "later()\n");
    repo.run("reviewed a.py:5 b.py");
    repo.write("b.py", "later()\nand_more()\n");
    repo.commit();
    repo.gits("switch -q main; pull -q");
    assert_waits(&repo, "while the branch goes on");
}

#[test]
fn a_rename_or_a_deletion_that_landed_is_unread() {
    for (step, row) in [
        ("mv a.py b.py", "renamed b.py"),
        ("rm -q a.py", "deleted a.py"),
    ] {
        let (repo, _) = clones();
        repo.git("switch -qc work");
        repo.run("start");
        repo.gits(&format!("{step}; commit -qm work; switch -q main"));
        repo.gits("merge -q work; push -q");
        let unread = || pick(&repo.json("diff --since read")["files"], "kind path");
        assert_eq!(unread(), [row]);
        repo.run("reviewed .");
        assert_eq!(unread(), [""; 0]);
    }
}

#[test]
fn a_line_that_is_deleted_in_a_squashed_rename_is_unread() {
    for return_to in ["work", "main"] {
        let (repo, colleague) = clones();
        repo.git("switch -qc work");
        repo.run("start");
        work(&repo);
        repo.gits("mv a.py b.py; commit -qam work");
        colleague.git(&format!("pull -q --no-rebase {SQUASH}"));
        colleague.gits("commit -qm squashed; push -q");
        repo.gits(&format!(
            "switch -q {return_to}; pull -q --no-rebase origin main"
        ));
        assert_eq!(repo.unread(), WORK, "{return_to}");
    }
}

#[test]
fn what_is_pushed_on_top_of_a_rename_that_landed_unread_is_unread() {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    repo.run("start");
    repo.gits("mv a.py b.py; commit -qm rename; push -q origin work:main; switch -q main; pull -q");
    repo.run("start");
    repo.replace("b.py", "a5()\n", "a5()\nmine()\n");
    repo.gits("commit -qam mine; push -q");
    colleague.git("pull -q");
    colleague.write("c.py", "theirs()\n");
    colleague.gits("add -A; commit -qm theirs; push -q");
    repo.git("pull -q");
    assert_eq!(repo.unread(), ["+mine()"]);
}

#[test]
fn the_work_of_two_work_trees_is_unread_on_the_default_branch_and_not_in_a_third() {
    let (repo, _) = clones();
    repo.git("worktree add -q -b third ../third");
    for name in ["one", "two"] {
        repo.git(&format!("worktree add -q -b {name} ../{name}"));
        let tree = repo.at(&format!("../{name}"));
        tree.run("start");
        tree.write(&format!("{name}.py"), format!("{name}()\n"));
        tree.commit();
        repo.gits(&format!("merge -q {name}; push -q"));
    }
    repo.gits("worktree remove ../two; branch -d two");
    assert_eq!(repo.unread(), ["+one()", "+two()"]);
    let third = repo.at("../third");
    third.git("rebase -q main");
    assert_eq!(third.unread(), [""; 0]);
}

#[test]
fn a_turn_that_branches_lands_and_pulls_is_unread() {
    for how in [MERGE, SQUASH] {
        for (has_review, ending) in [
            (false, "status"),
            (false, "branch -D work"),
            (true, "status"),
            (true, "branch -D work"),
        ] {
            let (repo, colleague) = clones();
            if has_review {
                repo.run("start");
            }
            let agent = HookedAgent::claude(&repo, "one");
            agent.prompt("Work");
            repo.git("switch -qc work");
            work(&repo);
            repo.commit();
            land_upstream(&colleague, how);
            repo.gits(&format!("switch -q main; pull -q; {ending}"));
            agent.stop();
            assert_waits(&repo, &format!("{how}, {has_review}, {ending}"));
        }
    }
}

#[test]
fn in_jj_it_is_unread_on_a_new_stack() {
    for steps_before in [&[][..], &["commit -m first"]] {
        let (repo, colleague) = jj_clones();
        repo.replace("a.py", "a11()", "read()");
        repo.run("reviewed a.py");
        steps_before.iter().for_each(|step| _ = repo.jj(step));
        work(&repo);
        jj_land(&repo);
        colleague.publish("a8()", "after()");
        repo.jj("git fetch");
        repo.jj("new main");
        assert_waits(&repo, &format!("{steps_before:?}"));
        repo.jj("new main");
        assert_eq!(repo.unread(), [""; 0]);
    }
}

#[test]
fn in_jj_a_turn_that_is_squashed_upstream_is_unread() {
    for is_abandoned in [false, true] {
        let (repo, colleague) = jj_clones();
        let agent = HookedAgent::claude(&repo, "one");
        agent.prompt("Work");
        work(&repo);
        repo.jj("commit -m work");
        repo.jj("git push --named work=@-");
        land_upstream(&colleague, "--squash --ff origin work");
        if is_abandoned {
            colleague.git("push -q origin :work");
        }
        repo.jj("git fetch");
        repo.jj("new main");
        agent.stop();
        assert_waits(&repo, &format!("{is_abandoned}"));
    }
}

#[test]
fn in_jj_work_that_was_rewritten_after_its_squash_is_unread() {
    let (repo, colleague) = jj_clones();
    repo.run("start");
    work(&repo);
    repo.jj("describe -m work");
    repo.jj("git push --named work=@");
    land_upstream(&colleague, "--squash --ff origin work");
    repo.replace("a.py", "mine()", "a2()");
    repo.jj("git fetch");
    repo.jj("new main");
    assert_waits(&repo, "on a new stack");
}
