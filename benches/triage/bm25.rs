//! The baseline: plain BM25 over the text of the code, with stemmed words and split identifiers.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

const K1: f64 = 1.2;
const B: f64 = 0.75;

/// The paths, best first.
pub fn rank<'a>(root: &Path, paths: &[&'a str], query: &str) -> Vec<&'a str> {
    let stemmer = Stemmer::create(Algorithm::English);
    let stem = |word: &str| stemmer.stem(&word.to_lowercase()).into_owned();
    let terms = Vec::from_iter(BTreeSet::from_iter(words(query).map(stem)));

    let mut term_of_word = HashMap::new();
    let mut documents = Vec::new();
    for &path in paths {
        let text = fs::read_to_string(root.join(path)).unwrap_or_default();
        let mut counts = vec![0.0; terms.len()];
        let mut length = 0.0;
        for word in words(&text) {
            length += 1.0;
            let term = term_of_word.entry(word.to_owned());
            if let Ok(term) = *term.or_insert_with(|| terms.binary_search(&stem(word))) {
                counts[term] += 1.0;
            }
        }
        documents.push((path, length, counts));
    }

    let all = documents.len() as f64;
    let mean_length = documents.iter().map(|(_, length, _)| length).sum::<f64>() / all;
    let mut scores = vec![0.0; documents.len()];
    for term in 0..terms.len() {
        let holders = documents
            .iter()
            .filter(|(.., counts)| counts[term] > 0.0)
            .count() as f64;
        let rarity = (1.0 + (all - holders + 0.5) / (holders + 0.5)).ln();
        for ((_, length, counts), score) in documents.iter().zip(&mut scores) {
            let saturation = K1 * (1.0 - B + B * length / mean_length);
            *score += rarity * counts[term] / (counts[term] + saturation);
        }
    }
    let mut ranked: Vec<_> = paths.iter().copied().zip(scores).collect();
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked.into_iter().map(|(path, _)| path).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+").unwrap());
    WORD.find_iter(text).map(|word| word.as_str())
}
