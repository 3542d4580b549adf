//! `changes`: every hunk since the last round, and whether a comment asked for it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use bstr::ByteSlice;
use serde::Serialize;

use crate::compare::{FileDiff, Hunk, Revision};
use crate::markers::{self, Language};
use crate::model::{
    ChangeKind, Charset, Comment, CommentId, Content, Kind, Line, LineRange, Lines, NoText,
    RelPath, Side, Status,
};
use crate::review::context::Context;
use crate::review::current::Review;
use crate::review::markers::{Document, seen};
use crate::review::{anchoring, annotations, last_round};
use crate::tracking::Tracker;

/// A hunk this many lines from a comment's code counts as its answer.
const NEAR: usize = 2;

/// One hunk, or one change to a whole file.
#[derive(Serialize)]
pub struct ChangeRow {
    pub path: RelPath,
    pub line: Line,
    pub added: usize,
    pub removed: usize,
    /// Its first line that is not blank, or what happened to the file.
    pub excerpt: String,
    /// A comment that asked for it.
    pub asked_by: Option<CommentId>,
}

/// The lines that a comment was about: `old` in the last round's text, `new` in today's. With
/// neither, it is about the whole file.
struct Ask {
    id: CommentId,
    old: Option<LineRange>,
    new: Option<LineRange>,
}

pub fn changes(context: &Context) -> Result<Vec<ChangeRow>> {
    let review = last_round::review_with_last_round(context)?;
    let diff = last_round::since_last_round(&review, Revision::WorkTree)?;
    let in_hand = comments_in_hand(&review)?;
    let mut rows = Vec::new();
    for file in diff.load_each(&Vec::from_iter(diff.files())) {
        let file = file?;
        let comments = in_hand.get(&file.file.path).map_or(&[][..], Vec::as_slice);
        rows.extend(rows_of(&file, &asks(&review, &file, comments)?));
    }
    Ok(rows)
}

/// By file, the comments that the agent had when the last round ended.
fn comments_in_hand(review: &Review) -> Result<BTreeMap<RelPath, Vec<Comment>>> {
    let round = review.rounds_ended() + 1;
    let resolved_since =
        review.stored(|store, id| store.given_status(id, round, Status::Resolved))?;
    let resolved_since: HashSet<_> = resolved_since.into_iter().collect();
    let mut comments = annotations::placed(review)?.annotations;
    comments.retain(|comment| comment.round < Some(round));
    let markers = seen::load(review)?;
    comments.extend(markers.iter().map(|it| seen::as_comment(it, Line::FIRST)));

    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for comment in comments {
        let was_unresolved = comment.is_unresolved() || resolved_since.contains(&comment.id);
        if was_unresolved && let Some(path) = comment.path.clone() {
            by_path.entry(path).or_default().push(comment);
        }
    }
    Ok(by_path)
}

fn asks(review: &Review, file: &FileDiff, comments: &[Comment]) -> Result<Vec<Ask>> {
    let path = &file.file.path;
    // A marker is looked for in the earlier text, where a rebase may have moved it.
    let then = Document::new(Some(path.clone()), None, file.old_text.clone());
    let mut asks = Vec::new();
    for comment in comments {
        let (old, new) = match (comment.kind, comment.side, comment.range()) {
            (Kind::Marker, ..) => {
                let Some((marker, _)) = then.marker(&comment.id) else {
                    continue;
                };
                let first = marker.subject.unwrap_or(marker.line);
                (Some(LineRange::new(first, marker.last_line)), None)
            }
            // The base's lines have a place of their own in today's text.
            (_, Some(Side::Old), Some(range)) => {
                let base = anchoring::text_on(review, Side::Old, path)?.unwrap_or_default();
                let now = Tracker::new(&base, &file.new_text).track(range);
                (None, Some(now.range))
            }
            (.., range) => (None, range),
        };
        let id = comment.id.clone();
        asks.push(Ask { id, old, new });
    }
    // Of the comments that fit a hunk, one about lines says more than one about the whole file.
    asks.sort_by_key(Ask::is_about_the_file);
    Ok(asks)
}

fn rows_of(file: &FileDiff, asks: &[Ask]) -> Vec<ChangeRow> {
    let mut rows = Vec::new();
    for excerpt in remarks(file) {
        let ask = asks.iter().find(|ask| ask.is_about_the_file());
        rows.push(ChangeRow {
            path: file.file.path.clone(),
            line: Line::FIRST,
            added: 0,
            removed: 0,
            excerpt,
            asked_by: ask.map(|ask| ask.id.clone()),
        });
    }

    let language = Language::detect(Some(file.file.path.as_str()), None, &file.new_text);
    let old_code = markers::blank(&file.old_text, language);
    let new_code = markers::blank(&file.new_text, language);
    let (old, new) = (Lines::new(&file.old_text), Lines::new(&file.new_text));
    let (old_code, new_code) = (Lines::new(&old_code), Lines::new(&new_code));
    let charset = Charset::of(&file.new_text);
    for hunk in &file.hunks {
        let lines = [filled(&new, &hunk.new), filled(&old, &hunk.old)];
        let code = [filled(&new_code, &hunk.new), filled(&old_code, &hunk.old)];
        let is_only_marker = code[0] == code[1] && code != lines;
        let lead = if is_only_marker {
            "only a marker: "
        } else {
            ""
        };
        let first = lines.iter().flatten().next().copied().unwrap_or_default();
        let ask = asks.iter().find(|ask| ask.is_answered_by(hunk));
        rows.push(ChangeRow {
            path: file.file.path.clone(),
            line: Line::from_row(hunk.new.start.min(new.count() - 1)),
            added: hunk.new.len(),
            removed: hunk.old.len(),
            excerpt: lead
                .chars()
                .chain(charset.decode(first.trim()).chars().take(200))
                .collect(),
            asked_by: ask.map(|ask| ask.id.clone()),
        });
    }
    rows
}

/// What happened to a file that no hunk shows.
fn remarks(file: &FileDiff) -> Vec<String> {
    let is_binary = |side: &Option<Content>| {
        let text = side.as_ref().map(Content::text);
        text == Some(Err(NoText::Binary))
    };
    let is_same = matches!((&file.old, &file.new), (Some(old), Some(new)) if old.is_same(new));
    let remark = match file.file.kind {
        _ if is_same => None,
        ChangeKind::Deleted if is_binary(&file.old) => Some("deleted, and was not text".into()),
        _ if is_binary(&file.new) => Some("new content that is not text".into()),
        _ => file.note(),
    };
    let is_renamed = file.file.kind == ChangeKind::Renamed;
    let renamed = is_renamed.then(|| format!("renamed from {}", file.file.old_path));
    renamed.into_iter().chain(remark).collect()
}

/// Those of `rows` that are not blank.
fn filled<'a>(lines: &Lines<'a>, rows: &Range<usize>) -> Vec<&'a [u8]> {
    let lines = lines.as_slice().iter().take(rows.end).skip(rows.start);
    let trimmed = lines.map(|line| line.trim_end());
    trimmed.filter(|line| !line.is_empty()).collect()
}

impl Ask {
    fn is_about_the_file(&self) -> bool {
        self.old.or(self.new).is_none()
    }

    fn is_answered_by(&self, hunk: &Hunk) -> bool {
        let is_near = |range: Option<LineRange>, rows: &Range<usize>| {
            let Some(near) = range.map(|range| range.widened(NEAR).rows()) else {
                return false;
            };
            near.start < rows.end.max(rows.start + 1) && rows.start < near.end
        };
        self.is_about_the_file() || is_near(self.old, &hunk.old) || is_near(self.new, &hunk.new)
    }
}
