//! Gathering everything in the review scope.

use std::collections::HashMap;

use anyhow::Result;

use super::related::{self, RelatedReview};
use super::trend;
use crate::comments::annotations;
use crate::comments::markers::{Document, documents_with_markers, outcomes};
use crate::evidence::claims;
use crate::model::{Scored, sort_by_place};
use crate::reading::{line_counts, read_text};
use crate::review::current::{self, Review};
use crate::summary::{FileState, Overview, Round};
use crate::workspace::{PlanCopy, Skipped};

/// The overview, with what only ending a round or the gate needs.
pub struct Survey {
    pub overview: Overview,
    /// The changed files that have markers.
    pub documents: Vec<Document>,
    /// Scores whose lines were since edited or deleted.
    pub lapsed: Vec<Scored>,
    pub related: Vec<RelatedReview>,
}

/// A way to list a review's files: with their line counts, or without.
type FileStates = fn(&Review) -> Result<Vec<FileState>>;

pub fn overview(review: &Review) -> Result<Overview> {
    Ok(survey(review)?.overview)
}

/// The overview with each file's line counts, which take a diff of every file.
pub fn with_line_counts(review: &Review) -> Result<Overview> {
    Ok(survey_with(review, line_counts::file_states)?.overview)
}

pub fn survey(review: &Review) -> Result<Survey> {
    survey_with(review, read_text::file_states)
}

/// The survey with no files, for a caller that does not ask what is read. Working that out takes a
/// search for other reviews' work that has landed.
pub fn survey_of_comments(review: &Review) -> Result<Survey> {
    survey_with(review, |_| Ok(Vec::new()))
}

fn survey_with(review: &Review, file_states: FileStates) -> Result<Survey> {
    // Listing the changed files takes longest, and annotations can usually be placed without it.
    if let Some(base) = review.base()? {
        review.sources.begin_listing(&base.commit);
    }
    let mut stored = annotations::placed(review)?;
    claims::judge_all(review, &mut stored.annotations)?;

    let changeset = review.changeset()?;
    let mut skipped = Skipped::default();
    let mut changed = Vec::from_iter(changeset.files().iter().map(|file| &file.path));
    // A plan's copy has no changeset, and its one file is what is under review.
    let plan = review.context.workspace.plan().map(|_| PlanCopy::path());
    changed.extend(&plan);
    let documents = documents_with_markers(review.context, changed, &mut skipped);

    let mut comments = Vec::new();
    let mut scores = stored.scores;
    for document in &documents {
        comments.extend_from_slice(&document.comments);
        scores.extend(document.scores());
    }
    comments.extend(outcomes::vanished(review, |_| true)?);
    claims::judge_all(review, &mut comments)?;
    comments.extend(stored.annotations);
    sort_by_place(&mut comments);
    scores.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));

    let mut notes = notes(review, &skipped)?;
    let related = related::reviews(review)?;
    notes.extend(related.iter().map(RelatedReview::note));
    let last_round = verdict_in_force(review)?;
    let mut files = file_states(review)?;
    if review.record.is_none() && last_round.is_some() {
        show_what_was_read_before_accept(review, &mut files, file_states);
    }
    let base = review.base()?;
    let overview = Overview {
        name: name(review)?,
        base: base.map(|base| base.commit.clone()),
        base_label: base.map(ToString::to_string),
        round: review.round(),
        comments,
        scores,
        lapsed_scores: stored.lapsed.len(),
        files,
        last_round,
        notes,
    };
    Ok(Survey {
        overview,
        documents,
        lapsed: stored.lapsed,
        related,
    })
}

/// What could not be read or checked so far, and what may be wrong with the changeset.
fn notes(review: &Review, skipped: &Skipped) -> Result<Vec<String>> {
    let mut notes = skipped.notes();
    notes.extend_from_slice(review.changeset()?.notes());
    notes.extend(review.notes.take());
    if let (Some((vcs, checkout)), Some(base)) = (review.repository()?, review.base()?) {
        notes.extend(vcs.changeset_warnings(checkout, base)?);
    }
    Ok(notes)
}

/// An accept makes all the files the next review's read text. While the accept stands, the summary
/// must not look as if every file had been read.
fn show_what_was_read_before_accept(
    review: &Review,
    files: &mut [FileState],
    file_states: FileStates,
) {
    let Some(accepted) = review.earlier.last() else {
        return;
    };
    // The accepted review's base may be gone by now, and the summary must still open.
    let then = current::open_by_id(review.context, accepted.id)
        .and_then(|accepted| file_states(&accepted))
        .unwrap_or_default();
    let unread = then.iter().filter(|file| !file.reviewed);
    let unread: HashMap<_, _> = unread.map(|file| (&file.path, file.lines)).collect();
    for file in files {
        let Some(lines_then) = unread.get(&file.path) else {
            continue;
        };
        file.reviewed = false;
        if let (Some(lines), Some(then)) = (&mut file.lines, lines_then) {
            lines.unread = then.unread;
        }
    }
}

/// The last round that ended. An accept stands only until a file differs from what was accepted.
pub fn verdict_in_force(review: &Review) -> Result<Option<Round>> {
    let Some(last) = trend::ended_rounds(review)?.pop() else {
        return Ok(None);
    };
    // With no review open, the last round is an accept, and the read text is what it accepted.
    let is_outdated = review.record.is_none() && !read_text::load(review)?.diff.files().is_empty();
    Ok((!is_outdated).then_some(last))
}

/// The branch or the stack, else the commit, else the folder.
fn name(review: &Review) -> Result<String> {
    let checkout = match &review.record {
        Some(record) => Some(&record.owner),
        None => review.repository()?.map(|(_, checkout)| checkout),
    };
    if let Some(name) = checkout.and_then(|it| it.name()) {
        return Ok(name.into());
    }
    if let Some(commit) = checkout.and_then(|it| it.commit.as_ref()) {
        return Ok(commit.short().into());
    }
    let folder = review.context.workspace.root().file_name();
    Ok(folder.unwrap_or_default().to_string_lossy().into_owned())
}
