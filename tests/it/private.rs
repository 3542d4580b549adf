//! Private annotations reach nobody who did not ask for them.

use serde_json::json;

use crate::harness::*;

/// A repository with one annotation of each kind, and the id of the private one.
fn with_private() -> (Sandbox, String) {
    let repo = Sandbox::repo(&[("a.rs", &numbered(5))]);
    repo.replace("a.rs", "input_2", "changed");
    repo.run("annotate a.rs:1 -m shared");
    let id = repo.run("annotate a.rs:2 --private --severity critical -m secret");
    (repo, id)
}

#[test]
fn no_command_shows_or_counts_one_by_default() {
    let (repo, id) = with_private();
    repo.run("submit --verdict revise");
    for args in [
        "list",
        "list --format json",
        "list --format quickfix",
        "summary",
        "summary --format json",
        "summary --format prompt",
        "wait --after 0",
        "diff --format json",
        "check",
    ] {
        let printed = repo.run(args);
        let is_shown = printed.contains("secret") || printed.contains(&id);
        assert!(!is_shown, "{args}: {printed}");
    }
    assert_eq!(pick(&repo.json("reviews"), "unresolved"), ["1"]);
    assert_eq!(repo.json("rounds")[0]["raised"], 1);
    for verb in ["show", "resolve", "delete", "reply -m x"] {
        repo.refuses(&format!("{verb} {id}"), "no comment has the id");
    }
}

#[test]
fn the_flag_shows_one_and_lets_it_be_changed() {
    let (repo, id) = with_private();
    repo.run(&format!("edit {id} --private -m changed"));
    let listed = pick(&repo.json("list --private"), "text private");
    assert_eq!(listed, ["shared null", "changed true"]);
    let shown = repo.run(&format!("show {id} --private"));
    assert!(shown.contains("private"), "{shown}");
    for args in ["check", "wait", "mcp"] {
        repo.refuses(&format!("{args} --private"), "does not take --private");
    }
}

#[test]
fn mcp_does_not_know_of_one() {
    let (repo, id) = with_private();
    let mut agent = Agent::connect(&repo);
    let listed = agent.call("list_comments", json!({})).unwrap();
    assert_eq!(pick(&listed["comments"], "text"), ["shared"]);
    for (tool, arguments) in [
        ("show_comment", json!({ "id": id })),
        ("reply", json!({ "id": id, "text": "x" })),
    ] {
        let error = agent.call(tool, arguments).unwrap_err();
        assert!(error.contains("no comment has the id"), "{error}");
    }
}

#[test]
fn one_stays_private_through_an_import_and_a_move_to_another_review() {
    let (repo, _) = with_private();
    repo.write("../all.json", repo.run("summary --private --format json"));
    repo.run("import ../all.json");
    repo.git("checkout -q --orphan other");
    repo.commit();
    repo.run("import ../all.json");
    repo.run("annotate --private -m later");
    repo.run("reviews --take 1");
    assert_eq!(repo.listed("text"), ["shared"]);
    let all = pick(&repo.json("list --private"), "text");
    assert_eq!(all, ["later", "shared", "secret"]);
}
