//! A theme's words against source text. Where a word stands says how much it means.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::triage::feedback::CustomerFeedback;
use crate::triage::terms::{stem, terms, words};
use crate::triage::theme::Theme;

/// How many of its words speak for a theme.
const QUERY_TERMS: usize = 48;
/// How many words are given as the reason for a file.
const EXPLAINED_TERMS: usize = 4;

pub type TermId = usize;

/// Weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    #[default]
    Identifier,
    UiString,
    Route,
    Path,
}

impl Field {
    pub fn weight(self) -> f32 {
        match self {
            Field::Identifier => 1.0,
            Field::UiString => 1.2,
            Field::Route | Field::Path => 1.5,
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

/// What is looked for.
#[derive(Clone)]
pub struct Words(Vec<WeightedStem>);

#[derive(Clone)]
pub struct WeightedStem {
    stem: String,
    pub weight: f32,
    /// The first word that had this stem, to show to the user.
    word: String,
}

/// The stems of all the themes being scanned, numbered.
#[derive(Default)]
pub struct ThemeVocabulary(FxHashMap<String, TermId>);

/// One theme's terms.
#[derive(Default)]
pub struct ThemeQuery(pub BTreeMap<TermId, WeightedStem>);

/// Finds a vocabulary's terms in text. Source repeats its words, so each is stemmed once.
pub struct Matcher<'a> {
    vocabulary: &'a ThemeVocabulary,
    known: FxHashMap<String, Option<TermId>>,
}

impl ThemeVocabulary {
    pub fn of(sought: &[Words]) -> ThemeVocabulary {
        let mut numbers = FxHashMap::default();
        for WeightedStem { stem, .. } in sought.iter().flat_map(|words| &words.0) {
            let next = numbers.len();
            numbers.entry(stem.clone()).or_insert(next);
        }
        ThemeVocabulary(numbers)
    }

    pub fn query(&self, words: &Words) -> ThemeQuery {
        let numbered = |it: &WeightedStem| Some((*self.0.get(&it.stem)?, it.clone()));
        ThemeQuery(words.0.iter().filter_map(numbered).collect())
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher {
            vocabulary: self,
            known: FxHashMap::default(),
        }
    }
}

impl Words {
    /// A theme's commonest stems. A word of its title counts as if half the customers had used it
    /// too, and one on the first of an item's lines counts twice, since that is the item's title.
    pub fn of_theme(theme: &Theme, feedback: &CustomerFeedback) -> Words {
        let mut texts = vec![(theme.title.as_str(), 0.5)];
        texts.extend(feedback.clarification.as_deref().map(|text| (text, 0.5)));
        let share = 1.0 / theme.complaints.len() as f32;
        for text in theme.complaints.iter().map(|it| it.text(feedback)) {
            texts.push((text, share));
            texts.extend(text.split_once('\n').map(|(title, _)| (title, share)));
        }
        Words::weighted(texts)
    }

    pub fn of_text(text: &str) -> Words {
        Words::weighted([(text, 1.0)])
    }

    /// A stem that both have keeps the weight that it has in `other`.
    pub fn and(mut self, other: Words) -> Words {
        self.0.extend(other.0);
        self
    }

    fn weighted<'a>(texts: impl IntoIterator<Item = (&'a str, f32)>) -> Words {
        let mut all: Vec<WeightedStem> = Vec::new();
        let mut places = FxHashMap::default();
        for (text, weight) in texts {
            let mut seen = FxHashSet::default();
            for term in terms(text).filter(|term| seen.insert(term.stem.clone())) {
                let place = *places.entry(term.stem.clone()).or_insert(all.len());
                if place == all.len() {
                    all.push(WeightedStem {
                        stem: term.stem,
                        weight: 0.0,
                        word: term.word.to_lowercase(),
                    });
                }
                all[place].weight += weight;
            }
        }
        // The sort is stable, so of equal words those that were said first are kept.
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        all.truncate(QUERY_TERMS);
        Words(all)
    }
}

/// BM25's weight for a term that `holders` of `all` texts have.
pub fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + ((all - holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

impl ThemeQuery {
    /// `export, pdf in its path; page in UI strings`, from the hits that counted most.
    pub fn explain(&self, hits: &[(TermId, Field)]) -> String {
        let mut by_field = BTreeMap::<_, Vec<_>>::new();
        for (term, field) in hits.iter().take(EXPLAINED_TERMS) {
            by_field
                .entry(field)
                .or_default()
                .push(format!("“{}”", self.0[term].word));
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

    /// The terms of a text, sorted, each once.
    pub fn distinct_terms(&mut self, text: &str) -> Vec<TermId> {
        let mut terms = Vec::new();
        self.text(text, Field::default(), &mut |term, _| terms.push(term));
        terms.sort_unstable();
        terms.dedup();
        terms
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
