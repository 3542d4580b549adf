//! Suggestions: how they are shown and explained, and `apply`.

use serde_json::json;

use crate::harness::*;

const CODE: &str = "fn main() {\n    let limit = 1;\n    run(limit);\n}\n";

/// Annotates `place` with a suggestion of `lines`, and returns the id.
fn suggest(repo: &Sandbox, place: &str, lines: &str) -> String {
    let text = format!("Too low\n```suggestion\n{lines}```");
    repo.run(&format!(
        "annotate {place} -m {}",
        shell_words::quote(&text)
    ))
}

#[test]
fn it_is_shown_as_a_diff_and_explained_in_the_prompt() {
    let repo = Sandbox::repo(&[("a.rs", CODE)]);
    repo.run("annotate a.rs:1 -m plain");
    assert!(!repo.run("summary --format prompt").contains("apply"));

    let id = suggest(&repo, "a.rs:2-3", "    let limit = 9;\n    run(limit);\n");
    let diff = "Too low\n\nSuggestion\n      -     let limit = 1;\n      +     let limit = 9;\n\n";
    let shown = repo.run(&format!("show {id}"));
    assert!(shown.contains(diff), "{shown}");
    assert!(repo.run("list").contains("Too low ± let limit = 9;"));
    let prompt = repo.run("summary --format prompt");
    assert!(prompt.contains("> ```\n\nThe `suggestion` block is to replace exactly the commented"));
    assert!(prompt.contains(" apply -C "));

    repo.replace("a.rs", "= 1", "= 2");
    assert!(repo.run("summary --format prompt").contains("would refuse"));
}

#[test]
fn it_replaces_the_lines_wherever_they_are_and_the_claim_is_borne_out() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    let id = suggest(&repo, "a.rs:4-5", "both();\n");
    repo.git("mv a.rs b.rs");
    let before = format!("// New.\n{}", numbered(9));
    repo.write("b.rs", &before);

    let said = repo.run(&format!("--author bot apply {id}"));
    assert_eq!(said, "Applied to b.rs:5-6.");
    let mut lines = Vec::from_iter(before.lines());
    lines.splice(4..6, ["both();"]);
    assert_eq!(repo.read("b.rs"), lines.join("\n") + "\n");
    assert_eq!(repo.listed("status flag"), ["addressed null"]);
    let replies = &repo.json(&format!("show {id}"))["replies"];
    assert_eq!(
        pick(replies, "author text"),
        ["bot Applied the suggestion."]
    );
}

#[test]
fn the_encoding_the_byte_order_mark_and_the_line_ends_stay() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let cases: [(&[u8], &str, &[u8]); 4] = [
        (b"a\r\nb", "x\r\ny\r\n", b"x\r\ny\r\nb"),
        (b"\xef\xbb\xbfa\nb\n", "", b"\xef\xbb\xbfb\n"),
        (b"caf\xe9\nd\xe9j\xe0\n", "thé\n", b"th\xe9\nd\xe9j\xe0\n"),
        (
            &utf16("\u{feff}a\r\nb\r\n"),
            "é\nx\n",
            &utf16("\u{feff}é\r\nx\r\nb\r\n"),
        ),
    ];
    let repo = Sandbox::repo(&[]);
    for (index, (before, lines, after)) in cases.into_iter().enumerate() {
        let path = format!("{index}.txt");
        repo.write(&path, before);
        let id = suggest(&repo, &format!("{path}:1"), lines);
        repo.run(&format!("apply {id}"));
        assert_eq!(repo.bytes(&path), after);
    }
}

#[test]
fn converting_the_file_is_no_edit_to_its_lines() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.txt", b"first line\nun caf\xe9 au lait\nlast line\n");
    let id = suggest(&repo, "a.txt:2", "un thé\n");
    repo.write("a.txt", "first line\r\nun café au lait\r\nlast line\r\n");
    repo.run(&format!("apply {id}"));
    assert_eq!(repo.read("a.txt"), "first line\r\nun thé\r\nlast line\r\n");
}

