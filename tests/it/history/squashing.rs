//! Work that is squashed upstream stays unread, whatever happens to its files before it is pulled.

use super::*;

/// A branch under review that has done `work`, which the colleague has squashed.
fn squashed(work: impl Fn(&Sandbox)) -> (Sandbox, Sandbox) {
    landed("--squash --ff", work)
}

fn landed(how: &str, work: impl Fn(&Sandbox)) -> (Sandbox, Sandbox) {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    repo.run("start");
    work(&repo);
    repo.commit();
    colleague.git(&format!("pull -q --no-rebase {how} ../ours work"));
    // With the same message, a squash could be the very commit that the branch has.
    colleague.git("commit -q --allow-empty -m landed");
    (repo, colleague)
}

fn add_file(repo: &Sandbox) {
    repo.write("new.py", lines("new", 4));
}

const NEW_FILE: [&str; 4] = ["+new1()", "+new2()", "+new3()", "+new4()"];

/// The branch takes upstream's files, and then the user may leave it.
const WAYS_BACK: [&str; 2] = [
    "fetch -q; reset -q --hard origin/main",
    "switch -q main; pull -q",
];

#[test]
fn a_new_file_that_upstream_renames_twice_and_edits_is_unread() {
    for how in ["--squash --ff", "--no-ff"] {
        for back in WAYS_BACK {
            let (repo, colleague) = landed(how, add_file);
            colleague.gits("mv new.py b.py; commit -qm once; mv b.py c.py; commit -qm twice");
            colleague.write("c.py", lines("new", 4) + &lines("theirs", 9));
            colleague.gits("commit -qam more; push -q");
            repo.gits(back);
            assert_eq!(repo.unread(), NEW_FILE, "{how}, {back}");
            repo.run("reviewed c.py");
            assert_eq!(repo.unread(), [""; 0], "{how}, {back}");
        }
    }
}

#[test]
fn what_was_read_of_a_new_file_is_read_under_upstreams_name() {
    for back in WAYS_BACK {
        let (repo, colleague) = squashed(|repo| {
            repo.write("new.py", lines("new", 3));
            repo.run("reviewed new.py");
            add_file(repo);
        });
        colleague.gits("mv new.py b.py; commit -qm rename; push -q");
        repo.gits(back);
        assert_eq!(repo.unread(), ["+new4()"], "{back}");
    }
}

#[test]
fn an_edit_to_a_file_that_upstream_renames_is_unread() {
    for back in WAYS_BACK {
        for name in ["a.py", "ours.py"] {
            let (repo, colleague) = squashed(|repo| {
                landing::work(repo);
                std::fs::rename(repo.root.join("a.py"), repo.root.join(name)).unwrap();
            });
            colleague.gits(&format!("mv {name} b.py; commit -qm rename; push -q"));
            repo.gits(back);
            assert_eq!(repo.unread(), landing::WORK, "{back}, {name}");
        }
    }
}

#[test]
fn a_line_that_the_branch_dropped_after_the_squash_is_unread_when_it_comes_back() {
    for name in ["new.py", "b.py"] {
        let (repo, colleague) = squashed(add_file);
        repo.replace("new.py", "new2()\n", "");
        repo.commit();
        std::fs::rename(colleague.root.join("new.py"), colleague.root.join(name)).unwrap();
        colleague.commit();
        colleague.git("push -q");
        repo.gits(WAYS_BACK[0]);
        assert_eq!(repo.unread(), NEW_FILE, "{name}");
    }
}

#[test]
fn a_deleted_line_is_unread_although_upstream_rewrites_what_replaced_it() {
    for back in WAYS_BACK {
        let (repo, colleague) = squashed(|repo| repo.replace("a.py", "a8()", "ours()"));
        colleague.replace("a.py", "ours()", "theirs()");
        colleague.gits("commit -qam rewritten; push -q");
        repo.gits(back);
        assert_eq!(repo.unread(), ["-a8()"], "{back}");
    }
}

