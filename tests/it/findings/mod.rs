//! Importing other tools' reports.

mod fixes;
mod gate;

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::*;

const CODE: &str = "import os\nimport sys\n\nprint(sys.argv == None)\n";

fn project() -> Sandbox {
    Sandbox::repo(&[("src/a b.py", CODE), ("old.py", CODE)])
}

fn import(repo: &Sandbox, report: &Value, flags: &str) -> String {
    repo.write("../report.json", report.to_string());
    repo.run(&format!("import ../report.json {flags}"))
}

fn sarif(results: Value) -> Value {
    let run = json!({ "tool": { "driver": { "name": "lint" } }, "results": results });
    json!({ "version": "2.1.0", "runs": [run] })
}

fn result(text: &str, uri: &str, line: u32) -> Value {
    let place = json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": line } });
    json!({ "message": { "text": text }, "locations": [{ "physicalLocation": place }] })
}

fn with(mut object: Value, more: Value) -> Value {
    let more = more.as_object().unwrap().clone();
    object.as_object_mut().unwrap().extend(more);
    object
}

fn replacing(uri: &str, replacements: Value) -> Value {
    let change = json!({ "artifactLocation": { "uri": uri }, "replacements": replacements });
    json!({ "fixes": [{ "artifactChanges": [change] }] })
}

#[test]
fn a_result_becomes_an_annotation_by_its_tool() {
    let repo = project();
    let absolute = format!("file://{}/src/a%20b.py", repo.root.display());
    let whole_file = json!([{ "physicalLocation": { "artifactLocation": { "uri": "old.py" } } }]);
    let report = sarif(json!([
        with(result("unused", &absolute, 1), json!({ "ruleId": "U1", "level": "error" })),
        with(result("odd", "src/a%20b.py", 4), json!({ "level": "note" })),
        { "message": { "text": "long" }, "locations": whole_file },
        { "message": { "text": "no tests" }, "kind": "review" },
    ]));
    assert_eq!(import(&repo, &report, ""), "Imported 4 findings.");
    assert_eq!(
        repo.listed("path line author severity text"),
        [
            "null null lint Info no tests",
            "old.py null lint Minor long",
            "src/a b.py 1 lint Major U1: unused",
            "src/a b.py 4 lint Info odd",
        ]
    );
    assert_eq!(repo.json("list")[2]["origin"]["kind"], "finding");
    let prompt = repo.run("summary --format prompt");
    assert!(prompt.contains("outside data from `lint`"), "{prompt}");
    assert_eq!(repo.output("check").status.code(), Some(1));
}

#[test]
fn what_a_result_leaves_to_its_rule_and_its_run_is_found_there() {
    let repo = project();
    let rule = json!({
        "id": "S1",
        "defaultConfiguration": { "level": "error" },
        "messageStrings": { "usual": { "text": "{1} {{{0}}}" } },
        "properties": { "tags": ["security"] },
    });
    let place = json!({
        "artifactLocation": { "index": 0 },
        "region": { "charOffset": 10, "charLength": 11 },
    });
    let run = json!({
        "tool": { "driver": { "name": "scan", "rules": [rule] } },
        "originalUriBaseIds": {
            "SRC": { "uri": "src/", "uriBaseId": "TOP" },
            "TOP": { "uri": "file:///another/machine/" },
        },
        "artifacts": [{ "location": { "uri": "a%20b.py", "uriBaseId": "SRC" } }],
        "results": [{
            "ruleIndex": 0,
            "message": { "id": "usual", "arguments": ["{1}", "tainted"] },
            "locations": [{ "physicalLocation": place }],
        }],
    });
    import(&repo, &json!({ "runs": [run] }), "");
    assert_eq!(
        repo.listed("path line end_line category severity text"),
        ["src/a b.py 2 2 Security Major S1: tainted {{1}}"]
    );
}

#[test]
fn it_says_how_many_were_left_out_and_why() {
    let repo = project();
    repo.replace("src/a b.py", "None", "[]");
    let on_change = || result("kept", "src/a b.py", 4);
    let report = sarif(json!([
        with(
            on_change(),
            json!({ "suppressions": [{ "status": "rejected" }] })
        ),
        with(
            on_change(),
            json!({ "suppressions": [{ "kind": "inSource" }] })
        ),
        with(on_change(), json!({ "kind": "pass" })),
        with(on_change(), json!({ "baselineState": "absent" })),
        result("same file", "src/a b.py", 1),
        result("other file", "old.py", 4),
        result("missing", "gone.py", 1),
        result("outside", "../.gitconfig", 1),
        result("stale", "old.py", 40),
    ]));
    assert_eq!(
        import(&repo, &report, "--changed-lines"),
        "Imported 1 finding.\n\
         Left out 8: 1 suppressed, 1 passing or not applicable, 1 gone since the tool's baseline, \
         2 off the changed lines, 2 in a file that is not in this workspace, \
         1 past the end of the file."
    );
    assert!(import(&repo, &report, "").starts_with("Imported 2 findings."));
}

