//! Pairing deleted files with added ones. Git would miss a plain `mv`, whose new file is untracked.

use std::collections::HashSet;

use anyhow::Result;

use super::file_diff::ChangedFile;
use crate::model::{ChangeKind, Content, RelPath, Side, Text, batches};
use crate::tracking;

/// On each side, no more than this is read to look for renames.
const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 16 << 20;
/// Pairing takes memory by the line, so a file of short lines costs more than its size says.
const MAX_LINES: usize = 500_000;

pub struct Paired {
    /// By path.
    pub files: Vec<ChangedFile>,
    /// Says so if some files were not looked at.
    pub note: Option<String>,
}

/// `files`, in which a deleted file and the added one that it became are one renamed file.
pub fn pair(
    files: &[ChangedFile],
    sizes: impl Fn(&[&RelPath]) -> Vec<u64>,
    read: impl Fn(Side, &[&RelPath]) -> Result<Vec<Option<Content>>>,
) -> Result<Paired> {
    let paths_of = |kind| -> Vec<_> {
        let of_kind = files.iter().filter(|file| file.kind == kind);
        of_kind.map(|file| &file.path).collect()
    };
    let deleted = paths_of(ChangeKind::Deleted);
    let added = paths_of(ChangeKind::Added);
    let mut paired = Vec::new();
    let mut note = None;
    if !deleted.is_empty() && !added.is_empty() {
        let candidates = |side, paths| RenameCandidates::read(paths, &sizes, |it| read(side, it));
        let old = candidates(Side::Old, likeliest_first(&deleted, &added))?;
        let new = candidates(Side::New, likeliest_first(&added, &deleted))?;
        let pairs = tracking::renames(&old.slices(), &new.slices());
        let may_be_more = pairs.len() < deleted.len().min(added.len());
        if may_be_more && !(old.is_whole && new.is_whole) {
            note = Some(format!(
                "renames were looked for in only {} of the {} added and deleted files",
                old.paths.len() + new.paths.len(),
                deleted.len() + added.len()
            ));
        }
        paired.extend(pairs.into_iter().map(|(from, to)| ChangedFile {
            path: new.paths[to].clone(),
            old_path: old.paths[from].clone(),
            kind: ChangeKind::Renamed,
            undone: None,
        }));
    }

    let names = paired.iter().flat_map(|file| [&file.path, &file.old_path]);
    let names: HashSet<_> = names.cloned().collect();
    let others = files.iter().filter(|file| !names.contains(&file.path));
    paired.extend(others.cloned());
    paired.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(Paired {
        files: paired,
        note,
    })
}

/// A renamed file usually keeps its name or its folder, and nearly always its extension.
fn likeliest_first<'a>(paths: &[&'a RelPath], others: &[&RelPath]) -> Vec<&'a RelPath> {
    let names: HashSet<_> = others.iter().map(|path| path.file_name()).collect();
    let folders: HashSet<_> = others.iter().map(|path| path.folders().next()).collect();
    let extensions: HashSet<_> = others.iter().map(|path| path.extension()).collect();
    let mut paths = paths.to_vec();
    paths.sort_by_cached_key(|path| {
        (
            !names.contains(path.file_name()),
            !extensions.contains(&path.extension()),
            !folders.contains(&path.folders().next()),
        )
    });
    paths
}

/// The regular files of one side that fit the limits.
struct RenameCandidates<'a> {
    paths: Vec<&'a RelPath>,
    bytes: Vec<Text>,
    /// Whether every file of the side fitted.
    is_whole: bool,
}

impl<'a> RenameCandidates<'a> {
    fn read(
        paths: Vec<&'a RelPath>,
        sizes: impl Fn(&[&RelPath]) -> Vec<u64>,
        read: impl Fn(&[&RelPath]) -> Result<Vec<Option<Content>>>,
    ) -> Result<RenameCandidates<'a>> {
        let first = &paths[..paths.len().min(MAX_FILES)];
        let mut fitting = Vec::new();
        let mut fitting_sizes = Vec::new();
        let mut bytes_left = MAX_BYTES;
        for (&path, size) in first.iter().zip(sizes(first)) {
            if size <= bytes_left {
                bytes_left -= size;
                fitting.push(path);
                fitting_sizes.push(size);
            }
        }

        let mut candidates = RenameCandidates {
            paths: Vec::new(),
            bytes: Vec::new(),
            is_whole: fitting.len() == paths.len(),
        };
        let mut lines_left = MAX_LINES;
        for batch in batches(&fitting, fitting_sizes) {
            for (path, content) in batch.iter().zip(read(batch)?) {
                if let Some(content) = content
                    && content.mode.is_file()
                    && let Ok(bytes) = content.bytes
                {
                    let lines = memchr::memchr_iter(b'\n', &bytes).count();
                    if lines > lines_left {
                        candidates.is_whole = false;
                        continue;
                    }
                    lines_left -= lines;
                    candidates.paths.push(path);
                    candidates.bytes.push(bytes);
                }
            }
        }
        Ok(candidates)
    }

    fn slices(&self) -> Vec<&[u8]> {
        self.bytes.iter().map(|bytes| bytes.as_slice()).collect()
    }
}
