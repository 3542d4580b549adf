//! `dependency`: a manifest gains one.

use std::collections::HashSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::settings::{self, Entry};
use super::{AlertKind, Finding, Span, pattern};
use crate::brief::version::{Version, Versions};

/// The manifests that are read as entries.
const TABLES: &[&str] = &[
    "Cargo.toml",
    "Pipfile",
    "composer.json",
    "deno.json",
    "libs.versions.toml",
    "package.json",
    "pyproject.toml",
    "setup.cfg",
    "vcpkg.json",
];

/// The sections in which each key is a dependency.
const SECTIONS: &[&str] = &[
    "build-dependencies",
    "dependencies",
    "dev-dependencies",
    "dev-packages",
    "devDependencies",
    "imports",
    "libraries",
    "optionalDependencies",
    "packages",
    "peerDependencies",
    "require",
    "require-dev",
];

/// The entries that are lists of dependencies, with their keys joined by dots.
static LISTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^( (project\.)?dependencies$ | project\.optional-dependencies\. | dependency-groups\.
            | build-system\.requires$ | tool\.(uv|pdm)\.dev-dependencies
            | options\.(install_requires|extras_require) )",
    )
});

/// For the other manifests: their paths, and what finds a dependency's name in their text.
const PATTERNS: &[(&str, &str)] = &[
    (
        r"(^|/) ( [\w-]*requirements[\w-]* | requirements/[^/]+ ) \.(txt|in) $",
        r"(?m)^ (?:-e\s+)? ( git\+\S+ | https?:\S+ | [A-Za-z0-9][\w.-]* )",
    ),
    (
        r"(^|/) go\.mod $",
        r"(?m)^ \s* (?:require\s+)? ([\w.~/-]+) \ + v\d\S* \s*? (?: //.* )? \r? $",
    ),
    (
        r"(^|/) (Gemfile | gems\.rb | [^/]+\.gemspec) $",
        r#"(?m)^ \s* (?: gem | \w+\.add_\w*dependency ) [\s(]+ ["'] ([^"']+)"#,
    ),
    (
        r"(^|/) pom\.xml $",
        // A comment is matched too, so that nothing in it is.
        r"(?s) <!-- .*? -->
            | <dependency> (?: \s | <!-- .*? --> | <groupId> [^<]* </groupId> )*
                <artifactId> ([^<]+)",
    ),
    (
        r"\.gradle (\.kts)? $",
        r#"(?m)^ \s* \w*(?i: implementation | api | compile | only | kapt | ksp | processor )
            [\s(]+ (?: platform\( )? (?: ["'] ([\w.-]+:[\w.-]+) | (libs\.[\w.]+)
                | (kotlin\("[\w-]+"\)) | group .* \bname \s*[:=]\s* ["'] ([\w.-]+) )"#,
    ),
    (
        r"\.(csproj|fsproj|vbproj|props) $",
        r#"<Package(?: Reference | Version ) \s [^>]*? Include=" ([^"]+)"#,
    ),
    (
        r"(^|/) Package\.swift $",
        r#"\.package\( [^)]*? url: \s* " [^"]*/ ([^"/]+?) (?:\.git)? ""#,
    ),
    (
        r"(^|/) (setup\.py | [^/]+\.rockspec) $",
        r#"(?: _requires? | dependencies ) \s*=\s* (?<list> \[ (?: "[^"]*" | '[^']*' | [^\]] )* | \{ [^}]* )"#,
    ),
    (
        r"(^|/) mix\.exs $",
        r#"\{: (\w+), \s* (?: "[~>=\d] | git )"#,
    ),
];

/// The name at the start of a quoted requirement, as in `"requests>=2"`.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m) (?: ^ | [\[{,] ) \s* (?: " ([\w.-]+) [^"]* " | ' ([\w.-]+) [^']* ' )"#)
});

pub(super) fn findings(versions: &Versions) -> Vec<Finding> {
    // Python takes `-`, `_` and `.` in a name for the same, in either letter case.
    let comparable = |name: &str| name.to_lowercase().replace(['_', '.'], "-");
    let mut known = HashSet::new();
    for (name, _) in dependencies(&versions.old) {
        known.insert(comparable(&name));
    }
    let mut findings = Vec::new();
    for (name, row) in dependencies(&versions.new) {
        if versions.new.hunk_at(row).is_some() && known.insert(comparable(&name)) {
            let span = Span::added_row(versions.path(), row);
            let text = format!("`{name}` is a new dependency");
            findings.push(Finding::new(AlertKind::Dependency, span, text).named(&name));
        }
    }
    findings
}

/// Each name, with its row.
fn dependencies(version: &Version) -> Vec<(String, usize)> {
    static PATHS: LazyLock<Vec<Regex>> =
        LazyLock::new(|| PATTERNS.iter().map(|(path, _)| pattern(path)).collect());
    if TABLES.contains(&version.path.file_name()) {
        let entries = settings::entries(version.path, &version.lines);
        return entries
            .iter()
            .flat_map(|it| in_entry(version, it))
            .collect();
    }
    let path = version.path.as_str().as_bytes();
    let Some(index) = PATHS.iter().position(|it| it.is_match(path)) else {
        return Vec::new();
    };
    let text = bstr::join("\n", version.lines.as_slice());
    let line_ends = Vec::from_iter(text.find_iter("\n"));
    let mut found = Vec::new();
    for captures in pattern(PATTERNS[index].1).captures_iter(&text) {
        let Some(name) = captures.iter().skip(1).flatten().next() else {
            continue;
        };
        let row = line_ends.partition_point(|&end| end < name.start());
        let name = name.as_bytes().to_str_lossy();
        if captures.name("list").is_some() {
            found.extend(located(version, row, quoted_names(&name)));
        } else if !captures[0].ends_with_str("// indirect") {
            found.push((name.into(), row));
        }
    }
    found
}

fn in_entry(version: &Version, entry: &Entry) -> Vec<(String, usize)> {
    let row = entry.rows.start;
    if LISTS.is_match(entry.keys.join(".").as_bytes()) {
        let names = match version.path.extension() {
            Some("cfg") => entry.value.lines().filter_map(leading_name).collect(),
            _ => quoted_names(&entry.value),
        };
        return located(version, row, names);
    }
    // Other keys of these names say what a package holds or imports of its own.
    let is_section = |key: &String| match key.as_str() {
        "packages" => version.path.file_name() == "Pipfile",
        "imports" => version.path.file_name() == "deno.json",
        key => SECTIONS.contains(&key),
    };
    let section = entry.keys.iter().position(is_section);
    let name = section.and_then(|index| entry.keys.get(index + 1));
    let name = name.filter(|name| !matches!(name.as_str(), "php" | "python"));
    Vec::from_iter(name.map(|name| (name.clone(), row)))
}

fn quoted_names(list: &str) -> Vec<String> {
    let mut names = Vec::new();
    for captures in QUOTED.captures_iter(list.as_bytes()) {
        let is_key = list[captures.get_match().end()..].starts_with(':');
        let name = captures.get(1).or(captures.get(2)).filter(|_| !is_key);
        names.extend(name.map(|name| name.as_bytes().to_str_lossy().into()));
    }
    names
}

fn leading_name(requirement: &str) -> Option<String> {
    let mut parts = requirement.split(|it: char| !it.is_alphanumeric() && !"._-".contains(it));
    parts.next().filter(|it| !it.is_empty()).map(Into::into)
}

/// The names of a list that starts on `row`, each with its own row.
fn located(version: &Version, mut row: usize, names: Vec<String>) -> Vec<(String, usize)> {
    let mut found = Vec::new();
    for name in names {
        // A line may have the name as a part of a longer one, as `pytest-cov` has `pytest`.
        let has_name = |row: &usize| {
            let line = version.lines.decoded(*row);
            let mut parts = line.split(|it: char| !it.is_alphanumeric() && !"._-".contains(it));
            parts.any(|part| part == name)
        };
        row = (row..version.lines.count()).find(has_name).unwrap_or(row);
        found.push((name, row));
    }
    found
}
