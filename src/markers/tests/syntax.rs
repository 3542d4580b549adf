//! Each language's comments and strings. In `syntax.txt`, a marker says `yes` and a lookalike says
//! `no`.

use std::collections::HashSet;

use regex::Regex;

use super::read;
use crate::markers::Language;

/// A file name and its text.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("syntax.txt")
        .split("=== ")
        .skip(1)
        .map(|sample| sample.split_once('\n').unwrap())
}

#[test]
fn only_real_comments_hold_markers() {
    let mut faults = Vec::new();
    for (file, text) in samples() {
        let expected: Vec<_> = (text.lines().enumerate())
            .flat_map(|(row, line)| {
                line.match_indices("REVIEW: yes")
                    .map(move |(col, _)| (row + 1, col + 1))
            })
            .collect();
        for text in [
            text.to_owned(),
            text.trim_end().to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let found: Vec<_> = read(file, &text)
                .iter()
                .map(|marker| (marker.line.row() + 1, marker.column as usize))
                .collect();
            if found != expected {
                faults.push(format!("{file}: found {found:?}, expected {expected:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_two_languages_claim_one_name_or_file() {
    let mut seen = HashSet::new();
    for language in Language::all() {
        let names = language.names.split_whitespace().map(|name| ("name", name));
        for key in names.chain(language.files.split_whitespace().map(|file| ("file", file))) {
            assert!(seen.insert(key), "{key:?}");
        }
    }
}

#[test]
fn every_pattern_is_well_formed_and_finds_its_language() {
    let name = r"[\w.-]+";
    let extensions = r"\*(\.[a-z0-9+-]+){1,2}";
    let prefix = r"\.?\w+\.\*(\.[a-z]+)?";
    let well_formed = Regex::new(&format!("^({name}|{extensions}|{prefix})$")).unwrap();
    for language in Language::all() {
        for pattern in language.files.split_whitespace() {
            assert!(well_formed.is_match(pattern), "{pattern}");
            for filling in ["sample", "two.Parts"] {
                let file = pattern.replace('*', filling);
                for path in [format!("some.folder/{file}"), file] {
                    assert_eq!(Language::detect(Some(&path), None, b""), language, "{path}");
                }
            }
        }
        for filetype in language.names.split_whitespace() {
            assert_eq!(
                Language::detect(None, Some(filetype), b""),
                language,
                "{filetype}"
            );
        }
    }
}

#[test]
fn nesting_of_any_depth_needs_no_stack() {
    for (file, opening) in [
        ("a.js", "`${"),
        ("a.jsx", "(<a b={"),
        ("a.jsx", "<a>"),
        ("a.rs", "/*"),
        ("a.sh", "\"$("),
        ("a.rb", "/#{"),
        ("a.py", "f'{"),
        ("a.svelte", "<a b=\"{"),
        ("a.vim", "vim9script\n"),
        ("a.yml", "- ["),
        ("a.md", "> - "),
        ("a.html", "{# {{ {% raw %}"),
        ("a.heex", "{a<% "),
        ("a.blade.php", "@a({{"),
        ("a.hbs", "{{!--}"),
        ("a.pug", "a(\n"),
    ] {
        let comment = if file == "a.md" {
            "<!-- REVIEW: x -->"
        } else {
            ""
        };
        let text = format!("{comment}\n{}REVIEW", opening.repeat(20_000));
        assert_eq!(
            read(file, &text).len(),
            usize::from(file == "a.md"),
            "{file}"
        );
    }
}
