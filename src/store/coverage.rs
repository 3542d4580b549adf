//! What the last coverage report said of each file, with the snapshot that has the file's text.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{self, RelPath, SnapshotId};

pub struct CoverageRecord {
    pub snapshot: SnapshotId,
    /// For each line, whether it ran. `None` is a line with nothing to run.
    pub lines: Vec<Option<bool>>,
}

/// A file's lines are stored as one byte each: the index of the line's state here.
const STATES: [Option<bool>; 3] = [None, Some(false), Some(true)];

impl Store {
    pub fn coverage(&self, worktree: &str, path: &RelPath) -> Result<Option<CoverageRecord>> {
        let sql = "SELECT snapshot, lines FROM coverage WHERE worktree = ? AND path = ?";
        self.row(sql, params![worktree, path], |row| {
            let (snapshot, bytes): (_, Vec<u8>) = row.try_into()?;
            let state = |byte| *STATES.get(usize::from(byte))?;
            let lines = bytes.into_iter().map(state).collect();
            Ok(CoverageRecord { snapshot, lines })
        })
    }

    pub fn coverage_snapshots(&self, worktree: &str) -> Result<Vec<SnapshotId>> {
        let sql = "SELECT DISTINCT snapshot FROM coverage WHERE worktree = ?";
        self.rows(sql, [worktree], |row| row.get(0))
    }

    /// A stamp that changes whenever a run ends or a report is imported.
    pub fn last_run_or_import(&self, worktree: &str) -> Result<String> {
        let sql = "SELECT concat(
            (SELECT group_concat(id) FROM runs WHERE worktree = ?1 AND ticket IS NULL),
            (SELECT max(imported_at) FROM coverage WHERE worktree = ?1)
        )";
        Ok(self
            .row(sql, [worktree], |row| row.get(0))?
            .unwrap_or_default())
    }
}

impl Writer<'_> {
    pub fn set_coverage(
        &self,
        worktree: &str,
        path: &RelPath,
        record: &CoverageRecord,
    ) -> Result<()> {
        let byte = |state: &Option<bool>| state.map_or(0, |has_run| 1 + u8::from(has_run));
        let bytes = Vec::from_iter(record.lines.iter().map(byte));
        self.run_and_tidy(
            "INSERT OR REPLACE INTO coverage VALUES (?, ?, ?, ?, ?)",
            params![worktree, path, model::exactly_now(), record.snapshot, bytes],
        )?;
        Ok(())
    }

    /// Returns the number of files whose coverage was removed.
    pub fn remove_coverage_until(&self, time: &str) -> Result<usize> {
        self.run_and_tidy("DELETE FROM coverage WHERE imported_at <= ?", [time])
    }
}