#[test]
fn it_is_refused_unless_the_lines_are_exactly_as_they_were() {
    let repo = Sandbox::repo(&[("a.rs", CODE)]);
    let id = suggest(&repo, "a.rs:2", "    let limit = 9;\n");
    for (from, to, reason) in [
        ("= 1", "= 2", "a.rs:2 has changed since"),
        ("    let", "\tlet", "a.rs:2's whitespace has changed"),
        ("1;", "1; // REVIEW: why", "a.rs:2 has changed since"),
        ("    let limit = 1;\n", "", "were deleted from a.rs"),
        ("= 1", "= 9", "a.rs:2 already has this suggestion"),
    ] {
        let edited = CODE.replace(from, to);
        repo.write("a.rs", &edited);
        repo.refuses(&format!("apply {id}"), reason);
        assert_eq!(repo.read("a.rs"), edited);
    }
    assert_eq!(repo.listed("status replies"), ["open []"]);
}

#[test]
fn it_is_never_applied_twice_but_can_be_after_an_undo() {
    let repo = Sandbox::repo(&[("a.rs", CODE), ("b.txt", "a\nsame\nsame\nz\n")]);
    let adding = suggest(&repo, "a.rs:3", "    run(limit);\n    stop();\n");
    repo.run(&format!("apply {adding}"));
    repo.write("a.rs", CODE);
    repo.run(&format!("apply {adding}"));
    repo.run(&format!("reopen {adding}"));
    repo.refuses(&format!("apply {adding}"), "already has this suggestion");

    let deleting = suggest(&repo, "b.txt:2", "");
    repo.run(&format!("apply {deleting}"));
    assert!(!repo.output(&format!("apply {deleting}")).status.success());
    assert_eq!(repo.read("b.txt"), "a\nsame\nz\n");
}

#[test]
fn a_file_that_cannot_take_it_leaves_the_comment_open() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.txt", b"caf\xe9\n");
    let id = suggest(&repo, "a.txt:1", "茶\n");
    repo.refuses(&format!("apply {id}"), "not in UTF-8");
    assert_eq!(repo.listed("status replies"), ["open []"]);
}

#[test]
fn only_an_annotation_on_new_lines_carries_one() {
    let repo = Sandbox::repo(&[("a.rs", CODE)]);
    repo.write("b.rs", "// REVIEW: marker\n");
    let marker = pick(&repo.json("list"), "id").remove(0);
    let others = ["a.rs", "", "a.rs:2 --old"].map(|place| suggest(&repo, place, "x\n"));
    for id in others.iter().chain([&marker]) {
        repo.refuses(&format!("apply {id}"), "only an annotation on lines");
    }
    assert!(!repo.run("summary --format prompt").contains("apply"));
    let plain = repo.run("annotate a.rs:1 -m plain");
    repo.refuses(&format!("apply {plain}"), "has no suggestion");
    repo.refuses("apply nothing", "no comment has the id");
}

#[test]
fn an_agent_picks_one_of_several_by_number() {
    let repo = Sandbox::repo(&[("a.txt", "a\nb\n")]);
    let id = suggest(&repo, "a.txt:2", "one\n```\nor\n```suggestion\ntwo\n");
    repo.refuses(&format!("apply {id}"), "has 2 suggestions");
    repo.refuses(&format!("apply {id} 3"), "there is no suggestion 3");

    let mut agent = Agent::connect(&repo);
    let refusal = agent.call("apply", json!({ "id": id })).unwrap_err();
    assert!(refusal.contains("with `number`"), "{refusal}");
    let answer = agent.call("apply", json!({ "id": id, "number": 2 }));
    assert_eq!(answer.unwrap()["status"], "addressed");
    assert_eq!(repo.read("a.txt"), "a\ntwo\n");
}

#[test]
fn on_a_nearly_full_disk_the_file_and_the_comment_change_together_or_not_at_all() {
    let repo = Sandbox::repo(&[("a.rs", "old\n")]);
    let id = repo.run("annotate a.rs:1 -m '```suggestion\nnew\n```'");
    // An open connection keeps SQLite's shared memory, so that only its log must grow.
    let other = rusqlite::Connection::open(repo.store()).unwrap();
    other.execute_batch("SELECT * FROM reviews").unwrap();
    let mut refusals = 0;
    for blocks in [0, 1, 8, 16, 1000] {
        let capped = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" apply {id}");
        let mut command = repo.program("sh");
        let output = command.args(["-c", &capped, BINARY]).output().unwrap();
        let state = (repo.read("a.rs"), repo.listed("status").remove(0));
        if output.status.success() {
            assert_eq!(state, ("new\n".into(), "addressed".into()));
            break;
        }
        assert_eq!(state, ("old\n".into(), "open".into()), "{output:?}");
        refusals += 1;
    }
    assert!((2..5).contains(&refusals), "{refusals}");
}
