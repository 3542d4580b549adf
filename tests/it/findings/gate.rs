//! What a later report does to `check`.

use super::*;

fn passes(repo: &Sandbox) -> bool {
    repo.output("check").status.success()
}

fn at_level(level: &str, line: u32) -> Value {
    let finding = result("bad", "old.py", line);
    sarif(json!([with(finding, json!({ "level": level }))]))
}

/// A project with an error on line 4, and the finding's id.
fn reported() -> (Sandbox, String) {
    let repo = project();
    import(&repo, &at_level("error", 4), "");
    let id = repo.listed("id").remove(0);
    (repo, id)
}

#[test]
fn a_finding_that_was_fixed_and_comes_back_is_reopened() {
    let edited = CODE.replace("==", "is");
    let deleted = CODE.replace("print(sys.argv == None)\n", "");
    for (fixed, above) in [(&edited, ""), (&deleted, ""), (&edited, "# one\n")] {
        let (repo, id) = reported();
        repo.write("old.py", fixed);
        repo.run(&format!("resolve {id}"));
        import(&repo, &at_level("error", 4), "");
        assert!(passes(&repo), "the old report is no news");

        repo.write("old.py", format!("{above}{CODE}"));
        let report = at_level("error", 4 + above.lines().count() as u32);
        let said = import(&repo, &report, "");
        assert_eq!(said, "Imported 0 findings.\nReopened 1 finding.");
        assert_eq!(repo.listed("id status"), [format!("{id} open")]);
        assert!(!passes(&repo));

        repo.run(&format!("resolve {id}"));
        import(&repo, &report, "");
        assert!(passes(&repo), "this time it was dismissed");
    }
}

#[test]
fn a_fix_on_other_lines_is_known_by_the_answer_or_by_a_clean_run() {
    for is_answered in [true, false] {
        let (repo, id) = reported();
        repo.replace("old.py", "import os", "import re");
        match is_answered {
            true => repo.run(&format!("reply {id} -m done --addressed")),
            false => import(&repo, &sarif(json!([])), ""),
        };
        repo.run(&format!("resolve {id}"));
        repo.write("old.py", CODE);
        import(&repo, &at_level("error", 4), "");
        assert!(!passes(&repo));
    }
}

#[test]
fn a_finding_that_was_dismissed_stays_dismissed() {
    let (repo, id) = reported();
    repo.write("old.py", format!("# one\n{}", CODE.replace("argv", "path")));
    import(&repo, &at_level("error", 5), "");
    repo.run(&format!("resolve {id}"));
    import(&repo, &at_level("error", 5), "");
    repo.write("old.py", CODE);
    import(&repo, &at_level("error", 4), "");
    // A run on other files does not have it, and that is no fix.
    import(&repo, &sarif(json!([])), "");
    import(&repo, &at_level("error", 4), "");
    assert_eq!(repo.listed("status"), ["resolved"]);
}

#[test]
fn a_note_that_becomes_an_error_is_raised_once() {
    let repo = project();
    import(&repo, &at_level("note", 4), "");
    assert!(passes(&repo));
    let said = import(&repo, &at_level("error", 4), "");
    assert_eq!(
        said,
        "Imported 0 findings.\nRaised the severity of 1 finding."
    );
    import(&repo, &at_level("note", 4), "");
    assert!(!passes(&repo));

    repo.run(&format!("edit {} --severity info", repo.listed("id")[0]));
    import(&repo, &at_level("error", 4), "");
    assert_eq!(repo.listed("severity"), ["Info"]);
}

#[test]
fn an_errors_level_is_found_wherever_sarif_may_keep_it() {
    let rule = |id, level| json!({ "id": id, "defaultConfiguration": { "level": level } });
    let raised =
        |descriptor| json!({ "descriptor": descriptor, "configuration": { "level": "error" } });
    let finding = |text, more| with(result(text, "old.py", 1), more);
    let in_extension = |component| json!({ "rule": { "index": 0, "toolComponent": component } });
    let in_invocation =
        |id, index| json!({ "ruleId": id, "provenance": { "invocationIndex": index } });
    let run = json!({
        "tool": {
            "driver": { "name": "lint", "rules": [rule("A", "note"), rule("B", "note")] },
            "extensions": [{
                "name": "pack",
                "guid": "AB-12",
                "rules": [with(rule("X", "error"), json!({ "guid": "cd-34" }))],
            }],
        },
        "invocations": [
            { "ruleConfigurationOverrides": [raised(json!({ "index": 0 })), raised(json!({ "id": "C" }))] },
            {},
        ],
        "results": [
            finding("overridden", in_invocation("A", 0)),
            finding("unlisted", json!({ "ruleId": "C" })),
            finding("by guid", in_extension(json!({ "guid": "ab-12" }))),
            finding("by name", in_extension(json!({ "name": "pack" }))),
            finding("by its own guid", json!({ "rule": { "guid": "cd-34" } })),
            finding("by id", json!({ "ruleId": "X/part" })),
            finding("other invocation", in_invocation("A", 1)),
            finding("other rule", in_invocation("B", 0)),
        ],
    });
    let repo = project();
    import(&repo, &json!({ "runs": [run] }), "");
    let listed = repo.listed("severity text");
    assert_eq!(listed.len(), 8);
    for row in listed {
        assert_eq!(row.starts_with("Major"), !row.contains("other"), "{row}");
    }
}

#[test]
fn a_finding_that_was_dismissed_before_an_accept_stays_so_unless_it_gets_worse() {
    let repo = project();
    import(&repo, &at_level("warning", 4), "");
    repo.run(&format!("resolve {}", repo.listed("id")[0]));
    repo.run("submit --verdict accept");
    import(&repo, &at_level("warning", 4), "");
    assert_eq!(repo.listed("id"), [""; 0]);
    import(&repo, &at_level("error", 4), "");
    assert!(!passes(&repo));
}
