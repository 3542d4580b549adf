//! What a review has in common with a pull request.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::params;

use super::{Store, Writer};
use crate::model::ReviewId;

/// By the id that each thing has on the forge.
pub type Links = BTreeMap<String, Link>;

/// Something that both the review and the pull request have. `agreed` is its state at the last
/// exchange, so a side that differs from `agreed` has changed since.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub role: Role,
    /// An annotation's id, or the key of a reply or a verdict.
    pub local: String,
    pub agreed: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// An annotation, and whether it is resolved.
    Thread,
    /// An annotation's own text.
    Comment,
    Reply,
    Verdict,
    /// The severity that the forge last gave a pulled annotation.
    Severity,
}

impl Store {
    /// The address of the pull request that the review last exchanged comments with.
    pub fn pull_request(&self, review: ReviewId) -> Result<Option<String>> {
        let sql = "SELECT url FROM pull_requests WHERE review = ?";
        self.row(sql, [review], |row| row.get(0))
    }

    pub fn links(&self, review: ReviewId, pull_request: &str) -> Result<Links> {
        let sql = "SELECT remote, role, local, agreed FROM links
                   WHERE review = ? AND pull_request = ?";
        let rows = self.rows(sql, params![review, pull_request], |row| {
            let link = Link {
                role: row.get(1)?,
                local: row.get(2)?,
                agreed: row.get(3)?,
            };
            Ok((row.get(0)?, link))
        })?;
        Ok(rows.into_iter().collect())
    }
}

impl Writer<'_> {
    /// It also makes this the review's pull request.
    pub fn set_links(&self, review: ReviewId, pull_request: &str, links: &Links) -> Result<()> {
        let both = params![review, pull_request];
        self.run("INSERT OR REPLACE INTO pull_requests VALUES (?, ?)", both)?;
        self.run(
            "DELETE FROM links WHERE review = ? AND pull_request = ?",
            both,
        )?;
        for (remote, link) in links {
            self.run(
                "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)",
                params![
                    review,
                    pull_request,
                    remote,
                    link.role,
                    link.local,
                    link.agreed
                ],
            )?;
        }
        Ok(())
    }

    /// For when the review `to` takes in the annotations of `from`. The links of `to` stay.
    pub fn copy_links(&self, from: ReviewId, to: ReviewId) -> Result<()> {
        for sql in [
            "INSERT OR IGNORE INTO pull_requests
             SELECT ?2, url FROM pull_requests WHERE review = ?1",
            "INSERT OR IGNORE INTO links
             SELECT ?2, pull_request, remote, role, local, agreed FROM links WHERE review = ?1",
        ] {
            self.run(sql, [from, to])?;
        }
        Ok(())
    }
}
