//! How well tests cover a file: measured, from an lcov report, or else estimated from what its
//! tests name.

use std::collections::BTreeSet;

use super::index::MAX_FILE;
use crate::coverage::Located;
use crate::model::{RelPath, words};
use crate::syntax::{self, DefinitionKind};
use crate::triage::tree::Tree;

words! {
    Coverage in "lowercase" { Covered, Partial, None }

    /// What a coverage was worked out from.
    Basis in "lowercase" { Lcov, Tests }
}

/// Grades by the share of the file's public functions that its tests name. Any test at all makes it
/// partial.
pub fn by_tests(path: &RelPath, text: &str, tests: &[RelPath], tree: Tree) -> Coverage {
    if tests.is_empty() {
        return Coverage::None;
    }
    let (code, own_tests) = text.split_once("#[cfg(test)]").unwrap_or((text, ""));
    let others: Vec<_> = tests
        .iter()
        .filter(|&test| test != path)
        .filter_map(|test| tree.read(test, MAX_FILE).ok()?)
        .collect();
    let texts = others.iter().map(String::as_str).chain([own_tests]);
    let named: BTreeSet<_> = texts
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect();
    let functions = public_functions(path, text, code.len());
    let tested = functions
        .iter()
        .filter(|name| named.contains(name.as_str()))
        .count();
    match grade(tested, functions.len()) {
        Coverage::None => Coverage::Partial,
        better => better,
    }
}

/// Those that start before the byte `end`. A text that is not parsed has none.
fn public_functions(path: &RelPath, text: &str, end: usize) -> Vec<String> {
    let Ok(syntax) = syntax::parse(path, text.as_bytes()) else {
        return Vec::new();
    };
    let definitions = syntax.definitions().iter();
    definitions
        .filter(|it| it.kind == DefinitionKind::Function && !it.is_private && it.range.start < end)
        .map(|it| it.name.clone())
        .collect()
}

pub fn by_report(report: &Located, path: &RelPath, line_count: usize) -> Coverage {
    let Some(lines) = report.files.get(path) else {
        return Coverage::None;
    };
    let rows = Vec::from_iter(lines.by_row(line_count).into_iter().flatten());
    grade(rows.iter().filter(|&&ran| ran).count(), rows.len())
}

/// Four fifths make a file covered.
fn grade(reached: usize, all: usize) -> Coverage {
    match reached {
        0 => Coverage::None,
        _ if 5 * reached >= 4 * all => Coverage::Covered,
        _ => Coverage::Partial,
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::coverage::Report;

    #[test]
    fn an_lcov_report_grades_by_the_lines_that_ran_in_any_of_its_records() {
        let report = "\u{feff}SF:./a.py\r\nDA:1,1\r\nDA:2,0\r\nend_of_record\r\n\
                      SF:a.py\nDA:1,0\nDA:2,7\nend_of_record\n\
                      SF:/ci/app/src/b.py\nDA:1,1,abc\nDA:2,0\nend_of_record\n\
                      SF:c.py\nDA:1,0\nend_of_record";
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        let paths = ["a.py", "src/b.py", "c.py", "d.py"];
        fs::create_dir(root.join("src")).unwrap();
        for path in paths {
            fs::write(root.join(path), "").unwrap();
        }
        fs::write(root.join("lcov.info"), report).unwrap();
        let lcov = Report::read(&root.join("lcov.info")).unwrap();
        let lcov = lcov.locate(&root, &[]);
        let grades = paths.map(|path| by_report(&lcov, &RelPath::new(path).unwrap(), 2));
        assert_eq!(
            grades,
            [
                Coverage::Covered,
                Coverage::Partial,
                Coverage::None,
                Coverage::None
            ]
        );
    }
}
