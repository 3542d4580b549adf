//! What upstream adds is read, and dropping it is not, whatever became of its file.

use super::*;

const WITH_CHECK: &str = "a9()\ncheck_permission(user);\n";
const DROPPED: [&str; 1] = ["-check_permission(user);"];

#[test]
fn upstreams_line_follows_a_file_that_the_branch_renamed() {
    for update in [
        "pull -q --rebase origin main",
        "pull -q --no-rebase origin main",
    ] {
        let (repo, colleague) = clones();
        repo.gits("switch -qc work; mv a.py b.py");
        repo.replace("b.py", "a2()", "two()");
        repo.commit();
        repo.run("annotate b.py:9 -m 'Check the permission'");
        repo.run("reviewed .");
        repo.run("submit --verdict revise");
        colleague.publish("a9()\n", WITH_CHECK);
        repo.git(update);

        let id = &repo.listed("id")[0];
        repo.run(&format!("reply {id} --addressed -m Done"));
        assert_eq!(repo.unread(), [""; 0]);
        assert_eq!(repo.diff_lines("--since round"), [""; 0]);
        assert_eq!(
            pick(&repo.json(&format!("show {id}"))["hunks"], "lines"),
            [""; 0]
        );

        repo.replace("b.py", WITH_CHECK, "a9()\n");
        assert_eq!(repo.unread(), DROPPED);
        assert_eq!(repo.diff_lines("--since round"), DROPPED);
    }
}

/// On a branch whose one commit is `work`, all of it read, in a rebase that stopped at a conflict.
fn in_conflict(work: impl Fn(&Sandbox), upstream: impl Fn(&Sandbox)) -> Sandbox {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    work(&repo);
    repo.commit();
    repo.run("reviewed .");
    repo.run("submit --verdict revise");
    upstream(&colleague);
    colleague.commit();
    colleague.git("push -q");
    assert!(!repo.attempt("git pull --rebase origin main"));
    repo
}

/// Ends the rebase, and gives the unread lines. Those since the round must be the same.
fn resolved(repo: &Sandbox) -> Vec<String> {
    repo.gits("add -A; rebase --continue");
    assert_eq!(repo.diff_lines("--since round"), repo.unread());
    repo.unread()
}

#[test]
fn deleting_a_file_that_upstream_changed_is_unread() {
    let delete = |repo: &Sandbox| _ = repo.git("rm -q a.py");
    let repo = in_conflict(delete, |it| it.replace("a.py", "a9()\n", WITH_CHECK));
    delete(&repo);
    assert!(resolved(&repo).contains(&DROPPED[0].into()));
}

#[test]
fn a_deleted_file_that_a_conflict_brings_back_is_unread_under_a_new_name() {
    let delete = |repo: &Sandbox| _ = repo.git("rm -q a.py");
    let repo = in_conflict(delete, |it| it.replace("a.py", "a9()\n", WITH_CHECK));
    repo.gits("add a.py; mv a.py b.py");
    assert!(resolved(&repo).contains(&"+a1()".into()));
}

#[test]
fn keeping_a_file_that_upstream_deleted_is_unread() {
    let edit = |repo: &Sandbox| repo.replace("a.py", "a2()", "two()");
    let repo = in_conflict(edit, |it| _ = it.git("rm -q a.py"));
    assert!(resolved(&repo).contains(&"+a9()".into()));
}

#[test]
fn keeping_a_renamed_file_that_upstream_deleted_is_unread() {
    let rename = |repo: &Sandbox| _ = repo.git("mv a.py b.py");
    let repo = in_conflict(rename, |it| _ = it.git("rm -q a.py"));
    assert!(resolved(&repo).contains(&"+a9()".into()));
}

#[test]
fn dropping_upstreams_line_in_a_conflict_is_unread_whatever_else_is_written() {
    let add = |repo: &Sandbox| repo.replace("a.py", "a9()\n", "a9()\nmine()\n");
    let repo = in_conflict(add, |it| it.replace("a.py", "a9()\n", WITH_CHECK));
    repo.git("checkout --theirs a.py");
    repo.replace("a.py", "mine()\n", "mine()\nmore()\n");
    let mut unread = resolved(&repo);
    unread.sort();
    assert_eq!(unread, ["+more()", DROPPED[0]]);
}

