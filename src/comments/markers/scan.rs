//! The markers of a whole workspace, as they are on disk.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::Document;
use crate::markers;
use crate::model::{ByteString, Comment, RelPath};
use crate::review::context::Context;
use crate::review::memory::lock;
use crate::review::request::Request;
use crate::workspace::{Skipped, Workspace};

/// Only files that have markers are kept, so it stays small however large the tree.
#[derive(Clone, Default)]
pub struct MarkerScan {
    pub files: BTreeMap<RelPath, Arc<[Comment]>>,
    pub skipped: Skipped,
}

/// The scans that the sidecar keeps, by workspace root.
#[derive(Default)]
struct KeptScans(Mutex<HashMap<PathBuf, Arc<MarkerScan>>>);

/// Files were saved or changed on disk.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reread {
    names: Vec<ByteString>,
}

impl Request for Reread {
    const NAME: &'static str = "reread";
    type Answer = ();

    fn answer(self, context: &Context) -> Result<()> {
        for name in &self.names {
            if let Ok(path) = context.workspace.file(name.as_path()) {
                note_written(context, &path);
            }
        }
        Ok(())
    }
}

/// Brings the kept scan up to date with one file.
pub fn note_written(context: &Context, path: &RelPath) {
    let (workspace, kept) = (&context.workspace, context.memory.get::<KeptScans>());
    if let Some(scan) = lock(&kept.0).get_mut(workspace.root()) {
        Arc::make_mut(scan).update(workspace, path);
    }
}

impl MarkerScan {
    /// The scan of an earlier request, unless there is none or `rescan` asks for a new one.
    pub fn kept(context: &Context, rescan: bool) -> Arc<MarkerScan> {
        let (workspace, kept) = (&context.workspace, context.memory.get::<KeptScans>());
        // Holding the lock keeps a save that lands during the scan from being overwritten by it.
        let mut scans = lock(&kept.0);
        if rescan {
            scans.remove(workspace.root());
        }
        let scan = scans.entry(workspace.root().into());
        scan.or_insert_with(|| Arc::new(MarkerScan::new(workspace, &[])))
            .clone()
    }

    /// Reads the files and folders in `under`, or everything if it is empty.
    pub fn new(workspace: &Workspace, under: &[RelPath]) -> MarkerScan {
        let read = |path: &RelPath, text: &[u8]| comments_in(workspace, path, text);
        let (files, skipped) = workspace.walk(under, markers::may_hold_markers, read);
        MarkerScan {
            files: files.into_iter().collect(),
            skipped,
        }
    }

    /// Reads one file again.
    fn update(&mut self, workspace: &Workspace, path: &RelPath) {
        let was_listed = self.files.remove(path).is_some();
        self.skipped.forget(path);
        let is_reached = || was_listed || workspace.reaches(path);
        match workspace
            .read(path)
            .map(|text| comments_in(workspace, path, &text))
        {
            Ok(Some(comments)) if is_reached() => _ = self.files.insert(path.clone(), comments),
            Err(why) if is_reached() => self.skipped.note(path, &why),
            _ => {}
        }
    }
}

fn comments_in(workspace: &Workspace, path: &RelPath, text: &[u8]) -> Option<Arc<[Comment]>> {
    let comments = Document::of_file(workspace, path, text.to_vec().into()).comments;
    (!comments.is_empty()).then(|| comments.into())
}
