//! Reviews: whose each is, and against what.

use std::collections::BTreeSet;

use anyhow::Result;
use rusqlite::{Row, params};

use super::columns::Json;
use super::{Store, Writer};
use crate::model::{self, Base, Checkout, CommitId, ReviewId, Status};

#[derive(Clone, Debug, PartialEq)]
pub struct ReviewRecord {
    pub id: ReviewId,
    /// What was checked out when feedback was last stored.
    pub owner: Checkout,
    /// `None` outside a repository.
    pub base: Option<Base>,
    pub created_at: String,
    pub closed_at: Option<String>,
    /// How many rounds have ended.
    pub rounds: u32,
    /// The accepted review of the branch that this review's branch was made from.
    pub carries_on: Option<ReviewId>,
}

/// An open review's work has landed, and `heir` has taken on what was unread of it.
#[derive(Clone)]
pub struct PassedOn {
    pub review: ReviewId,
    pub last_commit: CommitId,
    pub heir: ReviewId,
}

impl ReviewRecord {
    /// A review that begins now.
    pub fn new(id: ReviewId, owner: Checkout, base: Option<Base>) -> ReviewRecord {
        ReviewRecord {
            id,
            owner,
            base,
            created_at: model::now(),
            closed_at: None,
            rounds: 0,
            carries_on: None,
        }
    }

    /// Whether its branch had commits of its own when feedback was last stored.
    pub fn has_commits(&self) -> bool {
        self.owner.commit.as_ref() != self.base.as_ref().map(|base| &base.commit)
    }
}

impl Store {
    /// Oldest first.
    pub fn reviews(&self) -> Result<Vec<ReviewRecord>> {
        let sql = "SELECT *, (SELECT count(*) FROM rounds WHERE review = reviews.id) AS rounds
                   FROM reviews ORDER BY id";
        self.rows(sql, [], |row| {
            Ok(ReviewRecord {
                id: row.get("id")?,
                owner: Checkout {
                    worktree: row.get("worktree")?,
                    branch: row.get("branch")?,
                    commit: row.get("head")?,
                    changes: row.get::<_, Json<_>>("changes")?.0,
                },
                base: base_of(row)?,
                created_at: row.get("created_at")?,
                closed_at: row.get("closed_at")?,
                rounds: row.get("rounds")?,
                carries_on: row.get("carries_on")?,
            })
        })
    }

    pub fn has_feedback(&self, review: ReviewId) -> Result<bool> {
        let sql = "SELECT 1 FROM annotations WHERE review = ?1 AND deletion IS NULL
                   UNION ALL SELECT 1 FROM scores WHERE review = ?1 LIMIT 1";
        self.exists(sql, [review])
    }

    pub fn count_unresolved(&self, review: ReviewId) -> Result<usize> {
        let sql = "SELECT count(*) FROM annotations
                   WHERE review = ? AND deletion IS NULL AND status != ? AND NOT is_answered
                       AND (? OR NOT is_private)";
        let count: Option<u32> = self.row(
            sql,
            params![review, Status::Resolved, self.audience.sees_private()],
            |row| row.get(0),
        )?;
        Ok(count.unwrap_or(0) as usize)
    }

    pub fn passed_on(&self) -> Result<Vec<PassedOn>> {
        self.rows(
            "SELECT review, last_commit, heir FROM passed_on",
            [],
            |row| {
                let (review, last_commit, heir) = row.try_into()?;
                Ok(PassedOn {
                    review,
                    last_commit,
                    heir,
                })
            },
        )
    }

    /// The branches that existed at the last write.
    pub fn known_branches(&self) -> Result<Option<BTreeSet<String>>> {
        let names = self.row("SELECT names FROM branches", [], |row| row.get(0))?;
        Ok(names.map(|Json(names)| names))
    }
}

impl Writer<'_> {
    /// Inserts or updates by id.
    pub fn save_review(&self, review: &ReviewRecord) -> Result<()> {
        let (owner, base) = (&review.owner, review.base.as_ref());
        self.run(
            "INSERT INTO reviews (id, worktree, branch, head, base, base_name, fork, base_is_fixed,
                 created_at, closed_at, base_follows, changes, carries_on)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
             ON CONFLICT DO UPDATE SET worktree = ?2, branch = ?3, head = ?4, base = ?5,
                 base_name = ?6, fork = ?7, base_is_fixed = ?8, closed_at = ?10,
                 base_follows = ?11, changes = ?12",
            params![
                review.id,
                owner.worktree,
                owner.branch,
                owner.commit,
                base.map(|base| &base.commit),
                base.map(|base| &base.name),
                base.map(|base| &base.fork),
                base.is_some_and(|base| base.is_fixed),
                review.created_at,
                review.closed_at,
                base.map(|base| &base.follows),
                Json(&owner.changes),
                review.carries_on,
            ],
        )?;
        Ok(())
    }

    pub fn pass_on(&self, work: &PassedOn) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO passed_on VALUES (?, ?, ?)";
        self.run(sql, params![work.review, work.last_commit, work.heir])?;
        Ok(())
    }

    pub fn set_known_branches(&self, names: &BTreeSet<String>) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO branches VALUES (1, ?)";
        self.run(sql, [Json(names)])?;
        Ok(())
    }
}

fn base_of(row: &Row) -> rusqlite::Result<Option<Base>> {
    let Some(commit) = row.get("base")? else {
        return Ok(None);
    };
    Ok(Some(Base {
        commit,
        name: row.get("base_name")?,
        fork: row.get("fork")?,
        is_fixed: row.get("base_is_fixed")?,
        follows: row.get("base_follows")?,
    }))
}
