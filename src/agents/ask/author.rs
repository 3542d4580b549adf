//! Finding the agent that wrote some lines, from this work tree's turns.

use std::collections::HashSet;

use anyhow::Result;
use bstr::ByteSlice;

use crate::compare::{Diff, FileDiff};
use crate::model::{Agent, Comment, Side};
use crate::review::current::Review;
use crate::turns;

/// Each turn costs a diff, so only the latest are looked at.
const MAX_TURNS: usize = 30;

/// How close a turn's changes are to a comment, farthest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    OtherFiles,
    File,
    Lines,
}

/// The agent that last changed a comment's lines, else its file, else any file of the review.
pub fn of(review: &Review, comment: Option<&Comment>) -> Result<Option<Agent>> {
    let context = review.context;
    let Some(store) = context.store()? else {
        return Ok(None);
    };
    let mut turns = store.turns(&context.workspace.worktree())?;
    turns.retain(|turn| turn.agent.is_some() && turn.end.as_ref().is_none_or(|it| it.has_changes));
    let closest_possible = match comment {
        Some(comment) if comment.quote.is_some() => Closeness::Lines,
        Some(comment) if comment.path.is_some() => Closeness::File,
        _ => Closeness::OtherFiles,
    };
    let (mut closest, mut author) = (None, None);
    for turn in turns.into_iter().rev().take(MAX_TURNS) {
        // A turn whose commit is gone says nothing, and an earlier one still may.
        let Ok(diff) = turns::diff(context, Some(turn.id), None) else {
            continue;
        };
        let closeness = closeness_of(review, &diff, comment)?;
        if closeness > closest {
            (closest, author) = (closeness, turn.agent);
        }
        if closest == Some(closest_possible) {
            break;
        }
    }
    Ok(author)
}

/// `None` for a turn that was on other work.
fn closeness_of(
    review: &Review,
    turn: &Diff,
    comment: Option<&Comment>,
) -> Result<Option<Closeness>> {
    let changeset = review.changeset()?;
    if let Some(comment) = comment
        && let Some(path) = &comment.path
        && changeset.file(path).is_some()
        && let Some(file) = turn.load(path)?
    {
        let has_lines = changes_a_quoted_line(&file, comment);
        return Ok(Some(if has_lines {
            Closeness::Lines
        } else {
            Closeness::File
        }));
    }
    let mut files = turn.files().iter();
    let is_in_review = files.any(|file| changeset.file(&file.path).is_some());
    Ok(is_in_review.then_some(Closeness::OtherFiles))
}

/// Later turns may have moved the lines, so they are matched by their text. A line with no word,
/// such as a lone brace, could be from any turn and is ignored.
fn changes_a_quoted_line(file: &FileDiff, comment: &Comment) -> bool {
    let quote = comment.quote.as_deref().unwrap_or_default();
    let with_words = quote
        .lines()
        .filter(|it| it.contains(char::is_alphanumeric));
    let quoted: HashSet<_> = with_words.map(|line| line.as_bytes().trim()).collect();
    let side = comment.side.unwrap_or(Side::New);
    let mut changed = file.passages(0).into_iter().flatten();
    changed.any(|line| line.place().0 == side && quoted.contains(line.bytes.trim()))
}
