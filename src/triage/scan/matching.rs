//! A theme's words against source text. Where a word stands says how much it means.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::triage::feedback::CustomerFeedback;
use crate::triage::terms::{stem, terms, words};
use crate::triage::theme::Theme;

/// How many of its words speak for a theme.
const QUERY_TERMS: usize = 24;

pub type TermId = usize;

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Identifier,
    UiString,
    Route,
    Path,
}

/// A term's occurrences in one file.
#[derive(Clone, Copy)]
pub struct Hit {
    pub count: u32,
    pub strongest: Field,
}

impl Field {
    pub fn weight(self) -> f32 {
        match self {
            Field::Identifier => 1.0,
            Field::UiString => 1.5,
            Field::Route => 2.0,
            Field::Path => 3.0,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Field::Identifier => "identifiers",
            Field::UiString => "UI strings",
            Field::Route => "a route",
            Field::Path => "its path",
        }
    }
}

/// The stems of all the themes being scanned, numbered.
#[derive(Default)]
pub struct ThemeVocabulary(FxHashMap<String, TermId>);

/// One theme's terms, each with its weight and a word that customers used for it.
#[derive(Default)]
pub struct ThemeQuery(pub BTreeMap<TermId, (f32, String)>);

/// Finds a vocabulary's terms in text. Source repeats its words, so each is stemmed once.
pub struct Matcher<'a> {
    vocabulary: &'a ThemeVocabulary,
    known: FxHashMap<String, Option<TermId>>,
}

impl ThemeVocabulary {
    pub fn of(themes: &[Theme], feedback: &CustomerFeedback) -> ThemeVocabulary {
        let mut numbers = FxHashMap::default();
        for (stem, ..) in themes.iter().flat_map(|theme| weighted(theme, feedback)) {
            let next = numbers.len();
            numbers.entry(stem).or_insert(next);
        }
        ThemeVocabulary(numbers)
    }

    pub fn query(&self, theme: &Theme, feedback: &CustomerFeedback) -> ThemeQuery {
        let numbered = |(stem, weight, word): (String, f32, String)| {
            Some((*self.0.get(&stem)?, (weight, word)))
        };
        ThemeQuery(
            weighted(theme, feedback)
                .into_iter()
                .filter_map(numbered)
                .collect(),
        )
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher {
            vocabulary: self,
            known: FxHashMap::default(),
        }
    }
}

/// A theme's commonest stems. A word of its title counts as if half the customers had used it too.
fn weighted(theme: &Theme, feedback: &CustomerFeedback) -> Vec<(String, f32, String)> {
    let said = theme.complaints.iter().map(|complaint| {
        (
            complaint.text(feedback),
            1.0 / theme.complaints.len() as f32,
        )
    });
    let named = [Some(&theme.title), feedback.clarification.as_ref()]
        .into_iter()
        .flatten();
    let mut weights = BTreeMap::new();
    for (text, weight) in named.map(|text| (text.as_str(), 0.5)).chain(said) {
        for (stem, word) in terms(text)
            .map(|term| (term.stem, term.word))
            .collect::<BTreeMap<_, _>>()
        {
            weights.entry(stem).or_insert((0.0, word)).0 += weight;
        }
    }
    let mut all: Vec<_> = weights
        .into_iter()
        .map(|(stem, (weight, word))| (stem, weight, word.to_lowercase()))
        .collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.truncate(QUERY_TERMS);
    all
}

impl ThemeQuery {
    pub fn score_line(&self, line: &str, matcher: &mut Matcher) -> f32 {
        let mut score = 0.0;
        matcher.line(line, |term, field| {
            score += self
                .0
                .get(&term)
                .map_or(0.0, |(weight, _)| weight * field.weight())
        });
        score
    }

    /// `export, pdf in its path; page in UI strings`, from the hits that counted most.
    pub fn explain(&self, hits: &[(TermId, Field)]) -> String {
        let mut by_field = BTreeMap::<_, Vec<_>>::new();
        for (term, field) in hits.iter().take(4) {
            by_field
                .entry(field)
                .or_default()
                .push(format!("“{}”", self.0[term].1));
        }
        let clauses = by_field
            .iter()
            .rev()
            .map(|(field, words)| format!("{} in {}", words.join(", "), field.name()));
        clauses.collect::<Vec<_>>().join("; ")
    }
}

impl Matcher<'_> {
    /// Finds the terms of a line. Strings are told from code by their quotes alone; a mistake only
    /// gives a term the wrong weight.
    pub fn line(&mut self, line: &str, mut found: impl FnMut(TermId, Field)) {
        let mut rest = line;
        while let Some(open) = rest.find(['"', '\'', '`', '>']) {
            let code = &rest[..open];
            let after = &rest[open + 1..];
            // Text in markup runs from a `>` to the next closing tag.
            let close = match &rest[open..=open] {
                ">" => "</",
                quote => quote,
            };
            self.text(code, Field::Identifier, &mut found);
            let Some((quoted, tail)) = after.split_once(close) else {
                rest = after;
                break;
            };
            let field = match quoted.trim() {
                text if text.starts_with('/') && !text.contains(' ') => Field::Route,
                text if text.contains(' ') || text.starts_with(char::is_uppercase) => {
                    Field::UiString
                }
                _ => Field::Identifier,
            };
            self.text(quoted, field, &mut found);
            rest = tail;
        }
        self.text(rest, Field::Identifier, &mut found);
    }

    pub fn text(&mut self, text: &str, field: Field, found: &mut impl FnMut(TermId, Field)) {
        for word in words(text) {
            let term = self.known.get(word).copied().unwrap_or_else(|| {
                let term = stem(word).and_then(|stem| self.vocabulary.0.get(&stem).copied());
                self.known.insert(word.to_owned(), term);
                term
            });
            if let Some(term) = term {
                found(term, field);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_counts_by_where_it_stands() {
        let vocabulary = ThemeVocabulary([("export".to_owned(), 0)].into_iter().collect());
        for (line, expected) in [
            (
                "def startExporting(): run_export()",
                vec![Field::Identifier; 2],
            ),
            ("@app.get('/notes/export')", vec![Field::Route]),
            (
                r#"toast("Could not export", "export_key")"#,
                vec![Field::UiString, Field::Identifier],
            ),
            ("<button>Export</button>", vec![Field::UiString]),
            ("if a > b: # don't export", vec![Field::Identifier]),
            ("exportable_ish = sport", vec![Field::Identifier]),
            ("report = 'transport'", vec![]),
        ] {
            let mut fields = Vec::new();
            vocabulary
                .matcher()
                .line(line, |_, field| fields.push(field));
            assert_eq!(fields, expected, "{line}");
        }
    }
}
