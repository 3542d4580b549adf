//! Git in a colocated repository, and the reviews that were stored before jj was known.

use super::*;

/// A git repository on `branch`, with one annotation on a change that is not committed.
fn reviewed_in_git(branch: &str) -> Sandbox {
    let repo = Sandbox::repo(&[("a.rs", &numbered(5))]);
    repo.git(&format!("switch -q -C {branch}"));
    repo.write("a.rs", numbered(6));
    repo.run("annotate a.rs:6 -m note");
    repo
}

#[test]
fn a_review_that_git_stored_is_found_and_then_belongs_to_its_stack() {
    for (branch, is_committed) in [
        ("main", false),
        ("main", true),
        ("work", false),
        ("work", true),
    ] {
        let repo = reviewed_in_git(branch);
        if is_committed {
            repo.commit();
        }
        repo.jj("git init --colocate");
        repo.jj("commit -m one");
        let when = format!("on {branch}, committed: {is_committed}");
        assert_eq!(repo.listed("text"), ["note"], "{when}");
        assert_eq!(repo.changed(""), ["modified a.rs"], "{when}");
        repo.run("start");
        assert_eq!(repo.changed(""), ["modified a.rs"], "{when}");
        repo.jj("new main");
        assert!(repo.listed("text").is_empty(), "{when}");
    }
}

#[test]
fn a_review_stored_on_a_detached_head_is_found_after_its_commit_is_rewritten() {
    let repo = on_main(Layout::Colocated);
    repo.write("a.rs", numbered(6));
    repo.jj("commit -m one");
    repo.without_jj("annotate a.rs:6 -m note");
    repo.jj("describe @- -m reworded");
    assert_eq!(repo.listed("text"), ["note"]);
    repo.jj("new main");
    assert!(repo.listed("text").is_empty());
}

#[test]
fn a_review_stored_on_a_detached_head_is_found_after_its_commit_is_squashed() {
    let repo = on_main(Layout::Colocated);
    repo.write("b.rs", "two\n");
    repo.jj("commit -m one");
    repo.write("a.rs", numbered(6));
    repo.jj("commit -m two");
    repo.without_jj("annotate a.rs:6 -m note");
    repo.jj("squash -r @- --use-destination-message");
    assert_eq!(repo.listed("text"), ["note"]);
    repo.jj("new main");
    assert!(repo.listed("text").is_empty());
}

#[test]
fn the_store_of_a_workspace_that_was_taken_for_a_plain_folder_stays_in_use() {
    let repo = on_main(Layout::Apart);
    repo.write("a.rs", numbered(6));
    fs::rename(repo.root.join(".jj"), repo.home.join("aside")).unwrap();
    repo.run("annotate a.rs:6 -m note");
    fs::rename(repo.home.join("aside"), repo.root.join(".jj")).unwrap();
    assert_eq!(repo.listed("text"), ["note"]);
    assert_eq!(repo.changed(""), ["modified a.rs"]);
    repo.run("start");
    repo.jj("new main");
    assert!(repo.listed("text").is_empty());
}

#[test]
fn without_jj_a_colocated_repository_says_so_and_is_read_through_git() {
    let repo = reviewed(Layout::Colocated);
    repo.jj("bookmark create work -r @");
    repo.run("start");
    let summary = repo.without_jj("summary");
    assert!(summary.contains("jj is not on PATH"), "{summary}");
    assert!(repo.without_jj("check").contains("jj is not on PATH"));
    assert!(repo.without_jj("diff").contains("value_6"));
    repo.without_jj("annotate -m later");
    assert_eq!(repo.listed("text"), ["later", "note"]);
}

#[test]
fn without_jj_any_other_workspace_never_passes() {
    let answer = reviewed(Layout::Apart).without_jj("check");
    assert!(answer.starts_with("error: cannot run jj"), "{answer}");
}

#[test]
fn the_review_follows_an_agents_git_commit() {
    for is_snapshotted in [false, true] {
        let repo = reviewed(Layout::Colocated);
        if is_snapshotted {
            repo.jj("status");
        }
        repo.replace("a.rs", "compute_6", "fixed");
        repo.commit();
        repo.commit();
        for step in ["version", "status", "describe @-- -m reworded"] {
            repo.jj(step);
            assert_eq!(repo.listed("text"), ["note"], "after {step}");
            assert_eq!(repo.changed(""), ["modified a.rs"], "after {step}");
        }
    }
}

#[test]
fn the_review_follows_a_git_commit_that_moves_main() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(5))]);
    repo.jj("git init --colocate");
    repo.write("a.rs", numbered(6));
    repo.run("annotate a.rs:6 -m note");
    repo.commit();
    repo.jj("status");
    assert_eq!(repo.listed("text"), ["note"]);
    assert_eq!(repo.changed(""), ["modified a.rs"]);
}

#[test]
fn a_git_commit_on_another_stack_takes_no_review() {
    let repo = reviewed(Layout::Colocated);
    repo.jj("new main");
    repo.write("b.rs", "two\n");
    repo.commit();
    repo.jj("status");
    assert!(repo.listed("text").is_empty());
}

#[test]
fn a_git_switch_counts_before_jj_has_seen_it() {
    let repo = reviewed(Layout::Colocated);
    repo.jj("commit -m one");
    repo.jj("bookmark create work -r @-");
    repo.run("start");
    repo.git("switch -qc other main");
    assert!(repo.listed("text").is_empty());
    repo.jj("status");
    repo.git("switch -q work");
    assert_eq!(repo.listed("text"), ["note"]);
}
