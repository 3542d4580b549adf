//! `clean`: removing the resolved markers.

use std::collections::BTreeSet;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::markers::editing::{self, EditRecord, Edited};
use super::markers::in_editor::{self, EditMade};
use super::markers::{Document, MarkerScan};
use crate::model::{Audience, Comment, Kind, RelPath, Status};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Files, Request};

pub struct Cleaned {
    /// How many markers were removed, or are left for the editor to remove.
    pub count: usize,
    /// The files that `is_in_editor` picked. `None` is a buffer without a name.
    pub left_for_editor: Vec<Option<RelPath>>,
}

/// Cleans every file on disk. Returns how many markers were removed.
pub struct CleanWorkspace;

impl Request for CleanWorkspace {
    const NAME: &'static str = "clean";
    const ALLOWED: Allowed = Allowed::Reviewer("remove resolved markers");
    const EFFECT: Effect = Effect::Writes;
    type Answer = usize;

    fn answer(self, context: &Context) -> Result<usize> {
        let scan = MarkerScan::new(&context.workspace, &[]);
        let comments = Vec::from_iter(scan.files.into_values()).concat();
        Ok(clean(context, &comments, |_| false)?.count)
    }
}

/// Cleans the files that have resolved markers among `comments`.
pub fn clean(
    context: &Context,
    comments: &[Comment],
    is_in_editor: impl Fn(&RelPath) -> bool,
) -> Result<Cleaned> {
    let is_done = |it: &&Comment| it.kind == Kind::Marker && it.status == Status::Resolved;
    let resolved = comments.iter().filter(is_done);
    let paths: BTreeSet<_> = resolved.clone().map(|comment| &comment.path).collect();

    let mut left_for_editor = Vec::new();
    let (mut documents, mut removed) = (Vec::new(), Vec::new());
    let outcome = paths.into_iter().try_for_each(|path| {
        match path {
            Some(path) if !is_in_editor(path) => {
                let (document, record, _) = editing::rewrite_file(context, path, without_resolved)?;
                if let EditRecord::Removal(ids) = record {
                    removed.extend(ids);
                    documents.push(document);
                }
            }
            _ => left_for_editor.push(path.clone()),
        }
        anyhow::Ok(())
    });
    // One write for all the files, even if one of them failed.
    editing::record(context, &documents, &EditRecord::Removal(removed));
    outcome?;
    Ok(Cleaned {
        count: resolved.count(),
        left_for_editor,
    })
}

/// Cleans one of the files that were left for the editor.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CleanOne {}

impl Request for CleanOne {
    const NAME: &'static str = "clean_one";
    const AUDIENCE: Audience = Audience::Reviewer;
    const EFFECT: Effect = Effect::Writes;
    const FILES: Files = Files::WithUnsaved;
    type Answer = EditMade;

    fn answer(self, context: &Context) -> Result<EditMade> {
        let applied = editing::apply(context, in_editor::surface(context)?, without_resolved)?;
        Ok(EditMade::new(context, applied))
    }
}

fn without_resolved(document: &Document) -> Result<Edited> {
    editing::without(document, |marker| marker.status == Status::Resolved)
}
