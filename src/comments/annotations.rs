//! A review's annotations and scores, each where it is now.

use anyhow::Result;

use super::placing::{self, Placed};
use crate::model::{Code, Comment, Kind, LineRange, Scored};
use crate::review::current::Review;
use crate::store::{Annotation, ScoreRecord, Store};

#[derive(Default)]
pub struct StoredFeedback {
    pub annotations: Vec<Comment>,
    pub scores: Vec<Scored>,
    /// Scores whose lines were since edited or deleted.
    pub lapsed: Vec<Scored>,
}

pub fn placed(review: &Review) -> Result<StoredFeedback> {
    let annotations = review.stored(Store::annotations)?;
    let scores = review.stored(Store::scores)?;
    // Annotations and scores are placed together, so a file with both is compared only once.
    let mut anchors: Vec<_> = annotations.iter().map(|it| &it.anchor).collect();
    anchors.extend(scores.iter().map(|score| &score.anchor));
    let mut places = placing::place(review, &anchors)?.into_iter();

    let mut feedback = StoredFeedback::default();
    for (annotation, place) in annotations.into_iter().zip(&mut places) {
        feedback.annotations.push(as_comment(annotation, place));
    }
    for (score, place) in scores.into_iter().zip(places) {
        let list = match place.code {
            Some(Code::Edited | Code::Deleted) => &mut feedback.lapsed,
            _ => &mut feedback.scores,
        };
        list.extend(as_scored(score, place));
    }
    Ok(feedback)
}

pub fn as_comment(annotation: Annotation, place: Placed) -> Comment {
    Comment {
        id: annotation.id,
        kind: Kind::Annotation,
        path: place.path,
        line: place.range.map(LineRange::start),
        end_line: place.range.map(LineRange::end),
        column: place.range.map(|_| 1),
        author: annotation.author,
        text: annotation.text,
        category: annotation.category,
        severity: annotation.severity,
        status: annotation.status,
        section: None,
        heading: None,
        code: place.code,
        side: place.range.map(|_| annotation.anchor.side),
        quote: place.quote,
        encoding: annotation.anchor.charset,
        round: Some(annotation.anchor.round),
        created_at: Some(annotation.anchor.created_at),
        changed_at: annotation.changed_at,
        replies: annotation.replies,
        flag: None,
        origin: annotation.origin,
        is_private: annotation.is_private,
        is_answered: annotation.is_answered,
        interventions: Vec::new(),
        reach: None,
        is_removed: false,
    }
}

pub fn as_scored(score: ScoreRecord, place: Placed) -> Option<Scored> {
    Some(Scored {
        id: score.id,
        kind: Kind::Annotation,
        path: place.path?,
        line: place.range?.start(),
        end_line: place.range?.end(),
        score: score.score,
        author: score.author,
        quote: place.quote?,
        round: Some(score.anchor.round),
        created_at: Some(score.anchor.created_at),
    })
}
