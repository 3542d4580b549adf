//! The markers of a whole workspace, as they are on disk.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::Document;
use crate::markers;
use crate::model::{Comment, RelPath};
use crate::workspace::{Skipped, Workspace};

/// Only files that have markers are kept, so it stays small however large the tree.
#[derive(Clone, Default)]
pub struct MarkerScan {
    pub files: BTreeMap<RelPath, Arc<[Comment]>>,
    pub skipped: Skipped,
}

impl MarkerScan {
    /// Reads the files and folders in `under`, or everything if it is empty.
    pub fn new(workspace: &Workspace, under: &[RelPath]) -> MarkerScan {
        let (files, skipped) = workspace.walk(under, markers::may_hold_markers, comments_in);
        MarkerScan {
            files: files.into_iter().collect(),
            skipped,
        }
    }

    /// Reads one file again.
    pub fn update(&mut self, workspace: &Workspace, path: &RelPath) {
        let was_listed = self.files.remove(path).is_some();
        self.skipped.forget(path);
        let is_reached = || was_listed || workspace.reaches(path);
        match workspace.read(path).map(|text| comments_in(path, &text)) {
            Ok(Some(comments)) if is_reached() => _ = self.files.insert(path.clone(), comments),
            Err(why) if is_reached() => self.skipped.note(path, &why),
            _ => {}
        }
    }
}

fn comments_in(path: &RelPath, text: &[u8]) -> Option<Arc<[Comment]>> {
    let comments = Document::new(Some(path.clone()), None, text.to_vec().into()).comments;
    (!comments.is_empty()).then(|| comments.into())
}
