//! `clean` in Neovim: removing the resolved markers of a scope.

use std::collections::BTreeSet;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::view::{ViewQuery, view};
use crate::comments::clean::clean;
use crate::model::{Audience, ByteString, Comment, Filter, RelPath, Scope, Sort};
use crate::review::context::Context;
use crate::review::location::Location;
use crate::review::request::{Effect, Files, Request};

/// Cleans the files on disk, and leaves to Neovim those that the user is working in.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CleanScope {
    scope: Scope,
    /// The names of the files that Neovim would rather edit itself.
    loaded: Vec<ByteString>,
}

#[derive(Serialize, JsonSchema)]
pub struct Cleaned {
    location: Location,
    count: usize,
    /// The files whose buffers are yet to be cleaned.
    left: Vec<LeftFile>,
}

#[derive(Serialize, JsonSchema)]
struct LeftFile {
    path: Option<RelPath>,
}

impl Request for CleanScope {
    const NAME: &'static str = "clean";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = Cleaned;

    fn answer(self, context: &Context) -> Result<Cleaned> {
        let loaded = self
            .loaded
            .iter()
            .map(|name| context.workspace.file(name.as_path()));
        let loaded: BTreeSet<_> = loaded.flatten().collect();
        let query = ViewQuery {
            prefers_markers: false,
            scope: Some(self.scope),
            filter: Filter::All,
            category: None,
            severity: None,
            sort: Sort::Line,
            counts_lines: false,
            rescan: true,
        };
        let comments = view::<Comment>(context, &query)?.comments;
        let cleaned = clean(context, &comments, |path| loaded.contains(path))?;
        let left = cleaned.left_for_editor.into_iter();
        Ok(Cleaned {
            location: Location::of(context),
            count: cleaned.count,
            left: left.map(|path| LeftFile { path }).collect(),
        })
    }
}
