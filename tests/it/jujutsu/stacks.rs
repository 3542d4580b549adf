//! A review belongs to its stack of changes.

use super::*;

#[track_caller]
fn assert_is_whole(repo: &Sandbox, when: &str) {
    assert_eq!(repo.listed("text code"), ["note unchanged"], "{when}");
    assert_eq!(repo.changed(""), ["modified a.rs"], "{when}");
}

/// The review and its changeset are there after each step, and after a write at the end.
#[track_caller]
fn outlasts(layout: Layout, steps: &[&str]) {
    let repo = reviewed(layout);
    for step in steps {
        repo.jj(step);
        assert_is_whole(&repo, &format!("{layout:?}, after {step}"));
    }
    repo.run("start");
    assert_is_whole(&repo, &format!("{layout:?}, after a write"));
    assert_eq!(pick(&repo.json("reviews"), "id current"), ["1 true"]);
}

#[test]
fn it_outlasts_what_jj_does_to_the_stack() {
    let steps = [
        "describe -m one",
        "new",
        "commit -m two",
        "squash -u",
        "edit @--",
        "undo",
        "new @--",
        "new --insert-after @- -m three",
    ];
    for layout in LAYOUTS {
        outlasts(layout, &steps);
    }
}

#[test]
fn it_follows_its_change_into_the_one_that_it_is_squashed_into() {
    outlasts(Layout::Apart, &["new", "squash --from @- --into @", "new"]);
}

#[test]
fn it_stays_whole_when_the_trunk_takes_its_work() {
    let set_main = "bookmark set main -r @-";
    for layout in LAYOUTS {
        outlasts(
            layout,
            &["commit -m one", set_main, "commit -m two", set_main],
        );
    }
    outlasts(Layout::Apart, &["bookmark set main -r @", "new"]);
    outlasts(Layout::Apart, &["squash"]);
}

#[test]
fn a_stack_begun_on_work_that_has_landed_is_new() {
    let repo = reviewed(Layout::Apart);
    for step in ["commit -m one", "bookmark set main -r @-", "new main"] {
        repo.jj(step);
    }
    assert!(repo.listed("text").is_empty());
    assert!(repo.changed("").is_empty());
}

#[test]
fn the_gate_minds_comments_on_landed_work_until_a_stack_has_a_bookmark() {
    let gate = |repo: &Sandbox| repo.output("check").status.code();
    let fast_forward = ["commit -m one", "bookmark set main -r @-"].as_slice();
    let copy = ["duplicate @", "bookmark set main -r 'main+ ~ @'"].as_slice();
    let merge = [
        "new main -m upstream",
        "new @ 'main+ ~ @' -m merge",
        "bookmark set main -r @",
    ];
    for steps in [fast_forward, copy, &merge] {
        let repo = reviewed(Layout::Apart);
        for step in steps {
            repo.jj(step);
        }
        repo.jj("new main");
        assert_eq!(gate(&repo), Some(1), "{steps:?}");
        assert!(repo.summary_warnings().contains("--take 1"));
        repo.jj("workspace add ../second");
        assert_eq!(gate(&repo.at("../second")), Some(0), "{steps:?}");
        repo.jj("bookmark create other -r @");
        assert_eq!(gate(&repo), Some(0), "{steps:?}");
    }
}

#[test]
fn another_stack_has_its_own() {
    for layout in LAYOUTS {
        let repo = reviewed(layout);
        let first = repo.change_id("@");
        repo.jj("new main");
        assert!(repo.listed("text").is_empty(), "{layout:?}");
        assert!(repo.output("check").status.success(), "{layout:?}");
        repo.write("b.rs", "two\n");
        repo.run("annotate b.rs:1 -m other");
        assert_eq!(repo.listed("text"), ["other"]);
        assert_eq!(repo.changed(""), ["modified b.rs"]);

        repo.jj(&format!("new {first}"));
        assert_is_whole(&repo, "back on the first");
        assert_eq!(repo.output("check").status.code(), Some(1));
    }
}

