//! Follows a UI string through its key to the code that shows it. Customers know the string, and
//! the code has only the key.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::matching::{Matcher, TermId};
use super::paths::extension;
use crate::model::RelPath;

/// The strings that have any word of the themes, by key.
#[derive(Default)]
pub struct UiStrings(FxHashMap<String, UiString>);

#[derive(Clone)]
pub struct UiString {
    pub key: String,
    pub terms: Vec<TermId>,
    /// How many words it has in all.
    pub length: usize,
}

impl UiStrings {
    pub fn add_catalog(&mut self, path: &RelPath, catalog: &str, matcher: &mut Matcher) {
        for (key, text) in entries(path, catalog) {
            let terms = matcher.distinct_terms(&text);
            if terms.is_empty() {
                continue;
            }
            // Code that has named a section once uses the rest of the key alone.
            let last = key.rsplit('.').next().filter(|it| is_distinctive(it));
            for key in last.into_iter().chain([key.as_str()]) {
                let string = UiString {
                    key: key.to_owned(),
                    terms: terms.clone(),
                    length: text.split_whitespace().count(),
                };
                self.0.insert(key.to_owned(), string);
            }
        }
    }

    /// The strings whose keys are in a source file, each once.
    pub fn used_in(&self, source: &str) -> Vec<UiString> {
        // A key such as `cancel` counts only where a string is being looked up.
        static LOOK_UP: LazyLock<Regex> = LazyLock::new(|| {
            let resource = r"(?:[sS]trings?|plurals|array|[lL]10n|Resources)[./]";
            let call = r#"(?:\bt|__?|\btr|[tT]ranslate|Message|String)\(\s*["']"#;
            Regex::new(&format!(r"(?-u)(?:{resource}|{call})(\w+)")).unwrap()
        });
        if self.0.is_empty() {
            return Vec::new();
        }
        let names = source.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c));
        let names = names.flat_map(|name| {
            let endings = name.match_indices('.').map(|(at, _)| &name[at + 1..]);
            [name].into_iter().chain(endings).chain(name.split('.'))
        });
        let looked_up = LOOK_UP
            .captures_iter(source)
            .map(|it| it.extract::<1>().1[0]);
        let keys = names.filter(|name| is_distinctive(name)).chain(looked_up);
        let mut used: Vec<_> = keys.filter_map(|key| self.0.get(key)).collect();
        used.sort_by_key(|string| &string.key);
        used.dedup_by_key(|string| &string.key);
        used.into_iter().cloned().collect()
    }
}

/// Whether it is made of several words, and so unlikely to be anything but the key.
fn is_distinctive(key: &str) -> bool {
    key.contains(['_', '.', '-']) || key.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
}

/// The keys and texts of a catalog. A nested key is `section.name`.
fn entries(path: &RelPath, catalog: &str) -> Vec<(String, String)> {
    match extension(path) {
        "xml" | "resx" | "resw" => xml_entries(catalog),
        "json" | "arb" | "xcstrings" => {
            let mut entries = Vec::new();
            let json = serde_json::from_str(catalog.trim_start_matches('\u{feff}'));
            json_entries("", &json.unwrap_or_default(), &mut entries);
            entries
        }
        // With gettext the code has the text itself.
        "po" | "pot" => Vec::new(),
        _ => line_entries(catalog),
    }
}

fn xml_entries(catalog: &str) -> Vec<(String, String)> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        let tag = "(?:string|plurals|string-array|data)";
        Regex::new(&format!(
            r#"(?s)<{tag}\s[^>]*?name="([^"]+)"[^>/]*>(.*?)</{tag}>"#
        ))
        .unwrap()
    });
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").unwrap());
    let entries = ENTRY.captures_iter(catalog);
    entries
        .map(|entry| (entry[1].into(), TAG.replace_all(&entry[2], " ").into()))
        .collect()
}

