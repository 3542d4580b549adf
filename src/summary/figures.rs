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
        let comments: Vec<_> = overview.existing_comments().collect();
        let scores = overview.scores.iter().map(|scored| scored.score);
        let categories = comments.iter().filter_map(|comment| comment.category);
        let severities = comments.iter().filter_map(|comment| comment.severity);
        let distribution = tally(&Score::ALL, scores.clone()).into_iter();
        let files = by_file(&comments, &overview.scores);
        Figures {
            summary: Totals {
                total_annotations: comments.len(),
                total_scores: overview.scores.len(),
                files_reviewed: overview.files.iter().filter(|file| file.reviewed).count(),
                files_total: overview.files.len(),
                files_with_feedback: files.len(),
                average_score: average(scores),
            },
            categories: tally(Category::VARIANTS, categories),
            severities: tally(Severity::VARIANTS, severities),
            score_distribution: distribution
                .map(|(score, count)| (score.to_string(), count))
                .collect(),
            files,
            unresolved: comments.iter().filter(|it| it.is_unresolved()).count(),
            untagged: comments.iter().filter(|it| it.category.is_none()).count(),
        }
    }
}

impl Totals {
    /// `12 annotations · 34 scores · 8/20 files reviewed`
    pub fn line(&self) -> String {
        let annotations = counted(self.total_annotations, "annotation");
        let scores = counted(self.total_scores, "score");
        format!(
            "{annotations} · {scores} · {}/{} files reviewed",
            self.files_reviewed, self.files_total
        )
    }
}

/// How often each of `all` occurs, zeros included.
pub(super) fn tally<K: Ord + Copy>(all: &[K], seen: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts: BTreeMap<_, _> = all.iter().map(|&key| (key, 0)).collect();
    for key in seen {
        *counts.entry(key).or_default() += 1;
    }
    counts
}

fn by_file(comments: &[&Comment], scores: &[Scored]) -> Vec<FileFigures> {
    #[derive(Default)]
    struct InFile {
        comments: usize,
        scores: Vec<Score>,
    }
    let mut by_path = BTreeMap::<&RelPath, InFile>::new();
    for path in comments.iter().filter_map(|comment| comment.path.as_ref()) {
        by_path.entry(path).or_default().comments += 1;
    }
    for scored in scores {
        let in_file = by_path.entry(&scored.path).or_default();
        in_file.scores.push(scored.score);
    }
    let mut files = Vec::new();
    for (path, in_file) in by_path {
        files.push(FileFigures {
            path: path.clone(),
            annotations: in_file.comments,
            scores: in_file.scores.len(),
            average_score: average(in_file.scores),
        });
    }
    files.sort_by_key(|file| Reverse((file.annotations, file.scores)));
    files
}
