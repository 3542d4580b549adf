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

    let mut below = json!({ "startLine": 2, "startColumn": 3, "endColumn": 7 });
    below["snippet"] = json!({ "text": "  f(1)" });
    let moved_up = sarif_fix("lint", "a.py", below, "g(1)");
    assert_eq!(applied("  f(1)\n", &moved_up), None);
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

/// A finding of a published rule. Each range is a line and a column, and then those of its end.
fn ruff(message: &str, range: [usize; 4], replaced: [usize; 4], text: &str) -> Value {
    let at = |line, column| json!({ "line": line, "column": column });
    let span = |[a, b, c, d]: [usize; 4]| json!({ "start": at(a, b), "end": at(c, d) });
    json!({
        "source": { "name": "ruff" },
        "code": { "value": "R1", "url": "https://example.com/R1" },
        "message": message,
        "location": { "path": "a.py", "range": span(range) },
        "suggestions": [{ "range": span(replaced), "text": text }],
    })
}

/// Whether each of `texts` gets a suggestion from the findings, in a report that has no age.
fn suggested(findings: &[&Value], texts: &[&str]) -> Vec<bool> {
    let paths = Vec::from_iter((0..texts.len()).map(|index| format!("{index}.py")));
    let (repo, mut diagnostics) = (Sandbox::repo(&[("a.py", "")]), Vec::new());
    for (path, text) in paths.iter().zip(texts) {
        repo.write(path, text);
        for mut finding in findings.iter().copied().cloned() {
            finding["location"]["path"] = path.as_str().into();
            diagnostics.push(finding);
        }
    }
    import(&repo, &json!({ "diagnostics": diagnostics }), "");
    let listed = repo.listed("path text");
    let has_fix = |path| (listed.iter()).any(|it| it.starts_with(path) && it.contains("```"));
    paths.iter().map(has_fix).collect()
}

/// The findings' fixes are kept on the first text, which the tool saw, and on none of the others.
#[track_caller]
fn check_only_first_fits(findings: &[&Value], texts: &[&str]) {
    let expected = Vec::from_iter((0..texts.len()).map(|index| index == 0));
    assert_eq!(suggested(findings, texts), expected, "{texts:?}");
}

#[test]
fn a_linters_fix_is_kept_only_where_the_code_bears_it_out() {
    let unused = ruff("`os` imported but unused", [1, 8, 1, 10], [1, 1, 2, 1], "");
    let texts = ["import os\n", "import re\nimport os\n", "import os, sys\n"];
    check_only_first_fits(&[&unused], &texts);

    let aliased = ruff("`numpy` is unused", [1, 17, 1, 19], [1, 1, 2, 1], "");
    let texts = ["import numpy as np\n", "import scipy as sp\n"];
    check_only_first_fits(&[&aliased], &texts);

    let identity = ruff("Use `==` to compare", [1, 1, 1, 7], [1, 3, 1, 5], "==");
    check_only_first_fits(&[&identity], &["x is 1\n", "x += 1\n", "x is \n"]);

    let single_quotes = ruff("Use double quotes", [1, 5, 1, 9], [1, 5, 1, 9], "\"ab\"");
    let texts = ["x = 'ab'\n", "x = 'cd'\n", "xy = 'ab'\n", "x = f(1)\n"];
    check_only_first_fits(&[&single_quotes], &texts);

    let spaces = ruff("Trailing whitespace", [1, 6, 1, 8], [1, 6, 1, 8], "");
    check_only_first_fits(&[&spaces], &["x = 1  \n", "x = f()\n", "x = -10\n"]);

    let semicolon = ruff("Missing semicolon", [1, 4, 1, 4], [1, 4, 1, 4], ";");
    check_only_first_fits(&[&semicolon], &["f()\n", "f().g()\n"]);

    let mut untried = single_quotes.clone();
    untried["source"]["name"] = "lint".into();
    check_only_first_fits(&[&untried], &["x = 'ab'\n", "x = 'cd'\n"]);

    let mut untried = unused.clone();
    untried["source"]["name"] = "lint".into();
    check_only_first_fits(&[&untried], &["import os\n", "import os, sys\n"]);

    let braces = ruff("Expected {", [1, 8, 1, 12], [1, 8, 1, 12], "{f(b)}");
    check_only_first_fits(&[&braces], &["if (a) f(b)\n", "if (x(a)f(b))\n"]);

    let print = ruff("`print` found", [1, 1, 1, 6], [1, 1, 2, 1], "");
    let texts = ["print(total)\n", "print(\n    total)\n", "store(total)\n"];
    check_only_first_fits(&[&print], &texts);
}

