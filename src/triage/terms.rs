//! Text to terms. Feedback and code go through the same steps, so "can't log in" meets `loginForm`.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

/// A word that says what a text is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term<'a> {
    pub stem: String,
    pub word: &'a str,
}

/// The terms of a text, in order, repeats included.
pub fn terms(text: &str) -> impl Iterator<Item = Term<'_>> {
    words(text).filter_map(|word| {
        Some(Term {
            stem: stem(word)?,
            word,
        })
    })
}

/// `None` for a word that could be in feedback about anything.
pub fn stem(word: &str) -> Option<String> {
    static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    let word = word.to_lowercase();
    let telling = (2..=64).contains(&word.len()) && !is_filler(&word);
    // The stemmer leaves the plural of an acronym alone.
    let singular = word
        .strip_suffix('s')
        .filter(|rest| rest.len() > 2 && !rest.contains(['a', 'e', 'i', 'o', 'u', 'y']));
    telling.then(|| STEMMER.stem(singular.unwrap_or(&word)).into_owned())
}

/// `word` is in lower case.
pub fn is_filler(word: &str) -> bool {
    static FILLER: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| word_list(include_str!("filler.txt")));
    FILLER.contains(word)
}

/// The words of a file, less its comment lines.
pub fn word_list(text: &str) -> FxHashSet<&str> {
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .collect()
}

/// Runs of letters, split at changes of case, with verbs such as "sign in" made the one word that
/// code uses.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut words = text
        .split(|c: char| !c.is_alphabetic())
        .flat_map(split_camel_case)
        .peekable();
    std::iter::from_fn(move || {
        let word = words.next()?;
        let joined = words.peek().and_then(|next| compound(word, next));
        Some(joined.unwrap_or(word))
    })
}

/// The text with every run of white space made one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// [`one_line`], cut to at most `limit` characters.
pub fn excerpt(text: &str, limit: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= limit {
        line
    } else {
        line.chars().take(limit - 1).chain(['…']).collect()
    }
}

/// `parseHTTPReply` is `parse`, `HTTP` and `Reply`, but `PDFs` is one word.
fn split_camel_case(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let starts_word = |&at: &usize| {
            let lower_follows =
                bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s";
            bytes[at].is_ascii_uppercase() && (bytes[at - 1].is_ascii_lowercase() || lower_follows)
        };
        let word;
        (word, rest) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
        (!word.is_empty()).then_some(word)
    })
}

fn compound(verb: &str, particle: &str) -> Option<&'static str> {
    const ENTER: &[&str] = &[
        "log", "logs", "logged", "logging", "sign", "signs", "signed", "signing",
    ];
    const COMPOUNDS: &[(&[&str], &[&str], &str)] = &[
        (ENTER, &["in", "into", "on"], "login"),
        (ENTER, &["out", "off"], "logout"),
        (ENTER, &["up"], "signup"),
        (&["check", "checking"], &["out"], "checkout"),
        (&["set", "setting"], &["up"], "setup"),
        (&["time", "times", "timed", "timing"], &["out"], "timeout"),
    ];
    let among =
        |words: &[&str], word: &str| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    for &(verbs, particles, joined) in COMPOUNDS {
        if among(particles, particle) && among(verbs, verb) {
            return Some(joined);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(
            terms(text)
                .map(|term| term.stem)
                .collect::<Vec<_>>()
                .join(" "),
            expected
        );
    }

    #[test]
    fn prose_and_identifiers_give_the_same_terms() {
        check(
            "I can't sign in, and exporting PDFs hangs!",
            "login export pdf hang",
        );
        check(
            "logIn(export_pdfs, parseHTTPReply)",
            "login export pdf pars http repli",
        );
    }

    #[test]
    fn praise_and_abuse_are_no_terms() {
        check(
            "This app is absolutely terrible, worst ever. Love it though!",
            "",
        );
    }

    #[test]
    fn other_alphabets_survive() {
        check("Überweisung ÉCHOUÉE экспорт", "überweisung échoué экспорт");
    }
}
