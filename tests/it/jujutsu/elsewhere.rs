//! Other workspaces, and stacks that none has checked out.

use super::*;

#[test]
fn every_workspace_is_in_the_inbox() {
    for layout in [Layout::Colocated, Layout::Apart] {
        let first = on_main(layout);
        for name in ["second", "deleted"] {
            first.jj(&format!("workspace add ../{name}"));
        }
        fs::remove_dir_all(first.home.join("deleted")).unwrap();
        let second = first.at("../second");
        second.write("a.rs", numbered(6));
        second.jj("bookmark create export -r @");
        second.run("annotate a.rs:6 -m note");

        let inbox = |repo: &Sandbox| pick(&repo.json("inbox"), "branch waiting_on unread current");
        assert_eq!(
            inbox(&first),
            ["export reviewer 1 false", "null null 0 true"]
        );
        assert_eq!(
            inbox(&second),
            ["export reviewer 1 true", "null null 0 false"]
        );
    }
}

#[test]
fn another_stacks_review_is_read_against_its_own_files() {
    let second = reviewed(Layout::Added);
    let first = second.at("../project");
    let listed = || pick(&first.json("list --review 1"), "text code");
    assert_eq!(listed(), ["note unchanged"]);

    second.jj("commit -m one");
    second.replace("a.rs", "compute_6", "fixed");
    second.jj("new main");
    assert_eq!(listed(), ["note edited"]);
    assert_eq!(first.changed("--review 1"), ["modified a.rs"]);
}

#[test]
fn a_comment_on_a_change_goes_to_its_stacks_review() {
    for layout in LAYOUTS {
        let repo = on_main(layout);
        repo.write("a.rs", numbered(6));
        repo.jj("commit -m one");
        repo.write("a.rs", format!("first\n{}", numbered(6)));
        repo.run("annotate a.rs:6 --at @- -m here");
        let (bottom, top) = (repo.change_id("@-"), repo.change_id("@"));

        repo.jj("new main");
        repo.run(&format!("annotate a.rs:5 --at {bottom} -m afar"));
        assert!(repo.listed("text").is_empty(), "{layout:?}");
        repo.jj(&format!("edit {top}"));
        assert_eq!(repo.listed("line text"), ["6 afar", "7 here"], "{layout:?}");
    }
}
