//! `mark`: a comment that is written into the file, as a marker.

use anyhow::Result;

use crate::markers::{self, Draft};
use crate::model::Line;
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::markers::Document;

/// The text of a buffer with a new marker about `line`. The editor makes the edit.
///
/// The buffer's `commentstring` is used where the language is not known.
pub fn mark(
    context: &Context,
    document: &Document,
    line: Line,
    text: &str,
    commentstring: Option<String>,
) -> Result<Vec<u8>> {
    let draft = Draft {
        author: context.author(),
        text: checked_text("comment", text)?,
        category: None,
        severity: None,
        commentstring,
    };
    let (text, _) = markers::insert(&document.text, document.language, line, &draft)?;
    Ok(text)
}
