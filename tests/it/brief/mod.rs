//! `brief`: why a change was made, its alerts, its outline and its order.

mod alerts;
mod guide;
mod order;
mod why;

use expect_test::expect;

use crate::harness::*;

const NET: &str = "\
def fetch(url):
    return get(url, timeout=10)

def parse(body):
    return [line.strip() for line in body.splitlines() if line]

def legacy():
    return 1

class Client:
    def send(self, request):
        return self.transport.write(request.encode(), flush=True)

    def close(self):
        self.transport.close()
";

const TESTS: &str = "\
def test_fetches():
    assert fetch('a') == 200

def test_gives_up():
    with pytest.raises(Timeout):
        fetch('slow')
";

fn changed() -> Sandbox {
    let repo = Sandbox::repo(&[("src/net.py", NET), ("tests/test_net.py", TESTS)]);
    repo.git("switch -qc retry");
    repo.replace("src/net.py", "fetch(url)", "fetch(url, tries)");
    repo.replace("src/net.py", "def legacy():\n    return 1\n\n", "");
    repo.replace("src/net.py", "def send", "def submit");
    repo.replace("src/net.py", ".close()", ".close(force=True)");
    let parse =
        "def parse(body):\n    return [line.strip() for line in body.splitlines() if line]\n";
    repo.replace("src/net.py", &format!("{parse}\n"), "");
    repo.write("src/text.py", format!("LIMIT = 3\n\n{parse}"));
    repo.write(
        "tests/test_net.py",
        "def test_fetches():\n    assert fetch('a')\n",
    );
    repo.git("add -A");
    repo.git("commit -qm 'Retry a fetch'");
    repo
}

