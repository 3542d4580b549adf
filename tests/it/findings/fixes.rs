//! A fix is kept only where it is sure what its tool meant.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::*;

fn on_first_line(start: usize, end: usize) -> Value {
    json!({ "startLine": 1, "startColumn": start, "endLine": 1, "endColumn": end })
}

fn sarif_fix(tool: &str, path: &str, region: Value, text: &str) -> Value {
    let edit = json!({ "deletedRegion": region, "insertedContent": { "text": text } });
    let mut finding = with(result("bad", path, 1), replacing(path, json!([edit])));
    finding["locations"][0]["physicalLocation"]["region"] = region;
    let mut report = sarif(json!([finding]));
    report["runs"][0]["tool"]["driver"]["name"] = tool.into();
    report
}

fn rdjson_fix(tool: &str, start: usize, end: usize, text: &str) -> Value {
    let at = |column| json!({ "line": 1, "column": column });
    let range = json!({ "start": at(start), "end": at(end) });
    json!({
        "source": { "name": tool },
        "message": "bad",
        "location": { "path": "a.py", "range": range },
        "suggestions": [{ "range": range, "text": text }],
    })
}

/// What `a.py` becomes. `None` if the finding has no suggestion.
fn applied(code: &str, report: &Value) -> Option<String> {
    let repo = Sandbox::repo(&[("a.py", code)]);
    let said = import(&repo, report, "");
    assert!(said.starts_with("Imported 1 finding"), "{said}");
    said.contains("with a suggestion").then(|| {
        repo.run(&format!("apply {}", repo.listed("id")[0]));
        repo.read("a.py")
    })
}

#[test]
fn each_known_tool_is_read_in_its_own_way() {
    let code = "    say('é😀', old)\n";
    let in_sarif =
        |tool, start, text| sarif_fix(tool, "a.py", on_first_line(start, start + 3), text);
    for report in [
        in_sarif("ruff", 15, "new"),
        in_sarif("Semgrep OSS", 19, "    say('é😀', new)"),
        rdjson_fix("ruff", 15, 18, "new"),
        rdjson_fix("Biome", 15, 18, "new"),
        rdjson_fix("eslint", 19, 22, "new"),
    ] {
        let expected = code.replace("old", "new");
        assert_eq!(applied(code, &report), Some(expected), "{report}");
    }
}

#[test]
fn another_tools_fix_is_kept_only_if_it_has_one_reading() {
    let code = "    old('é', old)\n";
    let in_sarif = |start, text| sarif_fix("lint", "a.py", on_first_line(start, start + 3), text);
    let mut stated = in_sarif(14, "new");
    stated["runs"][0]["columnKind"] = "unicodeCodePoints".into();
    for (report, expected) in [
        (in_sarif(5, "new"), Some("    new('é', old)\n")),
        (stated, Some("    old('é', new)\n")),
        (in_sarif(14, "new"), None),
        (rdjson_fix("lint", 14, 17, "new"), None),
        (in_sarif(5, "    new('é', old)"), None),
    ] {
        assert_eq!(applied(code, &report).as_deref(), expected, "{report}");
    }
}

#[test]
fn a_finding_in_a_notebook_is_on_the_file_and_has_no_fix() {
    let repo = Sandbox::repo(&[("a.ipynb", "{\n \"cells\": []\n}\n")]);
    let region = json!({ "startLine": 1, "startColumn": 1, "endLine": 2, "endColumn": 1 });
    import(&repo, &sarif_fix("ruff", "a.ipynb", region, ""), "");
    assert_eq!(repo.listed("path line text"), ["a.ipynb null bad"]);
}

#[test]
fn a_report_that_is_older_than_the_file_gives_no_fix() {
    let report = sarif_fix("ruff", "a.py", on_first_line(1, 10), "");
    for is_redirected in [false, true] {
        let repo = Sandbox::repo(&[("a.py", "import re\n")]);
        repo.write("../report", report.to_string());
        let file = File::open(repo.root.join("../report")).unwrap();
        let earlier = SystemTime::now() - Duration::from_secs(60);
        file.set_modified(earlier).unwrap();
        let output = match is_redirected {
            true => repo.command("import -").stdin(file).output().unwrap(),
            false => repo.output("import ../report"),
        };
        let warning = String::from_utf8(output.stderr).unwrap();
        assert!(
            warning.contains("a.py is newer than the report"),
            "{warning}"
        );
        assert_eq!(repo.listed("text"), ["bad"]);
    }
}

#[test]
fn a_copy_of_an_old_report_gives_no_fix_where_it_shows_its_age() {
    let report = sarif_fix("ruff", "a.py", on_first_line(1, 10), "");
    assert_eq!(applied("import os\n", &report).as_deref(), Some("\n"));
    assert_eq!(applied("import json\n", &report), None);

    let mut dated = report.clone();
    dated["runs"][0]["invocations"] = json!([{ "endTimeUtc": "2020-01-01T00:00:00Z" }]);
    assert_eq!(applied("import re\n", &dated), None);

    let mut region = on_first_line(1, 5);
    region["snippet"] = json!({ "text": "f(1)" });
    let quoted = sarif_fix("lint", "a.py", region, "g(1)");
    assert_eq!(
        applied("f(1) + 2\n", &quoted).as_deref(),
        Some("g(1) + 2\n")
    );
    assert_eq!(applied("20 + f(1)\n", &quoted), None);
}

#[test]
fn one_finding_that_no_longer_fits_its_file_dates_the_others() {
    let fix = sarif_fix("ruff", "a.py", on_first_line(1, 10), "");
    for (region, has_fix) in [
        (json!({ "startLine": 2, "startColumn": 3 }), true),
        (json!({ "startLine": 2, "startColumn": 30 }), false),
        (json!({ "startLine": 9 }), false),
        (
            json!({ "startLine": 1, "snippet": { "text": "f(1)" } }),
            false,
        ),
    ] {
        let repo = Sandbox::repo(&[("a.py", "import re\nf(1)\n")]);
        let mut other = result("worse", "a.py", 1);
        other["locations"][0]["physicalLocation"]["region"] = region;
        let mut report = fix.clone();
        report["runs"][0]["results"] = json!([fix["runs"][0]["results"][0], other]);
        let said = import(&repo, &report, "");
        assert_eq!(said.contains("with a suggestion"), has_fix, "{other}");
    }
}

#[test]
fn a_file_that_was_moved_into_place_is_newer_than_the_report() {
    let repo = Sandbox::repo(&[("a.py", "import os\n"), ("b.py", "import re\n")]);
    let report = sarif_fix("ruff", "a.py", on_first_line(1, 10), "");
    repo.write("../report", report.to_string());
    for (path, age) in [("b.py", 120), ("../report", 60)] {
        let file = File::open(repo.root.join(path)).unwrap();
        let earlier = SystemTime::now() - Duration::from_secs(age);
        file.set_modified(earlier).unwrap();
    }
    repo.git("mv -f b.py a.py");
    assert_eq!(repo.run("import ../report"), "Imported 1 finding.");
}

#[test]
fn a_formatters_change_needs_no_message() {
    let range = json!({ "start": { "line": 1 }, "end": { "line": 1 } });
    let report = json!({ "diagnostics": [{
        "location": { "path": "a.py", "range": range },
        "suggestions": [{ "range": range, "text": "x = 1" }],
    }] });
    assert_eq!(applied("x=1\n", &report).as_deref(), Some("x = 1\n"));
}
