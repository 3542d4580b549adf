//! The hooks that wait for a verdict, or listen for a prompt.
//!
//! A hook can be killed at any time, and its row would outlive it. So it also locks a file, which
//! the system unlocks however the process ends.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer, errors};
use crate::model::{Agent, HoldId, PlanId, TurnId, Verdict};

#[derive(Clone)]
pub struct HoldRecord {
    pub id: HoldId,
    pub worktree: String,
    pub agent: Agent,
    pub subject: Subject,
    pub created_at: String,
    /// Set from when the reviewer gives a verdict until the hook takes that verdict.
    pub verdict: Option<Verdict>,
    /// The verdict's message, or the prompt for an idle agent.
    pub message: Option<String>,
}

impl HoldRecord {
    pub fn is_answered(&self) -> bool {
        self.verdict.is_some() || self.message.is_some()
    }
}

/// What a hook wants a verdict on.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Turn(TurnId),
    Plan(PlanId),
    /// Nothing. The agent has stopped, and its hook listens in the background.
    Idle,
}

/// A hold counts as waiting for as long as this is kept.
pub struct HoldLock {
    path: PathBuf,
    _file: File,
}

impl Store {
    /// The holds of every work tree, newest first. A hold's hook may have been killed since.
    pub fn holds(&self) -> Result<Vec<HoldRecord>> {
        self.rows("SELECT * FROM holds ORDER BY rowid DESC", [], |row| {
            let subject = match (row.get("turn")?, row.get("plan")?) {
                (_, Some(plan)) => Subject::Plan(plan),
                (Some(turn), None) => Subject::Turn(turn),
                (None, None) => Subject::Idle,
            };
            Ok(HoldRecord {
                id: row.get("id")?,
                worktree: row.get("worktree")?,
                agent: Agent {
                    program: row.get("program")?,
                    session: row.get("session")?,
                },
                subject,
                created_at: row.get("created_at")?,
                verdict: row.get("verdict")?,
                message: row.get("message")?,
            })
        })
    }

    pub fn hold(&self, id: &HoldId) -> Result<Option<HoldRecord>> {
        Ok(self.holds()?.into_iter().find(|hold| hold.id == *id))
    }

    pub fn is_hook_alive(&self, id: &HoldId) -> bool {
        let is_locked =
            |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        File::open(self.lock_file(id)).is_ok_and(is_locked)
    }

    fn lock_file(&self, id: &HoldId) -> PathBuf {
        self.folder().join(format!("hook-{}.lock", id.0))
    }
}

impl Writer<'_> {
    pub fn add_hold(&self, hold: &HoldRecord) -> Result<HoldLock> {
        let path = self.lock_file(&hold.id);
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let lock = HoldLock {
            _file: locked.map_err(|error| errors::from_io(&self.path, error))?,
            path,
        };
        let (turn, plan) = match hold.subject {
            Subject::Turn(turn) => (Some(turn), None),
            Subject::Plan(plan) => (None, Some(plan)),
            Subject::Idle => (None, None),
        };
        self.run(
            "INSERT INTO holds VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            params![
                hold.id,
                hold.worktree,
                hold.agent.program,
                hold.agent.session,
                turn,
                plan,
                hold.created_at
            ],
        )?;
        Ok(lock)
    }

    pub fn answer_hold(
        &self,
        id: &HoldId,
        verdict: Option<Verdict>,
        message: Option<&str>,
    ) -> Result<()> {
        let sql = "UPDATE holds SET verdict = ?, message = ? WHERE id = ?";
        self.run(sql, params![verdict, message, id])?;
        Ok(())
    }

    pub fn remove_hold(&self, id: &HoldId) -> Result<()> {
        self.run("DELETE FROM holds WHERE id = ?", [id])?;
        if !self.is_hook_alive(id) {
            // A hook that was killed has left its file behind.
            _ = fs::remove_file(self.lock_file(id));
        }
        Ok(())
    }
}

impl Drop for HoldLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
