//! The cases are in `frameworks.txt`.

use super::*;

#[test]
fn tests_and_stubs_are_found_in_each_language() {
    for case in include_str!("frameworks.txt").split("\n=== ").skip(1) {
        let (path, rest) = case.split_once('\n').unwrap();
        let (text, expected) = rest.split_once("---").unwrap();
        check(path, text, expected.trim());
    }
}

fn check(path: &str, text: &str, expected: &str) {
    let syntax = parsed(path, text);
    let mut found = Vec::new();
    for test in syntax.tests(&RelPath::new(path).unwrap()) {
        let (group, name) = (test.group.join("/"), test.name);
        let rows = &syntax.definitions()[test.definition].rows;
        let mut line = format!("{group}/{name} {}-{}", rows.start + 1, rows.end);
        if !test.is_collected {
            line += " uncollected";
        }
        for mark in test.marks {
            let kind: &str = mark.kind.into();
            line += &format!(" {kind}@{}", mark.span.rows.start + 1);
        }
        found.push(line);
        for assertion in test.assertions {
            found.push(format!("  {}", &text[assertion.range]));
        }
    }
    found.extend(syntax.stubs().map(|it| format!("stub {}", it.name)));
    assert_eq!(found.join("\n"), expected, "{path}");
}
