//! `check`: the merge gate.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::start;
use crate::comments::markers::{Document, MarkerScan, documents_with_markers};
use crate::listing::overview::{self, Survey};
use crate::listing::related::RelatedReview;
use crate::listing::scopes;
use crate::model::{Charset, Comment, Error, Kind, Severity, batches};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Request};
use crate::workspace::Skipped;

pub struct Check {
    /// The comments that stand in the way.
    pub reasons: Vec<Comment>,
    /// The markers that stand in the way in the index or a commit, and not in the work tree.
    pub recorded: Vec<Comment>,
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
        self.reasons.len() + self.recorded.len() + related.sum::<usize>()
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
        refuse_to_guess(&review)?;
        let Survey {
            mut overview,
            mut related,
            ..
        } = overview::survey_of_comments(&review)?;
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
        let reasons = overview.existing_comments().filter(|it| blocks(it));
        let reasons = Vec::from_iter(reasons.cloned());

        let key = |marker: &Comment| (marker.path.clone(), marker.text.clone());
        let listed = reasons.iter().filter(|it| it.kind == Kind::Marker);
        let mut listed = HashSet::<_>::from_iter(listed.map(key));
        let mut recorded = recorded_markers(&review)?;
        recorded.retain(|marker| blocks(marker) && listed.insert(key(marker)));
        Ok(Check {
            reasons,
            recorded,
            saw_only_markers: is_unreviewed && related.is_empty(),
            related,
            base: overview.base_label,
            notes: overview.notes,
        })
    }
}

/// Where a shallow clone hides which files changed, the answer is sure only if none has a marker.
fn refuse_to_guess(review: &Review) -> Result<()> {
    let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) else {
        return Ok(());
    };
    let paths = vcs.maybe_changed(checkout, base)?;
    let skipped = &mut Skipped::default();
    let documents = documents_with_markers(review.context, paths.iter().collect(), skipped);
    let mut markers = documents.iter().flat_map(|document| &document.comments);
    if let Some(marker) = markers.find(|marker| marker.is_unresolved()) {
        bail!(Error::TooShallow(marker.place()));
    }
    Ok(())
}

/// The markers of the index and of the last commit, which are what gets merged.
fn recorded_markers(review: &Review) -> Result<Vec<Comment>> {
    let Some(base) = review.base()? else {
        return Ok(Vec::new());
    };
    let (sources, workspace) = (&review.sources, &review.context.workspace);
    let versions = sources.to_be_merged(&base.commit)?;
    let mut paths = Vec::from_iter(versions.iter().map(|version| &version.path));
    workspace.drop_ignored(&mut paths);
    paths.retain(|path| workspace.eligible.allows(path));
    let wanted = HashSet::<_>::from_iter(&paths);
    let versions = Vec::from_iter(versions.iter().filter(|it| wanted.contains(&&it.path)));

    let mut markers = Vec::new();
    for batch in batches(&versions, sources.likely_sizes(None, &paths)) {
        for (version, content) in batch.iter().zip(sources.recorded(batch)?) {
            if let Some(Ok(text)) = content.map(|it| it.text()) {
                let path = Some(version.path.clone());
                markers.extend(Document::new(path, Charset::UNDECLARED, text).comments);
            }
        }
    }
    Ok(markers)
}
