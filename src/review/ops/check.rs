//! `check`: the merge gate.

use anyhow::Result;

use super::start;
use crate::model::{Comment, Kind, Severity};
use crate::review::context::Context;
use crate::review::{current, overview};

pub struct Check {
    /// The comments that stand in the way.
    pub reasons: Vec<Comment>,
    /// Whether no review is stored here, as in a fresh checkout.
    pub saw_only_markers: bool,
    pub base: Option<String>,
    pub notes: Vec<String>,
}

/// Finds the unresolved annotations at or above `fail_on`, and the unresolved markers in changed
/// files.
pub fn check(context: &Context, fail_on: Severity, base: Option<&str>) -> Result<Check> {
    let mut review = current::open(context)?;
    if let Some(revision) = base {
        review = review.against(start::named_base(context, revision)?);
    }
    let overview = overview::overview(&review)?;
    let blocks = |comment: &&Comment| {
        let is_severe = comment.severity.is_some_and(|severity| severity <= fail_on);
        comment.is_unresolved() && (is_severe || comment.kind == Kind::Marker)
    };
    Ok(Check {
        reasons: overview.standing().filter(blocks).cloned().collect(),
        saw_only_markers: review.record.is_none() && review.earlier.is_empty(),
        base: overview.base_label,
        notes: overview.notes,
    })
}
