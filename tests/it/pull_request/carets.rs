//! `gh` prints control characters, and the plain text that escapes them, as caret forms.

use super::*;

const RED: &str = r#"const RED: &str = "\u001b[31m";"#;

fn suggesting(lines: &str) -> String {
    format!("```suggestion\n{lines}\n```")
}

#[test]
fn a_suggestion_that_may_have_been_rewritten_is_not_applied() {
    let (repo, github) = with_pull_request();
    for line in [RED, "let red = \"\u{1b}[31m\";", "let bell = '\u{7}';"] {
        github.state().comment("bo", "a.rs:5", &suggesting(line));
    }
    assert!(warnings(&repo, "pr pull").contains("which gh may have rewritten"));
    for id in repo.listed("id") {
        repo.refuses(&format!("apply {id}"), "gh may have put");
    }
    assert_eq!(repo.git("status --porcelain"), "");
    let prompt = repo.run("summary --format prompt");
    assert_eq!(prompt.matches("Take it only with `apply`").count(), 3);
    assert_in_step(&repo, &github);
}

#[test]
fn a_suggestion_keeps_the_real_text_of_its_lines_and_a_pattern_of_its_own() {
    let (repo, github) = with_pull_request();
    repo.write("b.rs", format!("{RED}\n"));
    repo.commit();
    github.push_commits();
    let wanted = format!("{RED}\nconst WORD: &str = \"^[a-z]+$\";");
    github.state().comment("bo", "b.rs:1", &suggesting(&wanted));
    repo.run("pr pull");
    assert_eq!(repo.listed("code quote"), [format!("unchanged {RED}")]);
    repo.run(&format!("apply {}", id_of(&repo, "WORD")));
    assert_eq!(repo.read("b.rs"), wanted + "\n");
}

#[test]
fn our_text_goes_as_it_is_and_only_once() {
    let (repo, github) = with_pull_request();
    let text = "Not \\u0000\\u001B, \u{1b}, \u{c} or \u{9b}!";
    let id = repo.run(&format!("annotate a.rs:5 -m '{text}'"));
    repo.run(&format!("reply {id} -m '{text}'"));
    repo.run(&format!("annotate -m '{text}'"));
    repo.run("pr push --yes");
    assert_eq!(github.state().published().matches(text).count(), 3);
    assert_in_step(&repo, &github);
    assert_eq!(repo.listed("text"), [text, text]);
}

#[test]
fn an_edit_on_either_side_garbles_nothing() {
    let (repo, github) = with_pull_request();
    repo.run("annotate a.rs:5 -m 'Not \\u0000\nOne'");
    repo.run("annotate -m 'Nor \\u0001'");
    let neighbour = repo.run("annotate -m Neighbour");
    repo.run("pr push --yes");

    github.state().edit("One", "Two");
    repo.run("pr pull");
    assert!(repo.listed("text").contains(&"Not \\u0000\nTwo".into()));
    github.state().edit("Two", r"Or \u0002");
    assert!(warnings(&repo, "pr pull").contains("keeps your text"));
    assert!(repo.listed("text").contains(&"Not \\u0000\nTwo".into()));

    repo.run(&format!("edit {neighbour} -m Edited"));
    github.take_changes();
    assert!(warnings(&repo, "pr push --yes").contains("so edit it on GitHub"));
    assert_eq!(github.take_changes(), [""; 0]);
}
