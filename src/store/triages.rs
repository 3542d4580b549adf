//! Triages, each one JSON document. Of a work tree's triages, the current one has the highest
//! `revision`. That column counts writes, and has nothing to do with a revision of the files.

use anyhow::Result;
use rusqlite::params;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::columns::Json;
use super::{Store, Writer};
use crate::model::{TriageId, now};

/// A triage as it was at one moment.
#[derive(Clone, Copy, Debug)]
pub struct TriageVersion {
    id: TriageId,
    revision: i64,
}

#[derive(Serialize, JsonSchema)]
pub struct TriageEntry {
    pub id: TriageId,
    pub summary: String,
    pub updated_at: String,
}

const NEXT_REVISION: &str = "(SELECT coalesce(max(revision), 0) + 1 FROM triages)";

impl Store {
    pub fn triage<T: DeserializeOwned>(
        &self,
        worktree: &str,
    ) -> Result<Option<(TriageVersion, T)>> {
        let sql = "SELECT id, revision, state FROM triages WHERE worktree = ?
                   ORDER BY revision DESC LIMIT 1";
        self.row(sql, [worktree], |row| {
            let version = TriageVersion {
                id: row.get(0)?,
                revision: row.get(1)?,
            };
            let Json(state) = row.get(2)?;
            Ok((version, state))
        })
    }

    /// The current one first.
    pub fn triages(&self, worktree: &str) -> Result<Vec<TriageEntry>> {
        let sql =
            "SELECT id, summary, updated_at FROM triages WHERE worktree = ? ORDER BY revision DESC";
        self.rows(sql, [worktree], |row| {
            Ok(TriageEntry {
                id: row.get(0)?,
                summary: row.get(1)?,
                updated_at: row.get(2)?,
            })
        })
    }
}

impl Writer<'_> {
    pub fn add_triage(&self, worktree: &str, summary: &str, state: &impl Serialize) -> Result<()> {
        let sql = format!("INSERT INTO triages VALUES (NULL, ?, {NEXT_REVISION}, ?, ?, ?)");
        self.run(&sql, params![worktree, summary, now(), Json(state)])?;
        Ok(())
    }

    /// Gives `None`, and writes nothing, unless `version` is still its work tree's current triage.
    pub fn replace_triage(
        &self,
        version: TriageVersion,
        summary: &str,
        state: &impl Serialize,
    ) -> Result<Option<TriageVersion>> {
        let sql = format!(
            "UPDATE triages SET revision = {NEXT_REVISION}, summary = ?, updated_at = ?, state = ?
             WHERE id = ? AND ? = (
                 SELECT max(revision) FROM triages AS other WHERE other.worktree = triages.worktree
             )"
        );
        let values = params![summary, now(), Json(state), version.id, version.revision];
        if self.run(&sql, values)? == 0 {
            return Ok(None);
        }
        self.row("SELECT max(revision) FROM triages", [], |row| {
            Ok(TriageVersion {
                revision: row.get(0)?,
                ..version
            })
        })
    }

    /// False if there is no such triage.
    pub fn resume_triage(&self, worktree: &str, id: TriageId) -> Result<bool> {
        let sql =
            format!("UPDATE triages SET revision = {NEXT_REVISION} WHERE worktree = ? AND id = ?");
        Ok(self.run(&sql, params![worktree, id])? == 1)
    }
}
