//! Revsets and change ids, wherever a revision is asked for.

use super::*;

/// `main`, then `lower` with a change to `a.rs`, then a commit that changes `b.rs`, then `@`.
fn stacked(layout: Layout) -> Sandbox {
    let repo = on_main(layout);
    repo.write("a.rs", numbered(6));
    repo.jj("commit -m lower");
    repo.jj("bookmark create lower -r @-");
    repo.write("b.rs", "two\n");
    repo.jj("commit -m upper");
    repo
}

#[test]
fn a_revision_is_a_revset_a_change_id_or_gits_own_name() {
    for layout in LAYOUTS {
        let repo = stacked(layout);
        let change = repo.change_id("lower");
        let revsets = ["@--", &change[..8], "subject(exact:lower)", "main+ & ::@"];
        for revision in revsets.into_iter().chain(["HEAD~1", "@-^"]) {
            let changed = repo.changed(&format!("--since '{revision}'"));
            assert_eq!(changed, ["modified b.rs"], "{layout:?}, {revision}");
        }
        assert_eq!(repo.changed("--until lower"), ["modified a.rs"]);
        let everything = ["added a.rs", "added b.rs"];
        assert_eq!(repo.changed("--since 'root()'"), everything);
    }
}

#[test]
fn a_revision_must_be_one_commit() {
    let repo = stacked(Layout::Apart);
    repo.refuses("diff --since main..@", "more than one commit");
    for revision in ["nothing", "none()", "((", "--help"] {
        repo.refuses(&format!("diff '--since={revision}'"), "not a commit here");
    }
}

#[test]
fn a_named_base_stays_and_says_when_the_stack_has_left_it() {
    let repo = stacked(Layout::Apart);
    repo.run("start --base @--");
    repo.jj("commit -m more");
    assert_eq!(repo.changed(""), ["modified b.rs"]);
    assert_eq!(repo.summary_warnings(), "");
    repo.jj("describe -m last");
    repo.advance_main("c.rs", "upstream\n");
    repo.jj("rebase -d main");
    assert!(repo.summary_warnings().contains("rebased off its base"));
}

#[test]
fn a_base_can_follow_a_bookmark() {
    let repo = stacked(Layout::Apart);
    repo.refuses("start --base @-- --follow", "not a bookmark");
    repo.run("start --base lower --follow");
    repo.write("c.rs", "for the lower change\n");
    repo.jj("squash --into lower");
    assert_eq!(repo.changed(""), ["modified b.rs"]);
    repo.jj("bookmark delete lower");
    assert!(repo.summary_warnings().contains("lower, which the base"));
}
