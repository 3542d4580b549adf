//! `pr pull` and `pr push`, with the real `gh` and `glab` and a fake of each forge.
//!
//! A test of what both forges do runs on both. One of a rule that no forge has a part in runs on
//! GitHub alone, which is quicker.

/// Makes a test for each forge of a function that takes its kind.
macro_rules! on_both_forges {
    ($test:ident) => {
        mod $test {
            use crate::harness::*;

            #[test]
            fn github() {
                super::$test(ForgeKind::GitHub);
            }

            #[test]
            #[cfg_attr(not(target_os = "linux"), ignore = "it needs a network namespace")]
            fn gitlab() {
                without_network(|| super::$test(ForgeKind::GitLab));
            }
        }
    };
}

mod carets;
mod editing;
mod failures;
mod gitlab;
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

pub fn with_pull_request() -> (Sandbox, Forge) {
    with_forge(ForgeKind::GitHub)
}

/// The pull request changes lines 5 and 25 of `a.rs`, and adds `b.rs`. It leaves `c.rs` alone.
pub fn with_forge(kind: ForgeKind) -> (Sandbox, Forge) {
    let repo = Sandbox::repo(&[("a.rs", &numbered(30)), ("c.rs", "fn c() {}\n")]);
    repo.git("checkout -q -b feature");
    repo.replace("a.rs", "(input_5)", "(input_5, retries)");
    repo.replace("a.rs", "(input_25)", "(input_25, timeout)");
    repo.write("b.rs", "fn b() {}\n");
    repo.commit();
    let forge = Forge::serve(&repo, kind);
    (repo, forge)
}

/// What a pull with this news says.
fn pulled(forge: &Forge, news: &str) -> String {
    format!("Pulled {}: {news}.", forge.name)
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
fn assert_in_step(repo: &Sandbox, forge: &Forge) {
    let before = repo.json("list");
    forge.take_changes();
    let nothing_to_push = format!("Nothing to push to {}.", forge.name);
    assert_eq!(repo.run("pr push --yes"), nothing_to_push);
    assert_eq!(repo.run("pr pull"), pulled(forge, "nothing new"));
    assert_eq!(repo.json("list"), before);
    assert_eq!(forge.take_changes(), [""; 0]);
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

fn an_outdated_thread_is_pulled_fixed_verified_and_resolved_by_a_push_that_is_killed(
    kind: ForgeKind,
) {
    let (repo, forge) = with_forge(kind);
    forge
        .state()
        .comment("bo", "a.rs:5", "Retries need a limit");
    // The line moves and changes, after which the forge calls the thread outdated.
    repo.replace("a.rs", "let value_1 ", "use net;\nuse time;\nlet value_1 ");
    repo.replace("a.rs", "retries", "retry_count");
    repo.commit();
    forge.push_commits();

    assert_eq!(repo.run("pr pull"), pulled(&forge, "1 new thread"));
    assert_eq!(repo.listed("path line code author"), ["a.rs 7 edited bo"]);

    let mut agent = Agent::connect(&repo);
    let listed = agent
        .call("list_comments", json!({ "scope": "review" }))
        .unwrap();
    let comment = &listed["comments"][0];
    assert_eq!(comment["origin"]["name"], forge.name);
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

    repo.commit();
    forge.push_commits();
    forge.kill_after("Reply", "pr push --yes");
    repo.run("pr push --yes");
    expect![[r#"
        a.rs RIGHT 5-5 resolved
          bo: Retries need a limit
          ada: _Written by `builder`:_ / Limited to 3
    "#]]
    .assert_eq(&forge.state().published());
    assert_in_step(&repo, &forge);
}
on_both_forges!(an_outdated_thread_is_pulled_fixed_verified_and_resolved_by_a_push_that_is_killed);
