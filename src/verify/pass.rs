//! Passing a stop of `verify`: the changes that it showed are read, and get no stop again.

use std::collections::HashSet;
use std::slice;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::comments::markers::{Document, outcomes, remarks, seen};
use crate::compare::FileDiff;
use crate::evidence::{
    Gatherer, ShownLines, answer_digest, file_digest, hunk_digests, is_stop_digest,
};
use crate::listing::overview;
use crate::model::{Audience, Comment, CommentId, Digest};
use crate::reading::read_text::{self, NewReadText};
use crate::review::context::Context;
use crate::review::last_round;
use crate::review::request::{Effect, Files, Request};
use crate::review::writing::{self, Writing};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pass {
    /// The answer whose evidence was on screen, if any. A removed marker is forgotten.
    pub id: Option<CommentId>,
    /// The changes that were on screen. A change that has been edited since is not passed.
    pub digests: Vec<Digest>,
}

impl Request for Pass {
    const NAME: &'static str = "pass";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let digests = HashSet::from_iter(&self.digests);
        writing::write(context, |review| {
            let (answer, shown) = note_as_verified(review, self.id.as_ref(), &digests)?;
            if let Some(answer) = answer {
                end_stop(review, &answer)?;
            }
            mark_as_read(review, &shown, &digests)
        })
    }
}

/// The reviewer objects to the changes on screen. They get no stop again, but stay unread.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TurnDown {
    id: Option<CommentId>,
    digests: Vec<Digest>,
}

impl Request for TurnDown {
    const NAME: &'static str = "turn_down";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let digests = HashSet::from_iter(&self.digests);
        writing::write(context, |review| {
            note_as_verified(review, self.id.as_ref(), &digests).map(drop)
        })
    }
}

/// Returns the answer's comment, if it is part of the review, and the lines that were shown.
fn note_as_verified(
    review: &Writing,
    answer: Option<&CommentId>,
    digests: &HashSet<&Digest>,
) -> Result<(Option<Comment>, ShownLines)> {
    let mut shown = ShownLines::default();
    let mut add_shown = |file: &FileDiff| {
        for (hunk, digest) in file.hunks.iter().zip(hunk_digests(file)) {
            if digests.contains(&digest) {
                shown.add_hunk(file, hunk, None);
            }
        }
    };
    let comment = match answer {
        Some(id) => find(review, id)?,
        None => None,
    };
    if let Some(comment) = &comment {
        for file in &Gatherer::new(review)?.evidence(comment)?.files {
            add_shown(&file.diff);
        }
    } else if answer.is_none() {
        last_round::for_each_change(review.context, |file| add_shown(&file))?;
    }

    let of_stops = digests.iter().filter(|digest| is_stop_digest(digest));
    let mut verified = Vec::from_iter(of_stops.map(|&digest| digest.clone()));
    last_round::for_each_change(review.context, |file| {
        let of_file = file_digest(&file);
        if digests.contains(&of_file) {
            verified.push(of_file);
        }
        for (hunk, digest) in file.hunks.iter().zip(hunk_digests(&file)) {
            if shown.covers(&file, hunk) {
                verified.push(digest);
            }
        }
    })?;
    for digest in &verified {
        review.writer.add_verified(review.id, digest)?;
    }
    Ok((comment, shown))
}

/// `None` for a marker in a file that has not changed, which is no part of the review.
fn find(review: &Writing, id: &CommentId) -> Result<Option<Comment>> {
    let removed = outcomes::all_removed(review)?;
    let mut all = removed
        .into_iter()
        .chain(overview::overview(review)?.comments);
    Ok(all.find(|comment| comment.id == *id))
}

/// A marker that was removed is forgotten. Any other answer is noted as verified, which matters for
/// one that is resolved already, such as a marker that the agent resolved by typing.
fn end_stop(review: &Writing, answer: &Comment) -> Result<()> {
    if !answer.is_removed {
        return review
            .writer
            .add_verified(review.id, &answer_digest(&answer.id));
    }
    let read = |path| Document::read(&review.context.workspace, path).ok();
    let document = answer.path.as_ref().and_then(read);
    seen::forget(review, document.as_slice(), slice::from_ref(&answer.id))
}

/// Applies to the read text only those unread lines that were shown. The rest of a larger unread
/// hunk stays unread.
fn mark_as_read(review: &Writing, shown: &ShownLines, digests: &HashSet<&Digest>) -> Result<()> {
    let read_text = read_text::load(review)?;
    let unread = read_text.diff.ignoring(remarks::exempt(review.context)?)?;
    let mut new = NewReadText::new(read_text.snapshot);
    for file in unread.load_each(&Vec::from_iter(unread.files())) {
        let file = file?;
        if file.hunks.is_empty() && digests.contains(&file_digest(&file)) {
            new.whole_files.push(file.file.clone());
        } else if let Some(read) = file.with_lines(|hunk| shown.lines_of(&file, hunk)) {
            new.set(&file.file, read.as_ref());
        }
    }
    new.save(review)?;
    Ok(())
}
