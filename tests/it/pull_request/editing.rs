//! Edits and deletions, on either side and on both.

use super::*;

fn the_forges_edits_deletions_and_resolutions_come_through(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    let mut state = forge.state();
    let thread = state.comment("bo", "a.rs:4", "First");
    state.reply(thread, "bo", "Kept");
    state.reply(thread, "bo", "Regretted");
    state.comment("bo", "a.rs:5", "Mistaken");
    let headless = state.comment("bo", "a.rs:6", "Retracted");
    state.reply(headless, "bo", "Outlasts it");
    drop(state);
    repo.run("pr pull");
    repo.run(&format!("reply {} -m Unpushed", id_of(&repo, "First")));

    let mut state = forge.state();
    state.edit("First", "First, edited");
    state.edit("Kept", "Kept, edited");
    state.reply(thread, "bo", "Later");
    state.threads[thread].is_resolved = true;
    for words in ["Regretted", "Mistaken", "Retracted"] {
        state.delete(words);
    }
    drop(state);
    let said = pulled(&forge, "1 new reply, 2 edited, 3 deleted, 1 resolved");
    assert_eq!(repo.run("pr pull"), said);
    let expected = [
        "First, edited resolved".into(),
        format!("(Deleted on {kind:?}.) open"),
    ];
    assert_eq!(repo.listed("text status"), expected);
    assert_eq!(
        replies(&repo),
        ["bo Kept, edited", "ada Unpushed", "bo Later"]
    );
    assert_eq!(repo.run("pr pull"), pulled(&forge, "nothing new"));

    forge.state().threads[thread].is_resolved = false;
    assert_eq!(repo.run("pr pull"), pulled(&forge, "1 reopened"));
}
on_both_forges!(the_forges_edits_deletions_and_resolutions_come_through);

#[test]
fn our_edits_go_and_keep_what_the_push_put_around_them() {
    let (repo, github) = with_pull_request();
    let ids = ["a.rs:15 -m Far", "-m One", "-m Two"].map(|it| repo.run(&format!("annotate {it}")));
    repo.run("pr push --yes");
    for (id, edit) in ids.iter().zip(["--severity major", "-m Uno", "-m Dos"]) {
        repo.run(&format!("edit {id} {edit}"));
    }
    assert_eq!(repo.run("pr pull"), NOTHING_NEW);
    repo.run("pr push --yes");
    expect![[r#"
        COMMENTED ada: Uno / Dos
        a.rs
          ada: On `a.rs:15`: / ``` / let value_15 = compute_15(input_15); / ``` / **Suggestion · Major** / Far
    "#]]
    .assert_eq(&github.state().published());
    assert_in_step(&repo, &github);

    github.state().edit("Far", "Farther");
    github.state().edit("Dos", "Zwei");
    repo.run("pr pull");
    assert_eq!(
        repo.listed("text severity"),
        ["Uno Minor", "Zwei Minor", "Farther Major"]
    );
}

#[test]
fn an_edit_of_ours_is_never_overwritten_and_overwrites_only_if_picked() {
    let (repo, github) = with_pull_request();
    let edited = repo.run("annotate a.rs:4 -m Original");
    let deleted = repo.run("annotate a.rs:5 -m Doomed");
    repo.run("pr push --yes");
    repo.run(&format!("edit {edited} -m Ours"));
    repo.run(&format!("edit {deleted} -m Rescued"));
    github.state().edit("Original", "Theirs");
    github.state().delete("Doomed");

    let said = warnings(&repo, "pr pull");
    assert!(
        said.contains("edited on both sides") && said.contains("is kept"),
        "{said}"
    );
    assert_eq!(repo.listed("text"), ["Ours", "Rescued"]);
    assert!(repo.run("pr push --yes").starts_with(NOTHING_TO_PUSH));
    repo.run(&format!("pr push --yes --pick {edited}"));
    assert_eq!(github.state().published(), "a.rs RIGHT 4-4\n  ada: Ours\n");
}

#[test]
fn an_edit_to_someone_elses_comment_stays_here() {
    let (repo, github) = with_pull_request();
    github.state().comment("bo", "a.rs:5", "Theirs");
    repo.run("pr pull");
    let id = id_of(&repo, "Theirs");
    repo.run(&format!("edit {id} --severity critical"));
    github.state().edit("Theirs", "Reworded");
    repo.run("pr pull");
    assert_eq!(repo.listed("text severity"), ["Reworded Critical"]);

    repo.run(&format!("edit {id} -m Mine"));
    assert!(warnings(&repo, "pr push --yes").contains("is someone else's"));
    assert_eq!(github.take_changes(), [""; 0]);
}
