//! Turns: each is a checkpoint and, once it is over, a second snapshot.

use std::time::Duration;

use anyhow::Result;
use rusqlite::{Row, params};

use super::{Store, Writer};
use crate::model::{Agent, Ending, SnapshotId, TurnId, is_older};

/// An agent that is interrupted may never say so. After this long its turn counts as over.
const MAX_TURN_TIME: Duration = Duration::from_secs(60 * 60);

#[derive(Clone)]
pub struct TurnRecord {
    pub id: TurnId,
    pub worktree: String,
    /// `None` for a checkpoint that was taken by hand.
    pub agent: Option<Agent>,
    pub label: Option<String>,
    pub started_at: String,
    pub checkpoint: SnapshotId,
    pub end: Option<TurnEnd>,
}

#[derive(Clone)]
pub struct TurnEnd {
    /// Ends and ids are numbered in one sequence, so this says which turns had started by then.
    pub number: TurnId,
    pub at: String,
    pub ending: Ending,
    pub snapshot: SnapshotId,
    pub has_changes: bool,
    /// A verdict was given after it, or the hook that waited on it was released.
    pub is_answered: bool,
}

impl TurnRecord {
    /// Whether this is an agent's turn that has gone on for too long with no end.
    pub fn is_overdue(&self) -> bool {
        self.agent.is_some() && self.end.is_none() && is_older(&self.started_at, MAX_TURN_TIME)
    }
}

impl Store {
    pub fn is_agent_at_work(&self, worktree: &str) -> Result<bool> {
        let is_running =
            |it: &TurnRecord| it.agent.is_some() && it.end.is_none() && !it.is_overdue();
        Ok(self.turns(worktree)?.iter().any(is_running))
    }

    /// Oldest first.
    pub fn turns(&self, worktree: &str) -> Result<Vec<TurnRecord>> {
        let sql = "SELECT * FROM turns WHERE worktree = ? ORDER BY id";
        self.rows(sql, [worktree], turn_of)
    }

    pub fn turns_anywhere(&self) -> Result<Vec<TurnRecord>> {
        self.rows("SELECT * FROM turns ORDER BY id", [], turn_of)
    }
}

impl Writer<'_> {
    /// The number for the next start or end of a turn.
    pub fn next_turn_number(&self) -> Result<TurnId> {
        let sql = "SELECT coalesce(max(coalesce(end_number, id)), 0) FROM turns";
        Ok(TurnId(
            self.row(sql, [], |row| row.get(0))?.unwrap_or(0) + 1,
        ))
    }

    /// Inserts or updates by id.
    pub fn save_turn(&self, turn: &TurnRecord) -> Result<()> {
        let (agent, end) = (turn.agent.as_ref(), turn.end.as_ref());
        self.run_and_tidy(
            "INSERT INTO turns VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
             ON CONFLICT DO UPDATE SET end_number = ?8, ended_at = ?9, ending = ?10,
                 end_snapshot = ?11, has_changes = ?12, is_answered = ?13",
            params![
                turn.id,
                turn.worktree,
                agent.map(|agent| agent.program),
                agent.map(|agent| &agent.session),
                turn.label,
                turn.started_at,
                turn.checkpoint,
                end.map(|end| end.number),
                end.map(|end| &end.at),
                end.map(|end| end.ending),
                end.map(|end| end.snapshot),
                end.map(|end| end.has_changes),
                end.map(|end| end.is_answered),
            ],
        )?;
        Ok(())
    }

    pub fn mark_turn_answered(&self, id: TurnId) -> Result<()> {
        self.run("UPDATE turns SET is_answered = 1 WHERE id = ?", [id])?;
        Ok(())
    }

    pub fn mark_ended_turns_answered(&self, worktree: &str) -> Result<()> {
        let sql = "UPDATE turns SET is_answered = 1 WHERE worktree = ? AND end_number NOT NULL";
        self.run(sql, [worktree])?;
        Ok(())
    }

    pub fn remove_turn(&self, id: TurnId) -> Result<()> {
        self.run_and_tidy("DELETE FROM turns WHERE id = ?", [id])?;
        Ok(())
    }
}

fn turn_of(row: &Row) -> rusqlite::Result<TurnRecord> {
    let agent = Option::zip(row.get("program")?, row.get("session")?);
    let end = match row.get("end_number")? {
        Some(number) => Some(TurnEnd {
            number,
            at: row.get("ended_at")?,
            ending: row.get("ending")?,
            snapshot: row.get("end_snapshot")?,
            has_changes: row.get("has_changes")?,
            is_answered: row.get("is_answered")?,
        }),
        None => None,
    };
    Ok(TurnRecord {
        id: row.get("id")?,
        worktree: row.get("worktree")?,
        agent: agent.map(|(program, session)| Agent { program, session }),
        label: row.get("label")?,
        started_at: row.get("started_at")?,
        checkpoint: row.get("checkpoint")?,
        end,
    })
}
