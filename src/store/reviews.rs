//! Reviews: whose each is, and against what.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use rusqlite::params;

use super::columns::Json;
use super::{Store, Writer};
use crate::workspace::Owner;

pub type ReviewId = i64;

#[derive(Clone, Debug, PartialEq)]
pub struct ReviewRecord {
    pub id: ReviewId,
    pub owner: Owner,
    /// `None` outside git.
    pub base: Option<Base>,
    pub created_at: String,
    pub closed_at: Option<String>,
    /// How many rounds have ended.
    pub rounds: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Base {
    /// The empty tree, in a repository with no commit.
    pub commit: String,
    /// What it was taken from, such as `main`. `None` if that name would mislead later, as `HEAD` would.
    pub name: Option<String>,
    /// The merge base when it was pinned. It advances once the merge base is another.
    pub fork: Option<String>,
    /// Set by `start --base`, so it never advances.
    pub is_fixed: bool,
}

/// As people name it: `main (1a2b3c4)`.
impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name} ({:.7})", self.commit),
            None => write!(f, "{:.7}", self.commit),
        }
    }
}

impl Store {
    /// Oldest first.
    pub fn reviews(&self) -> Result<Vec<ReviewRecord>> {
        let sql = "SELECT id, worktree, branch, head, base, base_name, fork, base_is_fixed, created_at, closed_at,
                   (SELECT count(*) FROM rounds WHERE review = reviews.id) FROM reviews ORDER BY id";
        self.rows(sql, [], |row| {
            let (commit, name, fork, is_fixed): (Option<_>, _, _, _) =
                (row.get(4)?, row.get(5)?, row.get(6)?, row.get(7)?);
            Ok(ReviewRecord {
                id: row.get(0)?,
                owner: Owner {
                    worktree: row.get(1)?,
                    branch: row.get(2)?,
                    commit: row.get(3)?,
                },
                base: commit.map(|commit| Base {
                    commit,
                    name,
                    fork,
                    is_fixed,
                }),
                created_at: row.get(8)?,
                closed_at: row.get(9)?,
                rounds: row.get(10)?,
            })
        })
    }

    pub fn has_feedback(&self, review: ReviewId) -> Result<bool> {
        let sql = "SELECT 1 FROM annotations WHERE review = ?1 AND deletion IS NULL
                   UNION ALL SELECT 1 FROM scores WHERE review = ?1 LIMIT 1";
        Ok(self.row(sql, [review], |_| Ok(()))?.is_some())
    }

    /// The branches that existed at the last write.
    pub fn known_branches(&self) -> Result<Option<BTreeSet<String>>> {
        self.row("SELECT names FROM branches", [], |row| {
            row.get(0).map(|Json(names)| names)
        })
    }
}

impl Writer<'_> {
    /// Inserts or updates by id.
    pub fn save_review(&self, review: &ReviewRecord) -> Result<()> {
        let ReviewRecord {
            id,
            owner:
                Owner {
                    worktree,
                    branch,
                    commit: head,
                },
            base,
            created_at,
            closed_at,
            ..
        } = review;
        let (commit, name, fork) = base.as_ref().map_or((None, &None, &None), |b| {
            (Some(&b.commit), &b.name, &b.fork)
        });
        let is_fixed = base.as_ref().is_some_and(|base| base.is_fixed);
        self.run(
            "INSERT INTO reviews VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE SET worktree = ?2,
             branch = ?3, head = ?4, base = ?5, base_name = ?6, fork = ?7, base_is_fixed = ?8, closed_at = ?10",
            params![id, worktree, branch, head, commit, name, fork, is_fixed, created_at, closed_at],
        )
        .map(drop)
    }

    pub fn set_known_branches(&self, names: &BTreeSet<String>) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO branches VALUES (1, ?)",
            [Json(names)],
        )
        .map(drop)
    }
}
