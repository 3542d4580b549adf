//! What a file's path says of it.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::RelPath;
use crate::syntax::is_test_file;

/// Hidden files and keys are where secrets live, and what is read may be sent to an agent.
pub fn may_be_read(path: &RelPath) -> bool {
    static PRIVATE: LazyLock<Regex> = LazyLock::new(|| {
        let folders = r"(?:^|/)(?:\.|node_modules/)";
        let locks = r"[.-]lock(?:\.json|\.yaml)?$";
        Regex::new(&format!(
            r"{folders}|{locks}|\.(?:min\.\w+|map|svg|info|lcov|env|pem|key)$"
        ))
        .unwrap()
    });
    !PRIVATE.is_match(path.as_str())
}

/// Changelogs, licences and store listings. They use every word that customers do, and no fix is
/// made in them.
pub fn is_paperwork(path: &RelPath) -> bool {
    static PAPERWORK: LazyLock<Regex> = LazyLock::new(|| {
        let changes = "change_?logs?|release[-_]?notes|whats[-_]?new";
        let legal = "licen[cs]es?|copying";
        let names = format!("{changes}|{legal}|changes|history|news|notice|authors|contributors");
        let text = r"\.(?:md|txt|rst|adoc)";
        let file = format!(r"(?:{names})(?:[-_.][^/]*)?{text}|(?:{names})(?:-[^/.]*)?");
        let marked_up = format!(r"(?:{changes}|{legal})(?:[-_][^/]*)?\.(?:xml|html|json)");
        let in_folder = format!(r"(?:{changes}|{legal})/(?:.*{text}|[^.]*)");
        let listing = "fastlane/metadata/.*|play/listings/.*";
        Regex::new(&format!(
            r"(?i)(?:^|/)(?:{file}|{marked_up}|{in_folder}|{listing})$"
        ))
        .unwrap()
    });
    PAPERWORK.is_match(path.as_str())
}

static TEST_AFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^test_|[_-](?:tests?|spec)$|Tests?$").unwrap());

pub fn is_prose(path: &RelPath) -> bool {
    ["md", "txt", "rst", "adoc", "csv", "tsv", "jsonl"].contains(&extension(path))
}

pub fn is_data(path: &RelPath) -> bool {
    ["xml", "json", "yml", "yaml", "plist", "pbxproj"].contains(&extension(path))
}

/// The name that a file is imported by or, for a test, the one that it is named after.
pub fn subject(path: &RelPath) -> String {
    if is_test_file(path) {
        TEST_AFFIX.replace_all(stem(path), "").to_lowercase()
    } else {
        module(path)
    }
}

pub fn extension(path: &RelPath) -> &str {
    path.extension().unwrap_or_default()
}

/// The name by which other files import this one.
pub fn module(path: &RelPath) -> String {
    let stem = stem(path);
    let stands_for_folder = ["mod", "index", "init", "__init__"].contains(&stem);
    match path.as_str().rsplit('/').nth(1) {
        Some(folder) if stands_for_folder => folder.to_lowercase(),
        _ => stem.to_lowercase(),
    }
}

pub fn stem(path: &RelPath) -> &str {
    path.file_name()
        .split('.')
        .find(|part| !part.is_empty())
        .unwrap_or(path.file_name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paperwork_is_told_from_code_about_it() {
        for (path, expected) in [
            ("CHANGELOG.md", true),
            ("LICENSE-MIT", true),
            ("app/src/main/assets/LICENSE_OKHTTP.txt", true),
            ("app/src/main/res/raw/changelog_master.xml", true),
            ("fastlane/metadata/android/de/changelogs/7.txt", true),
            ("app/LicenseActivity.kt", false),
            ("src/history.rs", false),
            ("src/changelog/render.py", false),
            ("res/layout/history.xml", false),
        ] {
            assert_eq!(
                is_paperwork(&RelPath::new(path).unwrap()),
                expected,
                "{path}"
            );
        }
    }
}