#[test]
fn a_squash_is_unread_after_a_mark_on_top_of_work_that_was_pushed() {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    repo.run("start");
    repo.write("pushed.py", "pushed()\n");
    repo.commit();
    repo.git("push -q origin HEAD:main");
    add_file(&repo);
    repo.commit();
    repo.run("reviewed pushed.py");
    colleague.gits("pull -q; pull -q --no-rebase --squash --ff ../ours work");
    colleague.gits("commit -qm landed; push -q");
    repo.git("pull -q --no-rebase origin main");
    assert_eq!(repo.unread(), NEW_FILE);
}

#[test]
fn a_file_of_upstreams_that_only_looks_like_a_new_one_is_no_news() {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    add_file(&repo);
    repo.run("reviewed new.py");
    repo.commit();
    colleague.write("b.py", lines("new", 5));
    colleague.commit();
    colleague.git("push -q");
    repo.git("pull -q --rebase origin main");
    assert_eq!(repo.unread(), [""; 0]);
}

#[test]
fn work_that_the_branch_undid_after_it_landed_is_unread_when_it_comes_back() {
    for (how, undoing) in [
        ("--squash --ff", "revert --no-edit HEAD"),
        (
            "--squash --ff",
            "checkout -q HEAD~ a.py; commit -q --amend --allow-empty -m nothing",
        ),
        ("--no-ff", "revert --no-edit HEAD"),
    ] {
        for back in WAYS_BACK {
            let (repo, colleague) = landed(how, |repo| {
                repo.replace("a.py", "a11()", "read()");
                repo.run("reviewed a.py");
                landing::work(repo);
            });
            colleague.git("push -q");
            repo.gits(undoing);
            repo.gits(back);
            assert_eq!(repo.unread(), landing::WORK, "{how}, {undoing}, {back}");
        }
    }
}

#[test]
fn a_new_file_that_the_branch_undid_after_the_squash_is_unread_under_upstreams_name() {
    for back in WAYS_BACK {
        let (repo, colleague) = squashed(add_file);
        colleague.gits("mv new.py b.py; commit -qm rename; push -q");
        repo.git("revert --no-edit HEAD");
        repo.gits(back);
        assert_eq!(repo.unread(), NEW_FILE, "{back}");
    }
}

#[test]
fn a_deletion_that_the_branch_undid_after_the_squash_is_unread() {
    for back in WAYS_BACK {
        let (repo, colleague) = squashed(|repo| _ = repo.git("rm -q a.py"));
        colleague.git("push -q");
        repo.git("revert --no-edit HEAD");
        repo.gits(back);
        assert_eq!(unread_rows(&repo), ["deleted a.py"], "{back}");
    }
}

#[test]
fn a_line_that_the_branch_read_does_not_stand_for_another_that_landed() {
    let (repo, colleague) = landed("--no-ff", landing::work);
    colleague.git("push -q");
    repo.replace("a.py", "mine()", "read()");
    repo.run("reviewed a.py");
    repo.commit();
    repo.gits(WAYS_BACK[1]);
    assert_eq!(repo.unread(), ["+mine()"]);
}

#[test]
fn a_squash_that_brings_no_new_words_is_unread() {
    let indented = lines("a", 12).replace("a2()", "    a2()");
    for (path, text, row) in [
        ("new.bin", "\0", "added new.bin"),
        ("__init__.py", "", "added __init__.py"),
        ("a.py", &indented, "modified a.py"),
    ] {
        let (repo, colleague) = squashed(|repo| repo.write(path, text));
        colleague.git("push -q");
        repo.gits(WAYS_BACK[1]);
        assert_eq!(unread_rows(&repo), [row]);
    }
}

