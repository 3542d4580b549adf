//! Following files through the renames in a stretch of history.
//!
//! Comparing its two ends would miss a file that was both added and renamed on the way, and would
//! take any new file that looks alike for it. So only the commits that deleted a file are compared.

use std::collections::{HashMap, HashSet};
use std::iter;

use anyhow::Result;

use super::diff::Diff;
use super::file_diff::ChangedFile;
use super::revision::Revision;
use super::sources::Sources;
use crate::model::{ChangeKind, CommitId, RelPath};

/// The last name of each of `paths` that a commit between `from` and `onto` renamed.
pub fn later_names(
    sources: &Sources,
    from: &CommitId,
    onto: &CommitId,
    paths: &[&RelPath],
) -> Result<HashMap<RelPath, RelPath>> {
    let renames = Renames::between(sources, from, onto, paths)?;
    let renamed = paths
        .iter()
        .filter(|it| renames.next_names.contains_key(it));
    Ok(HashMap::from_iter(renamed.map(|&path| {
        (path.clone(), renames.last_name(path).clone())
    })))
}

#[derive(Default)]
pub struct Renames {
    next_names: HashMap<RelPath, RelPath>,
}

impl Renames {
    /// Those that `paths` went through between `from` and `onto`.
    pub fn between(
        sources: &Sources,
        from: &CommitId,
        onto: &CommitId,
        paths: &[&RelPath],
    ) -> Result<Renames> {
        let mut renames = Renames::default();
        let Some(vcs) = sources.workspace.vcs().filter(|_| !paths.is_empty()) else {
            return Ok(renames);
        };
        let mut pending = Vec::from_iter(paths.iter().copied().cloned());
        let mut known = HashSet::<_>::from_iter(pending.clone());
        while !pending.is_empty() {
            let deletions = vcs.deletions(from, onto, &Vec::from_iter(&pending))?;
            pending.clear();
            for deletion in deletions {
                let [before, after] = [deletion.parent, deletion.commit].map(Revision::Commit);
                let diff = Diff::new(sources, before, after)?;
                let files = deletion.paths.iter().filter_map(|path| diff.file(path));
                for file in files.filter(|file| file.kind == ChangeKind::Renamed) {
                    renames.add(file);
                    if known.insert(file.path.clone()) {
                        pending.push(file.path.clone());
                    }
                }
            }
        }

        // A partial clone may have only the two ends, which still show the rename of an old file.
        let changed = sources.changed_paths(from, Some(onto))?;
        let deleted = changed
            .paths
            .iter()
            .filter(|it| it.is_in_new == Some(false));
        let mut lost = Vec::from_iter(deleted.map(|it| &it.path));
        lost.retain(|path| known.contains(*path) && !renames.next_names.contains_key(*path));
        if !lost.is_empty() {
            let [from, onto] = [from, onto].map(|it| Revision::Commit(it.clone()));
            let diff = Diff::new(sources, from, onto)?;
            let files = lost.into_iter().filter_map(|path| diff.file(path));
            for file in files.filter(|file| file.kind == ChangeKind::Renamed) {
                renames.add(file);
            }
        }
        Ok(renames)
    }

    fn add(&mut self, renamed: &ChangedFile) {
        let (old_name, name) = (renamed.old_path.clone(), renamed.path.clone());
        self.next_names.insert(old_name, name);
    }

    /// `path` itself, if it was not renamed.
    pub fn last_name<'a>(&'a self, path: &'a RelPath) -> &'a RelPath {
        let names = iter::successors(Some(path), |&name| self.next_names.get(name));
        // Renames can go round in a circle.
        names.take(self.next_names.len() + 1).last().unwrap_or(path)
    }

    pub fn old_names(&self) -> impl Iterator<Item = &RelPath> {
        self.next_names.keys()
    }
}
