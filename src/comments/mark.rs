//! `mark`: a comment that is written into the file, as a marker.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::markers::Document;
use super::markers::editing::{self, Edited};
use super::markers::in_editor::{self, EditMade};
use super::quotes;
use crate::markers::{self, Draft};
use crate::model::{Audience, ByteString, Category, Code, Error, Line, LineRange, Severity};
use crate::review::context::Context;
use crate::review::input::checked_text;
use crate::review::origin::Origin;
use crate::review::request::{Effect, Files, Request};
use crate::tracking::Tracker;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// The lines that it is about, and what they said, when the user began to type.
    line: Line,
    end_line: Line,
    quote: ByteString,
    text: String,
    category: Option<Category>,
    severity: Option<Severity>,
}

impl Request for Mark {
    const NAME: &'static str = "mark";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = EditMade;

    fn answer(self, context: &Context) -> Result<EditMade> {
        let draft = Draft {
            author: context.author(),
            text: checked_text("comment", &self.text)?,
            category: self.category,
            severity: self.severity,
            commentstring: context.commentstring(),
        };
        let applied = editing::apply(context, in_editor::surface(context)?, |document| {
            let lines = lines_now(context, document, &self)?;
            let (text, _) = markers::insert(&document.text, document.language, lines, &draft)?;
            Ok(Edited::unrecorded(text))
        })?;
        Ok(EditMade::new(context, applied))
    }
}

/// Follows the marker's lines through whatever happened to the file while the marker was typed.
fn lines_now(context: &Context, document: &Document, new: &Mark) -> Result<LineRange> {
    let lines = LineRange::new(new.line, new.end_line);
    let quote = context.in_file_encoding(&new.quote);
    let begun_on = context.caller.origin.as_ref().and_then(Origin::text);
    let begun_on = begun_on.unwrap_or_else(|| document.stored.clone());
    let (then, range) = quotes::text_with(begun_on, &quote, lines, Code::Unchanged);
    if then == document.stored {
        return Ok(range);
    }
    let now = Tracker::new(&then, &document.stored).track(range);
    ensure!(
        now.code != Code::Deleted,
        Error::MarkerDoesNotFit(format!("line {lines} was deleted while you typed"))
    );
    Ok(now.range)
}