#[test]
fn a_squash_with_no_new_words_is_unread_although_upstream_edits_its_file() {
    for (from, to) in [("a2()", "    a2()"), ("a2()\na3()", "a3()\na2()")] {
        let (repo, colleague) = squashed(|repo| repo.replace("a.py", from, to));
        colleague.replace("a.py", "a11()", "theirs()");
        colleague.gits("commit -qam later; push -q");
        repo.gits(WAYS_BACK[1]);
        assert_eq!(unread_rows(&repo), ["modified a.py"], "{to}");
        assert!(!repo.unread().contains(&"+theirs()".into()));
    }
}

#[test]
fn a_new_file_that_upstream_renames_within_a_merge_is_unread() {
    for back in WAYS_BACK {
        let (repo, colleague) = squashed(add_file);
        colleague.gits("switch -qc side HEAD~; commit -q --allow-empty -m side");
        colleague.gits("merge -q --no-commit main; mv new.py b.py; commit -qm merge");
        colleague.git("push -q origin side:main");
        repo.gits(back);
        assert_eq!(repo.unread(), NEW_FILE, "{back}");
    }
}

#[test]
fn a_squashed_line_that_upstream_deletes_is_unread_when_it_comes_back() {
    let (repo, colleague) = squashed(landing::work);
    repo.run("reviewed a.py");
    colleague.replace("a.py", "mine()\n", "");
    colleague.gits("commit -qam deleted; push -q");
    repo.git("pull -q --no-rebase -X ours origin main");
    assert_eq!(repo.unread(), ["+mine()"]);
}

#[test]
fn a_squashed_rename_hides_no_later_deletion() {
    let (repo, colleague) = squashed(|repo| _ = repo.git("mv a.py b.py"));
    colleague.git("push -q");
    repo.gits("mv b.py c.py; commit -qm again; pull -q --no-rebase -s ours origin main");
    repo.replace("c.py", "a5()\n", "");
    assert_eq!(repo.unread(), ["-a5()"]);
}

#[test]
fn work_is_told_apart_within_a_larger_commit() {
    let (repo, colleague) = squashed(landing::work);
    colleague.replace("a.py", "a9()\n", &lines("theirs", 30));
    colleague.gits("commit -qa --amend -m release; push -q");
    repo.gits(WAYS_BACK[0]);
    assert_eq!(repo.unread(), landing::WORK);
}

#[test]
fn a_file_that_upstream_added_before_the_work_edited_it_is_no_copy() {
    let (repo, colleague) = clones();
    repo.git("switch -qc work");
    repo.run("start");
    add_file(&colleague);
    colleague.gits("add -A; commit -qm added; push -q");
    repo.git("pull -q origin main");
    repo.replace("new.py", "new2()\n", "");
    repo.commit();
    colleague.gits("pull -q --squash --ff ../ours work; commit -qm landed; push -q");
    repo.git("pull -q --no-rebase origin main");
    assert_eq!(repo.unread(), ["-new2()"]);
}

#[test]
fn a_line_that_is_deleted_after_its_files_rename_was_read_is_unread() {
    for back in WAYS_BACK {
        let (repo, colleague) = squashed(|repo| {
            repo.git("mv a.py b.py");
            repo.run("reviewed b.py");
            repo.replace("b.py", "a7()\n", "");
        });
        colleague.git("push -q");
        repo.gits(back);
        assert_eq!(repo.unread(), ["-a7()"], "{back}");
    }
}

#[test]
fn a_squashed_deletion_is_unread_although_the_file_has_the_line_elsewhere() {
    let (repo, colleague) = squashed(|repo| repo.replace("a.py", "a2()\n", ""));
    colleague.replace("a.py", "a11()\n", "a11()\na2()\n");
    colleague.gits("commit -qam elsewhere; push -q");
    repo.git("pull -q --rebase origin main");
    assert_eq!(repo.unread(), ["-a2()"]);
}

#[test]
fn a_deletion_is_unread_although_its_squash_edits_the_next_line() {
    let (repo, colleague) = squashed(|repo| repo.replace("a.py", "a5()\n", ""));
    colleague.replace("a.py", "a6()", "theirs()");
    colleague.gits("commit -qa --amend -m mended; push -q");
    repo.gits(WAYS_BACK[0]);
    assert_eq!(repo.unread(), ["-a5()"]);
}

