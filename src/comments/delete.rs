//! `delete`: removing a comment.

use anyhow::Result;

use super::markers::Document;
use super::markers::editing::{self, Edited};
use crate::markers::Marker;
use crate::review::writing::Writing;
use crate::store::Annotation;

/// `restore` can bring it back until the round ends.
pub fn annotation(review: &Writing, annotation: &Annotation) -> Result<()> {
    review.writer.delete_annotation(review.id, &annotation.id)
}

pub fn marker(document: &Document, marker: &Marker) -> Result<Edited> {
    editing::without(document, |other| other == marker)
}
