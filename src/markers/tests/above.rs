//! Markers that are about other lines than the one above them.

use super::{draft, language, read};
use crate::markers::insert;

const TABLE: &str =
    "| Format | Size |\n| --- | --- |\n| CSV export | 1 |\n| JSON | 2 |\n| XML | 3 |\n";
const CODE: &str = "start();\nif (late) {\n  retry();\n}\nend();\n";

fn mark(file: &str, text: &str, lines: &str) -> String {
    let about = lines.parse().unwrap();
    let draft = draft("a", "x");
    let (new, _) = insert(text.as_bytes(), language(file, text), about, &draft).unwrap();
    String::from_utf8(new).unwrap()
}

#[track_caller]
fn check(file: &str, text: &str, expected: &[&str]) {
    let markers = read(file, text);
    let subjects = markers.iter().map(|it| it.subject.unwrap().to_string());
    assert_eq!(Vec::from_iter(subjects), expected, "in\n{text}");
}

#[test]
fn a_row_or_a_range_is_named_and_one_line_is_not() {
    for (file, text, lines, head) in [
        ("a.md", TABLE, "3", r#"(@a, above=3 "CSV export 1"):"#),
        ("a.md", TABLE, "3-4", r#"(@a, above=2-3 "CSV export 1"):"#),
        ("a.md", TABLE, "2", "(@a, above=4):"),
        ("a.md", TABLE, "5", "(@a):"),
        ("a.md", "```\none\n```\n", "2", r#"(@a, above=2 "one"):"#),
        ("a.js", CODE, "2-4", r#"(@a, above=1-3 "if late"):"#),
        ("a.js", CODE, "3", "(@a):"),
        ("a.ml", "f \"*)\"\ng\n", "1-2", r#"(@a, above=1-2 "f"):"#),
    ] {
        let marked = mark(file, text, lines);
        assert!(marked.contains(head), "{marked}");
        check(file, &marked, &[lines]);
    }
}

#[test]
fn other_markers_do_not_shift_it() {
    let table = mark("a.md", &mark("a.md", TABLE, "3"), "4");
    check("a.md", &table, &["3", "4"]);
    let code = mark("a.js", &mark("a.js", CODE, "2-4"), "3");
    check("a.js", &code, &["3", "2-5"]);
}

#[test]
fn its_words_follow_an_edit_and_without_them_it_counts() {
    let table = mark("a.md", TABLE, "3");
    check(
        "a.md",
        &table.replace("| XML", "| YAML | 4 |\n| XML"),
        &["3"],
    );
    check("a.md", &table.replace("| JSON | 2 |\n", ""), &["3"]);
    check("a.md", &table.replace("| CSV export", "| TSV"), &["3"]);

    let edited = table
        .replace("export | 1", "export | 9")
        .replace("| XML", "| A |\n| XML");
    check("a.md", &edited, &["3"]);
    assert!(read("a.md", &edited)[0].is_subject_sure);
    assert!(!read("a.md", &table.replace("| CSV export | 1 |\n", ""))[0].is_subject_sure);

    let code = mark("a.js", CODE, "2-4");
    check(
        "a.js",
        &code.replace("  retry", "  wait();\n  retry"),
        &["2-5"],
    );
}

#[test]
fn a_count_that_leads_nowhere_does_no_harm() {
    for (attribute, subject) in [
        ("above=2", "1"),
        ("ABOVE = 1-2", "1-2"),
        ("above=4000000000", "1"),
        ("above=0", "2"),
        ("above=2-1", "2"),
        ("above=soon", "2"),
    ] {
        let text = format!("a\nb\n# REVIEW(@a, {attribute}): x\n");
        check("a.py", &text, &[subject]);
    }
}