#[test]
fn a_squashed_line_is_unread_although_upstream_formats_it() {
    for back in WAYS_BACK {
        let (repo, colleague) = squashed(landing::work);
        colleague.replace("a.py", "mine()", "    mine()");
        colleague.gits("commit -qam formatted; push -q");
        repo.gits(back);
        assert_eq!(repo.unread(), ["-a2()", "+    mine()"], "{back}");
    }
}

#[test]
fn a_squash_is_found_in_a_partial_clone_and_whatever_the_encoding_of_its_log() {
    for option in [
        "--filter=blob:none",
        "--filter=tree:0",
        "-c i18n.logOutputEncoding=UTF-16",
    ] {
        let (first, colleague) = clones();
        let origin = first.at("../origin");
        origin.git("config uploadpack.allowFilter true");
        let url = format!("file://{}", origin.root.display());
        first.git(&format!("clone -q {option} {url} ../partial"));
        let repo = first.at("../partial");
        repo.git("switch -qc work");
        repo.run("start");
        landing::work(&repo);
        repo.commit();
        colleague.publish("a6()", "before()");
        colleague.publish("a2()", "mine()");
        colleague.publish("a10()", "after()");
        repo.git("pull -q --no-rebase origin main");
        assert_eq!(repo.unread(), landing::WORK, "{option}");
    }
}

#[test]
fn upstreams_later_edits_beside_a_squash_are_not_the_works() {
    let (repo, colleague) = squashed(|repo| repo.replace("a.py", "a4()\n", ""));
    colleague.replace("a.py", "a5()", "theirs()");
    colleague.gits("commit -qam added; push -q");
    repo.gits(WAYS_BACK[0]);
    repo.run("reviewed a.py");
    colleague.publish("theirs()\n", "");
    repo.gits(WAYS_BACK[0]);
    assert_eq!(repo.unread(), [""; 0]);
}

fn unread_rows(repo: &Sandbox) -> Vec<String> {
    pick(&repo.json("diff --since read")["files"], "kind path")
}

#[test]
fn a_squash_is_unread_after_the_reflog_has_expired() {
    let (repo, colleague) = squashed(add_file);
    colleague.git("push -q");
    repo.gits("reflog expire --expire=now --all; pull -q --no-rebase origin main");
    assert_eq!(repo.unread(), NEW_FILE);
}

#[test]
fn a_squash_stays_unread_when_its_branchs_name_is_used_again() {
    let (repo, colleague) = squashed(add_file);
    colleague.git("push -q");
    repo.gits("switch -q main; pull -q; branch -qD work; switch -qc work");
    repo.commit();
    assert_eq!(repo.unread(), NEW_FILE);
    repo.git("switch -q main");
    assert_eq!(repo.unread(), NEW_FILE);
}

#[test]
fn a_new_file_that_is_merged_beside_its_renamed_squash_is_unread() {
    let (repo, colleague) = squashed(add_file);
    colleague.gits("mv new.py b.py; commit -qm rename");
    repo.write("new.py", lines("new", 5));
    repo.git("commit -qa --amend -m again");
    colleague.gits("pull -q --no-rebase --no-edit ../ours work; push -q");
    repo.git("pull -q --no-rebase origin main");
    let both = [&NEW_FILE[..], &NEW_FILE, &["+new5()"]].concat();
    assert_eq!(repo.unread(), both);
}

#[test]
fn work_that_was_merged_stays_unread_when_a_rewrite_without_it_is_merged_too() {
    let (repo, colleague) = landed("--no-ff --no-edit", add_file);
    repo.git("reset -q --hard main");
    repo.write("other.py", "other()\n");
    repo.commit();
    colleague.gits("pull -q --no-rebase --no-edit ../ours work; push -q");
    repo.git("pull -q --no-rebase origin main");
    assert_eq!(repo.unread(), [&NEW_FILE[..], &["+other()"]].concat());
}
