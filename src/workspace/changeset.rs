//! The work tree against a commit.
//!
//! `git diff` may rewrite the index, and misses a plain `mv`. So the answer is put together from two commands that
//! only read: the index against the base, and the work tree against the index.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use bstr::ByteSlice;

use super::{Git, MAX_FILE_BYTES, Workspace};
use crate::model::{ChangeKind, RelPath};
use crate::tracking;

/// Past this many added files, renames are not looked for.
const MAX_RENAME_CANDIDATES: usize = 10_000;

/// The changed files, by path.
#[derive(Debug, Default)]
pub struct Changeset(Vec<ChangedFile>);

#[derive(Clone, Debug)]
pub struct ChangedFile {
    pub path: RelPath,
    pub kind: ChangeKind,
    /// Its name in the base: `path`, unless it was renamed.
    pub old_path: RelPath,
}

/// What the two commands say of one path.
#[derive(Default)]
struct Difference {
    /// Set when the index differs from the base: the id in the base, all zeros if it is not there.
    base_id: Option<String>,
    /// Set when the work tree differs from the index: git's letter for how.
    unstaged: Option<u8>,
}

impl Changeset {
    pub fn files(&self) -> &[ChangedFile] {
        &self.0
    }

    /// The file with this name now, else the one that had it in the base.
    pub fn file(&self, path: &RelPath) -> Option<&ChangedFile> {
        let now = self
            .0
            .binary_search_by(|file| file.path.cmp(path))
            .ok()
            .map(|index| &self.0[index]);
        now.or_else(|| self.0.iter().find(|file| file.old_path == *path))
    }

    pub fn old_path<'a>(&'a self, path: &'a RelPath) -> &'a RelPath {
        self.file(path).map_or(path, |file| &file.old_path)
    }
}

impl Workspace {
    /// Staged, unstaged and untracked changes against `base`, with renames paired.
    pub fn changeset(&self, git: &Git, base: &str) -> Result<Changeset> {
        let mut files = Vec::new();
        let mut changed_twice = Vec::new();
        for (path, difference) in differences(git, base)? {
            let in_base = match &difference.base_id {
                Some(id) => id.bytes().any(|digit| digit != b'0'),
                None => !matches!(difference.unstaged, Some(b'?' | b'A')),
            };
            let kind = match (in_base, self.has_file(&path)) {
                (false, false) => continue,
                (false, true) => ChangeKind::Added,
                (true, false) => ChangeKind::Deleted,
                (true, true) => ChangeKind::Modified,
            };
            let file = ChangedFile {
                old_path: path.clone(),
                path,
                kind,
            };
            match difference
                .base_id
                .filter(|_| kind == ChangeKind::Modified && difference.unstaged.is_some())
            {
                Some(base_id) if self.regular_size(&file.path).is_some() => {
                    changed_twice.push((file, base_id))
                }
                _ => files.push(file),
            }
        }
        // The second change may have undone the first.
        for batch in changed_twice.chunks(500) {
            let paths = batch.iter().map(|(file, _)| file.path.as_str());
            let ids = git.run_unfiltered(
                &["hash-object", "--"]
                    .into_iter()
                    .chain(paths)
                    .collect::<Vec<_>>(),
            )?;
            let differing = batch
                .iter()
                .zip(ids.lines())
                .filter(|((_, base_id), id)| base_id.as_bytes() != *id);
            files.extend(differing.map(|((file, _), _)| file.clone()));
        }
        self.pair_renames(git, base, &mut files)?;
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(Changeset(files))
    }

    fn pair_renames(&self, git: &Git, base: &str, files: &mut Vec<ChangedFile>) -> Result<()> {
        let of_kind = |kind| {
            (0..files.len())
                .filter(|&index| files[index].kind == kind)
                .collect::<Vec<_>>()
        };
        let (deleted, added) = (of_kind(ChangeKind::Deleted), of_kind(ChangeKind::Added));
        if deleted.is_empty() || added.is_empty() || added.len() > MAX_RENAME_CANDIDATES {
            return Ok(());
        }
        let old = git.blobs(
            base,
            &deleted
                .iter()
                .map(|&index| &files[index].path)
                .collect::<Vec<_>>(),
        )?;
        let read = |path| {
            self.regular_size(path)
                .filter(|&size| size <= MAX_FILE_BYTES)?;
            fs::read(self.root.join(path)).ok()
        };
        let new = added.iter().map(|&index| read(&files[index].path));
        let (deleted, old): (Vec<_>, Vec<_>) = deleted
            .iter()
            .zip(old)
            .filter_map(|(i, old)| Some((*i, old?)))
            .unzip();
        let (added, new): (Vec<_>, Vec<_>) = added
            .iter()
            .zip(new)
            .filter_map(|(i, new)| Some((*i, new?)))
            .unzip();
        let [old, new] =
            [&old, &new].map(|contents| contents.iter().map(Vec::as_slice).collect::<Vec<_>>());

        let mut is_old_name = vec![false; files.len()];
        for (from, to) in tracking::renames(&old, &new) {
            is_old_name[deleted[from]] = true;
            files[added[to]].kind = ChangeKind::Renamed;
            files[added[to]].old_path = files[deleted[from]].path.clone();
        }
        let mut is_old_name = is_old_name.into_iter();
        files.retain(|_| is_old_name.next() == Some(false));
        Ok(())
    }

    fn regular_size(&self, path: &RelPath) -> Option<u64> {
        fs::symlink_metadata(self.root.join(path))
            .ok()
            .filter(fs::Metadata::is_file)
            .map(|metadata| metadata.len())
    }
}

fn differences(git: &Git, base: &str) -> Result<BTreeMap<RelPath, Difference>> {
    const PLAIN: [&str; 3] = ["-z", "--no-renames", "--ignore-submodules=all"];
    let (staged, unstaged) = rayon::join(
        || {
            git.run(
                &[
                    &["diff-index", "--cached", "--raw", "--no-abbrev"],
                    &PLAIN[..],
                    &[base, "--"],
                ]
                .concat(),
            )
        },
        || {
            git.run_unfiltered(
                &[
                    &["status", "--porcelain", "--untracked-files=all"],
                    &PLAIN[..],
                ]
                .concat(),
            )
        },
    );
    let (staged, unstaged) = (staged?, unstaged?);
    // An untracked name that ends in a slash is another repository.
    let named =
        |name: &[u8]| RelPath::new(name.to_str().ok().filter(|name| !name.ends_with('/'))?).ok();

    let mut differences = BTreeMap::<_, Difference>::new();
    let mut fields = staged.split_str("\0");
    while let Some((header, name)) = fields.next().zip(fields.next()) {
        if let Some((path, id)) = named(name).zip(header.split_str(" ").nth(2)) {
            differences.entry(path).or_default().base_id = Some(id.to_str_lossy().into_owned());
        }
    }
    for entry in unstaged.split_str("\0") {
        if let [_, letter, b' ', name @ ..] = entry
            && let Some(path) = named(name).filter(|_| *letter != b' ')
        {
            differences.entry(path).or_default().unstaged = Some(*letter);
        }
    }
    Ok(differences)
}
