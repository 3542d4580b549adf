//! A state of the files that is no commit: a round, a checkpoint or the read text.

use std::collections::BTreeMap;

use anyhow::Result;

use super::sources::Sources;
use crate::model::{CommitId, Content, ContentHash, Mode, NoText, RelPath, SnapshotId, Text};
use crate::store::{FileRecord, SnapshotRecord, Writer};

/// A commit, with some files replaced.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// `None` outside a repository, where there are no other files.
    pub base: Option<CommitId>,
    /// The newest commit that the work shared with its upstream when the snapshot was taken.
    pub upstream: Option<CommitId>,
    /// `None` is a file that was deleted.
    pub files: BTreeMap<RelPath, Option<SnapshotFile>>,
    /// Files that are known only by their hash and differ now. They are left out of comparisons,
    /// and are saved again, since a file may change back.
    pub lapsed: BTreeMap<RelPath, Option<SnapshotFile>>,
    /// For some of `files`, the digest of a change that only a commit or the index had.
    pub undone: BTreeMap<RelPath, ContentHash>,
}

#[derive(Clone)]
pub struct SnapshotFile {
    /// `None` for a text as it was on disk, which is how comments and store format 1 keep them.
    mode: Option<Mode>,
    hash: ContentHash,
    bytes: Kept,
}

#[derive(Clone)]
enum Kept {
    InStore(ContentHash),
    InMemory(Text),
    /// The hash still tells whether the file has changed, but not how.
    No,
}

impl Snapshot {
    /// The same files as `base`.
    pub fn of(base: Option<CommitId>) -> Snapshot {
        Snapshot {
            base,
            ..Snapshot::default()
        }
    }

    pub fn load(sources: &Sources, id: SnapshotId) -> Result<Snapshot> {
        let record = sources.store()?.snapshot(id)?;
        let mut files = BTreeMap::new();
        let mut undone = BTreeMap::new();
        for file in record.files {
            undone.extend(file.undone.map(|digest| (file.path.clone(), digest)));
            let kept = file.hash.map(|hash| SnapshotFile {
                mode: file.mode,
                hash,
                bytes: file.blob.map_or(Kept::No, Kept::InStore),
            });
            files.insert(file.path, kept);
        }
        Ok(Snapshot {
            base: record.base,
            upstream: record.upstream,
            files,
            undone,
            lapsed: BTreeMap::new(),
        })
    }

    pub fn save(&self, writer: &Writer) -> Result<SnapshotId> {
        let mut files = Vec::new();
        let all: BTreeMap<_, _> = self.lapsed.iter().chain(&self.files).collect();
        for (path, file) in all {
            let file = file.as_ref();
            let blob = match file.map(|file| &file.bytes) {
                Some(Kept::InStore(blob)) => Some(blob.clone()),
                Some(Kept::InMemory(bytes)) => Some(writer.add_blob(bytes)?),
                Some(Kept::No) | None => None,
            };
            files.push(FileRecord {
                path: path.clone(),
                hash: file.map(|file| file.hash.clone()),
                mode: file.and_then(|file| file.mode),
                blob,
                undone: self.undone.get(path).cloned(),
            });
        }
        writer.add_snapshot(&SnapshotRecord {
            base: self.base.clone(),
            upstream: self.upstream.clone(),
            files,
        })
    }

    /// Sets what a path holds. `None` deletes the file.
    pub fn set(&mut self, path: &RelPath, content: Option<&Content>) {
        self.files
            .insert(path.clone(), content.map(SnapshotFile::of));
    }

    /// The files of which only the hash was kept.
    pub fn unkept(&self) -> impl Iterator<Item = &RelPath> {
        self.files.iter().filter_map(|(path, file)| {
            let is_unkept = matches!(file.as_ref()?.bytes, Kept::No);
            is_unkept.then_some(path)
        })
    }

    pub(super) fn contents(
        &self,
        sources: &Sources,
        paths: &[&RelPath],
    ) -> Result<Vec<Option<Content>>> {
        self.contents_by(sources, paths, SnapshotFile::content)
    }

