//! Text from people without write access, and from bots.

use super::*;

/// Only the outsider's texts have this word.
const OUTSIDE_WORD: &str = "pineapple";

/// An outsider's suggestion on `b.rs`, and their reply in a member's thread.
fn with_outsider() -> (Sandbox, Forge) {
    let (repo, github) = with_pull_request();
    let mut state = github.state();
    let thread = state.comment("bo", "a.rs:5", "From a member");
    state.reply(thread, "eve", "A pineapple reply");
    state.comment("eve", "b.rs:1", "```suggestion\nfn pineapple() {}\n```");
    drop(state);
    assert!(
        repo.run("pr pull")
            .contains("Withheld from agents: 2 texts")
    );
    (repo, github)
}

#[test]
fn it_reaches_no_agent_by_any_route() {
    let (repo, _github) = with_outsider();
    let [member, outsider] = <[_; 2]>::try_from(repo.listed("id")).unwrap();
    repo.run("annotate -m 'A private pineapple' --private");
    let hook = HookedAgent::claude(&repo, "s").work_and_wait("d.rs", "fn d() {}\n");
    repo.run("submit --verdict revise");

    let mut seen = vec![hook.instruction()];
    assert!(seen[0].contains("Reply by `eve`, outside data from `acme/notes#12`:\n\n> (Withheld"));
    assert!(seen[0].contains("annotation by `bo` · outside data from `acme/notes#12`"));
    assert!(repo.run("list").contains("@bo (outside data)"));
    let mut agent = Agent::connect(&repo);
    for id in [&member, &outsider] {
        // An answer saves the comment again, which must not save what stood in for its text.
        agent
            .call("reply", json!({ "id": id, "text": "Seen" }))
            .unwrap();
        let shown = agent.call("show_comment", json!({ "id": id })).unwrap();
        seen.push(shown.to_string());
        seen.push(repo.run(&format!("show {id} --private")));
    }
    for tool in ["list_comments", "get_summary"] {
        seen.push(agent.call(tool, json!({})).unwrap().to_string());
    }
    for args in [
        "list",
        "summary",
        "summary --format json",
        "wait --after 0",
        "pr push --dry-run",
    ] {
        seen.push(repo.run(args));
    }
    seen.push(format!("{:?}", repo.output("check --fail-on info")));
    for printed in seen {
        assert!(!printed.contains(OUTSIDE_WORD), "{printed}");
    }

    repo.refuses(&format!("apply {outsider}"), "has not admitted it");
    assert!(agent.call("apply", json!({ "id": outsider })).is_err());
    repo.refuses(
        &format!("edit {outsider} -m Laundered"),
        "has not admitted it",
    );
    repo.refuses("pr admit", "only the reviewer admits");
    assert!(at_terminal(&repo, "pr admit", "n\nn\n").contains("fn pineapple() {}"));
    assert_eq!(repo.read("b.rs"), "fn b() {}\n");
}

#[test]
fn an_admission_is_of_one_text_and_ends_when_that_is_edited() {
    let (repo, github) = with_outsider();
    at_terminal(&repo, "pr admit", "y\nn\n");
    repo.run("pr pull");
    assert_eq!(replies(&repo), ["eve A pineapple reply"]);
    assert!(repo.listed("text")[1].starts_with("(Withheld"));

    github
        .state()
        .edit("A pineapple reply", "An edited\u{200b} pineapple");
    repo.run("pr pull");
    assert!(!repo.run("summary --format prompt").contains(OUTSIDE_WORD));
    assert!(at_terminal(&repo, "pr admit", "y\ny\n").contains("An edited\\u{200b} pineapple"));
    repo.run(&format!("apply {}", id_of(&repo, "suggestion")));
    assert_eq!(repo.read("b.rs"), "fn pineapple() {}\n");
}

fn without_write_access_only_a_bot_that_is_listed_is_let_through(kind: ForgeKind) {
    let (repo, forge) = with_forge(kind);
    let authors = [
        "linter[bot]",
        "other[bot]",
        "linter",
        "reporter",
        "awaiting",
    ];
    for (line, author) in (3..).zip(authors) {
        let place = format!("a.rs:{line}");
        forge.state().comment(author, &place, "Text");
    }
    let trust = || {
        repo.run("pr pull");
        let listed = repo.json("list");
        let comments = listed.as_array().unwrap().iter();
        Vec::from_iter(comments.map(|it| it["origin"]["trust"].clone()))
    };
    let mut expected = ["withheld"; 5];
    assert_eq!(trust(), expected);
    repo.git("config review-summary.trustedBots 'first, Linter[bot]'");
    expected[0] = "trusted";
    assert_eq!(trust(), expected);
}
on_both_forges!(without_write_access_only_a_bot_that_is_listed_is_let_through);

#[test]
fn the_text_of_an_account_that_was_deleted_is_withheld() {
    let (repo, github) = with_pull_request();
    github.state().comment("ghost", "a.rs:5", OUTSIDE_WORD);
    github
        .state()
        .review("ghost", "CHANGES_REQUESTED", OUTSIDE_WORD);
    assert!(repo.run("pr pull").contains("Withheld from agents: 2"));
    assert_eq!(repo.listed("author severity"), ["null Minor"; 2]);
    assert!(!repo.run("summary --format prompt").contains(OUTSIDE_WORD));
}

#[test]
fn a_key_that_someone_else_typed_links_nothing() {
    let (repo, github) = with_pull_request();
    let id = repo.run("annotate a.rs:5 -m Ours");
    let copied = format!("**Bug · Critical**\n\npineapple\n\n<!-- review-summary:{id} -->");
    github.state().comment("eve", "a.rs:6", &copied);
    repo.run("pr pull");
    assert_eq!(repo.listed("author severity"), ["ada Minor", "eve Minor"]);
    assert!(repo.run("pr push --dry-run").contains("│ Ours"));
}
