//! What the repository's history says of a theme: the files that commits like it changed, and the
//! files that change often.

use rustc_hash::FxHashMap;

use super::index::FileIndex;
use super::matching::{Matcher, TermId, ThemeQuery, rarity};
use super::paths::stem;
use crate::triage::terms::{excerpt, words};
use crate::vcs::LoggedCommit;

/// How many of the latest commits are read.
pub const COMMITS: usize = 5000;
/// A commit with more files is an import or a sweep, and says nothing of any one.
const MAX_FILES: usize = 30;
/// How many of the most similar commits speak for a theme.
const SIMILAR: usize = 20;
/// A change counts half as much for churn after this many commits.
const HALF_LIFE: f32 = 200.0;

/// Files are named by their place in the [`FileIndex`].
#[derive(Default)]
pub struct History {
    commits: Vec<Commit>,
    churn: FxHashMap<usize, f32>,
}

struct Commit {
    subject: String,
    terms: Vec<TermId>,
    length: usize,
    files: Vec<usize>,
    /// The commit's weight for each of its files. The more files it has, the less each counts.
    focus: f32,
}

/// How much a file was changed by the commits that are like a theme.
pub struct Precedent<'a> {
    /// From 0 to 1.
    pub score: f32,
    /// The subject of the most similar one.
    pub subject: &'a str,
}

impl History {
    /// `log` has the newest commit first.
    pub fn new(log: &[LoggedCommit], index: &FileIndex, matcher: &mut Matcher) -> History {
        let mut by_path = FxHashMap::default();
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (place, file) in index.files().iter().enumerate() {
            by_path.insert(&file.path, place);
            by_name.entry(stem(&file.path)).or_default().push(place);
        }
        // A file that was moved, or ported to another language, is known by its name.
        let place_now = |path| match (by_path.get(path), by_name.get(stem(path))) {
            (Some(&place), _) => Some(place),
            (None, Some(namesakes)) if namesakes.len() == 1 => Some(namesakes[0]),
            _ => None,
        };
        let mut history = History::default();
        for (age, logged) in log.iter().enumerate() {
            if logged.paths.is_empty() || logged.paths.len() > MAX_FILES {
                continue;
            }
            let message = excerpt(&logged.message, 600);
            let commit = Commit {
                subject: excerpt(logged.message.lines().next().unwrap_or_default(), 60),
                terms: matcher.distinct_terms(&message),
                length: words(&message).count(),
                files: logged.paths.iter().filter_map(place_now).collect(),
                focus: (logged.paths.len() as f32).sqrt().recip(),
            };
            for &file in &commit.files {
                let recency = 0.5_f32.powf(age as f32 / HALF_LIFE);
                *history.churn.entry(file).or_default() += commit.focus * recency;
            }
            history.commits.push(commit);
        }
        let most = history
            .churn
            .values()
            .copied()
            .fold(f32::MIN_POSITIVE, f32::max);
        for churn in history.churn.values_mut() {
            *churn = (*churn / most).sqrt();
        }
        history
    }

    /// From 0 to 1.
    pub fn churn(&self, file: usize) -> f32 {
        self.churn.get(&file).copied().unwrap_or(0.0)
    }

    /// The files of the commits whose messages are most like the query, by BM25.
    pub fn precedents(&self, query: &ThemeQuery) -> FxHashMap<usize, Precedent<'_>> {
        let mut worth = FxHashMap::default();
        for (&term, stem) in &query.0 {
            let holders = self.commits.iter().filter(|it| it.terms.contains(&term));
            let rarity = rarity(holders.count(), self.commits.len());
            worth.insert(term, stem.weight * rarity);
        }
        let words: usize = self.commits.iter().map(|commit| commit.length).sum();
        let mean_length = words as f32 / self.commits.len() as f32 + 1.0;
        let mut similar = Vec::new();
        for commit in &self.commits {
            let shared: f32 = commit.terms.iter().filter_map(|it| worth.get(it)).sum();
            if shared > 0.0 {
                // BM25's denominator for a term that is used once, with k1 = 1.2 and b = 0.75.
                let dilution = 1.3 + 0.9 * commit.length as f32 / mean_length;
                similar.push((shared / dilution, commit));
            }
        }
        similar.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let mut found = FxHashMap::default();
        for (similarity, commit) in similar.into_iter().take(SIMILAR) {
            for &file in &commit.files {
                let first = Precedent {
                    score: 0.0,
                    subject: &commit.subject,
                };
                found.entry(file).or_insert(first).score += similarity * commit.focus;
            }
        }
        let best = found.values().map(|it| it.score).fold(0.0, f32::max);
        for precedent in found.values_mut() {
            precedent.score = (precedent.score / best).sqrt();
        }
        found
    }
}