    /// Like `contents`, with only as much as [`Content::is_same`] needs. That spares reading the
    /// store.
    pub(super) fn identities(
        &self,
        sources: &Sources,
        paths: &[&RelPath],
    ) -> Result<Vec<Option<Content>>> {
        self.contents_by(sources, paths, |file, sources, path| match file.mode {
            Some(mode) => Ok(file.hash_only(mode)),
            None => file.content(sources, path),
        })
    }

    /// The snapshot's own files are given by `read`, and the others come from its base.
    fn contents_by(
        &self,
        sources: &Sources,
        paths: &[&RelPath],
        read: fn(&SnapshotFile, &Sources, &RelPath) -> Result<Content>,
    ) -> Result<Vec<Option<Content>>> {
        let mut unreplaced = paths.to_vec();
        unreplaced.retain(|path| !self.files.contains_key(path));
        let from_base = match &self.base {
            Some(base) => sources.in_commit_unless_filtered(base, &unreplaced)?,
            None => Vec::new(),
        };
        let mut from_base = from_base.into_iter();

        let mut contents = Vec::new();
        for path in paths {
            contents.push(match self.files.get(path) {
                Some(Some(file)) => Some(read(file, sources, path)?),
                Some(None) => None,
                None => from_base.next().flatten(),
            });
        }
        Ok(contents)
    }
}

impl SnapshotFile {
    pub fn of(content: &Content) -> SnapshotFile {
        SnapshotFile {
            mode: Some(content.mode),
            // No content hashes to the empty string, so a file that could not be read differs
            // from any that can be.
            hash: content.hash().unwrap_or_default(),
            bytes: content.bytes.clone().map_or(Kept::No, Kept::InMemory),
        }
    }

    /// A stored text that was taken from the disk as it was, with no mode.
    pub fn as_on_disk(blob: ContentHash) -> SnapshotFile {
        SnapshotFile {
            mode: None,
            hash: blob.clone(),
            bytes: Kept::InStore(blob),
        }
    }

    /// Lets go of its bytes, and returns them with their hash. The caller must store them.
    pub(super) fn take_bytes(&mut self) -> Option<(ContentHash, Text)> {
        let Kept::InMemory(bytes) = self.bytes.clone() else {
            return None;
        };
        self.bytes = Kept::InStore(self.hash.clone());
        Some((self.hash.clone(), bytes))
    }

    pub(super) fn without_bytes(self) -> SnapshotFile {
        SnapshotFile {
            bytes: Kept::No,
            ..self
        }
    }

    fn content(&self, sources: &Sources, path: &RelPath) -> Result<Content> {
        match self.mode {
            Some(mode) => self.content_with(sources, mode),
            None => self.content_as_on_disk(sources, path),
        }
    }

    fn content_with(&self, sources: &Sources, mode: Mode) -> Result<Content> {
        Ok(match &self.bytes {
            Kept::InStore(blob) => Content::new(mode, sources.blob(blob)?),
            Kept::InMemory(bytes) => Content::new(mode, bytes.clone()),
            Kept::No => self.hash_only(mode),
        })
    }

    /// No mode was recorded, so the file is taken to have had the one that it has now.
    fn content_as_on_disk(&self, sources: &Sources, path: &RelPath) -> Result<Content> {
        let now = sources.workspace.content(path);
        let mut content = match now {
            Some(now) if now.hash().as_ref() == Some(&self.hash) => now,
            Some(now) if now.mode.is_file() => self.content_with(sources, now.mode)?,
            _ => self.content_with(sources, Mode::File)?,
        };
        if let Some(vcs) = sources.workspace.vcs() {
            vcs.convert_for_commit(&mut [(path, &mut content)])?;
        }
        Ok(content)
    }

    fn hash_only(&self, mode: Mode) -> Content {
        Content {
            known_hash: Some(self.hash.clone()),
            ..Content::unavailable(mode, NoText::NotKept)
        }
    }
}
