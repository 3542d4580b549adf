//! The whole review as JSON.

use serde::Serialize;

use super::{Figures, Overview};
use crate::model::{Comment, CommitId, Scored, Verdict, now};

pub const EXPORT_VERSION: u32 = 1;

/// `summary --format json`. Every key is public.
#[derive(Serialize)]
pub struct Export<'a> {
    session: &'a str,
    timestamp: String,
    #[serde(flatten)]
    figures: Figures,
    version: u32,
    base: Option<&'a CommitId>,
    round: u32,
    verdict: Option<Verdict>,
    message: Option<&'a str>,
    comments: Vec<&'a Comment>,
    scores: &'a [Scored],
}

impl<'a> Export<'a> {
    pub fn new(overview: &'a Overview) -> Self {
        let last = overview.last_round.as_ref();
        Export {
            session: &overview.name,
            timestamp: now(),
            figures: Figures::of(overview),
            version: EXPORT_VERSION,
            base: overview.base.as_ref(),
            round: overview.round,
            verdict: last.and_then(|round| round.verdict),
            message: last.and_then(|round| round.message.as_deref()),
            comments: overview.existing_comments().collect(),
            scores: &overview.scores,
        }
    }
}