#[test]
fn a_fix_of_one_range_is_a_suggestion_that_applies() {
    let repo = project();
    let region = json!({ "startLine": 4, "startColumn": 16, "endColumn": 18 });
    let edit = json!({ "deletedRegion": region, "insertedContent": { "text": "is" } });
    let finding = |text| result(text, "old.py", 4);
    let report = sarif(json!([
        with(finding("one"), replacing("old.py", json!([edit]))),
        with(finding("two"), replacing("old.py", json!([edit, edit]))),
        with(finding("elsewhere"), replacing("src/a b.py", json!([edit]))),
    ]));
    assert_eq!(
        import(&repo, &report, ""),
        "Imported 3 findings, 1 with a suggestion."
    );
    let rows = repo.listed("id text");
    let row = rows.iter().find(|row| row.contains("suggestion")).unwrap();
    repo.run(&format!("apply {}", row.split(' ').next().unwrap()));
    assert_eq!(repo.read("old.py"), CODE.replace("==", "is"));
}

#[test]
fn importing_again_adds_nothing_even_after_the_code_has_moved() {
    let repo = project();
    let run = |lines: [u32; 2]| {
        let at = |line| result(&format!("bad at {line}"), "old.py", line);
        sarif(json!(lines.map(at)))
    };
    let nothing = "Imported 0 findings.\nLeft out 2: 2 already in the review.";
    import(&repo, &run([1, 4]), "");
    repo.run(&format!("resolve {}", repo.listed("id")[0]));
    assert_eq!(import(&repo, &run([1, 4]), ""), nothing);

    repo.write("old.py", format!("# one\n{CODE}"));
    assert_eq!(import(&repo, &run([2, 5]), ""), nothing);
    repo.write("old.py", format!("# one\n# two\n{CODE}"));
    assert_eq!(import(&repo, &run([1, 4]), ""), nothing);
    assert_eq!(import(&repo, &run([2, 5]), ""), nothing);

    assert!(import(&repo, &run([4, 6]), "").starts_with("Imported 1 finding."));
    let listed = ["3 resolved", "4 open", "6 open"];
    assert_eq!(repo.listed("line status"), listed);
    repo.run(&format!("delete {}", repo.listed("id")[1]));
    assert_eq!(import(&repo, &run([4, 6]), ""), nothing);
}

#[test]
fn a_fingerprint_knows_a_finding_that_is_worded_anew() {
    let repo = project();
    let run = |text, line, print| {
        let print = json!({ "fingerprints": { "v1": print } });
        sarif(json!([with(result(text, "old.py", line), print)]))
    };
    import(&repo, &run("first words", 1, "abc"), "");
    import(&repo, &run("other words", 2, "abc"), "");
    import(&repo, &run("second", 2, "needs a login"), "");
    import(&repo, &run("third", 4, "needs a login"), "");
    assert_eq!(repo.listed("text"), ["first words", "second", "third"]);
}

#[test]
fn a_snippet_finds_code_that_has_moved_and_its_fix_is_dropped() {
    let repo = project();
    repo.write("old.py", format!("# one\n# two\n{CODE}"));
    let edit = json!([{ "deletedRegion": { "startLine": 2 } }]);
    let mut finding = with(result("unused", "old.py", 2), replacing("old.py", edit));
    finding["locations"][0]["physicalLocation"]["region"]["snippet"] =
        json!({ "text": "import sys" });
    import(&repo, &sarif(json!([finding])), "");
    assert_eq!(repo.listed("line text"), ["4 unused"]);
}

#[test]
fn rdjson_is_read_with_its_defaults_and_its_suggestions() {
    let repo = project();
    let range = json!({ "start": { "line": 1, "column": 8 }, "end": { "line": 1, "column": 10 } });
    let lines = json!({ "start": { "line": 1 }, "end": { "line": 2 } });
    let report = json!({
        "source": { "name": "dog" },
        "severity": "ERROR",
        "diagnostics": [{
            "message": "unused",
            "code": { "value": "U1", "url": "https://example.com/U1" },
            "location": { "path": "a b.py", "range": range },
            "suggestions": [{ "range": lines, "text": "import sys  # ```" }],
        }],
    });
    repo.write("src/report", report.to_string());
    repo.at("src").run("import report");
    assert_eq!(
        repo.listed("line end_line author severity text"),
        ["1 2 dog Major U1: unused\n\n````suggestion\nimport sys  # ```\n````"]
    );
    let origin = &repo.json("list")[0]["origin"];
    assert_eq!(origin["url"], "https://example.com/U1");
}

