//! The merge gate.

use anyhow::Result;

use super::{Session, base};
use crate::model::{Comment, Kind, Severity};

pub struct Check {
    /// The comments that stand in the way.
    pub reasons: Vec<Comment>,
    /// Whether no review is stored here, as in a fresh checkout.
    pub saw_only_markers: bool,
    pub base: Option<String>,
    pub notes: Vec<String>,
}

impl Session {
    /// Finds the unresolved annotations at or above `fail_on`, and the unresolved markers in changed files.
    pub fn check(&self, fail_on: Severity, base: Option<&str>) -> Result<Check> {
        let review = match base {
            Some(revision) => self
                .review()?
                .against(base::named(&self.workspace, revision)?),
            None => self.review()?,
        };
        let overview = review.survey()?.overview;
        let blocks = |comment: &&Comment| {
            let is_severe = comment.severity.is_some_and(|severity| severity <= fail_on);
            comment.is_unresolved() && (is_severe || comment.kind == Kind::Marker)
        };
        let reasons = overview.standing().filter(blocks).cloned().collect();
        Ok(Check {
            reasons,
            saw_only_markers: review.record.is_none() && review.earlier.is_empty(),
            base: overview.base_label,
            notes: overview.notes,
        })
    }
}
