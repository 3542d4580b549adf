//! The review's figures in the order and form that they are drawn in.

use std::collections::BTreeMap;
use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Figures, LineCounts, Overview, Round};
use crate::model::{Verdict, average};

#[derive(Serialize, JsonSchema)]
pub struct Dashboard {
    pub name: String,
    pub base: Option<String>,
    pub round: u32,
    /// `12 annotations · 34 scores · 8/20 files reviewed`
    pub totals: String,
    pub lines: LineCounts,
    pub has_feedback: bool,
    /// Whether anything happened to a comment since the last round, or no round has ended.
    pub has_news: bool,
    pub unresolved: usize,
    pub untagged: usize,
    pub categories: Vec<Bar>,
    pub severities: Vec<Bar>,
    /// Empty when there are no scores.
    pub scores: Vec<Bar>,
    pub average: f64,
    pub trend: Vec<TrendRow>,
}

#[derive(Serialize, JsonSchema)]
pub struct Bar {
    pub name: String,
    pub count: usize,
    /// Of its chart's total, rounded.
    pub percent: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct TrendRow {
    pub round: u32,
    pub raised: usize,
    pub resolved: usize,
    pub reopened: usize,
    pub severities: Vec<Bar>,
    /// How many scores were given in this round, and their mean.
    pub scores: usize,
    pub average: Option<f64>,
    pub verdict: Option<Verdict>,
    /// What others did in the reviewer's place, as in `by codex: resolve, submit`.
    pub interventions: Vec<String>,
}

impl Dashboard {
    pub fn new(overview: &Overview, figures: &Figures, rounds: &[Round]) -> Dashboard {
        let totals = &figures.summary;
        let mut lines = LineCounts::default();
        for counts in overview.files.iter().filter_map(|file| file.lines) {
            lines.added += counts.added;
            lines.deleted += counts.deleted;
            lines.unread += counts.unread;
        }
        Dashboard {
            name: overview.name.clone(),
            base: overview.base_label.clone(),
            round: overview.round,
            totals: totals.line(),
            lines,
            has_feedback: totals.total_annotations + totals.total_scores > 0,
            has_news: rounds.last().is_none_or(Round::has_news),
            unresolved: figures.unresolved,
            untagged: figures.untagged,
            categories: bars(&figures.categories),
            severities: bars(&figures.severities),
            scores: if totals.total_scores > 0 {
                bars(&figures.score_distribution)
            } else {
                Vec::new()
            },
            average: totals.average_score,
            trend: rounds.iter().map(TrendRow::from).collect(),
        }
    }
}

impl From<&Round> for TrendRow {
    fn from(round: &Round) -> TrendRow {
        let scores = round.own_scores();
        let mut interventions = Vec::new();
        for (actor, actions) in &round.interventions {
            interventions.push(format!("by {actor}: {}", actions.join(", ")));
        }
        TrendRow {
            round: round.round,
            raised: round.raised,
            resolved: round.resolved,
            reopened: round.reopened,
            severities: bars(&round.severities),
            scores: scores.len(),
            average: (!scores.is_empty()).then(|| average(scores)),
            verdict: round.verdict,
            interventions,
        }
    }
}

fn bars(counts: &BTreeMap<impl Display, usize>) -> Vec<Bar> {
    let total = counts.values().sum::<usize>().max(1);
    let bar = |(name, &count)| Bar {
        name: format!("{name}"),
        count,
        percent: (100 * count + total / 2) / total,
    };
    counts.iter().map(bar).collect()
}
