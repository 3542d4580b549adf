//! Work that reaches the default branch stays under review until it is read or accepted.

use super::*;

pub const WORK: [&str; 2] = ["-a2()", "+mine()"];

pub fn work(repo: &Sandbox) {
    repo.replace("a.py", "a2()", "mine()");
}

/// `WORK` is all that is changed and all that is unread, and each command knows it.
#[track_caller]
fn assert_waits(repo: &Sandbox, when: &str) {
    assert_eq!(repo.unread(), WORK, "{when}");
    assert_eq!(repo.diff_lines(""), WORK, "{when}");
    let inbox = pick(&repo.json("inbox"), "waiting_on unread");
    assert_eq!(inbox, ["reviewer 2"], "{when}");
    repo.run("reviewed a.py");
    assert_eq!(repo.unread(), [""; 0], "{when}");
    repo.run("reviewed a.py --undo");
    assert_eq!(repo.unread(), WORK, "{when}");
    let said = warnings(repo, "submit --verdict accept");
    assert!(said.contains("1 of 1 file unread"), "{when}: {said}");
    assert_eq!(repo.unread(), [""; 0], "{when}");
}

#[test]
fn the_default_branch_is_fast_forwarded_and_the_branch_goes_on() {
    let (repo, _) = clones();
    repo.git("switch -qc work");
    repo.run("start");
    work(&repo);
    repo.commit();
    repo.git("branch -f main");
    repo.commit();
    assert_waits(&repo, "after the next commit");
}

#[test]
fn it_is_merged_or_squashed_there_and_comes_back() {
    for there in [
        "--no-ff --no-rebase ../ours work",
        "--squash --ff --no-rebase ../ours work",
    ] {
        for back in ["--no-rebase", "--rebase"] {
            let (repo, colleague) = clones();
            repo.git("switch -qc work");
            repo.run("submit --verdict revise");
            work(&repo);
            repo.commit();
            colleague.publish("a7()", "before()");
            colleague.git(&format!("pull -q {there}"));
            colleague.commit();
            colleague.publish("a10()", "after()");
            repo.git(&format!("pull -q {back} origin main"));
            let when = format!("{there}, {back}");
            assert_eq!(repo.diff_lines("--since round"), WORK, "{when}");
            assert_waits(&repo, &when);
        }
    }
}

#[test]
fn it_is_pushed_on_the_default_branch_and_a_commit_is_pulled() {
    for steps in [
        "commit -qam work",
        "switch -qc side; commit -qam work; switch -q main; merge -q side; branch -d side",
    ] {
        let (repo, colleague) = clones();
        repo.run("start");
        work(&repo);
        repo.gits(steps);
        repo.git("push -q");
        colleague.publish("a3()", "theirs()");
        repo.git("pull -q");
        assert_waits(&repo, steps);
    }
}

#[test]
fn what_was_read_before_it_landed_stays_read() {
    let (repo, colleague) = clones();
    repo.replace("a.py", "a6()", "first()");
    repo.run("reviewed a.py");
    work(&repo);
    repo.gits("commit -qam work; push -q");
    colleague.publish("first()", "theirs()");
    repo.git("pull -q");
    assert_eq!(repo.unread(), WORK);
}

#[test]
fn a_second_push_does_not_undo_the_marks_of_the_first() {
    let (repo, _) = clones();
    repo.git("switch -qc work");
    repo.run("start");
    work(&repo);
    repo.gits("commit -qam work; push -q origin HEAD:main; commit -q --allow-empty -m more");
    repo.run("reviewed a.py");
    repo.replace("a.py", "mine()\n", "");
    repo.gits("commit -qam deleted; push -q origin HEAD:main");
    assert_eq!(repo.unread(), ["-mine()"]);
}

#[test]
fn a_turn_that_is_committed_on_the_default_branch_is_unread() {
    for steps in ["commit -qam work", "commit -qa --amend -m work"] {
        let repo = Sandbox::repo(&[("a.py", &lines("a", 12))]);
        let agent = HookedAgent::claude(&repo, "one");
        agent.prompt("Work");
        work(&repo);
        repo.git(steps);
        assert_eq!(repo.unread(), WORK, "while it runs");
        agent.stop();
        agent.prompt("Thanks");
        agent.stop();
        assert_waits(&repo, steps);
    }
}

#[test]
fn a_turn_that_pulls_and_pushes_leaves_only_its_own_work_unread() {
    let (repo, colleague) = clones();
    let agent = HookedAgent::claude(&repo, "one");
    colleague.publish("a7()", "theirs()");
    agent.prompt("Work");
    work(&repo);
    repo.gits("commit -qam work; pull -q --rebase; push -q");
    // It never says that it stopped.
    agent.prompt("Thanks");
    agent.stop();
    assert_waits(&repo, "after the push");
}

#[test]
fn a_turn_that_changes_nothing_begins_no_review() {
    let repo = Sandbox::repo(&[("a.py", &lines("a", 12))]);
    let agent = HookedAgent::claude(&repo, "one");
    agent.prompt("Explain");
    agent.stop();
    work(&repo);
    repo.commit();
    assert_eq!(repo.unread(), [""; 0]);
    assert_eq!(pick(&repo.json("reviews"), "id"), [""; 0]);
}

