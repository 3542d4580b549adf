//! `apply`: putting a suggestion in place of the commented lines, wherever those are now.

use std::collections::HashMap;
use std::ops::Range;
use std::slice;

use anyhow::{Context as _, Result, bail, ensure};
use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comments::by_id::{self, Whereabouts};
use crate::comments::markers::editing::{self, Applied, Surface};
use crate::comments::markers::in_editor::{self, EditMade};
use crate::comments::markers::{Document, transcode};
use crate::comments::{act, annotations, placing, reply};
use crate::evidence::claims;
use crate::forge::carets;
use crate::model::{
    Audience, Code, Comment, CommentId, Error, Flag, Lines, OriginKind, Status, is_withheld,
    without_bom,
};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Files, Request};
use crate::review::writing::{self, Writing};
use crate::store::{Anchor, Annotation};

const NO_LINES: &str = "only an annotation on lines of the new side carries a suggestion";

/// Where the lines were, and how the edit is to reach an editor.
#[derive(Serialize, JsonSchema)]
pub struct AppliedSuggestion {
    /// `src/net.rs:40-42`
    pub place: String,
    #[serde(flatten)]
    pub edit: EditMade,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Apply {
    pub id: CommentId,
    /// Picks one of several suggestions, from 1.
    pub number: Option<usize>,
}

impl Request for Apply {
    const NAME: &'static str = "apply";
    const ALLOWED: Allowed = Allowed::Anyone;
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::AsDisplayed;
    type Answer = AppliedSuggestion;

