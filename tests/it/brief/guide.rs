//! An agent's guide: giving one, and reading by it.

use serde_json::{Value, json};

use crate::harness::*;

/// Our own order is that of the names.
fn changed() -> Sandbox {
    let repo = Sandbox::repo(&[("b.rs", &numbered(60))]);
    repo.replace("b.rs", "input_40", "limit");
    repo.write("a.txt", numbered(9).replace("value", "word"));
    repo.write("lib/c.py", "print('c')\n");
    repo.write("lib/d.py", "print('d')\n");
    repo.write("z.md", "Last.\n");
    repo
}

fn guide() -> Value {
    json!({ "chapters": [
        { "title": "The limit", "text": "It is checked first.", "paths": ["b.rs", "lib/d.py"] },
        { "title": "Generated", "text": "They only print.", "paths": ["./a.txt", "lib/"] },
    ] })
}

fn guided() -> Sandbox {
    let repo = changed();
    Agent::connect(&repo).call("set_guide", guide()).unwrap();
    repo
}

fn chapters(repo: &Sandbox, args: &str) -> Vec<String> {
    let brief = repo.json(&format!("brief {args}"));
    pick(&brief["files"], "path chapter")
}

#[test]
fn chapters_order_the_brief_and_what_they_leave_out_comes_last() {
    let repo = changed();
    repo.write("../guide.json", format!("\u{feff}{}", guide()));
    assert_eq!(
        repo.run("guide ../guide.json"),
        "The guide has 2 chapters, and leaves out 1 changed file:\n  z.md"
    );
    assert_eq!(
        chapters(&repo, ""),
        [
            "b.rs The limit",
            "lib/d.py The limit",
            "a.txt Generated",
            "lib/c.py Generated",
            "z.md Not in the guide"
        ]
    );
    let text = repo.run("brief");
    assert!(text.contains("The agent's guide, 1. The limit\n  │ It is checked first.\n  b.rs"));
    assert!(text.contains("\nNot in the guide\n  z.md"), "{text}");

    repo.write("../guide.json", r#"{ "chapters": [] }"#);
    repo.run("guide ../guide.json");
    assert_eq!(chapters(&repo, "")[0], "lib/c.py null");
}

#[test]
fn a_dot_stands_for_the_files_that_no_other_path_names() {
    let repo = changed();
    let guide = json!({ "chapters": [
        { "title": "The rest", "paths": ["."] },
        { "title": "Printing", "paths": ["lib"] },
    ] });
    Agent::connect(&repo).call("set_guide", guide).unwrap();
    let in_the_rest = ["a.txt The rest", "b.rs The rest", "z.md The rest"];
    let in_printing = ["lib/c.py Printing", "lib/d.py Printing"];
    assert_eq!(
        chapters(&repo, ""),
        [&in_the_rest[..], &in_printing].concat()
    );
}

#[test]
fn a_faulty_guide_is_refused_with_every_fault_and_stores_nothing() {
    let repo = changed();
    let mut agent = Agent::connect(&repo);
    let faulty = json!({ "chapters": [
        { "title": "One", "paths": ["b.rs", "nope.rs", "../outside", ".git/config"] },
        { "title": "One", "paths": ["b.rs"] },
        { "title": "Not in the guide", "text": "x".repeat(2001), "paths": ["z.md"] },
    ] });
    assert_eq!(
        agent.call("set_guide", faulty).unwrap_err(),
        "the guide was not stored: chapter 2 needs a title of its own; \
         chapter 3 needs a title of its own; the text of chapter 3 is over 2000 characters; \
         \"nope.rs\" is not a changed file; \"../outside\" is not a changed file; \
         \".git/config\" is not a changed file; \"b.rs\" is in chapters 1 and 2"
    );
    let empty = json!({ "chapters": [{ "title": "One", "paths": [] }] });
    let refusal = agent.call("set_guide", empty).unwrap_err();
    assert!(refusal.ends_with("chapter 1 has no file"));
    repo.write("../guide.json", "chapters");
    repo.refuses("guide ../guide.json", "cannot read a guide from");
    assert!(!repo.store().exists());

    let set = agent.call("set_guide", guide()).unwrap();
    assert_eq!(set, json!({ "chapters": 2, "left_out": ["z.md"] }));
}

#[test]
fn a_guide_follows_renames_and_lasts_until_the_accept() {
    let repo = guided();
    repo.run("reviewed .");
    repo.run("submit --verdict revise -m again");
    for (old, new) in [("b.rs", "y.rs"), ("a.txt", "x.txt")] {
        std::fs::rename(repo.root.join(old), repo.root.join(new)).unwrap();
    }
    repo.replace("x.txt", "input_2", "other");
    repo.replace("y.rs", "input_2", "other");
    assert_eq!(
        chapters(&repo, "--since read"),
        ["y.rs The limit", "x.txt Generated"]
    );

    repo.run("submit --verdict accept");
    repo.write("z.md", "More.\n");
    assert!(repo.json("brief")["guide"].is_null());
}

#[test]
fn the_tab_reads_by_chapters_until_a_key_goes_back_to_our_order() {
    let repo = guided();
    let nvim = Neovim::start_with(&repo, "", "", (160, 30));
    nvim.keys("\\rr").shows(
        "The agent's guide · 1. The limit
         │ It is checked first.",
    );
    nvim.keys("<CR>").sees("1/5 b.rs").shows(
        "┃ The agent's guide · 1. The limit
         ┃ It is checked first.",
    );
    nvim.sees("▾ 2. Generated (2)")
        .sees("▾ Not in the guide (1)");
    nvim.keys("<CR>").sees("2/5 lib/d.py").sees_no("┃");
    nvim.keys("<CR>").sees("┃ They only print.");
    nvim.sees("▸ 1. The limit (2)");
    nvim.keys("]f]f").sees("guide leaves these files out");

    nvim.keys("gO").sees("Source (3)").sees_no("┃");
    nvim.keys("gO").sees("ordered by path");
    nvim.keys("gO").sees("2. Generated (2)");
    nvim.keys("gQ\\rr")
        .sees("2. Generated (2)")
        .sees_no("The limit");
}

#[test]
fn a_chapters_text_is_on_screen_above_a_tall_hunk() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(60))]);
    repo.write("a.rs", numbered(60) + &noise(4000, 1));
    let chapter = json!({ "title": "All", "text": "Why.\n".repeat(30), "paths": ["a.rs"] });
    let guide = json!({ "chapters": [chapter] });
    Agent::connect(&repo).call("set_guide", guide).unwrap();
    let nvim = Neovim::start(&repo, "");
    nvim.keys("\\rr")
        .sees("┃ The agent's guide · 1. All")
        .sees("more lines · gB shows all")
        .sees("61 + ");
}
