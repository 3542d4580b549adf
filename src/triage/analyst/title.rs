//! A theme's title: the phrase that says it best, as a customer wrote it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::rules;
use crate::triage::terms::{is_filler, one_line, terms};
use crate::triage::theme::ThemeCategory;

const MAX_CHARACTERS: usize = 60;

// A phrase's score starts as its density, from 0 to 1. These adjust it.
const COMMONEST_STEM_BONUS: f32 = 0.6;
const SAME_CATEGORY_BONUS: f32 = 0.3;
const CRITICAL_BONUS: f32 = 0.15;
const CUT_SHORT_PENALTY: f32 = 0.15;
const NO_SUBJECT_PENALTY: f32 = 0.25;
const ASIDE_PENALTY: f32 = 0.4;
const ONE_WORD_OR_PRAISE_PENALTY: f32 = 1.0;

/// The best phrase of `texts`, and the text that it is from. `share` gives the part of the theme's
/// complaints that use a stem.
pub fn best_phrase<'a>(
    texts: &[&'a str],
    category: ThemeCategory,
    share: impl Fn(&str) -> f32,
) -> (String, &'a str) {
    let mut best = (f32::MIN, String::new(), "");
    for &text in texts {
        for (phrase, is_whole) in phrases(text) {
            let penalty = if is_whole { 0.0 } else { CUT_SHORT_PENALTY };
            let score = score(&phrase, category, &share) - penalty;
            if score > best.0 {
                best = (score, phrase, text);
            }
        }
    }
    let (_, phrase, text) = best;
    (capitalized(&phrase), text)
}

/// A good title has the theme's own words and few others, and says what is wrong.
fn score(phrase: &str, category: ThemeCategory, share: impl Fn(&str) -> f32) -> f32 {
    let stems = BTreeSet::from_iter(terms(phrase).map(|term| term.stem));
    let shares = || stems.iter().map(|stem| share(stem));
    // The 3 keeps a very short phrase from winning.
    let density = shares().sum::<f32>() / (stems.len() + 3) as f32;
    let mut score = density + COMMONEST_STEM_BONUS * shares().fold(0.0, f32::max);
    if category != ThemeCategory::Other && rules::category(phrase) == category {
        score += SAME_CATEGORY_BONUS;
    }
    if rules::is_critical(phrase) {
        score += CRITICAL_BONUS;
    }
    if rules::subjects(phrase).is_empty() {
        score -= NO_SUBJECT_PENALTY;
    }
    if rules::is_aside(phrase) {
        score -= ASIDE_PENALTY;
    }
    if !phrase.contains(' ') || rules::is_praise(phrase) {
        score -= ONE_WORD_OR_PRAISE_PENALTY;
    }
    score
}

/// A name such as iPad stays as it is.
fn capitalized(phrase: &str) -> String {
    let mut letters = phrase.chars();
    match letters.next() {
        Some(first) if !letters.as_str().starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => phrase.to_owned(),
    }
}

/// The clauses of a text, without the words that only join them. A long one gives several
/// phrases, so each comes with whether it is a whole clause.
fn phrases(text: &str) -> Vec<(String, bool)> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[.!?;:…]+(?:\s+|$)|\.{2,}|[\n\t]|\s[-–—]\s|\s{2,}|,?\s(?i:but)\s").unwrap()
    });
    static PAUSE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r",\s|\s(?i:and|because|so|which)\s").unwrap());
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(?:[-*•,\s]+|(?:also|and|but|however|plus|so|hi|hello)[,\s])+").unwrap()
    });
    let mut phrases = Vec::new();
    for sentence in BREAK.split(text).flat_map(unpunctuated_sentences) {
        let clauses = if sentence.chars().count() > MAX_CHARACTERS {
            PAUSE.split(sentence).collect()
        } else {
            vec![sentence]
        };
        for clause in clauses {
            let clause = one_line(&LEAD.replace(clause, ""));
            let pieces = pieces(&clause);
            let is_whole = pieces.len() == 1;
            phrases.extend(pieces.into_iter().map(|piece| (piece, is_whole)));
        }
    }
    phrases
}

/// Many reviewers leave out their full stops, so that only a capital starts a sentence.
fn unpunctuated_sentences(text: &str) -> Vec<&str> {
    static START: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" [A-Z][a-z]+").unwrap());
    let mut sentences = Vec::new();
    let mut start = 0;
    for word in START.find_iter(text) {
        let before = &text[start..word.start()];
        let is_title_case = !before
            .split(' ')
            .any(|it| it.starts_with(char::is_lowercase));
        if !is_title_case && is_filler(&word.as_str()[1..].to_lowercase()) {
            sentences.push(before);
            start = word.start();
        }
    }
    sentences.push(&text[start..]);
    sentences
}

/// A clause in runs of whole words that each fit a title.
fn pieces(mut clause: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while let Some((limit, _)) = clause.char_indices().nth(MAX_CHARACTERS) {
        let end = clause[..limit].rfind(' ').unwrap_or(limit);
        let mut piece = &clause[..end];
        // A title does not end on "of the".
        while let Some((start, last)) = piece.rsplit_once(' ')
            && is_filler(&last.to_lowercase())
        {
            piece = start;
        }
        pieces.push(piece.to_owned());
        clause = clause[piece.len()..].trim_start();
    }
    if !clause.is_empty() {
        pieces.push(clause.to_owned());
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_is_the_clause_that_complains() {
        for (text, expected) in [
            (
                "Great app! But it crashes on v1.2 export.",
                "It crashes on v1.2 export",
            ),
            (
                "Please fix it or I want my money back. Saving fails.",
                "Saving fails",
            ),
            ("Crashes on export\nPlease fix this", "Crashes on export"),
            (
                "The export of my longest notes fails whenever there is one of the big \
                 tables in it",
                "The export of my longest notes fails",
            ),
        ] {
            assert_eq!(
                best_phrase(&[text], ThemeCategory::Bug, |_| 1.0).0,
                expected
            );
        }
    }
}
