//! `mark`: a comment that is written into the file, as a marker.

use anyhow::{Result, ensure};

use super::markers::Document;
use super::markers::editing::{self, Applied, Edited, Surface};
use super::quotes;
use crate::markers::{self, Draft};
use crate::model::{Code, Error, LineRange};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::origin::Origin;
use crate::tracking::Tracker;

pub struct NewMarker {
    /// The lines that it is about, and what they said, when the user began to type.
    pub lines: LineRange,
    pub quote: Vec<u8>,
    pub text: String,
}

pub fn mark(context: &Context, surface: Surface, new: &NewMarker) -> Result<Applied> {
    let draft = Draft {
        author: context.author(),
        text: checked_text("comment", &new.text)?,
        category: None,
        severity: None,
        commentstring: context.caller.commentstring.clone(),
    };
    editing::apply(context, surface, |document| {
        let lines = lines_now(context, document, new)?;
        let (text, _) = markers::insert(&document.text, document.language, lines, &draft)?;
        Ok(Edited::unrecorded(text))
    })
}

/// Follows the marker's lines through whatever happened to the file while the marker was typed.
fn lines_now(context: &Context, document: &Document, new: &NewMarker) -> Result<LineRange> {
    let begun_on = context.caller.origin.as_ref().and_then(Origin::text);
    let begun_on = begun_on.unwrap_or_else(|| document.stored.clone());
    let (then, range) = quotes::text_with(begun_on, &new.quote, new.lines, Code::Unchanged);
    if then == document.stored {
        return Ok(range);
    }
    let now = Tracker::new(&then, &document.stored).track(range);
    ensure!(
        now.code != Code::Deleted,
        Error::MarkerDoesNotFit(format!("line {} was deleted while you typed", new.lines))
    );
    Ok(now.range)
}
