//! The places that a reply points to, where a fix is away from its comment.

use anyhow::{Result, bail};

use super::anchoring::{self, ResolvedTarget, Target};
use crate::model::{CommentId, Line, LineRange, Lines, NoText, RelPath, Side};
use crate::review::current::Review;
use crate::review::last_round;
use crate::review::writing::Writing;

/// A file of the work tree, or lines in it.
#[derive(Clone, Debug)]
pub struct Pointer {
    pub path: RelPath,
    pub lines: Option<LineRange>,
}

/// Checks the places, and reads the texts that their lines are in.
pub fn resolve(review: &Review, pointers: &[Pointer]) -> Result<Vec<ResolvedTarget>> {
    pointers.iter().map(|it| resolve_one(review, it)).collect()
}

pub fn store(review: &Writing, id: &CommentId, targets: &[ResolvedTarget]) -> Result<()> {
    for target in targets {
        let anchor = anchoring::anchor(review, target)?;
        review.writer.add_pointer(review.id, id, &anchor)?;
    }
    Ok(())
}

fn resolve_one(review: &Review, Pointer { path, lines }: &Pointer) -> Result<ResolvedTarget> {
    let whole_file = ResolvedTarget {
        path: Some(path.clone()),
        text: None,
        range: None,
        side: Side::New,
    };
    match (review.context.workspace.text(path), *lines) {
        (Err(NoText::Missing), _) if !was_deleted(review, path)? => bail!("{path} does not exist"),
        (Ok(text), Some(mut range)) => {
            // Where the last lines were deleted, the line after the end is a natural name for it.
            let count = Lines::new(&text).count();
            if range == Line::from_row(count).into() {
                range = Line::from_row(count - 1).into();
            }
            let target = Target::Lines {
                path: path.clone(),
                range,
                side: Side::New,
                quote: None,
            };
            anchoring::resolve(review, target)
        }
        _ => Ok(whole_file),
    }
}

/// Whether the base or the last round had the file.
fn was_deleted(review: &Review, path: &RelPath) -> Result<bool> {
    let last_round = last_round::revision_of_round(review, review.rounds_ended())?;
    let was_in_round = last_round.content(&review.sources, path)?.is_some();
    Ok(was_in_round || review.changeset()?.file(path).is_some())
}