#[test]
fn the_text_is_one_page() {
    let repo = changed();
    repo.write("src/broken.rs", "fn (");
    repo.write("src/query.sql", "SELECT 1;\n");
    repo.write("settings.yaml", "a: 1\n");
    expect![[r#"
        6 files, 25 changed lines: 25 unread, 6 mechanical

        Commits
          │ Retry a fetch

        Alerts
          test-removed       tests/test_net.py:4 (old)
            `test_gives_up` was removed
          assertion-changed  tests/test_net.py:2
            `test_fetches` has a changed assertion
            - assert fetch('a') == 200
            + assert fetch('a')

        Source
          src/broken.rs  added, 1 line
          src/net.py  modified, 12 lines, 3 mechanical
            signature  fetch
            signature  submit  was send
            changed    close
            moved      parse   to src/text.py
            removed    legacy
          src/query.sql  added, 1 line
          src/text.py  added, 4 lines, 3 mechanical
            added      LIMIT
            moved      parse  from src/net.py

        Tests
          tests/test_net.py  modified, 6 lines
            changed    test_fetches
            removed    test_gives_up

        Docs and data
          settings.yaml  added, 1 line

        Not parsed
          src/broken.rs does not parse
          src/query.sql is in a language that is not parsed"#]]
    .assert_eq(&repo.run("brief"));
}

#[test]
fn the_json_has_the_outline_and_the_alerts() {
    let brief = changed().json("brief");
    let definitions = |file: usize| pick(&brief["files"][file]["definitions"], "change name line");
    assert_eq!(
        definitions(0),
        [
            "signature fetch 1",
            "signature submit 5",
            "changed close 8",
            "moved parse 4",
            "removed legacy 7"
        ]
    );
    assert_eq!(definitions(1), ["added LIMIT 1", "moved parse 3"]);
    assert_eq!(
        pick(&brief["files"], "path group chapter"),
        [
            "src/net.py source null",
            "src/text.py source null",
            "tests/test_net.py tests null"
        ]
    );
    assert_eq!(
        pick(&brief["alerts"], "kind line name before after unread"),
        [
            "test-removed 4 test_gives_up null null true",
            "assertion-changed 2 test_fetches assert fetch('a') == 200 assert fetch('a') true"
        ]
    );
    assert_eq!(brief["lines"]["changed"], brief["lines"]["unread"]);
    assert_eq!(brief["account"], serde_json::Value::Null);
    assert_eq!(
        [&brief["runs"], &brief["uncovered"]],
        [&serde_json::json!([]); 2]
    );
}

#[test]
fn a_field_that_shares_a_variables_name_does_not_turn_the_order_around() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", "store = RunAction()\n");
    let class = "class RunAction:\n    def run(self):\n        self.store.add(self.store.next)\n";
    repo.write("b.py", class);
    assert_eq!(pick(&repo.json("brief")["files"], "path"), ["b.py", "a.py"]);
}

#[test]
fn reading_its_lines_settles_an_alert_and_an_accept_names_the_others() {
    let repo = changed();
    repo.write(
        "package.json",
        "{\n  \"dependencies\": {\n    \"left-pad\": \"1\"\n  }\n}\n",
    );
    repo.run("reviewed tests/test_net.py");
    assert_eq!(
        pick(&repo.json("brief")["alerts"], "kind unread"),
        [
            "test-removed false",
            "assertion-changed false",
            "dependency true"
        ]
    );
    assert!(repo.output("check").status.success());
    let warning = String::from_utf8(repo.output("submit --verdict accept").stderr).unwrap();
    assert!(
        warning.contains("package.json:3: `left-pad` is a new dependency"),
        "{warning}"
    );
    assert!(!warning.contains("test_gives_up"), "{warning}");
}

#[test]
fn a_test_that_came_in_one_round_and_went_in_the_next_is_named() {
    let repo = Sandbox::repo(&[("a.py", "a = 1\n")]);
    repo.write("tests/test_net.py", TESTS);
    repo.run("reviewed tests/test_net.py");
    repo.run("submit --verdict revise -m more");
    repo.replace("tests/test_net.py", "def test_gives_up", "def gives_up");
    assert_eq!(pick(&repo.json("brief")["alerts"], "name"), [""; 0]);
    for since in ["round", "read"] {
        let brief = repo.json(&format!("brief --since {since}"));
        assert_eq!(pick(&brief["alerts"], "name"), ["test_gives_up"]);
    }
    let warning = String::from_utf8(repo.output("submit --verdict accept").stderr).unwrap();
    assert!(
        warning.contains("`test_gives_up` no longer runs"),
        "{warning}"
    );
}

#[test]
fn a_brief_stores_nothing_and_needs_a_repository() {
    let repo = changed();
    repo.run("brief --since main --until retry");
    assert!(!repo.store().exists());
    Sandbox::folder().refuses("brief", "there is no changeset");
}

#[test]
fn after_an_edit_only_that_file_is_parsed_again() {
    let repo = changed();
    let mut parses = parses_of_each_brief(&repo);
    assert_eq!(parses(), 5);
    repo.replace("src/text.py", "LIMIT = 3", "LIMIT = 4");
    assert_eq!(parses(), 1);
}

#[test]
fn a_change_too_large_to_keep_parsed_is_not_parsed_again() {
    let long_line = "a".repeat(450_000);
    let texts =
        ["a", "b", "c", "d", "e"].map(|it| (format!("{it}.lua"), format!("--{it}{long_line}\n")));
    let repo = Sandbox::repo(&texts.each_ref().map(|(path, text)| (&**path, &**text)));
    for (path, text) in &texts {
        repo.write(path, format!("{text}print()\n"));
    }
    let mut parses = parses_of_each_brief(&repo);
    assert_eq!(parses(), 10);
    repo.write("f.lua", "print()\n");
    assert_eq!(parses(), 1);
}

/// Each call asks one process for the brief, and counts the texts that it parsed for that.
fn parses_of_each_brief(repo: &Sandbox) -> impl FnMut() -> usize {
    let log = repo.home.join("log");
    let mut agent = Agent::connect_to(repo, repo.command("mcp").env("REVIEW_SUMMARY_LOG", &log));
    let mut so_far = 0;
    move || {
        agent.call("get_brief", serde_json::json!({})).unwrap();
        let entries = std::fs::read_to_string(&log).unwrap();
        let earlier = std::mem::replace(&mut so_far, entries.matches("parse{").count());
        so_far - earlier
    }
}

#[test]
fn what_is_lost_after_it_was_read_is_unsettled_and_named_by_an_accept() {
    let test = |name: &str, value| format!("def test_{name}():\n    assert {name}() == {value}\n");
    let repo = Sandbox::repo(&[("test_a.py", &test("old", 1))]);
    repo.write("test_a.py", test("old", 2) + &test("new", 3));
    repo.run("reviewed .");
    repo.write("test_a.py", test("old", 2));
    assert_eq!(pick(&repo.json("brief")["alerts"], "unread"), ["true"]);
    let said = warnings(&repo, "submit --verdict accept");
    assert!(said.contains("`test_new` was removed"), "{said}");
}

#[test]
fn methods_of_one_name_are_told_apart() {
    let method = |owner, value| format!("func (x {owner}) Close() int {{ return {value} }}\n");
    let text = |value| format!("package a\n{}{}", method("A", value), method("*B", value));
    let repo = Sandbox::repo(&[("a.go", &text(1))]);
    repo.write("a.go", text(2));
    let outline = &repo.json("brief")["files"][0]["definitions"];
    assert_eq!(
        pick(outline, "name within note"),
        ["Close A in A", "Close B in B"]
    );
}
