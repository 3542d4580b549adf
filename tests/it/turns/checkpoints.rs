//! `checkpoint`, and `--since turn`.

use super::*;

#[test]
fn a_turn_holds_only_what_changed_after_its_checkpoint() {
    let repo = project();
    repo.write("a.txt", "one\nmine\n");
    repo.write("untracked.txt", "mine\n");
    repo.run("checkpoint -m 'Before the agent'");
    assert_eq!(repo.diff_lines("--since turn"), [""; 0]);

    repo.write("a.txt", "one\nmine\ntheirs\n");
    repo.write("untracked.txt", "theirs\n");
    repo.git("rm -q b.txt");
    let changes = ["+theirs", "-three", "-mine", "+theirs"];
    assert_eq!(repo.diff_lines("--since turn"), changes);
    repo.commit();
    assert_eq!(repo.diff_lines("--since turn"), changes);
    assert_eq!(turns(&repo), ["Before the agent"]);

    // The next ends it, and has changed nothing yet.
    repo.run("checkpoint");
    assert_eq!(repo.diff_lines("--since turn"), changes);
    repo.write("c.txt", "new\n");
    assert_eq!(repo.diff_lines("--since turn"), ["+new"]);
    let first = repo.request(GetAgents {}).turns[1].id;
    assert_eq!(repo.diff_lines(&format!("--since turn:{first}")), changes);
}

#[test]
fn a_checkpoint_writes_nothing_to_git_and_only_a_changing_turn_begins_a_review() {
    let repo = project();
    repo.write("a.txt", "staged\n");
    repo.git("add a.txt");
    repo.write("new.txt", "new\n");
    let git_state = || {
        let listings = ["for-each-ref", "count-objects", "reflog"].map(|args| repo.git(args));
        (repo.bytes(".git/index"), listings)
    };
    let before = git_state();
    repo.run("checkpoint");
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Go");
    assert_eq!(repo.json("reviews"), serde_json::json!([]));
    repo.write("new.txt", "newer\n");
    agent.stop();
    assert_eq!(git_state(), before);
    assert_eq!(pick(&repo.json("reviews"), "id rounds"), ["1 0"]);
    repo.refuses("diff --since round", "no round has ended");
}

#[test]
fn it_works_before_the_first_commit_and_says_what_it_needs() {
    let repo = Sandbox::folder();
    repo.refuses("checkpoint", "not in a git repository");
    repo.git("init -q");
    repo.refuses("diff --since turn", "no checkpoint yet");
    repo.write("a.txt", "one\n");
    repo.run("checkpoint");
    repo.write("a.txt", "one\ntwo\n");
    assert_eq!(repo.diff_lines("--since turn"), ["+two"]);
    repo.refuses("diff --since turn:99", "no turn 99");
}

#[test]
fn a_comment_is_on_an_ended_turns_hunk_only_while_the_file_is_as_it_was_left() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Go");
    repo.write("a.txt", "first\none\ntwo\n");
    agent.stop();
    let comments = || {
        pick(
            &repo.json("diff --since turn")["files"][0]["hunks"],
            "comments",
        )
    };
    let id = repo.run("annotate a.txt:1 -m why");
    assert_eq!(comments(), [format!("[\"{id}\"]")]);
    repo.write("a.txt", "later\nfirst\none\ntwo\n");
    repo.run("annotate a.txt:1 -m other");
    assert_eq!(comments(), ["[]"]);
}

#[test]
fn old_turns_are_dropped_but_not_the_last_that_changed_anything() {
    let repo = project();
    let agent = HookedAgent::claude(&repo, "s");
    agent.prompt("Work");
    repo.write("b.txt", "changed\n");
    agent.stop();
    for number in 1..=52 {
        agent.prompt(&format!("Talk {number}"));
    }
    let kept = turns(&repo);
    assert_eq!(kept.len(), 50);
    assert_eq!(
        kept[48..],
        ["claude, Talk 4, superseded", "claude, Work, stopped"]
    );
    assert_eq!(repo.diff_lines("--since turn"), ["-three", "+changed"]);
}

#[test]
fn prune_frees_the_turns_that_are_over() {
    let repo = project();
    repo.write("large.txt", noise(1 << 20, 1));
    repo.run("checkpoint -m old");
    repo.git("clean -fq");
    repo.run("checkpoint -m open");
    assert!(repo.run("prune").starts_with("Nothing"));
    assert!(repo.run("prune --all").starts_with("Pruned 1 turn and"));
    assert!(repo.store().metadata().unwrap().len() < 1 << 19);
    assert_eq!(turns(&repo), ["open"]);
}
