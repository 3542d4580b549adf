//! `verify`: each answer with its evidence, and then each change that no answer showed.
//!
//! Every line that changed since the last round is in some stop, until the reviewer passes it.

use anyhow::{Context as _, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::markers::{outcomes, seen};
use crate::comments::restart::reopened_digest;
use crate::comments::shown::ShownComment;
use crate::compare::{FileDiff, Revision};
use crate::evidence::{Gatherer, ShownLines, answer_digest, file_digest, hunk_digests};
use crate::listing::overview;
use crate::model::{Audience, Comment, Digest, Kind, Line, Reach, RelPath, Status};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::last_round;
use crate::review::location::Location;
use crate::review::request::{Files, Request};
use crate::store::Store;
use crate::summary::{Excerpt, FileEvidence, Overview};

pub struct Stops {
    /// Flagged ones first, and then those whose evidence is furthest from them.
    pub answers: Vec<Comment>,
    /// By path, then line.
    pub changes: Vec<ChangeStop>,
}

/// One hunk, or one change to a file that has no hunk.
#[derive(Serialize, JsonSchema)]
pub struct ChangeStop {
    pub path: RelPath,
    pub line: Line,
    /// The last of the lines that it adds, if it adds any.
    pub end_line: Option<Line>,
    pub digest: Digest,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Stops")]
pub struct ShownStops {
    location: Location,
    /// The one under way.
    round: u32,
    pub answers: Vec<ShownComment>,
    pub changes: Vec<ChangeStop>,
}

impl Request for Verify {
    const NAME: &'static str = "verify";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = ShownStops;

    fn answer(self, context: &Context) -> Result<ShownStops> {
        let review = current::open(context)?;
        let stops = stops(&review, &overview::overview(&review)?, &[])?;
        Ok(ShownStops {
            location: Location::of(context),
            round: review.round(),
            answers: ShownComment::all(stops.answers),
            changes: stops.changes,
        })
    }
}

/// The evidence of the comments in `also_seen` counts as shown too.
pub fn stops(review: &Review, overview: &Overview, also_seen: &[&Comment]) -> Result<Stops> {
    let passed = review.stored(Store::verified)?;
    let mut answers = answers(review, overview.existing_comments())?;
    answers.retain(|answer| match answer.status {
        _ if answer.is_removed => true,
        Status::Addressed => true,
        Status::Open => !passed.contains(&reopened_digest(&answer.id, answer.replies.len())),
        Status::Resolved => !passed.contains(&answer_digest(&answer.id)),
    });

    let mut shown = ShownLines::default();
    let gatherer = Gatherer::new(review)?;
    for comment in answers.iter().chain(also_seen.iter().copied()) {
        shown.add(comment, &gatherer.evidence(comment)?);
    }
    let mut changes = Vec::new();
    last_round::for_each_change(review.context, |file| {
        changes.extend(changes_in(&file, &shown));
    })?;
    changes.retain(|stop| !passed.contains(&stop.digest));
    Ok(Stops { answers, changes })
}

/// One change of a stop, as it is to be shown.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowChange {
    pub path: RelPath,
    pub digest: Digest,
}

impl Request for ShowChange {
    const NAME: &'static str = "show_change";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Excerpt;

    fn answer(self, context: &Context) -> Result<Excerpt> {
        const GONE: &str = "that change has itself changed since";
        let (path, digest) = (&self.path, &self.digest);
        let review = last_round::review_with_last_round(context)?;
        let diff = last_round::since_last_round(&review, Revision::WorkTree)?.ignoring_markers()?;
        let file = diff.load(path)?.context(GONE)?;
        let digests = hunk_digests(&file);
        let is_known = file_digest(&file) == *digest || digests.iter().any(|it| it == digest);
        ensure!(is_known, GONE);
        let pick = |other: &Digest| (other == digest).then_some(Reach::OwnLines);
        let picks = digests.iter().map(pick).collect();
        let charset = context.workspace.charset(path, &file.new_text);
        Ok(Excerpt::of(&FileEvidence::new(file, picks), charset))
    }
}

/// Those of `comments` that await the reviewer's decision, and the markers that were removed.
pub fn answers<'c>(
    review: &Review,
    comments: impl Iterator<Item = &'c Comment>,
) -> Result<Vec<Comment>> {
    let me = review.context.reviewer_name();
    let seen = seen::load_all(review)?;
    // Our own `resolve` is noted in the store. Any other was typed, and perhaps by the agent.
    let was_resolved_by_typing = |comment: &Comment| {
        let then = seen.iter().find(|seen| seen.id == comment.id);
        comment.kind == Kind::Marker && then.is_some_and(|seen| seen.status != Status::Resolved)
    };
    let is_answered = |comment: &&Comment| match comment.status {
        Status::Addressed => true,
        Status::Open => comment
            .replies
            .last()
            .is_some_and(|reply| !reply.is_by(&me)),
        Status::Resolved => match comment.resolution_by_another() {
            Some(resolution) => resolution.round == review.round(),
            None => was_resolved_by_typing(comment),
        },
    };
    let mut answers: Vec<_> = comments.filter(is_answered).cloned().collect();
    answers.extend(outcomes::all_removed(review)?);
    answers.sort_by_key(|comment| match comment.reach {
        _ if comment.flag.is_some() => 0,
        Some(Reach::Elsewhere) => 1,
        // A comment on the review shows the hunks that no other does, so it comes last.
        _ if comment.path.is_none() => 3,
        _ => 2,
    });
    Ok(answers)
}

fn changes_in(file: &FileDiff, shown: &ShownLines) -> Vec<ChangeStop> {
    let path = &file.file.path;
    let mut stops = Vec::new();
    if file.has_change_beside_hunks() {
        stops.push(ChangeStop {
            path: path.clone(),
            line: Line::FIRST,
            end_line: None,
            digest: file_digest(file),
        });
    }
    for (hunk, digest) in file.hunks.iter().zip(hunk_digests(file)) {
        if !shown.covers(file, hunk) {
            stops.push(ChangeStop {
                path: path.clone(),
                line: file.line_of(hunk),
                end_line: hunk.new.clone().last().map(Line::from_row),
                digest,
            });
        }
    }
    stops
}
