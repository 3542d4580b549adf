//! `annotate`: a comment that is kept in the store, outside the files.

use anyhow::Result;

use super::anchoring::{self, Target};
use super::restart;
use crate::model::{Category, CommentId, Severity, Status};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::{current, last_round, writing};
use crate::store::Annotation;

pub struct NewAnnotation {
    pub target: Target,
    pub text: String,
    /// `None` takes the default.
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub is_private: bool,
}

pub fn annotate(context: &Context, new: NewAnnotation) -> Result<CommentId> {
    let text = checked_text("comment", &new.text)?;
    let target = anchoring::resolve(&current::open(context)?, new.target)?;
    let author = context.author();
    writing::write(context, |review| {
        let annotation = Annotation {
            id: CommentId::random(),
            anchor: anchoring::anchor(review, &target)?,
            author: Some(author),
            text,
            category: Some(new.category.unwrap_or_default()),
            severity: Some(new.severity.unwrap_or_default()),
            status: Status::Open,
            replies: Vec::new(),
            snapshot: last_round::snapshot_for_comment(review)?,
            origin: None,
            is_private: new.is_private,
            needs_picking: false,
        };
        review.writer.add_annotation(review.id, &annotation)?;
        if context.at.is_some() || context.caller.copy.is_some() {
            // What later revisions did to the lines is no answer to this comment.
            restart::restart(review, &annotation)?;
        }
        Ok(annotation.id)
    })
}
