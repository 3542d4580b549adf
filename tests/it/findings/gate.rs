//! What a later report does to `check`.

use super::*;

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
