//! `checks-changed`: what checks the code, or instructs an agent, has changed.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::settings::{self, Entry};
use super::{AlertKind, Cause, Finding, Span, pattern};
use crate::brief::version::{Version, Versions};
use crate::compare::FileDiff;
use crate::model::{ChangeKind, Side};
use crate::syntax::kind_of_settings;

/// The files that have such settings among other things.
const MANIFESTS: &[&str] = &[
    "Cargo.toml",
    "composer.json",
    "deno.json",
    "package.json",
    "pyproject.toml",
    "setup.cfg",
];

/// Those settings, with their keys joined by dots.
static SETTINGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(scripts|tasks) \. (.*[:_-])? (pre|post)? (test|lint|check|type-?check|coverage|ci\b|e2e)
        | ^(jest|mocha|ava|nyc|c8|eslintConfig|eslintIgnore|lint-staged|husky|lint|test) (\.|$)
        | ^(tool\.)? (pytest|coverage|ruff|mypy|pyright|basedpyright|pylint|flake8|tox|bandit) [.-]
        | ^(workspace\.)? lints\. | ^(lib|bin)\.(doc)?test$ | ^package\.autotests$",
    )
});

/// The lines of build files and of pytest's `conftest.py` that decide what is checked.
static LINES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b ( collect_ignore | pytest_(ignore_collect|collection_modifyitems|runtest_\w+)
            | skipTests | maven\.test\.skip | testFailureIgnore | ignoreFailures
            | TreatWarningsAsErrors | NoWarn | dotnet_(analyzer_)?diagnostic )",
    )
});

/// A rule of make or just that checks something.
static CHECKING_RULE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([\w-]*[_-])? (test|lint|check|coverage|ci\b) [\w\ -]* :([^=]|$)"));

/// A block of Gradle's that checks something, as `test {` and `tasks.withType<Test> {` do.
static CHECKING_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(tasks\..*)? \b([Tt]est|check|jacoco\w*|detekt|checkstyle|pmd)\b"));

/// A line of CMake that adds a test, names a test's source, or is the option that builds them.
static CMAKE_TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^\s* ( add_test | option\(\w*TEST | "? \S* [tT]est \w* \.c(c|pp|xx)? "? \s* $ )"#)
});

/// A plugin of Maven's that checks something.
static CHECKING_PLUGIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"surefire|failsafe|jacoco|checkstyle|pmd|spotbugs"));

pub(super) fn finding(versions: &Versions) -> Option<Finding> {
    let diff = versions.diff;
    let path = versions.path();
    let Some(what) = kind_of_settings(path).or(kind_of_settings(&diff.file.old_path)) else {
        return among_other_things(versions);
    };
    if has_only_markers(diff) {
        return None;
    }
    let span = match diff.hunks.first() {
        Some(hunk) if hunk.new.is_empty() => Span::new(path, Side::Old, hunk.old.clone()),
        Some(hunk) => Span::new(path, Side::New, hunk.new.clone()),
        None => Span::added_row(path, 0),
    };
    let mut finding = Finding::new(AlertKind::ChecksChanged, span, format!("{what} changed"));
    finding.spans.clear();
    Some(finding.caused_by(Cause::Settings(what)))
}

/// A marker is the reviewer's comment, and no change of a setting.
fn has_only_markers(diff: &FileDiff) -> bool {
    let code = FileDiff::ignoring_markers(&diff.file.path, diff.old.clone(), diff.new.clone());
    code.hunks.is_empty() && !diff.has_change_beside_hunks()
}

/// A new project's first settings change no check, so a file that is added has no such alert,
/// unless it is a `conftest.py`.
fn among_other_things(versions: &Versions) -> Option<Finding> {
    let path = versions.path();
    if versions.diff.file.kind == ChangeKind::Added && path.file_name() != "conftest.py" {
        return None;
    }
    let (old, new) = (&versions.old, &versions.new);
    let mut changed = Vec::new();
    for (version, other) in [(new, old), (old, new)] {
        let rows = match MANIFESTS.contains(&path.file_name()) {
            true => changed_settings(version, other),
            false => changed_lines(version),
        };
        let span = |rows| Span::new(path, version.side, rows);
        changed.extend(rows.into_iter().map(span));
    }
    let text = "test or lint settings changed";
    let first = changed.first()?.clone();
    let mut finding = Finding::new(AlertKind::ChecksChanged, first, text.into());
    finding.spans = changed;
    Some(finding.caused_by(Cause::Settings(text)))
}

/// The rows of the settings that `version` has and `other` lacks.
fn changed_settings(version: &Version, other: &Version) -> Vec<Range<usize>> {
    let meaning = |entry: &Entry| {
        let is_layout = |it: char| it.is_whitespace() || matches!(it, ',' | '"' | '\'');
        (entry.keys.join("."), entry.value.replace(is_layout, ""))
    };
    let others = settings::entries(other.path, &other.lines);
    let others: HashSet<_> = others.iter().map(meaning).collect();
    let mut entries = settings::entries(version.path, &version.lines);
    entries.retain(|entry| {
        let meaning = meaning(entry);
        SETTINGS.is_match(meaning.0.as_bytes()) && !others.contains(&meaning)
    });
    entries.into_iter().map(|entry| entry.rows).collect()
}

fn changed_lines(version: &Version) -> Vec<Range<usize>> {
    let count = version.lines.count();
    let rows = version
        .changed_rows()
        .filter(|&row| row < count && decides_checks(version, row));
    rows.map(|row| row..row + 1).collect()
}

fn decides_checks(version: &Version, row: usize) -> bool {
    let down_to_it = &version.lines.as_slice()[..=row];
    let line = down_to_it[row];
    match (version.path.file_name(), version.path.extension()) {
        ("Makefile" | "GNUmakefile" | "justfile" | "Justfile", _) => {
            ends_under(down_to_it, &CHECKING_RULE)
        }
        ("build.gradle" | "build.gradle.kts", _) => {
            LINES.is_match(line) || ends_under(down_to_it, &CHECKING_BLOCK)
        }
        ("pom.xml", _) => LINES.is_match(line) || ends_in_checking_plugin(down_to_it),
        ("CMakeLists.txt", _) => version.side == Side::Old && CMAKE_TEST.is_match(line),
        (name, Some("csproj")) => {
            let leaves_tests_out = name.contains("Test") && line.contains_str("<Compile Remove");
            leaves_tests_out || LINES.is_match(line)
        }
        ("conftest.py" | ".editorconfig", _) | (_, Some("props")) => LINES.is_match(line),
        _ => false,
    }
}

/// Whether the last of `lines` is such a `heading`, or is indented under one.
fn ends_under(lines: &[&[u8]], heading: &Regex) -> bool {
    let is_heading = |line: &&&[u8]| line.first().is_some_and(|it| !it.is_ascii_whitespace());
    let nearest = lines.iter().rfind(is_heading);
    lines.last().is_some_and(|line| !line.is_empty())
        && nearest.is_some_and(|it| heading.is_match(it))
}

/// Whether the last of `lines` is in the configuration of a plugin that checks something.
fn ends_in_checking_plugin(lines: &[&[u8]]) -> bool {
    let last_with = |tag: &str| lines.iter().rfind(|line| line.contains_str(tag));
    last_with("configuration>").is_some_and(|line| line.contains_str("<configuration>"))
        && last_with("<artifactId>").is_some_and(|line| CHECKING_PLUGIN.is_match(line))
}
