//! `export` in Neovim: the review as JSON or as a prompt, which is about to leave the editor.

use anyhow::{Context as _, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::listing::overview;
use crate::model::ByteString;
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Files, Request};
use crate::rounds::prompt::prompt;
use crate::summary::Export;
use crate::workspace::write_atomically;

/// The answer is the text, unless that is written to `file`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportReview {
    format: ExportFormat,
    file: Option<ByteString>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ExportFormat {
    Json,
    Prompt,
}

impl Request for ExportReview {
    const NAME: &'static str = "export";
    const FILES: Files = Files::WithUnsaved;
    type Answer = Option<String>;

    fn answer(self, context: &Context) -> Result<Option<String>> {
        let text = match self.format {
            ExportFormat::Json => {
                let overview = overview::overview(&current::open_for_changeset(context)?)?;
                let json = serde_json::to_string_pretty(&Export::new(&overview))?;
                // The export may be pasted to an agent, whose client attaches what an `@` names.
                json.replace('@', "\\u0040") + "\n"
            }
            ExportFormat::Prompt => prompt(context, None)?,
        };
        let Some(file) = &self.file else {
            return Ok(Some(text));
        };
        let file = file.as_path();
        write_atomically(file, text.as_bytes(), None)
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(None)
    }
}