    fn answer(self, context: &Context) -> Result<AppliedSuggestion> {
        let (id, number) = (&self.id, self.number);
        let in_editor = context.editor.as_ref().map(|_| in_editor::surface(context));
        let surface = in_editor.transpose()?;
        if let Whereabouts::File(_) = by_id::whereabouts(context, id)? {
            bail!("{NO_LINES}, and this is a marker");
        }
        let workspace = &context.workspace;
        let _lock = workspace.lock_files()?;
        let (place, edit, draft) = writing::write(context, |review| {
            let annotation = act::open_annotation(review, id)?;
            ensure!(!is_withheld(&annotation.origin), Error::NotAdmitted);
            let anchor = annotation.anchor.clone();
            let place = placing::place(&**review, &[&anchor])?.remove(0);
            let comment = annotations::as_comment(annotation.clone(), place);
            let lines = chosen_lines(&comment, number)?;
            let path = comment.path.as_ref().context(NO_LINES)?;
            let buffer = match surface {
                Some(Surface::Buffer(own, buffer)) if own.as_ref() == Some(path) => Some(buffer),
                Some(Surface::File(own)) if own == *path => None,
                Some(_) => bail!("those lines have just moved to {path}; try again there"),
                None => None,
            };
            let document = match &buffer {
                Some(buffer) => Document::of_buffer(Some(path.clone()), buffer),
                None => {
                    let file = Document::open(workspace, path)?;
                    Document::new(file.path, anchor.charset.or(file.charset), file.stored)
                }
            };
            let rows = untouched_rows(review, &comment, &anchor, &document, &lines)?;
            ensure_still_asked_for(review, comment.clone())?;
            let text = replaced(&document.text, rows, &lines);

            let (edit, draft) = match buffer {
                Some(buffer) => (editing::in_buffer(context, document, &buffer, text)?, None),
                None => {
                    let stored = transcode::as_stored(&document, &text)?;
                    let draft = workspace.draft_replacement(path, &document.stored, &stored)?;
                    (Applied::OnDisk(None), Some(draft))
                }
            };
            mark_addressed(review, annotation, number)?;
            Ok((comment.place(), edit, draft))
        })?;
        // The draft and the store have their room by now, so a full disk has left both as they were.
        if let Some(draft) = draft {
            draft.finish().with_context(|| {
                format!("the comment is marked as addressed, but {place} was not written")
            })?;
        }
        let edit = EditMade::new(context, edit);
        Ok(AppliedSuggestion { place, edit })
    }
}

fn chosen_lines(comment: &Comment, number: Option<usize>) -> Result<Vec<String>> {
    ensure!(comment.can_carry_suggestion(), NO_LINES);
    let mut suggestions = comment.suggestions();
    let index = match (number, suggestions.len()) {
        (_, 0) => bail!("this comment has no suggestion"),
        (None, 1) => 0,
        (None, count) => bail!(Error::SeveralSuggestions(count)),
        (Some(number), count) if (1..=count).contains(&number) => number - 1,
        (Some(number), count) => bail!("there is no suggestion {number}; the last is {count}"),
    };
    let lines = suggestions.swap_remove(index).lines;
    match comment.origin.as_ref().map(|origin| origin.kind) {
        Some(OriginKind::Github) => {
            carets::real_suggestion(&lines, comment.quote.as_deref().unwrap_or(""))
        }
        _ => Ok(lines),
    }
}

/// The commented rows of `document`, if they are exactly as they were. Tracking alone would also
/// pass lines that were re-indented, or that gained a marker.
fn untouched_rows(
    review: &Writing,
    comment: &Comment,
    anchor: &Anchor,
    document: &Document,
    suggested: &[String],
) -> Result<Range<usize>> {
    let (Some(blob), Some(was_at), Some(is_at)) = (&anchor.blob, anchor.range, comment.range())
    else {
        bail!(NO_LINES);
    };
    let blob = review.sources.blob(blob)?;
    let then = Lines::in_charset(&blob, anchor.charset);
    let now = Lines::in_charset(&document.stored, document.charset);
    let (was, is) = (then.quote(was_at), now.quote(is_at));
    let place = comment.place();
    ensure!(
        !suggested.iter().eq(was.split('\n')),
        "the suggestion is the same as the lines that it is on"
    );
    ensure!(
        comment.code != Some(Code::Deleted),
        "the lines that this suggestion is for were deleted from {}",
        document.name()
    );
    // A suggestion that only adds lines leaves the commented ones as they were.
    let shown = Lines::new(&document.text);
    ensure!(
        !holds_at(&shown, is_at.rows(), suggested) || holds_at(&then, was_at.rows(), suggested),
        "{place} already has this suggestion"
    );
    // Either will do: the file may have been converted, or be declared in another encoding.
    let has_same_bytes = then.as_slice().get(was_at.rows()) == now.as_slice().get(is_at.rows());
    if has_same_bytes || (was == is && is_at.rows().end <= now.count()) {
        return Ok(is_at.rows());
    }
    let how = if was.split_whitespace().eq(is.split_whitespace()) {
        "'s whitespace"
    } else {
        ""
    };
    bail!("{place}{how} has changed since this suggestion was made; make the change by hand")
}

/// Whether `wanted` is in the text, starting at or above `rows` and covering them.
fn holds_at(text: &Lines, rows: Range<usize>, wanted: &[String]) -> bool {
    let is_at = |start: usize| {
        let mut lines = wanted.iter().zip(start..);
        lines.all(|(line, row)| row < text.count() && text.decoded(row) == *line)
    };
    wanted.len() >= rows.len() && (rows.end.saturating_sub(wanted.len())..=rows.start).any(is_at)
}

/// The comment must be open, or be called addressed with no evidence, as after an `apply` that was
/// undone.
fn ensure_still_asked_for(review: &Writing, mut comment: Comment) -> Result<()> {
    claims::judge_all(review, slice::from_mut(&mut comment))?;
    ensure!(
        comment.status == Status::Open || comment.flag == Some(Flag::Unchanged),
        "this comment is already {}; it must be reopened first",
        comment.status
    );
    Ok(())
}

fn mark_addressed(review: &Writing, annotation: Annotation, number: Option<usize>) -> Result<()> {
    let text = match number {
        Some(number) => format!("Applied suggestion {number}."),
        None => "Applied the suggestion.".into(),
    };
    let last_reply = annotation.replies.last();
    if annotation.status == Status::Addressed && last_reply.is_some_and(|it| it.text == text) {
        return Ok(());
    }
    reply::to_annotation(review, annotation, text, true)
}

/// `text` with `lines` in place of `rows`. The byte order mark stays, and so does the lack of a
/// last line end. A line that stays keeps its line end, and a new one takes that of the first row.
fn replaced(text: &[u8], rows: Range<usize>, lines: &[String]) -> Vec<u8> {
    let body = without_bom(text);
    let old: Vec<_> = body.lines_with_terminator().map(split_line_end).collect();
    // An empty file is commented on as one line, but has none.
    let rows = rows.start.min(old.len())..rows.end.min(old.len());
    let has_end = |(_, end): &&(&[u8], &[u8])| !end.is_empty();
    let nearest = old.iter().take(rows.start + 1).rfind(has_end);
    let usual_end = nearest.map_or(b"\n".as_slice(), |(_, end)| end);
    let own_ends: HashMap<_, _> = old[rows.clone()].iter().filter(has_end).copied().collect();

    let mut new = Vec::new();
    for line in lines.iter().map(String::as_bytes) {
        new.push((line, own_ends.get(line).copied().unwrap_or(usual_end)));
    }
    let mut all = [&old[..rows.start], &new, &old[rows.end..]].concat();
    let lacks_last_end = old.last().is_some_and(|(_, end)| end.is_empty());
    if lacks_last_end && let Some((_, end)) = all.last_mut() {
        *end = b"";
    }
    let byte_order_mark = &text[..text.len() - body.len()];
    let mut result = byte_order_mark.to_vec();
    for (line, end) in all {
        result.extend_from_slice(line);
        result.extend_from_slice(end);
    }
    result
}

fn split_line_end(line: &[u8]) -> (&[u8], &[u8]) {
    line.split_at(line.lines().next().map_or(0, <[u8]>::len))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, rows: Range<usize>, lines: &[&str], expected: &str) {
        let lines = Vec::from_iter(lines.iter().map(|line| line.to_string()));
        assert_eq!(replaced(text.as_bytes(), rows, &lines).as_bstr(), expected);
    }

    #[test]
    fn new_lines_end_as_their_neighbours_do() {
        check("a\r\nb\r\nc\r\n", 1..2, &["x", "y"], "a\r\nx\r\ny\r\nc\r\n");
        check("a\r\nb\nc\r\n", 0..2, &["x", "b"], "x\r\nb\nc\r\n");
        check("", 0..1, &["x"], "x\n");
    }

    #[test]
    fn a_missing_last_line_end_stays_missing() {
        check("a\r\nb", 1..2, &["b", "c"], "a\r\nb\r\nc");
        check("a\nb", 1..2, &[], "a");
        check("a\nb", 0..1, &["x"], "x\nb");
    }

    #[test]
    fn the_byte_order_mark_stays_first() {
        check("\u{feff}a\nb\n", 0..1, &["x"], "\u{feff}x\nb\n");
        check("\u{feff}a\nb\n", 0..1, &[], "\u{feff}b\n");
    }
}
