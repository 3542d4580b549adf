//! `saved`: what a save in Neovim did to a file's markers. That was the reviewer's doing.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::Document;
use super::{in_editor, remarks, seen};
use crate::model::ByteString;
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoteSave {
    /// The file's bytes before the save.
    before: ByteString,
}

impl Request for NoteSave {
    const NAME: &'static str = "saved";
    const ALLOWED: Allowed = Allowed::Reviewer("write a marker as their own");
    const EFFECT: Effect = Effect::Writes;
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        let (Ok(path), Some(_)) = (context.file(), context.workspace.vcs()) else {
            return Ok(());
        };
        let before = Document::of_file(&context.workspace, &path, self.before.to_vec().into());
        // The buffer's text counts, since an agent may have rewritten the file already.
        let now = in_editor::document(context)?;
        remarks::record_typing(context, &before, &now)?;
        seen::record_save(context, &before, &now)
    }
}
