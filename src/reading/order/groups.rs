//! What a file is for, by its name.

use std::sync::LazyLock;

use anyhow::Result;
use regex::{Regex, RegexBuilder};

use super::Ordered;
use crate::model::{self, RelPath};
use crate::syntax::is_test_file;
use crate::vcs::Vcs;

model::words! {
    FileGroup in "lowercase" {
        /// A plan or a spec that the change adds.
        Plan,
        Source,
        Tests,
        /// Docs, data and settings.
        Docs,
        /// Lock files too.
        Generated,
    }
}

const LOCK_FILES: &[&str] = &[
    "bun.lockb",
    "go.sum",
    "go.work.sum",
    "lazy-lock.json",
    "npm-shrinkwrap.json",
    "nvim-pack-lock.json",
    "package-lock.json",
    "Package.resolved",
    "packages.lock.json",
    "pnpm-lock.yaml",
    ".terraform.lock.hcl",
];

/// The names that protoc, minifiers and other generators give their output.
static GENERATED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u) ( \.pb\.(go|cc|h) | _pb2(_grpc)?\.pyi? | \.min\.(js|css) | \.generated\.\w+ ) $",
    )
});

static PROSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.(md|mdx|rst|adoc|org)$"));

static PLAN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u) (^|[/._-]) (plans?|specs?|designs?|rfcs?|adrs?|proposals?|prd) [/._-]")
});

static DOCS_AND_DATA: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^docs?/ | (^|/) (\.[^/.]+ | [A-Z_-]+) $
        | \.(txt|jsonl?|ya?ml|toml|ini|cfg|xml|[ct]sv|svg|png|jpe?g|gif|ico|webp|pdf) $",
    )
});

/// Whitespace in `source` is ignored.
fn pattern(source: &str) -> Regex {
    let mut builder = RegexBuilder::new(source);
    builder.ignore_whitespace(true);
    builder.build().expect("it is well formed")
}

/// By group, and within each in the order of a tree that lists folders first.
pub fn by_path<'a>(
    vcs: &dyn Vcs,
    paths: &[&'a RelPath],
    is_added: impl Fn(&RelPath) -> bool,
) -> Result<Ordered<'a>> {
    let mut files = Vec::new();
    for (&path, is_generated) in paths.iter().zip(vcs.are_generated(paths)?) {
        let group = if is_generated {
            FileGroup::Generated
        } else if is_prose(path) && PLAN.is_match(path.as_str()) && is_added(path) {
            FileGroup::Plan
        } else {
            group_by_name(path)
        };
        files.push((group, path));
    }
    files.sort_by_cached_key(|&(group, path)| (group, place_in_tree(path)));
    Ok(files)
}

fn group_by_name(path: &RelPath) -> FileGroup {
    let is_lock = matches!(path.extension(), Some("lock" | "lockfile"));
    if is_lock || LOCK_FILES.contains(&path.file_name()) || GENERATED.is_match(path.as_str()) {
        FileGroup::Generated
    } else if is_test_file(path) {
        FileGroup::Tests
    } else if is_docs_or_data(path) {
        FileGroup::Docs
    } else {
        FileGroup::Source
    }
}

pub fn is_prose(path: &RelPath) -> bool {
    PROSE.is_match(path.as_str())
}

pub fn is_docs_or_data(path: &RelPath) -> bool {
    is_prose(path) || DOCS_AND_DATA.is_match(path.as_str())
}

/// A sort key that puts folders before files: each part of the path, with whether it is the last.
fn place_in_tree(path: &RelPath) -> Vec<(bool, &str)> {
    let mut parts: Vec<_> = path.as_str().split('/').map(|part| (false, part)).collect();
    if let Some((is_file, _)) = parts.last_mut() {
        *is_file = true;
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_what_a_file_is_for() {
        for (group, paths) in [
            (
                FileGroup::Source,
                "src/latest.rs Makefile src/Contest.java a/docs/view.py",
            ),
            (
                FileGroup::Tests,
                "tests/a.json a_test.go ui/a.spec.ts src/ATest.java test_a.py",
            ),
            (
                FileGroup::Docs,
                "README.md LICENSE .gitignore docs/conf.py spec/a.md Cargo.toml",
            ),
            (
                FileGroup::Docs,
                ".github/workflows/tests.yaml api-spec.json requirements-test.txt",
            ),
            (
                FileGroup::Generated,
                "Cargo.lock web/package-lock.json go.sum api/a.pb.go a.min.js",
            ),
        ] {
            for path in paths.split(' ') {
                assert_eq!(group_by_name(&RelPath::new(path).unwrap()), group, "{path}");
            }
        }
    }
}