#[test]
fn the_names_of_one_import_account_for_their_fix_together() {
    let unused = |name: &str, column| {
        let message = format!("`typing.{name}` imported but unused");
        ruff(&message, [1, column, 1, column + 3], [1, 1, 2, 1], "")
    };
    let text = "from typing import Any, Set\n";
    let (any, set) = (unused("Any", 20), unused("Set", 25));
    assert_eq!(suggested(&[&any, &set], &[text]), [true]);
    assert_eq!(suggested(&[&any], &[text]), [false]);
}

#[test]
fn a_name_that_is_missing_or_half_a_word_dates_the_files_other_fixes() {
    let unused = ruff("`os` imported but unused", [1, 8, 1, 10], [1, 1, 2, 1], "");
    let semicolon = ruff("Missing semicolon", [2, 4, 2, 4], [2, 4, 2, 4], ";");
    let texts = ["import os\nf()\n", "import re\nf()\n", "import os_2\nf()\n"];
    check_only_first_fits(&[&unused, &semicolon], &texts);
}

#[test]
fn another_tools_fix_is_dropped_where_the_report_points_to_other_lines() {
    let whole_line = |message: &str, text: &str| {
        let range = json!({ "start": { "line": 1 } });
        let suggestion = json!({ "range": range, "text": text });
        json!({ "message": message, "location": { "range": range }, "suggestions": [suggestion] })
    };
    let texts = ["send(user, body)\n", "log(1)\nsend(user, body)\n"];
    let resembling = whole_line("It may hang", "send(user, body, timeout)");
    check_only_first_fits(&[&resembling], &texts);
    check_only_first_fits(&[&whole_line("`send` may hang", "")], &texts);
    let unlike = whole_line("Not yet", "raise NotImplementedError(name)");
    assert_eq!(suggested(&[&unlike], &texts[..1]), [true]);
}

#[test]
fn a_files_length_in_the_report_must_be_its_own() {
    let mut report = sarif_fix("lint", "a.py", on_first_line(1, 2), "y");
    let run = &mut report["runs"][0];
    run["artifacts"] = json!([{ "location": { "uri": "a.py" }, "length": 6 }]);
    run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["index"] = 0.into();
    assert_eq!(applied("x = 1\n", &report).as_deref(), Some("y = 1\n"));
    assert_eq!(applied("z = 2\nx = 1\n", &report), None);
}

