//! `pr pull` and `pr push`, with the real `gh` and a fake GitHub.

mod carets;
mod editing;
mod failures;
mod outsiders;
mod pulling;
mod pushing;

use std::io::{Read, Write};

use expect_test::expect;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use serde_json::json;

use crate::harness::*;

const NOTHING_NEW: &str = "Pulled acme/notes#12: nothing new.";
const NOTHING_TO_PUSH: &str = "Nothing to push to acme/notes#12.";

/// The pull request changes lines 5 and 25 of `a.rs`, and adds `b.rs`. It leaves `c.rs` alone.
pub fn with_pull_request() -> (Sandbox, GitHub) {
    let repo = Sandbox::repo(&[("a.rs", &numbered(30)), ("c.rs", "fn c() {}\n")]);
    repo.git("checkout -q -b feature");
    repo.replace("a.rs", "(input_5)", "(input_5, retries)");
    repo.replace("a.rs", "(input_25)", "(input_25, timeout)");
    repo.write("b.rs", "fn b() {}\n");
    repo.commit();
    let github = GitHub::serve(&repo);
    (repo, github)
}

/// The id of the comment that has these words.
fn id_of(repo: &Sandbox, words: &str) -> String {
    let rows = repo.listed("id text");
    let row = rows.iter().find(|row| row.contains(words)).unwrap();
    row.split(' ').next().unwrap().into()
}

/// Each reply of the first comment.
fn replies(repo: &Sandbox) -> Vec<String> {
    pick(&repo.json("list")[0]["replies"], "author text")
}

/// Neither a push nor a pull has anything left to do.
#[track_caller]
fn assert_in_step(repo: &Sandbox, github: &GitHub) {
    let before = repo.json("list");
    github.take_changes();
    assert_eq!(repo.run("pr push --yes"), NOTHING_TO_PUSH);
    assert_eq!(repo.run("pr pull"), NOTHING_NEW);
    assert_eq!(repo.json("list"), before);
    assert_eq!(github.take_changes(), [""; 0]);
}

/// Runs the binary as a person would, who types `typed`. Returns what they see.
fn at_terminal(repo: &Sandbox, args: &str, typed: &str) -> String {
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(args.split(' '));
    command.cwd(&repo.root);
    command.env_clear();
    for (name, value) in repo.environment() {
        command.env(name, value);
    }
    let mut child = pty.slave.spawn_command(command).unwrap();
    drop(pty.slave);
    let mut keyboard = pty.master.take_writer().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();
    let mut seen = String::new();
    pty.master
        .try_clone_reader()
        .unwrap()
        .read_to_string(&mut seen)
        .unwrap();
    assert!(child.wait().unwrap().success(), "{seen}");
    seen
}

#[test]
fn in_neovim_an_outdated_thread_is_pulled_fixed_verified_and_resolved() {
    let (repo, github) = with_pull_request();
    github
        .state()
        .comment("bo", "a.rs:5", "Retries need a limit");
    // The line moves and changes, after which GitHub calls the thread outdated.
    repo.replace("a.rs", "let value_1 ", "use net;\nuse time;\nlet value_1 ");
    repo.replace("a.rs", "retries", "retry_count");
    repo.commit();
    github.push_commits();

    assert_eq!(repo.run("pr pull"), "Pulled acme/notes#12: 1 new thread.");
    assert_eq!(repo.listed("path line code author"), ["a.rs 7 edited bo"]);

    let mut agent = Agent::connect(&repo);
    let listed = agent
        .call("list_comments", json!({ "scope": "review" }))
        .unwrap();
    let comment = &listed["comments"][0];
    assert_eq!(comment["origin"]["name"], "acme/notes#12");
    repo.replace("a.rs", "retry_count", "retry_count.min(3)");
    let reply = json!({ "id": comment["id"], "text": "Limited to 3", "addressed": true });
    agent.call("reply", reply).unwrap();

    let shown = repo.json(&format!("show {}", id_of(&repo, "Retries")));
    let evidence = [
        "-let value_5 = compute_5(input_5, retries);",
        "+let value_5 = compute_5(input_5, retry_count.min(3));",
    ];
    let hunks = shown["hunks"].as_array().unwrap();
    assert!(
        hunks.iter().any(|it| it["lines"] == json!(evidence)),
        "{shown}"
    );
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":ReviewSummary verify<CR>")
        .sees("1 of 1")
        .sees("Limited to 3")
        .sees("retry_count.min(3)");
    nvim.keys("x");
    eventually(|| match repo.listed("status") == ["resolved"] {
        true => Ok(()),
        false => Err(nvim.screen()),
    });

    repo.run("pr push --yes");
    expect![[r#"
        a.rs RIGHT 5-5 resolved
          bo: Retries need a limit
          ada: _Written by `builder`:_ / Limited to 3
    "#]]
    .assert_eq(&github.state().published());
    assert_in_step(&repo, &github);
}