fn json_entries(key: &str, value: &Value, entries: &mut Vec<(String, String)>) {
    // Xcode and browser extensions wrap each text in an object.
    let wrapped = ["/localizations/en/stringUnit/value", "/message"];
    let text = wrapped.iter().find_map(|it| value.pointer(it));
    let is_wrapper = value.get("localizations").is_some()
        || value.as_object().is_some_and(|fields| {
            let known = ["message", "description", "placeholders"];
            fields.keys().all(|name| known.contains(&name.as_str()))
        });
    match text.filter(|_| is_wrapper).unwrap_or(value) {
        Value::String(text) => {
            let key = key.strip_prefix("strings.").unwrap_or(key);
            let singular = key.strip_suffix("_other").unwrap_or(key);
            entries.push((singular.to_owned(), text.clone()));
        }
        Value::Object(fields) => {
            for (name, value) in fields {
                let nested = format!("{key}.{name}");
                json_entries(nested.trim_start_matches('.'), value, entries);
            }
        }
        _ => {}
    }
}

/// `key = text` or `key: text`, nested by indentation: YAML, Fluent, `.strings`, `.properties`, and
/// tables in a programming language.
fn line_entries(catalog: &str) -> Vec<(String, String)> {
    static ENTRY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^(\s*)["']?([\w.-]+)["']?\s*(?:=>|[:=])(.*)"#).unwrap());
    let mut entries = Vec::new();
    let mut sections: Vec<(usize, &str)> = Vec::new();
    for entry in catalog.lines().filter_map(|line| ENTRY.captures(line)) {
        let (_, [indent, name, text]) = entry.extract();
        sections.retain(|&(outer, _)| outer < indent.len());
        sections.push((indent.len(), name));
        if text.contains(char::is_alphabetic) {
            let key = Vec::from_iter(sections.iter().map(|&(_, name)| name)).join(".");
            // Rails puts everything under the language.
            entries.push((key.strip_prefix("en.").unwrap_or(&key).into(), text.into()));
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::super::matching::{ThemeVocabulary, Words};
    use super::*;

    #[test]
    fn a_string_is_followed_to_its_key_in_the_common_schemes() {
        let vocabulary = ThemeVocabulary::of(&[Words::of_text("wifi")]);
        let xcode = r#"{"strings": {"msg.a": {"localizations":
            {"en": {"stringUnit": {"value": "No wifi"}}}}}}"#;
        for (path, catalog, source, expected) in [
            (
                "s.xml",
                r#"<string name="msg_a">No wifi</string>"#,
                "f(R.string.msg_a)",
                1,
            ),
            (
                "s.xml",
                r#"<string name="held">No wifi</string>"#,
                r#"x="@string/held""#,
                1,
            ),
            (
                "s.xml",
                r#"<string name="held">No wifi</string>"#,
                "if (held) return",
                0,
            ),
            (
                "s.xml",
                r#"<string name="msg_a">No wifi</string>"#,
                "f(R.string.msg_ab)",
                0,
            ),
            (
                "L.strings",
                r#""msg.a" = "No wifi";"#,
                r#"NSLocalizedString("msg.a")"#,
                1,
            ),
            ("L.xcstrings", xcode, r#"Text("msg.a")"#, 1),
            (
                "en.json",
                r#"{"sync": {"held": "No wifi"}}"#,
                "t('common:sync.held')",
                1,
            ),
            (
                "en.json",
                r#"{"held": {"message": "No wifi"}}"#,
                "getMessage('held')",
                1,
            ),
            (
                "app_en.arb",
                r#"{"msgA": "No wifi"}"#,
                "Texts.of(context)!.msgA",
                1,
            ),
            (
                "en.yml",
                "en:\n  a: x\n  sync:\n    held: No wifi",
                "t('sync.held')",
                1,
            ),
            (
                "m.properties",
                "sync.held=No wifi",
                r#"get("sync.held")"#,
                1,
            ),
            (
                "R.resx",
                r#"<data name="MsgA"><value>No wifi</value></data>"#,
                "R.MsgA",
                1,
            ),
        ] {
            let mut strings = UiStrings::default();
            let path = RelPath::new(path).unwrap();
            strings.add_catalog(&path, catalog, &mut vocabulary.matcher());
            assert_eq!(
                strings.used_in(source).len(),
                expected,
                "{catalog}: {source}"
            );
        }
    }
}
