//! `edit`: changing a comment's text, category or severity. What is `None` stays as it is.

use anyhow::{Result, ensure};

use super::markers::Document;
use super::markers::editing::Edited;
use crate::markers::{self, Marker, MarkerEdit};
use crate::model::{Category, Error, Severity, is_withheld};
use crate::review::writing::Writing;
use crate::store::Annotation;

pub fn annotation(
    review: &Writing,
    mut annotation: Annotation,
    text: Option<String>,
    category: Option<Category>,
    severity: Option<Severity>,
) -> Result<()> {
    let changes_text = text.as_ref().is_some_and(|text| *text != annotation.text);
    ensure!(
        !changes_text || !is_withheld(&annotation.origin),
        Error::NotAdmitted
    );
    annotation.text = text.unwrap_or(annotation.text);
    annotation.category = category.or(annotation.category);
    annotation.severity = severity.or(annotation.severity);
    review.writer.update_annotation(review.id, &annotation)
}

pub fn marker(
    document: &Document,
    marker: &Marker,
    text: Option<String>,
    category: Option<Category>,
    severity: Option<Severity>,
) -> Result<Edited> {
    let edit = MarkerEdit {
        text,
        category,
        severity,
        status: None,
    };
    markers::rewrite(&document.text, document.language, marker, &edit).map(Edited::unrecorded)
}