#[test]
fn rdjsonl_is_read_from_stdin() {
    let repo = project();
    let line = |text, severity: Value| {
        let location = json!({ "path": "old.py", "range": { "start": { "line": 2 } } });
        json!({ "message": text, "location": location, "severity": severity })
    };
    let lines = format!("{}\n\n{}\n", line("a", json!("INFO")), line("b", json!(1)));
    let mut command = repo.command("import -");
    let command = command.stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    let stdin = child.stdin.take();
    stdin.unwrap().write_all(lines.as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    let mut listed = repo.listed("text line author severity");
    listed.sort();
    assert_eq!(listed, ["a 2 linter Info", "b 2 linter Major"]);
}

#[test]
fn a_bad_report_imports_nothing_and_says_where_it_is_bad() {
    let repo = project();
    let many: Vec<_> = (0..10_001).map(|_| result("x", "old.py", 1)).collect();
    for (report, reason) in [
        (
            sarif(json!([result("good", "old.py", 1), {}])).to_string(),
            "runs[0]: results[1]: it has no message",
        ),
        (r#"{"version":"1.0.0","runs":[]}"#.into(), "only 2.1"),
        (r#"{"diagnostics":[{}]}"#.into(), "diagnostics[0]"),
        ("{\"message\":\"good\"}\n{\"mess".into(), "entry 2"),
        (sarif(json!(many)).to_string(), "over the limit of 10000"),
        (r#"{"version":"2.1.0","runs":[{"res"#.into(), "is cut off"),
        (r#"{"version":"2.1.0","runs":[,]}"#.into(), "not valid JSON"),
        (r#"{"version":"2.1.0"}"#.into(), "has no `runs`"),
        ("\n".into(), "the input is empty"),
        ("old.py:1: plain text".into(), "SARIF, rdjson or rdjsonl"),
    ] {
        repo.write("../report", report);
        repo.refuses("import ../report", reason);
    }
    assert_eq!(import(&repo, &sarif(json!([])), ""), "Imported 0 findings.");
    assert!(!repo.store().exists());
}

#[test]
fn a_report_of_very_many_values_is_refused_in_little_memory() {
    let repo = project();
    let many = "{},".repeat(2 << 20) + "{}";
    for shape in [
        r#"{"runs":[{"results":[MANY]}]}"#,
        r#"{"runs":[{"tool":[MANY]}]}"#,
        r#"{"diagnostics":[MANY]}"#,
        r#"{"version":1,"comments":[MANY],"scores":[]}"#,
    ] {
        repo.write("../report", shape.replace("MANY", &many));
        let capped = "ulimit -d 100000; exec \"$0\" import ../report";
        let mut command = repo.program("sh");
        let output = command.args(["-c", capped, BINARY]).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.contains("over the limit"), "{shape}: {error}");
    }
}

#[test]
fn a_tool_that_failed_is_not_taken_for_one_that_found_nothing() {
    let repo = project();
    repo.write("../report", sarif(Value::Null).to_string());
    let warning = String::from_utf8(repo.output("import ../report").stderr).unwrap();
    assert!(warning.contains("lint did not finish"), "{warning}");
}

#[test]
fn a_report_from_windows_is_read() {
    let repo = project();
    let line = json!({ "message": "odd", "location": { "path": ".\\src\\a b.py" } });
    let units = format!("\u{feff}{line}\r\n");
    let bytes = Vec::from_iter(units.encode_utf16().flat_map(u16::to_le_bytes));
    repo.write("../report", bytes);
    repo.run("import ../report");
    assert_eq!(repo.listed("path text"), ["src/a b.py odd"]);
}

#[test]
fn a_tool_is_the_same_in_either_format_however_it_spells_its_name() {
    let repo = project();
    import(&repo, &sarif(json!([result("odd", "old.py", 2)])), "");
    let location = json!({ "path": "old.py", "range": { "start": { "line": 2 } } });
    let again = json!({ "source": { "name": "Lint" }, "message": "odd", "location": location });
    assert!(import(&repo, &again, "").contains("1 already in the review"));
}
