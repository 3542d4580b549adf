//! The comments of other reviews whose lines were copied to any file here.

use std::collections::HashSet;

use anyhow::Result;
use bstr::ByteSlice;

use super::commented_lines::{Change, is_significant, is_telling, trimmed_lines};
use super::current::Review;
use super::same_edits::Question;
use crate::model::{CommentId, Side, Status};
use crate::store::Annotation;
use crate::vcs::Vcs;

/// Unrelated files import the same things.
const IMPORTS: [&str; 5] = ["import ", "from ", "use ", "using ", "#include"];

/// Those on lines that their own work added, and that one file of the changeset adds too.
pub fn comments(
    review: &Review,
    vcs: &dyn Vcs,
    questions: &[Question],
) -> Result<HashSet<CommentId>> {
    let mut wanted = Vec::new();
    for question in questions {
        for annotation in &question.annotations {
            let lines = own_lines(review, annotation)?;
            if is_telling(lines.iter().map(Vec::as_slice)) {
                wanted.push((question.their_start, annotation, lines));
            }
        }
    }
    let mut copied = HashSet::new();
    if wanted.is_empty() {
        return Ok(copied);
    }
    let changeset = review.changeset()?;
    let mut candidates = Vec::new();
    for file in changeset.files() {
        let Ok(text) = review.context.workspace.text(&file.path) else {
            continue;
        };
        let here = HashSet::<_>::from_iter(trimmed_lines(&text));
        for (start, annotation, lines) in &wanted {
            if let Some(path) = annotation.anchor.path.as_ref()
                && *path != file.path
                && lines.iter().all(|line| here.contains(line.as_slice()))
            {
                candidates.push(((*start, path), annotation, lines, &file.path));
            }
        }
    }

    let their_files = Vec::from_iter(candidates.iter().map(|it| it.0));
    let their_old = vcs.texts_across(&their_files)?;
    for ((_, annotation, lines, path), their_old) in candidates.into_iter().zip(their_old) {
        let their_old = their_old.unwrap_or_default();
        let were_there = trimmed_lines(&their_old);
        let mut added = Vec::from_iter(lines.iter().map(Vec::as_slice));
        added.retain(|line| !were_there.contains(line));
        let old = changeset.text(Side::Old, path)?.unwrap_or_default();
        let new = changeset.text(Side::New, path)?.unwrap_or_default();
        let ours = Change::new(&old, &new);
        if is_telling(added.iter().copied()) && added.iter().all(|line| ours.adds(line)) {
            copied.insert(annotation.id.clone());
        }
    }
    Ok(copied)
}

/// The lines that an unresolved annotation is on, apart from those that any file may have.
fn own_lines(review: &Review, annotation: &Annotation) -> Result<Vec<Vec<u8>>> {
    let anchor = &annotation.anchor;
    let range = anchor
        .range
        .filter(|_| annotation.status != Status::Resolved);
    let (Some(blob), Some(range), Side::New) = (&anchor.blob, range, anchor.side) else {
        return Ok(Vec::new());
    };
    let text = review.sources.blob(blob)?;
    let lines = text.lines().map(<[u8]>::trim_ascii);
    let lines = lines.take(range.rows().end).skip(range.rows().start);
    let is_import = |line: &[u8]| IMPORTS.iter().any(|it| line.starts_with(it.as_bytes()));
    let own = lines.filter(|line| is_significant(line) && !is_import(line));
    Ok(own.map(<[u8]>::to_vec).collect())
}
