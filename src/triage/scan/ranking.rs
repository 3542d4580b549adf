//! Orders the files for a theme: by BM25 over their words, then by the repository's history.

use std::collections::BTreeMap;

use super::history::History;
use super::index::{FileIndex, IndexedFile};
use super::matching::{Field, TermId, ThemeQuery, rarity};
use super::ui_strings::UiString;

/// What each sign adds to a file's score, where the best match of words has 1.
const SIMILAR_COMMITS: f32 = 0.5;
const CHURN: f32 = 0.25;
/// What a term earns beyond its uses in the text, where any number of those earn less than 1.
const IN_NAME: f32 = 0.6;
const IN_FOLDER: f32 = 0.2;
const IN_BEST_STRING: f32 = 0.5;
/// Past this many times the mean size, a file is not marked down any further for its length.
const LONGEST: f32 = 8.0;
/// BM25's `k1`: the higher it is, the more each further use of a term adds.
const K1: f32 = 1.2;
/// BM25's `b`: how much a file's length counts against it.
const B: f32 = 0.5;
/// How many keys of UI strings are kept for a file.
const MAX_KEYS: usize = 3;

pub struct Ranked<'a> {
    pub file: &'a IndexedFile,
    /// How much speaks for the file, leaving churn aside.
    pub relevance: f32,
    /// The terms that earned the most, best first, each with its strongest place in the file.
    hits: Vec<(TermId, Field)>,
    /// The subject of a commit that changed it, and is like the theme.
    precedent: Option<&'a str>,
    /// The keys of the matching UI strings that it shows, best first.
    pub keys: Vec<String>,
}

/// The files that anything speaks for, best first. Tests are left out: they are found through the
/// files that they test.
pub fn rank<'a>(index: &'a FileIndex, history: &'a History, query: &ThemeQuery) -> Vec<Ranked<'a>> {
    let files = index.files();
    let bytes: usize = files.iter().map(|file| file.bytes).sum();
    let mean_bytes = bytes as f32 / files.len() as f32 + 1.0;
    let worth = worth_of_terms(files, query);
    let by_words: Vec<_> = files
        .iter()
        .enumerate()
        .filter(|(_, file)| !file.is_test)
        .map(|(place, file)| (place, match_words(file, &worth, mean_bytes)))
        .collect();
    let scores = by_words.iter().map(|(_, it)| it.relevance);
    let best = scores.fold(f32::MIN_POSITIVE, f32::max);

    let precedents = history.precedents(query);
    let mut ranked = Vec::new();
    for (place, mut it) in by_words {
        it.relevance /= best;
        if let Some(precedent) = precedents.get(&place) {
            let earned = SIMILAR_COMMITS * precedent.score;
            // The commit is given as a reason only if it earned a fair part of the score.
            it.precedent = (earned >= it.relevance / 3.0).then_some(precedent.subject);
            it.relevance += earned;
        }
        // Prose about a feature shares more words with its customers than the code does.
        let discount = if it.file.is_code { 1.0 } else { 0.5 };
        it.relevance *= discount;
        if it.relevance > 0.0 {
            ranked.push((it.relevance + discount * CHURN * history.churn(place), it));
        }
    }
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().map(|(_, it)| it).collect()
}

impl Ranked<'_> {
    /// Why the file is ranked so, for the user.
    pub fn explain(&self, query: &ThemeQuery) -> String {
        let words = Some(query.explain(&self.hits)).filter(|words| !words.is_empty());
        let key = self
            .keys
            .first()
            .map(|key| format!("shows the string {key}"));
        let commit = self.precedent.map(|it| format!("changed by “{it}”"));
        Vec::from_iter([words, key, commit].into_iter().flatten()).join("; ")
    }
}

/// Each term's weight, raised the fewer files hold it.
fn worth_of_terms(files: &[IndexedFile], query: &ThemeQuery) -> BTreeMap<TermId, f32> {
    let mut worth = BTreeMap::new();
    for (&term, stem) in &query.0 {
        let holders = files
            .iter()
            .filter(|it| it.hits.contains_key(&term))
            .count();
        // The project's own name may head every path, and then says nothing of any one file.
        let is_everywhere = holders > 10 && holders > files.len() / 2;
        let discount = if is_everywhere { 0.1 } else { 1.0 };
        worth.insert(term, stem.weight * discount * rarity(holders, files.len()));
    }
    worth
}

fn match_words<'a>(
    file: &'a IndexedFile,
    worth: &BTreeMap<TermId, f32>,
    mean_bytes: f32,
) -> Ranked<'a> {
    let length = (file.bytes as f32 / mean_bytes).min(LONGEST);
    let saturation = K1 * (1.0 - B + B * length);
    let mut parts = Vec::new();
    for (&term, &worth) in worth {
        let Some(hit) = file.hits.get(&term) else {
            continue;
        };
        let count = hit.count as f32;
        let in_text = hit.strongest.weight() * count / (count + saturation);
        let (in_path, field) = match (hit.is_in_name, hit.is_in_folder) {
            (true, _) => (IN_NAME, Field::Path),
            (false, true) => (IN_FOLDER, Field::Path),
            (false, false) => (0.0, hit.strongest),
        };
        parts.push((worth * (in_text + in_path), (term, field)));
    }
    parts.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let mut relevance = parts.iter().map(|(earned, _)| earned).sum();
    // Terms that earned little are left out of the explanation.
    let most = parts.first().map_or(0.0, |(earned, _)| *earned);
    parts.retain(|&(earned, _)| earned >= most / 10.0);

    let mut strings: Vec<_> = file
        .strings
        .iter()
        .map(|it| (likeness(it, worth), it))
        .collect();
    strings.retain(|&(likeness, _)| likeness > 0.0);
    strings.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    relevance += IN_BEST_STRING * strings.first().map_or(0.0, |(likeness, _)| *likeness);
    Ranked {
        file,
        relevance,
        hits: parts.into_iter().map(|(_, hit)| hit).collect(),
        precedent: None,
        keys: strings
            .iter()
            .take(MAX_KEYS)
            .map(|(_, it)| it.key.clone())
            .collect(),
    }
}

/// How well a UI string matches the theme. It is highest where the customers quote all of it.
fn likeness(string: &UiString, worth: &BTreeMap<TermId, f32>) -> f32 {
    let shared: Vec<_> = string.terms.iter().filter_map(|it| worth.get(it)).collect();
    let share = shared.len() as f32 / (string.length + 1) as f32;
    shared.into_iter().sum::<f32>() * share.sqrt()
}
