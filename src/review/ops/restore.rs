//! `restore`: undoing the deletion of an annotation.

use anyhow::{Context as _, Result, ensure};

use crate::model::CommentId;
use crate::review::context::Context;
use crate::review::{current, writing};

const NOTHING: &str = "there is no such deletion to undo in this round";

/// Without an id it undoes the last deletion. Returns the id that is back.
pub fn restore(context: &Context, id: Option<&CommentId>) -> Result<CommentId> {
    ensure!(current::open(context)?.record.is_some(), NOTHING);
    writing::write(context, |review| {
        let restored = review.writer.restore_annotation(review.id, id)?;
        restored.context(NOTHING)
    })
}
