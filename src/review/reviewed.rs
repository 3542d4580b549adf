//! Marking files as reviewed. A mark holds for one content, wherever the file is renamed to.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Session;
use super::current::Review;
use crate::model::{ChangeKind, RelPath};
use crate::store::Store;
use crate::summary::FileState;
use crate::workspace::ChangedFile;

impl Session {
    /// Marks or unmarks files. A folder, or `None` for the root, stands for the changed files in it.
    pub fn set_reviewed(&self, paths: &[Option<RelPath>], is_reviewed: bool) -> Result<()> {
        let review = self.review()?;
        let mut files = BTreeSet::new();
        for top in paths {
            if let Some(file) = top.as_ref().filter(|path| self.workspace.has_file(path)) {
                files.insert(file);
                continue;
            }
            let changed = review.changeset()?.files().iter().map(|file| &file.path);
            let below: Vec<_> = changed
                .filter(|path| top.as_ref().is_none_or(|top| path.is_within(top)))
                .collect();
            let name = top.as_ref().map_or("the workspace", RelPath::as_str);
            ensure!(
                !below.is_empty(),
                "{name} is no file, and holds no changed file"
            );
            files.extend(below);
        }
        if !is_reviewed && review.marks()?.is_empty() {
            return Ok(());
        }
        self.write(|review| {
            let left_behind = review.left_behind(&review.marks()?);
            for path in files {
                let fingerprint = self.workspace.fingerprint(path);
                review
                    .writer
                    .set_reviewed(review.id, path, is_reviewed.then_some(&fingerprint))?;
                if let Some(old_name) = left_behind
                    .get(&fingerprint)
                    .filter(|_| self.workspace.has_file(path))
                {
                    review.writer.set_reviewed(review.id, old_name, None)?;
                }
            }
            Ok(())
        })
    }

    /// The changed files, by path.
    pub fn files(&self) -> Result<Vec<FileState>> {
        self.review()?.file_states()
    }
}

impl Review<'_> {
    pub fn file_states(&self) -> Result<Vec<FileState>> {
        let (workspace, marks) = (&self.session.workspace, self.marks()?);
        let left_behind = self.left_behind(&marks);
        let state = |ChangedFile { path, kind, .. }: &ChangedFile| {
            let may_be_renamed =
                !left_behind.is_empty() && matches!(kind, ChangeKind::Added | ChangeKind::Renamed);
            let reviewed = (marks.contains_key(path) || may_be_renamed) && {
                let fingerprint = workspace.fingerprint(path);
                marks.get(path) == Some(&fingerprint)
                    || (may_be_renamed && left_behind.contains_key(&fingerprint))
            };
            FileState {
                path: path.clone(),
                change: *kind,
                reviewed,
            }
        };
        Ok(self.changeset()?.files().par_iter().map(state).collect())
    }

    /// The fingerprint at which each file was marked. Before its first feedback, a review has what was last accepted.
    pub fn marks(&self) -> Result<BTreeMap<RelPath, String>> {
        let accepted =
            self.just_accepted(|store, id| store.round_files(id, store.rounds(id)?.len() as u32))?;
        let mut marks = self.stored(Store::reviewed)?;
        marks.extend(
            accepted
                .into_iter()
                .map(|file| (file.path, file.fingerprint)),
        );
        Ok(marks)
    }

    /// The marks on names that no longer exist, by fingerprint.
    fn left_behind(&self, marks: &BTreeMap<RelPath, String>) -> BTreeMap<String, RelPath> {
        let gone = marks
            .iter()
            .filter(|(path, _)| !self.session.workspace.has_file(path));
        gone.map(|(path, fingerprint)| (fingerprint.clone(), path.clone()))
            .collect()
    }
}