#[test]
fn a_linters_fix_undoes_no_edit_within_its_range() {
    let comparison = |new| {
        let message = "Comparison to `None` should be `cond is None`";
        ruff(message, [1, 1, 1, 20], [1, 1, 1, 20], new)
    };
    let texts = [
        "f(a, b + 1) == None\n",
        "f(a, b + 2) == None\n",
        "f(a, c + 1) == None\n",
        "f(a, B + 1) == None\n",
        "f(b, a + 1) == None\n",
        "f(a, b - 1) == None\n",
        "f(a, b + 1) != None\n",
    ];
    check_only_first_fits(&[&comparison("f(a, b + 1) is None")], &texts);

    let message = "Avoid equality comparisons to `True`; use `n < 0:` for truth checks";
    let quoting = ruff(message, [1, 1, 1, 16], [1, 1, 1, 16], "(n < 0)");
    let texts = [
        "(n < 0) == True\n",
        "(n > 0) == True\n",
        "(n < 0) != True\n",
    ];
    check_only_first_fits(&[&quoting], &texts);

    let unused = ruff("`x` is never used", [1, 1, 1, 2], [1, 1, 2, 1], "");
    check_only_first_fits(&[&unused], &["x = 1\n", "x = save()\n", "x.y = 1\n"]);

    let target = ruff("`x` is never used", [1, 3, 1, 4], [1, 3, 1, 7], "");
    check_only_first_fits(&[&target], &["  x = save()\n", "    x = save()\n"]);

    let message = "Test for membership should be `not in`";
    let membership = ruff(message, [1, 5, 1, 13], [1, 1, 1, 13], "x not in a.b");
    check_only_first_fits(&[&membership], &["not x in a.b\n", "not x in b.a\n"]);

    let message = "Use `a != b` instead of `not a == b`";
    let both = ruff(message, [1, 1, 1, 11], [1, 1, 1, 11], "a != b");
    check_only_first_fits(&[&both], &["not a == b\n", "not a >= b\n"]);

    let loose = ruff(
        "Expected '===' and saw '=='.",
        [1, 3, 1, 5],
        [1, 3, 1, 3],
        "=",
    );
    check_only_first_fits(&[&loose], &["a == b\n", "a <= b\n"]);
}

/// Whether a fix is kept for `now`, when the file had been `then` while `record` ran.
fn is_kept_after(report: &Value, then: &str, record: fn(&Sandbox), now: &str) -> bool {
    let repo = Sandbox::repo(&[("a.py", "")]);
    repo.write("a.py", then);
    record(&repo);
    repo.write("a.py", now);
    import(&repo, report, "").contains("with a suggestion")
}

#[test]
fn a_fix_that_fits_an_earlier_text_just_as_well_is_dropped() {
    let print = ruff("`print` found", [1, 1, 1, 6], [1, 1, 2, 1], "");
    let records: [fn(&Sandbox); 4] = [
        Sandbox::commit,
        |repo| _ = repo.git("add a.py"),
        |repo| _ = repo.run("checkpoint"),
        |repo| {
            repo.commit();
            repo.write("a.py", "pass\n");
            repo.commit();
        },
    ];
    for record in records {
        let is_kept = |then| is_kept_after(&print, then, record, "print(total)\nrest()\n");
        assert!(!is_kept("print(draft)\n"));
        assert!(is_kept("print(total)\r\n"));
        assert!(is_kept("store(draft)\n"));
    }
}

#[test]
fn a_models_suggestion_is_kept_unless_it_was_plainly_made_for_an_earlier_text() {
    let is_kept = |message: &str, text: &str| {
        let range = json!({ "start": { "line": 1 } });
        let report = json!({
            "message": message,
            "location": { "path": "a.py", "range": range },
            "suggestions": [{ "range": range, "text": text }],
        });
        is_kept_after(
            &report,
            "send(user)\n",
            Sandbox::commit,
            "send(user, body)\n",
        )
    };
    assert!(is_kept("It needs a timeout", "send(user, body, timeout)"));
    assert!(is_kept("It may hang", "queue.put((user, body))"));
    assert!(is_kept("This leaks", "send(user)"));
    assert!(!is_kept("It needs a timeout", "send(user, timeout)"));
}

#[test]
fn a_partial_clone_keeps_its_fixes_without_the_older_texts() {
    let origin = Sandbox::repo(&[("a.py", "import re\n")]);
    origin.write("a.py", "import os\n");
    origin.commit();
    origin.git("config uploadpack.allowFilter true");
    let url = format!("file://{}", origin.root.display());
    let unused = ruff("`os` imported but unused", [1, 8, 1, 10], [1, 1, 2, 1], "");
    for (folder, filter) in [("../blobless", "blob:none"), ("../treeless", "tree:0")] {
        origin.git(&format!("clone -q --filter={filter} {url} {folder}"));
        let said = import(&origin.at(folder), &unused, "");
        assert_eq!(said, "Imported 1 finding, 1 with a suggestion.");
    }
}
