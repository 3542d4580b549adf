//! Runs: each is a command, the snapshot that it began on and, once it is over, its outcome.
//!
//! A command or its output may hold a secret. Only `runs/` reads these, so no export, push or
//! prompt can have them.

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::{RelPath, SnapshotId};

/// A work tree keeps this many runs.
const MAX_RUNS: u32 = 30;

pub struct RunRecord {
    pub worktree: String,
    pub branch: Option<String>,
    /// `None` for the top of the work tree.
    pub folder: Option<RelPath>,
    pub command: String,
    /// `None` for the reviewer.
    pub agent: Option<String>,
    pub started_at: String,
    pub snapshot: SnapshotId,
    pub status: Option<i32>,
    pub output: String,
}

impl Store {
    /// The runs that have ended, newest first.
    pub fn runs(&self, worktree: &str) -> Result<Vec<RunRecord>> {
        let sql = "SELECT * FROM runs WHERE worktree = ? AND ticket IS NULL ORDER BY id DESC";
        self.rows(sql, [worktree], |row| {
            Ok(RunRecord {
                worktree: row.get("worktree")?,
                branch: row.get("branch")?,
                folder: row.get("folder")?,
                command: row.get("command")?,
                agent: row.get("agent")?,
                started_at: row.get("started_at")?,
                snapshot: row.get("snapshot")?,
                status: row.get("status")?,
                output: row.get("output")?,
            })
        })
    }

    pub fn has_begun_run(&self, ticket: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM runs WHERE ticket = ?", [ticket])
    }
}

impl Writer<'_> {
    /// The run is not read until [`Writer::end_run`] is given the same ticket.
    pub fn begin_run(&self, ticket: &str, run: &RunRecord) -> Result<()> {
        self.run_and_tidy("DELETE FROM runs WHERE ticket = ?", [ticket])?;
        self.run(
            "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                ticket,
                run.worktree,
                run.branch,
                run.folder,
                run.command,
                run.agent,
                run.started_at,
                run.snapshot,
                run.status,
                run.output,
            ],
        )?;
        self.run_and_tidy(
            "DELETE FROM runs WHERE id IN
                (SELECT id FROM runs WHERE worktree = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            params![run.worktree, MAX_RUNS],
        )?;
        Ok(())
    }

    /// The run takes the place of its command's earlier runs on the same branch.
    pub fn end_run(&self, ticket: &str, status: Option<i32>, output: &str) -> Result<()> {
        self.run_and_tidy(
            "DELETE FROM runs WHERE id IN (
                SELECT old.id FROM runs AS old JOIN runs AS new USING (worktree, command)
                WHERE new.ticket = ? AND old.ticket IS NULL AND old.id < new.id
                    AND old.branch IS new.branch AND old.folder IS new.folder
            )",
            [ticket],
        )?;
        let sql = "UPDATE runs SET ticket = NULL, status = ?, output = ? WHERE ticket = ?";
        self.run(sql, params![status, output, ticket])?;
        Ok(())
    }

    /// Returns how many runs were removed.
    pub fn remove_runs_until(&self, time: &str) -> Result<usize> {
        self.run_and_tidy("DELETE FROM runs WHERE started_at <= ?", [time])
    }
}
