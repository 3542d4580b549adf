//! Which files are tests, by their paths.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

use crate::model::RelPath;

const PROSE: &[&str] = &["md", "mdx", "rst", "adoc", "org"];

/// Only code is a test by its name: `tests.yaml` is a workflow, and `api-spec.json` a schema.
const DATA: &[&str] = &[
    "cfg", "csv", "gif", "ico", "ini", "jpeg", "jpg", "json", "jsonl", "pdf", "png", "svg", "toml",
    "tsv", "txt", "webp", "xml", "yaml", "yml",
];

/// Whether a file is a test, or a helper or data of tests.
pub fn is_test_file(path: &RelPath) -> bool {
    static FOLDERS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(^|/) (tests? | __tests__ | __snapshots__ | e2e | testdata | fixtures | [^/]*Tests?) /",
        )
    });
    static NAMES: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(^|/) (test_[^/]* | tests? | conftest) \.[^/.]+ $
            | ([._-](unittest|tests?|spec) | [A-Za-z0-9]Tests? | [a-z]IT) \.[^/.]+ $
            | (^|/) specs? / .* \.(rb|lua|cr|sh|coffee|[cm]?[jt]sx?) $
            | \.bats $",
        )
    });
    let extension = path.extension().unwrap_or_default();
    let is_named_so = || !DATA.contains(&extension) && NAMES.is_match(path.as_str());
    !PROSE.contains(&extension) && (FOLDERS.is_match(path.as_str()) || is_named_so())
}

fn pattern(source: &str) -> Regex {
    let built = RegexBuilder::new(source).ignore_whitespace(true).build();
    built.expect("it is well formed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_or_a_name_makes_a_test() {
        for (expected, paths) in [
            (true, "a_unittest.cc NetIT.java"),
            (
                true,
                "tests/a.json a_test.go ui/a.spec.ts src/ATest.java test_a.py conftest.py",
            ),
            (
                true,
                "app/src/androidTest/A.kt A.Tests/Helper.cs spec/support/a.rb src/a/tests.rs",
            ),
            (
                false,
                "src/latest.rs src/Contest.java tests/README.md spec/openapi.yaml",
            ),
            (
                false,
                ".github/workflows/tests.yaml api-spec.json requirements-test.txt",
            ),
        ] {
            for path in paths.split(' ') {
                assert_eq!(
                    is_test_file(&RelPath::new(path).unwrap()),
                    expected,
                    "{path}"
                );
            }
        }
    }
}
