//! Whether a report spells out what a fix does to a text.
//!
//! A replacement repeats most of what it replaces, and a message names the rest. Any other
//! difference may be an edit that the tool never saw, which the fix would undo.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::tracking;

/// These give code its shape, so they may come or go without the message saying so.
const KEYWORDS: &str = "as const def elif else for from function if import let pass return";

/// A term that messages use, and the code that it stands for.
const TERMS: [(&str, &str); 24] = [
    ("annotation", "Optional Union None |"),
    ("assign", "="),
    ("attribute", ". ="),
    ("chain", "& ? ."),
    ("comma", ","),
    ("comment", "#"),
    ("compar", "= ! is"),
    ("concatenat", "+ *"),
    ("conversion", "! r repr s str"),
    ("dict", "="),
    ("format", ". % d r s"),
    ("function", "= >"),
    ("literal", "."),
    ("nested", "and"),
    ("notation", "."),
    ("optional", "None |"),
    ("parenthes", "( )"),
    ("quote", "' \""),
    ("side of", "< >"),
    ("semicolon", ";"),
    ("strict", "False"),
    ("unicode", "u"),
    ("utf-8", "# - * coding utf"),
    ("yoda", "< >"),
];

/// A message with one of these is about a fix that moves or repeats words.
const REARRANGEMENTS: [&str; 8] = [
    "format",
    "import from",
    "optional chain",
    "order",
    "shorthand",
    "side of",
    "sort",
    "yoda",
];

/// In lower case.
pub type Words = BTreeSet<String>;

/// Whether `message` explains each difference between `old` and `new`, apart from layout.
pub fn explains(message: &str, old: &str, new: &str) -> bool {
    if message.contains(&format!("`{new}` instead of `{old}`")) {
        return true;
    }
    if unclosed(old) != unclosed(new) || is_negated(old) != is_negated(new) {
        return false;
    }
    // A message that quotes the new code says nothing of the old.
    let message = match words(new).len() {
        0 | 1 => message,
        _ => &message.replace(new.trim_matches(['(', ')']), ""),
    };
    let (mut removed, mut added) = changed_tokens(old, new);
    if mentions(message, &REARRANGEMENTS) {
        removed = &removed - &HashSet::from_iter(tokens(new));
        added = &added - &HashSet::from_iter(tokens(old));
    }
    let is_moved = |token: &&str| token.starts_with(char::is_alphanumeric) && added.contains(token);
    if removed.iter().any(is_moved) {
        return false;
    }

    // A message names what is imported, but not always its module or its alias.
    static AROUND_IMPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bfrom [\w.]+ import\b|\bas \w+").unwrap());
    if (added.is_empty() && mentions(message, &["unused"])) || mentions(message, &["import from"]) {
        let around = AROUND_IMPORT.find_iter(old).map(|it| tokens(it.as_str()));
        removed = &removed - &HashSet::from_iter(around.flatten());
    }
    let mut said = said_in(message);
    said.extend(KEYWORDS.split(' '));
    // Code that is all new was not copied from an earlier text.
    removed.is_subset(&said) && (added.is_subset(&said) || !repeats_some(old, new))
}

/// The tokens that a diff of the two texts removes, and those that it adds.
fn changed_tokens<'a>(old: &'a str, new: &'a str) -> (HashSet<&'a str>, HashSet<&'a str>) {
    let (mut old, mut new) = (tokens(old), tokens(new));
    // A `not` may move, as in `a not in b`, since negations are counted apart.
    old.retain(|it| *it != "not");
    new.retain(|it| *it != "not");
    let (mut removed, mut added) = (HashSet::new(), HashSet::new());
    for hunk in tracking::between(&tracking::intern(old.iter(), new.iter())) {
        removed.extend(&old[hunk.old]);
        added.extend(&new[hunk.new]);
    }
    (removed, added)
}

/// Whether `message` has each of the text's tokens or, if that has no word, names its characters.
pub fn is_named(text: &str, message: &str) -> bool {
    if is_blank(text) {
        return !text.is_empty() && mentions(message, &["space", "blank", "indent"]);
    }
    let said = said_in(message);
    match words(text).is_empty() {
        true => text.split("").all(|it| is_blank(it) || said.contains(it)),
        false => tokens(text).iter().all(|it| said.contains(it)),
    }
}

pub fn mentions(message: &str, any_of: &[&str]) -> bool {
    let message = message.to_lowercase();
    any_of.iter().any(|it| message.contains(it))
}

/// The tokens of a message, and the code that its terms stand for.
fn said_in(message: &str) -> HashSet<&str> {
    let lower_case = message.to_lowercase();
    let terms = TERMS.iter().filter(|(term, _)| lower_case.contains(term));
    let sentences = message.lines().map(|it| it.trim_end_matches('.'));
    let code = terms.flat_map(|(_, code)| code.split(' '));
    sentences.flat_map(tokens).chain(code).collect()
}

/// The names, numbers and operators of a text. Brackets, quotes and separators are layout.
fn tokens(text: &str) -> Vec<&str> {
    // The first branch skips the prefix of a string, as in `f"…"`.
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\b[fru]['"]|([\w--_]\w*|[^\w\s()\[\]{}'"`,:;$\\])"#).unwrap()
    });
    let matches = TOKEN.captures_iter(text).filter_map(|it| it.get(1));
    matches.map(|it| it.as_str()).collect()
}

/// Whether a text has an odd number of negations. A linter's fix never turns a condition round.
fn is_negated(text: &str) -> bool {
    static NEGATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bnot\b|!=|!$|( |==)False\b").unwrap());
    NEGATION.find_iter(text).count() % 2 == 1
}

/// How many brackets a text closes that it did not open, how many it leaves open, and whether it
/// leaves a quote open.
pub fn unclosed(text: &str) -> (usize, usize, bool) {
    let (mut closed, mut open) = (0, 0);
    for character in text.chars() {
        match character {
            '(' | '[' | '{' => open += 1,
            ')' | ']' | '}' if open > 0 => open -= 1,
            ')' | ']' | '}' => closed += 1,
            _ => (),
        }
    }
    (
        closed,
        open,
        text.matches(['\'', '"', '`']).count() % 2 == 1,
    )
}

/// Whether `new` has a word of `old`, or else all that `old` has apart from quotes.
pub fn repeats_some(old: &str, new: &str) -> bool {
    let is_mark = |it: &char| !it.is_whitespace() && !matches!(it, '\'' | '"');
    let marks = BTreeSet::from_iter(old.chars().filter(is_mark));
    let has_every_mark = !marks.is_empty() && marks.iter().all(|&it| new.contains(it));
    has_every_mark || !words(old).is_disjoint(&words(new))
}

/// The words that a message has in backticks or quotes.
pub fn quoted_words(message: &str) -> Words {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"`[^`]+`|"[^"]+"|\B'[^']+'\B"#).unwrap());
    let quoted = QUOTED.find_iter(message);
    quoted.flat_map(|it| words(it.as_str())).collect()
}

pub fn words(text: &str) -> Words {
    let parts = text.split(|it: char| !it.is_alphanumeric());
    let words = parts.filter(|it| !it.is_empty());
    words.map(str::to_lowercase).collect()
}

pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
