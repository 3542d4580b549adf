//! The plans that agents have put to the reviewer, each version as it was written.

use anyhow::Result;
use rusqlite::{Row, params};

use super::{Store, Writer};
use crate::model::{PlanId, Verdict};

pub struct PlanRecord {
    pub worktree: String,
    pub session: String,
    /// From 1, until one is accepted.
    pub version: u32,
    pub text: String,
    /// The text of the version before.
    pub earlier_text: Option<String>,
    pub created_at: String,
    pub verdict: Option<Verdict>,
}

impl Store {
    pub fn plan(&self, id: PlanId) -> Result<Option<PlanRecord>> {
        self.row("SELECT * FROM plans WHERE id = ?", [id], plan_of)
    }

    pub fn last_plan(&self, worktree: &str, session: &str) -> Result<Option<(PlanId, PlanRecord)>> {
        let sql = "SELECT * FROM plans WHERE worktree = ? AND session = ? ORDER BY id DESC LIMIT 1";
        self.row(sql, [worktree, session], |row| {
            Ok((row.get("id")?, plan_of(row)?))
        })
    }

    /// When each plan of any work tree was stored, newest first.
    pub fn plan_times(&self) -> Result<Vec<(PlanId, String)>> {
        let sql = "SELECT id, created_at FROM plans ORDER BY id DESC";
        self.rows(sql, [], |row| row.try_into())
    }
}

impl Writer<'_> {
    pub fn add_plan(&self, plan: &PlanRecord) -> Result<PlanId> {
        self.run(
            "INSERT INTO plans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            params![
                plan.worktree,
                plan.session,
                plan.version,
                plan.text,
                plan.earlier_text,
                plan.created_at,
                plan.verdict
            ],
        )?;
        Ok(PlanId(self.connection.last_insert_rowid()))
    }

    pub fn set_plan_verdict(&self, id: PlanId, verdict: Verdict) -> Result<()> {
        let sql = "UPDATE plans SET verdict = ? WHERE id = ?";
        self.run(sql, params![verdict, id])?;
        Ok(())
    }

    pub fn remove_plan(&self, id: PlanId) -> Result<()> {
        self.run("DELETE FROM plans WHERE id = ?", [id])?;
        Ok(())
    }
}

fn plan_of(row: &Row) -> rusqlite::Result<PlanRecord> {
    Ok(PlanRecord {
        worktree: row.get("worktree")?,
        session: row.get("session")?,
        version: row.get("version")?,
        text: row.get("text")?,
        earlier_text: row.get("earlier_text")?,
        created_at: row.get("created_at")?,
        verdict: row.get("verdict")?,
    })
}
