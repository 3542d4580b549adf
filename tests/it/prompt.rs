//! A prompt that must fit.

use serde_json::json;

use crate::harness::*;

/// Forty comments of ten lines. Every tenth is critical.
fn long_review() -> Sandbox {
    let repo = Sandbox::repo(&[]);
    repo.write("a.rs", numbered(40));
    let comment = |line: usize| {
        json!({
            "id": format!("c{line}"), "kind": "annotation", "status": "open", "path": "a.rs",
            "line": line, "quote": numbered(line).lines().last(),
            "severity": if line.is_multiple_of(10) { "Critical" } else { "Minor" },
            "text": "Is 日本語 \u{1b} right here, or should it be something else again?\n".repeat(10),
        })
    };
    let comments: Vec<_> = (1..=40).map(comment).collect();
    let export = json!({ "version": 1, "comments": comments, "scores": [] });
    repo.write("../review.json", export.to_string());
    repo.run("import ../review.json");
    repo.run("score a.rs:1 2");
    repo
}

fn printed(repo: &Sandbox, args: &str) -> String {
    let output = repo.output(args);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn it_never_passes_the_limit_and_keeps_the_most_severe_comments_and_the_instructions() {
    let repo = long_review();
    repo.run(&format!(
        "submit --verdict revise -m '{}'",
        "é ".repeat(3000)
    ));
    let whole = printed(&repo, "summary --format prompt");
    assert!(whole.contains("### 40.") && !whole.contains("## Left out"));
    let within = |limit| {
        printed(
            &repo,
            &format!("summary --format prompt --max-bytes {limit}"),
        )
    };
    assert_eq!(within(whole.len()), whole);

    let instructions = &whole[whole.find("## How to answer").unwrap()..];
    for limit in [2000, 2500, 4001, 9999, 25_000, whole.len() - 1] {
        let prompt = within(limit);
        assert!(prompt.len() <= limit, "{} of {limit}", prompt.len());
        assert!(prompt.contains("**revise**") && prompt.ends_with(instructions));
        assert!(prompt.contains("### 1. `a.rs:10`") && prompt.contains("## Left out"));
        let shown = prompt.matches("\n### ").count();
        let read_on = format!(
            "only {shown} of the 40 comments: read on from `### {}.`",
            shown + 1
        );
        assert!(shown == 40 || prompt.contains(&read_on), "{prompt}");
    }
    repo.refuses("summary --format prompt --max-bytes 100", "needs at least");
    repo.refuses("summary --max-bytes 9000", "needs --format prompt");
}

#[test]
fn one_huge_comment_does_not_push_out_the_others() {
    let repo = Sandbox::repo(&[]);
    repo.run(&format!(
        "annotate --severity critical -m '{}'",
        "word ".repeat(12_000)
    ));
    repo.run("annotate -m 'A small one'");
    let prompt = printed(&repo, "summary --format prompt --max-bytes 8000");
    assert!(prompt.contains("> word word") && prompt.contains("(Shortened"));
    assert!(prompt.contains("> A small one") && prompt.len() <= 8000);
}

#[test]
fn the_command_that_wait_names_gives_the_rest_even_after_an_accept() {
    let repo = long_review();
    repo.run("submit --verdict accept");
    let prompt = printed(&repo, "wait --after 0 --timeout 0 --max-bytes 5000");
    assert!(prompt.len() <= 5000);
    let command = prompt.split('`').find(|span| span.ends_with("> FILE"));
    let shell = repo
        .at("..")
        .program("sh")
        .args(["-c", command.unwrap()])
        .status();
    assert!(shell.unwrap().success());
    assert!(repo.read("../FILE").contains("### 40."));
}

#[test]
fn in_neovim_no_text_in_it_can_attach_a_file() {
    let repo = Sandbox::repo(&[]);
    repo.write(
        "@a.py",
        "@cache\ndef f(): pass\n# REVIEW(@ada): see @~/notes.txt\n",
    );
    repo.run("annotate @a.py:1 -m 'Like /home/ada/scan.png'");
    repo.run(&format!("annotate -m '{}'", "@b ".repeat(2000)));
    repo.run("score @a.py:1 2");
    repo.run("submit --verdict revise -m 'Read @.env'");

    let whole = printed(&repo, "summary --format prompt");
    for shown in [r"\u0040cache", r"see \u0040~/notes.txt", r"scan\u002epng"] {
        assert!(whole.contains(shown), "{whole}");
    }
    assert_eq!(printed(&repo, "wait --after 0 --timeout 0"), whole);
    assert!(!printed(&repo, "summary --format json").contains('@'));
    assert_eq!(repo.json("summary")["message"], "Read @.env");
    let nvim = Neovim::start(&repo, "@a.py");
    for (format, file) in [("json", "../export.json"), ("prompt", "../export.md")] {
        nvim.keys(&format!(":ReviewSummary export {format} {file}<CR>"));
        let exported = eventually(|| match std::fs::read_to_string(repo.root.join(file)) {
            Ok(text) if !text.is_empty() => Ok(text),
            _ => Err(nvim.screen()),
        });
        assert!(exported.contains("notes.txt") && !exported.contains('@'));
    }
    for limit in [2500, 9000, whole.len() - 1, whole.len()] {
        let prompt = printed(
            &repo,
            &format!("summary --format prompt --max-bytes {limit}"),
        );
        assert!(prompt.len() <= limit && !prompt.contains('@'), "{prompt}");
        assert!(prompt.contains(r"`\u0040` stands for one at sign"));
    }
}
