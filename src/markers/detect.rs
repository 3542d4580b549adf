//! Finds a language in the table: that of a file, or one that is named.

use std::sync::LazyLock;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::languages::{LANGUAGES, UNKNOWN};
use super::lexer::{self, Language};
use crate::model::interpreter;

impl Language {
    /// Goes by the file's name, then its `#!` line, then Neovim's filetype. The filetype comes last
    /// so that the command line, which has none, agrees with the editor.
    pub fn detect(path: Option<&str>, filetype: Option<&str>, text: &[u8]) -> &'static Language {
        path.and_then(|path| by_shared_extension(path, filetype, text).or_else(|| by_path(path)))
            .or_else(|| interpreter(text).and_then(Language::named))
            .or_else(|| filetype?.split('.').find_map(Language::named))
            .unwrap_or(&UNKNOWN)
    }

    /// Every language but the unknown one.
    pub fn all() -> &'static [Language] {
        LANGUAGES
    }

    pub(super) fn is_unknown(&self) -> bool {
        *self == UNKNOWN
    }

    /// Whether its rules are only the comments that are common in other languages.
    pub(super) fn has_no_syntax_of_its_own(&self) -> bool {
        self.is_unknown() || self.name() == "text"
    }

    fn named(name: &str) -> Option<&'static Language> {
        static BY_NAME: LazyLock<LanguageIndex> =
            LazyLock::new(|| index(|language| language.names));
        BY_NAME.get(name).copied()
    }
}

/// A language that another embeds, such as that of a script in a page.
pub(super) fn embedded_language(name: &str) -> &'static Language {
    Language::named(name).expect("an embedded language is in the table")
}

type LanguageIndex = FxHashMap<&'static str, &'static Language>;

fn index(keys: fn(&Language) -> &'static str) -> LanguageIndex {
    LANGUAGES
        .iter()
        .flat_map(|language| {
            keys(language)
                .split_whitespace()
                .map(move |key| (key, language))
        })
        .collect()
}

/// The rarer of two languages that share an extension, if the file is in that one. The first line
/// that only one of them could have decides, and a marker is such a line.
fn by_shared_extension(
    path: &str,
    filetype: Option<&str>,
    text: &[u8],
) -> Option<&'static Language> {
    let (rarer, its_starts, usual_starts): (_, &[&str], &[&str]) = match path.rsplit_once('.')?.1 {
        "m" => (
            "matlab",
            &["%", "function ", "classdef "],
            &["#i", "@", "//", "/*"],
        ),
        "pl" => (
            "prolog",
            &["% ", "%%", ":-", "/*"],
            &["#", "use ", "my ", "sub "],
        ),
        _ => return None,
    };
    let rarer = Language::named(rarer)?;
    let is_in_rarer = text[lexer::bom_len(text)..].lines().find_map(|line| {
        let starts_with = |start: &&str| line.trim_start().starts_with_str(start);
        let is_rarer = its_starts.iter().any(starts_with);
        (is_rarer || usual_starts.iter().any(starts_with)).then_some(is_rarer)
    });
    let is_its_filetype = || filetype.and_then(Language::named) == Some(rarer);
    is_in_rarer.unwrap_or_else(is_its_filetype).then_some(rarer)
}

fn by_path(path: &str) -> Option<&'static Language> {
    let mut parts = path.rsplit('/');
    let language = by_file_name(parts.next()?)?;
    if language.name() == "yaml" && parts.any(|folder| folder == "templates") {
        return Language::named("helm");
    }
    Some(language)
}

/// Tries the most specific pattern first.
fn by_file_name(name: &str) -> Option<&'static Language> {
    static BY_FILE: LazyLock<LanguageIndex> = LazyLock::new(|| index(|language| language.files));
    let get = |pattern: &str| BY_FILE.get(pattern).copied();
    let by_ending = |ending: &str| get(&format!("*.{}", ending.to_ascii_lowercase()));
    get(name).or_else(|| {
        let (stem, extension) = name.rsplit_once('.')?;
        // The dot of a hidden file belongs to its prefix.
        let first_dot = name.bytes().skip(1).position(|byte| byte == b'.');
        let prefix = first_dot.map_or(name, |at| &name[..=at]);
        get(&format!("{prefix}.*.{extension}"))
            .or_else(|| by_ending(&name[stem.rfind('.')? + 1..]))
            .or_else(|| by_ending(extension))
            .or_else(|| get(&format!("{prefix}.*")))
    })
}
