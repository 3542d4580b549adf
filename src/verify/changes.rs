//! `changes`: every hunk since the last round, and the comment that it is near.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::annotations;
use crate::comments::markers::{Document, seen};
use crate::compare::{FileDiff, Hunk, Revision, touches};
use crate::evidence::{Gatherer, ShownLines};
use crate::markers::{self, Language};
use crate::model::{
    Audience, ChangeKind, Charset, CommentId, Content, Line, Lines, NoText, RelPath, Status,
};
use crate::review::context::Context;
use crate::review::current::Review;
use crate::review::last_round;
use crate::review::location::Location;
use crate::review::request::{Files, Request};

/// An excerpt is cut to this, since a minified file is one line.
const MAX_EXCERPT_CHARS: usize = 200;

/// One hunk, or one change to a whole file.
#[derive(Serialize, JsonSchema)]
pub struct ChangeRow {
    pub path: RelPath,
    pub line: Line,
    pub added: usize,
    pub removed: usize,
    /// Its first line that is not blank, or what happened to the file.
    pub excerpt: String,
    /// A comment whose evidence it is. That does not mean that the comment asked for all of it.
    pub near: Option<CommentId>,
    /// How many lines it changes beyond that comment's own.
    pub beyond: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListChanges {}

#[derive(Serialize, JsonSchema)]
pub struct Changes {
    location: Location,
    changes: Vec<ChangeRow>,
}

impl Request for ListChanges {
    const NAME: &'static str = "changes";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Changes;

    fn answer(self, context: &Context) -> Result<Changes> {
        let review = last_round::review_with_last_round(context)?;
        let diff = last_round::since_last_round(&review, Revision::WorkTree)?;
        let shown = all_evidence(&review)?;
        let mut rows = Vec::new();
        for file in diff.load_each(&Vec::from_iter(diff.files())) {
            let file = file?;
            rows.extend(file_rows(&file, &shown));
            rows.extend(hunk_rows(&file, &shown));
        }
        Ok(Changes {
            location: Location::of(context),
            changes: rows,
        })
    }
}

/// The evidence of the comments that the agent had when the last round ended.
fn all_evidence(review: &Review) -> Result<ShownLines> {
    let round = review.rounds_ended() + 1;
    let resolved_since =
        review.stored(|store, id| store.given_status(id, round, Status::Resolved))?;
    let resolved_since: HashSet<_> = resolved_since.into_iter().collect();
    let mut comments = annotations::placed(review)?.annotations;
    comments.retain(|comment| comment.round < Some(round));
    let markers = seen::load_all(review)?;
    comments.extend(markers.iter().map(|it| seen::as_comment(it, Line::FIRST)));
    comments.retain(|it| it.is_unresolved() || resolved_since.contains(&it.id));

    let gatherer = Gatherer::new(review)?;
    let mut shown = ShownLines::default();
    for comment in &comments {
        shown.add(comment, &gatherer.enough_to_judge(comment)?);
    }
    Ok(shown)
}

/// What happened to a file that no hunk shows.
fn file_rows(file: &FileDiff, shown: &ShownLines) -> Vec<ChangeRow> {
    let is_binary = |side: &Option<Content>| {
        let text = side.as_ref().map(Content::text);
        text == Some(Err(NoText::Binary))
    };
    let is_same = matches!((&file.old, &file.new), (Some(old), Some(new)) if old.is_same(new));
    let note = match file.file.kind {
        _ if is_same => None,
        ChangeKind::Deleted if is_binary(&file.old) => Some("deleted, and was not text".into()),
        _ if is_binary(&file.new) => Some("new content that is not text".into()),
        _ => file.note(),
    };
    let is_renamed = file.file.kind == ChangeKind::Renamed;
    let renamed = is_renamed.then(|| format!("renamed from {}", file.file.old_path));
    let near = shown.nearest(file, None);
    let row = |excerpt| ChangeRow {
        path: file.file.path.clone(),
        line: Line::FIRST,
        added: 0,
        removed: 0,
        excerpt,
        near: near.map(|near| near.id.clone()),
        beyond: 0,
    };
    renamed.into_iter().chain(note).map(row).collect()
}

fn hunk_rows(file: &FileDiff, shown: &ShownLines) -> Vec<ChangeRow> {
    let path = &file.file.path;
    let language = Language::detect(Some(path.as_str()), None, &file.new_text);
    let old_code = markers::blank(&file.old_text, language);
    let new_code = markers::blank(&file.new_text, language);
    let (old, new) = (Lines::new(&file.old_text), Lines::new(&file.new_text));
    let (old_code, new_code) = (Lines::new(&old_code), Lines::new(&new_code));
    let then = Document::new(
        Some(path.clone()),
        Charset::UNDECLARED,
        file.old_text.clone(),
    );

    let mut rows = Vec::new();
    for hunk in &file.hunks {
        let lines = [non_blank(&new, &hunk.new), non_blank(&old, &hunk.old)];
        let added_code = non_blank(&new_code, &hunk.new);
        let removed_code = non_blank(&old_code, &hunk.old);
        let is_only_marker = added_code == removed_code && [added_code, removed_code] != lines;
        let nearest = shown.nearest(file, Some(hunk));
        let (lead, near, beyond) = match nearest {
            _ if is_only_marker => ("only a marker: ", marker_at(&then, hunk), 0),
            Some(nearest) => ("", Some(nearest.id.clone()), nearest.beyond),
            None => ("", None, 0),
        };
        let first = lines.iter().flatten().next().copied().unwrap_or_default();
        let first = Charset::UNDECLARED.decode(first.trim());
        let first: String = first.chars().take(MAX_EXCERPT_CHARS).collect();
        rows.push(ChangeRow {
            path: path.clone(),
            line: file.line_of(hunk),
            added: hunk.new.len(),
            removed: hunk.old.len(),
            excerpt: format!("{lead}{first}"),
            near,
            beyond,
        });
    }
    rows
}

/// The marker of the last round that a hunk edits, removes or replies to.
fn marker_at(then: &Document, hunk: &Hunk) -> Option<CommentId> {
    for (marker, comment) in then.pairs() {
        let rows = marker.line.row()..marker.last_line.row() + 1;
        if touches(&hunk.old, &rows) {
            return Some(comment.id.clone());
        }
    }
    None
}

/// Those of `rows` that are not blank.
fn non_blank<'a>(lines: &Lines<'a>, rows: &Range<usize>) -> Vec<&'a [u8]> {
    let lines = lines.as_slice().iter().take(rows.end).skip(rows.start);
    let trimmed = lines.map(|line| line.trim_end());
    trimmed.filter(|line| !line.is_empty()).collect()
}
