//! The counts. Their names are the keys of the export.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;

use super::{Overview, counted};
use crate::model::{Category, Comment, RelPath, Score, Scored, Severity, average};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Figures {
    pub summary: Totals,
    pub categories: BTreeMap<Category, usize>,
    pub severities: BTreeMap<Severity, usize>,
    pub score_distribution: BTreeMap<String, usize>,
    /// The files with feedback, densest first.
    pub files: Vec<FileFigures>,
    pub unresolved: usize,
    /// Comments without a category, which only markers can be.
    pub untagged: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Totals {
    pub total_annotations: usize,
    pub total_scores: usize,
    pub files_reviewed: usize,
    pub files_total: usize,
    pub files_with_feedback: usize,
    pub average_score: f64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FileFigures {
    pub path: RelPath,
    pub annotations: usize,
    pub scores: usize,
    pub average_score: f64,
}

impl Figures {
    pub fn of(overview: &Overview) -> Figures {
        let (comments, scores) = (overview.standing(), &overview.scores);
        let files = by_file(comments.clone(), scores);
        let distribution = tally(&Score::ALL, scores.iter().map(|scored| scored.score));
        Figures {
            summary: Totals {
                total_annotations: comments.clone().count(),
                total_scores: scores.len(),
                files_reviewed: overview.files.iter().filter(|file| file.reviewed).count(),
                files_total: overview.files.len(),
                files_with_feedback: files.len(),
                average_score: average(scores.iter().map(|scored| scored.score)),
            },
            categories: tally(
                Category::VARIANTS,
                comments.clone().filter_map(|comment| comment.category),
            ),
            severities: tally(
                Severity::VARIANTS,
                comments.clone().filter_map(|comment| comment.severity),
            ),
            score_distribution: distribution
                .into_iter()
                .map(|(score, count)| (score.to_string(), count))
                .collect(),
            files,
            unresolved: comments
                .clone()
                .filter(|comment| comment.is_unresolved())
                .count(),
            untagged: comments
                .filter(|comment| comment.category.is_none())
                .count(),
        }
    }
}

impl Totals {
    /// `12 annotations · 34 scores · 8/20 files reviewed`
    pub fn line(&self) -> String {
        let (annotations, scores) = (
            counted(self.total_annotations, "annotation"),
            counted(self.total_scores, "score"),
        );
        format!(
            "{annotations} · {scores} · {}/{} files reviewed",
            self.files_reviewed, self.files_total
        )
    }
}

/// How often each of `all` occurs, zeros included.
pub(super) fn tally<K: Ord + Copy>(all: &[K], seen: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts: BTreeMap<_, _> = all.iter().map(|&key| (key, 0)).collect();
    seen.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

fn by_file<'a>(
    comments: impl Iterator<Item = &'a Comment>,
    scores: &'a [Scored],
) -> Vec<FileFigures> {
    let mut files = BTreeMap::<_, (usize, Vec<Score>)>::new();
    comments
        .filter_map(|comment| comment.path.as_ref())
        .for_each(|path| files.entry(path).or_default().0 += 1);
    scores
        .iter()
        .for_each(|scored| files.entry(&scored.path).or_default().1.push(scored.score));
    let figures = |(path, (annotations, scores)): (&RelPath, (usize, Vec<_>))| FileFigures {
        path: path.clone(),
        annotations,
        scores: scores.len(),
        average_score: average(scores),
    };
    let mut files: Vec<_> = files.into_iter().map(figures).collect();
    files.sort_by_key(|file| Reverse((file.annotations, file.scores)));
    files
}
