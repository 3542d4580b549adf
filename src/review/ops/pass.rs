//! Passing a stop of `verify`: the changes that it showed are read, and get no stop again.

use std::collections::HashSet;
use std::slice;

use anyhow::Result;

use crate::compare::FileDiff;
use crate::model::{Comment, CommentId};
use crate::review::context::Context;
use crate::review::evidence::{Gatherer, ShownLines, answer_digest, file_digest, hunk_digests};
use crate::review::markers::{Document, outcomes, seen};
use crate::review::read_text::{self, NewReadText};
use crate::review::writing::{self, Writing};
use crate::review::{last_round, overview};

/// `digests` name the changes that were on screen. One that has changed since is not passed.
///
/// With an `answer`, they are of that comment's evidence. A marker that was removed is let go.
pub fn pass(context: &Context, answer: Option<&CommentId>, digests: &[String]) -> Result<()> {
    let digests: HashSet<_> = digests.iter().collect();
    writing::write(context, |review| {
        let mut shown = ShownLines::default();
        let mut add_shown = |file: &FileDiff| {
            for (hunk, digest) in file.hunks.iter().zip(hunk_digests(file)) {
                if digests.contains(&digest) {
                    shown.add_hunk(file, hunk);
                }
            }
        };
        match answer {
            Some(id) => pass_answer(review, id, add_shown)?,
            None => last_round::for_each_change(context, |file| add_shown(&file))?,
        }

        let mut passed = Vec::new();
        last_round::for_each_change(context, |file| {
            passed.extend(Some(file_digest(&file)).filter(|it| digests.contains(it)));
            for (hunk, digest) in file.hunks.iter().zip(hunk_digests(&file)) {
                if shown.covers(&file, hunk) {
                    passed.push(digest);
                }
            }
        })?;
        for digest in &passed {
            review.writer.add_verified(review.id, digest)?;
        }
        mark_as_read(review, &shown, &digests)
    })
}

fn pass_answer(
    review: &Writing,
    id: &CommentId,
    mut add_shown: impl FnMut(&FileDiff),
) -> Result<()> {
    let removed = outcomes::all_removed(review)?;
    let overview = overview::overview(review)?;
    let is_it = |comment: &&Comment| comment.id == *id;
    let Some(comment) = removed.iter().chain(&overview.comments).find(is_it) else {
        // A marker in a file that has not changed is no part of the review.
        return Ok(());
    };
    for file in &Gatherer::new(review)?.evidence(comment)?.files {
        add_shown(&file.diff);
    }
    if removed.iter().any(|comment| comment.id == *id) {
        let read = |path| Document::read(&review.context.workspace, path).ok();
        let document = comment.path.as_ref().and_then(read);
        return seen::forget(review, document.as_slice(), slice::from_ref(id));
    }
    review.writer.add_verified(review.id, &answer_digest(id))
}

/// Applies to the read text only those unread lines that were shown. The rest of a larger unread
/// hunk stays unread.
fn mark_as_read(review: &Writing, shown: &ShownLines, digests: &HashSet<&String>) -> Result<()> {
    let read_text = read_text::load(review)?;
    let unread = read_text.diff.ignoring_markers()?;
    let mut new = NewReadText::new(read_text.snapshot, read_text.adopted);
    for file in unread.load_each(&Vec::from_iter(unread.files())) {
        let file = file?;
        if file.hunks.is_empty() && digests.contains(&file_digest(&file)) {
            new.whole_files.push(file.file.clone());
        } else if let Some(read) = file.with_lines(|hunk| shown.lines_of(&file, hunk)) {
            new.snapshot.set(&file.file.old_path, None);
            new.snapshot.set(&file.file.path, read.as_ref());
        } else {
            continue;
        }
        new.touched.insert(file.file.path);
    }
    new.save(review)?;
    Ok(())
}
