//! One round's figures.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;

use super::figures::tally;
use super::{Figures, Overview, Totals};
use crate::model::{Category, Comment, CommitId, Score, Severity, Verdict};

/// One entry of `rounds --format json`.
#[derive(Clone, Debug, Serialize)]
pub struct Round {
    pub round: u32,
    /// `None` while the round is under way.
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    pub submitted_at: Option<String>,
    pub base: Option<CommitId>,
    /// Of the whole review, as it stood.
    pub summary: Totals,
    pub score_distribution: BTreeMap<String, usize>,
    /// The scores of earlier rounds that are not in the average, since their lines were edited.
    pub lapsed_scores: usize,
    /// By score, those that were given in this round, whether or not they have lapsed since.
    pub scores_given: BTreeMap<String, usize>,
    pub raised: usize,
    pub resolved: usize,
    pub reopened: usize,
    /// Of the comments raised in this round.
    pub categories: BTreeMap<Category, usize>,
    pub severities: BTreeMap<Severity, usize>,
    /// By actor, what others did in the reviewer's place, such as `resolve` or `submit`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub interventions: BTreeMap<String, Vec<String>>,
}

impl Round {
    /// Whether the round is under way, and a comment was raised, resolved or reopened in it.
    pub fn has_news(&self) -> bool {
        self.verdict.is_none() && self.raised + self.resolved + self.reopened > 0
    }

    /// The scores that were given in this round, lowest first.
    pub fn own_scores(&self) -> Vec<Score> {
        let count = |score: Score| self.scores_given.get(&score.to_string()).copied();
        let repeated = |score| std::iter::repeat_n(score, count(score).unwrap_or(0));
        Score::ALL.into_iter().flat_map(repeated).collect()
    }

    /// The round that is under way.
    pub fn so_far(
        overview: &Overview,
        raised: &[&Comment],
        scores_given: BTreeMap<String, usize>,
        resolved: usize,
        reopened: usize,
    ) -> Round {
        let figures = Figures::of(overview);
        let categories = raised.iter().filter_map(|comment| comment.category);
        let severities = raised.iter().filter_map(|comment| comment.severity);
        Round {
            round: overview.round,
            verdict: None,
            message: None,
            submitted_at: None,
            base: overview.base.clone(),
            summary: figures.summary,
            score_distribution: figures.score_distribution,
            lapsed_scores: overview.lapsed_scores,
            scores_given,
            raised: raised.len(),
            resolved,
            reopened,
            categories: tally(Category::VARIANTS, categories),
            severities: tally(Severity::VARIANTS, severities),
            interventions: BTreeMap::new(),
        }
    }
}
