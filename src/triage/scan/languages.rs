//! Which files hold the UI's strings, and which only repeat them in another language.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::paths::{extension, is_prose};
use crate::model::RelPath;

/// The extensions of files that hold nothing but strings.
const CATALOGS: [&str; 11] = [
    "arb",
    "ftl",
    "po",
    "pot",
    "resw",
    "resx",
    "strings",
    "stringsdict",
    "xcstrings",
    "xlf",
    "xliff",
];

#[derive(Default)]
pub struct Languages {
    /// The files of strings, in one language.
    pub catalogs: BTreeSet<RelPath>,
    /// The same files, and documents, in every other language.
    pub translations: BTreeSet<RelPath>,
}

impl Languages {
    /// Keeps the default language, or else English. `paths` is sorted.
    pub fn of(paths: &[RelPath]) -> Languages {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for path in paths {
            if let Some((family, language)) = split_language(path) {
                families.entry(family).or_default().push((language, path));
            }
        }
        let mut found = Languages::default();
        for (family, members) in families {
            let default = RelPath::new(&family).ok();
            let default = default.filter(|it| paths.binary_search(it).is_ok());
            let english = members.iter().filter(|(it, _)| is_english(it));
            let english = english.min_by_key(|(it, _)| (*it != "en", *it != "Base"));
            let first = members[0].1;
            let kept = match (&default, english) {
                (Some(default), _) => default,
                (None, Some((_, english))) => english,
                (None, None) if is_catalog(first) || is_table(first) => first,
                // `languages/cs.js` and `languages/pl.js` may be about programming languages.
                (None, None) => continue,
            };
            let others = members.iter().map(|(_, it)| *it).filter(|it| *it != kept);
            found.translations.extend(others.cloned());
            if !is_prose(kept) {
                found.catalogs.insert(kept.clone());
            }
        }
        for path in paths {
            if is_catalog(path) && !found.translations.contains(path) {
                found.catalogs.insert(path.clone());
            }
        }
        found
    }
}

fn is_catalog(path: &RelPath) -> bool {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|/)(?:values/\w*strings\w*\.xml|\w*[mM]essages\.properties)$").unwrap()
    });
    CATALOGS.contains(&extension(path)) || NAMED.is_match(path.as_str())
}

fn is_table(path: &RelPath) -> bool {
    ["json", "properties", "xml", "yaml", "yml"].contains(&extension(path))
}

fn is_english(language: &str) -> bool {
    language == "Base" || language.split(['-', '_', '+']).any(|part| part == "en")
}

/// The path without the part that names a language, and that language.
fn split_language(path: &RelPath) -> Option<(String, &str)> {
    // Each has two groups: what to take out of the path, and the language in that.
    static PLACES: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        let code = "(?:[a-z]{2}|ast|ckb|fil|kab|yue)(?:[-_](?:r?[A-Z]{2}|[A-Z][a-z]{3}|[0-9]{3}))*";
        let folder =
            "(?:^|/)(?i:_?locales?|i18n|l10n|intl|langs?|languages|translations?|messages)";
        let strings = format!("{}|properties", CATALOGS.join("|"));
        [
            r"(?:^|/)values(-([a-z]{2,3}(?:-r[A-Z]{2})?|b\+[\w+]+))/".to_owned(),
            r"(?:^|/)(([\w-]+))\.lproj/".to_owned(),
            format!(r"{folder}/(?:[^/]+/)??(({code}))/"),
            format!(r"{folder}/(?:.*/)?[^/]*?((?:\b|[_.])({code}))\.\w+$"),
            format!(r"((?:\b|[_.])({code}))\.(?:{strings}|md)$"),
        ]
        .map(|place| Regex::new(&place).unwrap())
    });
    let found = PLACES
        .iter()
        .find_map(|place| place.captures(path.as_str()))?;
    let mut family = path.to_string();
    family.replace_range(found.get(1)?.range(), "");
    Some((family, found.get(2)?.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_language_is_kept() {
        for (kept, others) in [
            (
                "res/values/strings.xml",
                "res/values-de/strings.xml res/values-pt-rBR/strings.xml",
            ),
            (
                "App/en.lproj/Localizable.strings",
                "App/de.lproj/Localizable.strings",
            ),
            (
                "locales/en/common.json",
                "locales/de/common.json locales/zh-Hans/common.json",
            ),
            ("src/i18n/en-US.ts", "src/i18n/de-DE.ts"),
            (
                "config/locales/devise.en.yml",
                "config/locales/devise.fr.yml",
            ),
            ("lib/app_en.arb", "lib/app_de.arb lib/app_pt_BR.arb"),
            ("Resources.resx", "Resources.de.resx"),
            ("messages.properties", "messages_de.properties"),
            ("po/de.po", "po/fr.po"),
        ] {
            let code = "languages/cs.js languages/pl.js res/values-night/colors.xml src/io/db.rs";
            let mut paths: Vec<_> = [kept, others, code]
                .iter()
                .flat_map(|list| list.split(' '))
                .map(|path| RelPath::new(path).unwrap())
                .collect();
            paths.sort();
            let found = Languages::of(&paths);
            let list =
                |set: &BTreeSet<RelPath>| Vec::from_iter(set.iter().map(RelPath::as_str)).join(" ");
            assert_eq!(list(&found.catalogs), kept);
            assert_eq!(list(&found.translations), others);
        }
    }
}