#[test]
fn a_merge_of_two_stacks_does_not_join_their_reviews() {
    let repo = reviewed(Layout::Apart);
    let first = repo.change_id("@");
    repo.jj("new main");
    repo.write("b.rs", "two\n");
    repo.run("annotate b.rs:1 -m other");
    repo.jj(&format!("new @ {first}"));
    repo.run("annotate -m both");
    assert!(repo.summary_warnings().contains("review 1, of the stack"));
    assert_eq!(repo.output("check").status.code(), Some(1));
    repo.jj(&format!("edit {first}"));
    assert_is_whole(&repo, "after the merge");
}

#[test]
fn workspaces_share_one_store_and_each_has_its_stacks_review() {
    let second = reviewed(Layout::Added);
    let first = second.at("../project");
    assert!(first.listed("text").is_empty());
    assert_eq!(pick(&first.json("reviews"), "id current"), ["1 false"]);
    first.jj(&format!("new {}", second.change_id("@")));
    assert_is_whole(&first, "on the other workspace's change");
}

#[test]
fn it_is_named_after_its_bookmark_or_else_its_first_change() {
    let repo = reviewed(Layout::Apart);
    let change = repo.change_id("@");
    repo.jj("commit -m one");
    assert!(repo.run("reviews").contains(&change[..8]));
    assert!(repo.run("summary").contains(&change[..8]));
    repo.jj("bookmark create export -r @-");
    assert!(repo.run("summary").contains("export"));
    repo.jj("new main");
    repo.jj("bookmark rename export csv");
    assert_eq!(pick(&repo.json("reviews"), "branch"), ["csv"]);
}

#[test]
fn a_rebase_brings_nothing_into_the_changeset_the_round_or_what_is_unread() {
    for layout in LAYOUTS {
        let repo = reviewed(layout);
        repo.run("reviewed a.rs");
        repo.run("submit --verdict revise");
        repo.advance_main("a.rs", &format!("upstream\n{}", numbered(5)));
        repo.jj("rebase -d main");
        assert_is_whole(&repo, "after the rebase");
        repo.replace("a.rs", "compute_6", "fixed");
        let fix = [
            "-let value_6 = compute_6(input_6);",
            "+let value_6 = fixed(input_6);",
        ];
        for since in ["round", "read"] {
            let lines = repo.diff_lines(&format!("--since {since}"));
            assert_eq!(lines, fix, "{layout:?}, since {since}");
        }
        let id = &repo.listed("id")[0];
        let evidence = &repo.json(&format!("show {id}"))["hunks"];
        assert_eq!(evidence[0]["lines"], serde_json::json!(fix));
    }
}

#[test]
fn with_no_trunk_the_first_feedback_pins_the_parent() {
    let repo = on_main(Layout::Apart);
    repo.jj("bookmark delete main");
    let first = repo.change_id("@-");
    repo.write("a.rs", numbered(6));
    repo.run("annotate a.rs:6 -m note");
    repo.jj("commit -m one");
    assert_is_whole(&repo, "after a commit");
    repo.jj(&format!("new {first}"));
    assert!(repo.listed("text").is_empty());
}

#[test]
fn the_trunk_of_a_clone_is_the_remotes() {
    let origin = Sandbox::repo(&[("a.rs", &numbered(5))]);
    origin.git("branch -m stable");
    origin.git("switch -qc theirs");
    origin.write("a.rs", numbered(6));
    origin.commit();
    origin.git("switch -q stable");
    origin.jj("git clone --no-colocate . ../clone");
    let repo = origin.at("../clone");
    repo.jj("new theirs@origin");
    repo.run("annotate a.rs:6 -m note");
    assert_is_whole(&repo, "on a colleague's bookmark");
    assert_eq!(pick(&repo.json("reviews"), "branch"), ["theirs"]);
    assert!(repo.run("start").contains("stable ("));
}

#[test]
fn the_gate_does_not_pass_a_marker_that_a_shallow_clone_may_hide() {
    let origin = Sandbox::repo(&[("a.py", "call()\n")]);
    origin.git("switch -qc theirs");
    origin.write("a.py", "call()\n# REVIEW: left in\n");
    origin.commit();
    origin.git("switch -q main");
    let url = format!("file://{}", origin.root.display());
    origin.jj(&format!("git clone --depth 1 -b theirs {url} ../clone"));
    let repo = origin.at("../clone");
    repo.jj("new theirs@origin");
    repo.refuses("check", "this clone is too shallow");
}
