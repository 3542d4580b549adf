//! `check`: the merge gate.

use anyhow::Result;

use super::start;
use crate::comments::markers::MarkerScan;
use crate::listing::overview::{self, Survey};
use crate::listing::related::RelatedReview;
use crate::listing::scopes;
use crate::model::{Comment, Kind, Severity};
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Request};

pub struct Check {
    /// The comments that stand in the way.
    pub reasons: Vec<Comment>,
    /// The other reviews of this work, each with only its comments that stand in the way.
    pub related: Vec<RelatedReview>,
    /// Whether no review is stored here, as in a fresh checkout.
    pub saw_only_markers: bool,
    pub base: Option<String>,
    pub notes: Vec<String>,
}

impl Check {
    /// How many comments stand in the way, here or in a related review.
    pub fn failures(&self) -> usize {
        let related = self.related.iter().map(|other| other.comments.len());
        self.reasons.len() + related.sum::<usize>()
    }
}

/// Finds the unresolved annotations at or above `fail_on`, and the unresolved markers in changed
/// files.
pub struct RunCheck {
    pub fail_on: Severity,
    pub base: Option<String>,
}

impl Request for RunCheck {
    const NAME: &'static str = "check";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Check;

    fn answer(self, context: &Context) -> Result<Check> {
        let mut review = current::open(context)?;
        if let Some(revision) = &self.base {
            review = review.against(start::fixed_base(context, revision)?);
        }
        let Survey {
            mut overview,
            mut related,
            ..
        } = overview::survey(&review)?;
        if context.workspace.vcs().is_none() {
            // Nothing says which files changed, so the markers of all of them count.
            let scan = MarkerScan::new(&context.workspace, &[]);
            let everything = scopes::in_workspace(context, &scan, &[]);
            overview.comments = everything.comments;
            overview.notes = everything.notes;
        }

        let blocks = |comment: &Comment| {
            let is_severe = comment
                .severity
                .is_some_and(|severity| severity <= self.fail_on);
            comment.is_unresolved() && (is_severe || comment.kind == Kind::Marker)
        };
        for other in &mut related {
            if other.comments.iter().any(blocks) {
                // Its comments are listed in full, so the note would only repeat them.
                overview.notes.retain(|note| *note != other.note());
            }
            other.comments.retain(blocks);
        }
        let is_unreviewed = review.record.is_none() && review.earlier.is_empty();
        Ok(Check {
            reasons: overview
                .existing_comments()
                .filter(|it| blocks(it))
                .cloned()
                .collect(),
            saw_only_markers: is_unreviewed && related.is_empty(),
            related,
            base: overview.base_label,
            notes: overview.notes,
        })
    }
}