#[test]
fn dropping_upstreams_binary_file_is_unread() {
    let repo = in_conflict(
        |it| it.write("a.py", "\0ours"),
        |it| it.write("a.py", "\0theirs"),
    );
    repo.git("checkout --theirs a.py");
    resolved(&repo);
    assert_eq!(
        pick(&repo.json("diff --since read")["files"], "path"),
        ["a.py"]
    );
}

#[test]
fn a_file_that_upstream_deleted_is_unread_under_a_name_that_it_got_since_the_mark() {
    let edit = |repo: &Sandbox| repo.replace("a.py", "a2()", "two()");
    let repo = in_conflict(edit, |it| _ = it.git("rm -q a.py"));
    repo.gits("add a.py; mv a.py b.py");
    assert!(resolved(&repo).contains(&"+a9()".into()));
}

#[test]
fn dropping_a_read_line_from_a_file_that_upstream_deleted_is_unread() {
    let add = |repo: &Sandbox| repo.replace("a.py", "a9()\n", WITH_CHECK);
    let repo = in_conflict(add, |it| _ = it.git("rm -q a.py"));
    repo.write("a.py", lines("a", 12));
    assert!(resolved(&repo).contains(&DROPPED[0].into()));
}

#[test]
fn keeping_both_names_of_a_file_that_both_sides_renamed_is_unread() {
    for (kept, expected) in [("b.py", 0), ("c.py", 0), ("b.py c.py", 12)] {
        let rename = |name| move |repo: &Sandbox| _ = repo.git(&format!("mv a.py {name}"));
        let repo = in_conflict(rename("b.py"), rename("c.py"));
        repo.gits(&format!("add {kept}; rm -qf --ignore-unmatch a.py"));
        for name in ["b.py", "c.py"].iter().filter(|it| !kept.contains(*it)) {
            repo.git(&format!("rm -qf {name}"));
        }
        assert_eq!(resolved(&repo).len(), expected, "{kept}");
    }
}

#[test]
fn a_moved_line_that_upstream_deleted_is_unread_if_it_is_kept() {
    let split = |repo: &Sandbox| {
        repo.replace("a.py", "a9()\na10()\na11()\n", "");
        repo.write("b.py", "a9()\na10()\na11()\n");
    };
    let repo = in_conflict(split, |it| it.replace("a.py", "a10()\n", ""));
    repo.git("checkout --theirs a.py");
    assert_eq!(resolved(&repo), ["+a10()"]);
}

#[test]
fn moved_lines_that_upstream_deleted_without_a_conflict_are_unread() {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    repo.replace("a.py", "a9()\na10()\n", "");
    repo.write("b.py", "a9()\na10()\nmine()\n");
    repo.commit();
    repo.run("reviewed .");
    colleague.publish("a9()\na10()\n", "");
    repo.git("pull -q --rebase origin main");
    assert_eq!(repo.unread(), ["+a9()", "+a10()"]);
}

#[test]
fn keeping_a_file_that_upstream_deleted_is_unread_although_the_branch_once_did_too() {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    repo.run("start");
    repo.gits("rm -q a.py; commit -qm gone; revert --no-edit HEAD");
    colleague.gits("rm -q a.py; commit -qm theirs; push -q");
    repo.git("pull -q --no-rebase -s ours origin main");
    assert!(repo.unread().contains(&"+a9()".into()));
}

#[test]
fn a_read_line_that_outlasts_a_conflict_cannot_be_deleted_unseen() {
    let add = |repo: &Sandbox| repo.replace("a.py", "a9()\n", WITH_CHECK);
    let repo = in_conflict(add, |it| it.replace("a.py", "a9()\n", "a9()\ntheirs()\n"));
    let both = lines("a", 12).replace("a10()", "theirs()\ncheck_permission(user);\na10()");
    repo.write("a.py", both);
    assert_eq!(resolved(&repo), [""; 0]);
    repo.write("b.py", "other()\n");
    repo.run("reviewed b.py");
    repo.replace("a.py", "check_permission(user);\n", "");
    repo.commit();
    assert_eq!(repo.unread(), DROPPED);
}

#[test]
fn a_mode_that_was_read_is_no_conflict_with_upstreams_bytes() {
    let (repo, colleague) = clones();
    colleague.publish("a1()", "\0one");
    repo.gits("pull -q; switch -qc work; add --chmod=+x a.py; checkout a.py; commit -qm mode");
    repo.run("reviewed .");
    colleague.publish("one", "two");
    repo.git("pull -q --rebase origin main");
    let unread = repo.json("diff --since read");
    assert_eq!(pick(&unread["files"], "path"), [""; 0]);
}
