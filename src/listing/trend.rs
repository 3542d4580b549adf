//! The figures of each round: those that are stored, and those of the round under way.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use crate::comments::markers::seen;
use crate::model::{Comment, Kind, Score, Status, Verdict};
use crate::review::current::Review;
use crate::store::{RoundFigures, RoundRecord, ScoreRecord, Store};
use crate::summary::{Overview, Round, Totals};

/// Oldest first. Until new feedback follows an accept, these are the accepted review's.
pub fn ended_rounds(review: &Review) -> Result<Vec<Round>> {
    let Some(record) = review.record.as_ref().or(review.earlier.last()) else {
        return Ok(Vec::new());
    };
    let records = review.sources.store()?.rounds(record.id)?;
    let mut rounds = Vec::from_iter(records.into_iter().map(from_record));
    for round in &mut rounds {
        round.interventions = review
            .sources
            .store()?
            .reserved_actions(record.id, round.round)?;
    }
    // A round of an older store has no count of its scores, but each stored score has its round.
    for round in rounds.iter_mut().filter(|it| it.scores_given.is_empty()) {
        let stored = review.sources.store()?.scores(record.id)?;
        round.scores_given = by_score(&given_in(round.round, &stored));
    }
    Ok(rounds)
}

fn given_in(round: u32, stored: &[ScoreRecord]) -> Vec<Score> {
    let own = stored.iter().filter(|it| it.anchor.round == round);
    own.map(|it| it.score).collect()
}

fn by_score(scores: &[Score]) -> BTreeMap<String, usize> {
    let count = |score| scores.iter().filter(|&&it| it == score).count();
    BTreeMap::from(Score::ALL.map(|score| (score.to_string(), count(score))))
}

/// The rounds that have ended, if any, and then the one under way.
pub fn trend(review: &Review, overview: &Overview) -> Result<Vec<Round>> {
    let mut rounds = ended_rounds(review)?;
    let last_verdict = rounds.last().and_then(|round| round.verdict);
    if matches!(last_verdict, Some(Verdict::Revise | Verdict::Reject)) {
        rounds.push(round_so_far(review, overview)?);
    }
    Ok(rounds)
}

pub fn round_so_far(review: &Review, overview: &Overview) -> Result<Round> {
    let seen = seen::load(review)?;
    let before: HashMap<_, _> = seen.iter().map(|it| (&it.id, it.status)).collect();
    let is_new = |comment: &&Comment| match comment.kind {
        Kind::Annotation => comment.round == Some(review.round()),
        Kind::Marker => !before.contains_key(&comment.id),
    };
    let count_given = |status: Status| {
        let recorded = review.stored(|store, id| store.given_status(id, review.round(), status))?;
        let mut ids: HashSet<_> = recorded.iter().collect();
        // A marker's status can also be changed by typing, which nothing records.
        for comment in overview.existing_comments() {
            let was = before.get(&comment.id).copied().unwrap_or(Status::Open);
            if comment.kind == Kind::Marker && comment.status == status && was != status {
                ids.insert(&comment.id);
            }
        }
        anyhow::Ok(ids.len())
    };
    let raised: Vec<_> = overview.existing_comments().filter(is_new).collect();
    let resolved = count_given(Status::Resolved)?;
    let reopened = count_given(Status::Open)?;
    let mut scores = given_in(review.round(), &review.stored(Store::scores)?);
    for scored in &overview.scores {
        if scored.kind == Kind::Marker && !before.contains_key(&scored.id) {
            scores.push(scored.score);
        }
    }
    let scores = by_score(&scores);
    Ok(Round {
        interventions: review.stored(|store, id| store.reserved_actions(id, review.round()))?,
        ..Round::so_far(overview, &raised, scores, resolved, reopened)
    })
}

/// A round's figures, as the store keeps them.
pub fn to_figures(round: &Round) -> RoundFigures {
    fn narrow<K: Ord + Clone>(counts: &BTreeMap<K, usize>) -> BTreeMap<K, u32> {
        let counts = counts.iter().map(|(key, &n)| (key.clone(), n as u32));
        counts.collect()
    }
    let totals = &round.summary;
    RoundFigures {
        comments: totals.total_annotations as u32,
        scores: totals.total_scores as u32,
        average_score: totals.average_score,
        score_counts: narrow(&round.score_distribution),
        lapsed_scores: round.lapsed_scores as u32,
        files: totals.files_total as u32,
        files_reviewed: totals.files_reviewed as u32,
        files_with_feedback: totals.files_with_feedback as u32,
        scores_given: narrow(&round.scores_given),
        raised: round.raised as u32,
        resolved: round.resolved as u32,
        reopened: round.reopened as u32,
        categories: narrow(&round.categories),
        severities: narrow(&round.severities),
    }
}

fn from_record(record: RoundRecord) -> Round {
    fn widen<K: Ord>(counts: BTreeMap<K, u32>) -> BTreeMap<K, usize> {
        let counts = counts.into_iter().map(|(key, n)| (key, n as usize));
        counts.collect()
    }
    let figures = record.figures;
    Round {
        round: record.number,
        verdict: Some(record.verdict),
        message: record.message,
        submitted_at: Some(record.submitted_at),
        base: record.base,
        summary: Totals {
            total_annotations: figures.comments as usize,
            total_scores: figures.scores as usize,
            files_reviewed: figures.files_reviewed as usize,
            files_total: figures.files as usize,
            files_with_feedback: figures.files_with_feedback as usize,
            average_score: figures.average_score,
        },
        score_distribution: widen(figures.score_counts),
        lapsed_scores: figures.lapsed_scores as usize,
        scores_given: widen(figures.scores_given),
        raised: figures.raised as usize,
        resolved: figures.resolved as usize,
        reopened: figures.reopened as usize,
        categories: widen(figures.categories),
        severities: widen(figures.severities),
        interventions: BTreeMap::new(),
    }
}
