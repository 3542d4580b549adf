//! Tells English from the languages that the built-in analyst cannot read.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::triage::terms::{is_filler, word_list};

/// English filler that other languages have too, so it speaks for neither side.
const SHARED: [&str; 18] = [
    "a",
    "also",
    "am",
    "an",
    "app",
    "application",
    "apps",
    "as",
    "do",
    "in",
    "is",
    "me",
    "no",
    "ok",
    "on",
    "so",
    "super",
    "was",
];

/// Chinese, Japanese and Thai put no spaces between words, so this many letters count as one.
const LETTERS_PER_WORD: usize = 4;

/// Whether more of the words are foreign than English. `text` is in lower case, and
/// `has_english_wording` says that some rule has matched it.
pub fn is_foreign(text: &str, has_english_wording: bool) -> bool {
    static FOREIGN: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| word_list(include_str!("foreign.txt")));
    let mut english = usize::from(has_english_wording);
    let mut foreign = 0;
    for word in text.split(' ') {
        if FOREIGN.contains(word) {
            foreign += 1;
        } else if !word.is_ascii() {
            let letters = word.chars().filter(|c| !c.is_ascii()).count();
            foreign += letters.div_ceil(LETTERS_PER_WORD);
        } else if is_filler(word) && !SHARED.contains(&word) {
            english += 1;
        }
    }
    foreign > english
}
