//! Stored states of the files. `compare/` gives them their meaning.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer, errors};
use crate::model::{CommitId, ContentHash, Mode, RelPath, SnapshotId};

pub struct SnapshotRecord {
    pub base: Option<CommitId>,
    /// The newest commit that the work shared with its upstream, whatever the base was.
    pub upstream: Option<CommitId>,
    /// The files that differ from the base, by path.
    pub files: Vec<FileRecord>,
}

pub struct FileRecord {
    pub path: RelPath,
    /// `None` if the file was deleted.
    pub hash: Option<ContentHash>,
    /// `None` in a round of format 1, which recorded no modes.
    pub mode: Option<Mode>,
    /// `None` if its bytes were not kept.
    pub blob: Option<ContentHash>,
    /// The digest of a change to the file that only a commit or the index had.
    pub undone: Option<ContentHash>,
}

impl Store {
    /// A snapshot's base and its upstream commit.
    pub fn snapshot_commits(&self, id: SnapshotId) -> Result<(Option<CommitId>, Option<CommitId>)> {
        let sql = "SELECT base, upstream FROM snapshots WHERE id = ?";
        self.row(sql, [id], |row| row.try_into())?
            .ok_or_else(|| errors::corrupt(&self.path, "a snapshot is missing"))
    }

    pub fn snapshot(&self, id: SnapshotId) -> Result<SnapshotRecord> {
        let (base, upstream) = self.snapshot_commits(id)?;
        let sql = "SELECT path, hash, mode, blob, undone FROM snapshot_files WHERE snapshot = ?";
        let files = self.rows(sql, [id], |row| {
            Ok(FileRecord {
                path: row.get(0)?,
                hash: row.get(1)?,
                mode: row.get(2)?,
                blob: row.get(3)?,
                undone: row.get(4)?,
            })
        })?;
        Ok(SnapshotRecord {
            base,
            upstream,
            files,
        })
    }

    /// The files whose bytes the newest `count` snapshots keep, each text once.
    pub fn recent_texts(&self, count: usize) -> Result<Vec<(RelPath, ContentHash)>> {
        let sql = "SELECT DISTINCT path, blob FROM snapshot_files WHERE blob NOT NULL
                   AND snapshot IN (SELECT id FROM snapshots ORDER BY id DESC LIMIT ?)";
        self.rows(sql, [count as i64], |row| row.try_into())
    }
}

impl Writer<'_> {
    /// Stores a snapshot, unless an equal one is there already.
    pub fn add_snapshot(&self, snapshot: &SnapshotRecord) -> Result<SnapshotId> {
        let digest = snapshot.digest();
        let sql = "SELECT id FROM snapshots WHERE digest = ?";
        if let Some(id) = self.row(sql, [&digest], |row| row.get(0))? {
            return Ok(id);
        }
        self.run(
            "INSERT INTO snapshots (digest, base, upstream) VALUES (?, ?, ?)",
            params![digest, snapshot.base, snapshot.upstream],
        )?;
        let id = SnapshotId(self.connection.last_insert_rowid());
        for file in &snapshot.files {
            self.run(
                "INSERT INTO snapshot_files VALUES (?, ?, ?, ?, ?, ?)",
                params![id, file.path, file.hash, file.mode, file.blob, file.undone],
            )?;
        }
        Ok(id)
    }

    pub(super) fn remove_unused_snapshots(&self) -> Result<()> {
        self.batch(
            "DELETE FROM snapshots WHERE id NOT IN (
                SELECT snapshot FROM rounds WHERE snapshot NOT NULL
                UNION SELECT snapshot FROM annotations WHERE snapshot NOT NULL
                UNION SELECT snapshot FROM markers WHERE snapshot NOT NULL
                UNION SELECT answered FROM claims WHERE answered NOT NULL
                UNION SELECT since FROM claims WHERE since NOT NULL
                UNION SELECT snapshot FROM guides WHERE snapshot NOT NULL
                UNION SELECT snapshot FROM runs
                UNION SELECT snapshot FROM coverage
                UNION SELECT checkpoint FROM turns
                UNION SELECT end_snapshot FROM turns WHERE end_snapshot NOT NULL
                UNION SELECT read_text FROM reviews WHERE read_text NOT NULL
            )",
        )
    }
}

impl SnapshotRecord {
    fn digest(&self) -> ContentHash {
        let mut hasher = blake3::Hasher::new();
        let mut add = |field: Option<&str>| {
            hasher.update(field.unwrap_or_default().as_bytes());
            hasher.update(&[0]);
        };
        add(self.base.as_ref().map(CommitId::as_str));
        add(self.upstream.as_ref().map(CommitId::as_str));
        for file in &self.files {
            add(Some(file.path.as_str()));
            add(file.hash.as_ref().map(|hash| hash.0.as_str()));
            add(file.mode.map(|mode| mode.to_string()).as_deref());
            add(file.blob.as_ref().map(|blob| blob.0.as_str()));
            add(file.undone.as_ref().map(|digest| digest.0.as_str()));
        }
        ContentHash(hasher.finalize().to_string())
    }
}