#[test]
fn with_no_review_a_commit_on_the_default_branch_is_the_base_and_the_user_is_told() {
    let repo = Sandbox::repo(&[("a.py", &lines("a", 12))]);
    repo.commit();
    work(&repo);
    repo.commit();
    assert!(warnings(&repo, "diff").contains("to review commits, `start --base REV`"));
    repo.run("start --base HEAD~");
    assert_eq!(warnings(&repo, "diff"), "");
    assert_waits(&repo, "with that base");
}

#[test]
fn under_a_review_a_commit_on_a_default_branch_with_no_upstream_is_unread() {
    let repo = Sandbox::repo(&[("a.py", &lines("a", 12))]);
    repo.run("start");
    work(&repo);
    repo.commit();
    assert_waits(&repo, "after the commit");
}

pub fn jj_clones() -> (Sandbox, Sandbox) {
    let (repo, colleague) = clones();
    repo.jj("git clone --no-colocate ../origin ../jj");
    (repo.at("../jj"), colleague)
}

pub fn jj_land(repo: &Sandbox) {
    for step in [
        "commit -m work",
        "bookmark set main -r @-",
        "git push -b main",
    ] {
        repo.jj(step);
    }
}

#[test]
fn in_jj_it_is_pushed_and_the_stack_is_rebased_on_a_later_commit() {
    let (repo, colleague) = jj_clones();
    repo.run("annotate -m note");
    repo.jj("commit -m first");
    work(&repo);
    jj_land(&repo);
    colleague.publish("a3()", "theirs()");
    repo.jj("git fetch");
    repo.jj("rebase -d main");
    assert_eq!(repo.listed("text"), ["note"]);
    assert_waits(&repo, "after the rebase");
}

#[test]
fn in_jj_the_base_does_not_go_back_when_a_merge_of_the_trunk_lands() {
    let (repo, colleague) = jj_clones();
    repo.replace("a.py", "a11()\n", "a11()\nread()\n");
    repo.run("reviewed a.py");
    jj_land(&repo);
    colleague.publish("a7()", "theirs()");
    for step in ["commit -m more", "git fetch", "new @- main -m merge"] {
        repo.jj(step);
    }
    repo.write("b.py", "other()\n");
    repo.run("reviewed b.py");
    jj_land(&repo);
    repo.replace("a.py", "read()\n", "");
    assert_eq!(repo.unread(), ["-read()"]);
}

#[test]
fn in_jj_a_turn_that_lands_is_unread() {
    let (repo, _) = jj_clones();
    let agent = HookedAgent::claude(&repo, "one");
    agent.prompt("Work");
    work(&repo);
    jj_land(&repo);
    repo.jj("new main");
    agent.stop();
    assert_waits(&repo, "after the turn");
}

#[test]
fn in_jj_a_change_above_the_working_copy_is_still_unread() {
    let (repo, _) = jj_clones();
    repo.write("b.py", "first()\n");
    repo.run("reviewed b.py");
    repo.jj("commit -m first");
    work(&repo);
    repo.jj("describe -m second");
    repo.jj("edit @-");
    assert_eq!(repo.unread(), WORK);
    assert_eq!(pick(&repo.json("inbox"), "waiting_on"), ["reviewer"]);
    repo.run("reviewed a.py");
    assert_eq!(repo.unread(), [""; 0]);
}

#[test]
fn in_jj_a_change_beside_a_new_working_copy_is_unread_unless_a_workspace_has_it() {
    let (repo, _) = jj_clones();
    repo.jj("commit -m first");
    repo.jj("workspace add ../other");
    repo.at("../other").write("b.py", "other()\n");
    repo.at("../other").jj("describe -m other");
    work(&repo);
    repo.jj("describe -m second");
    repo.jj("new @-");
    assert_eq!(repo.unread(), WORK);
}

#[test]
fn in_jj_a_change_outside_the_sparse_patterns_is_unread() {
    let (repo, _) = jj_clones();
    work(&repo);
    repo.jj("sparse set --clear --add b.py");
    assert_eq!(repo.unread(), WORK);
}

#[test]
fn in_jj_every_head_above_the_working_copy_is_unread() {
    let (repo, _) = jj_clones();
    repo.jj("describe -m bottom");
    for name in ["one", "two"] {
        repo.jj(&format!("new -m {name} 'subject(bottom)'"));
        repo.write(&format!("{name}.py"), "run()\n");
        repo.replace("a.py", "a2()", name);
    }
    repo.jj("edit @-");
    let unread = || repo.json("diff --since read")["files"].clone();
    assert_eq!(pick(&unread(), "path"), ["a.py", "one.py", "two.py"]);
    let row = unread()[0].to_string();
    assert!(row.contains("+one") && row.contains("+two"), "{row}");
    repo.run("reviewed .");
    assert_eq!(pick(&unread(), "path"), [""; 0]);
}

#[test]
fn a_turn_that_takes_a_commit_off_the_default_branch_is_unread() {
    let (repo, colleague) = clones();
    colleague.publish("a2()", "guard()");
    repo.git("pull -q");
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Tidy up");
    repo.gits("reset -q --hard HEAD~; push -qf");
    agent.stop();
    assert_eq!(repo.unread(), ["-guard()", "+a2()"]);
    assert_eq!(pick(&repo.json("inbox"), "waiting_on"), ["reviewer"]);

    colleague.gits("fetch -q; reset -q --hard origin/main");
    colleague.publish("a9()", "theirs()");
    repo.git("pull -q");
    assert_eq!(repo.unread(), ["-guard()", "+a2()"]);
}
