//! File texts, and the anchors that point into them.

use anyhow::{Result, anyhow};
use rusqlite::{Row, params};

use super::{Store, Writer, damaged};
use crate::model::{Line, LineRange, RelPath, Side};

/// The hash of a stored text.
pub type BlobId = String;

/// What a piece of feedback was given on, and when. It never changes: where that is now is worked out from it.
#[derive(Clone, Debug)]
pub struct Anchor {
    pub path: Option<RelPath>,
    pub side: Side,
    pub blob: Option<BlobId>,
    pub range: Option<LineRange>,
    pub round: u32,
    pub created_at: String,
}

impl Anchor {
    /// The columns that `from_row` reads first, in order.
    pub(super) const COLUMNS: &str = "path, side, blob, line, end_line, round, created_at";

    pub(super) fn from_row(row: &Row) -> rusqlite::Result<Anchor> {
        let (line, end_line): (Option<Line>, Option<Line>) = (row.get(3)?, row.get(4)?);
        Ok(Anchor {
            path: row.get(0)?,
            side: row.get(1)?,
            blob: row.get(2)?,
            range: line
                .zip(end_line)
                .map(|(line, end_line)| LineRange::new(line, end_line)),
            round: row.get(5)?,
            created_at: row.get(6)?,
        })
    }

    /// Runs an `INSERT` into `table` of the anchor's columns and then `rest`.
    pub(super) fn insert(
        &self,
        writer: &Writer,
        table: &str,
        rest: &[(&str, &dyn rusqlite::ToSql)],
    ) -> Result<()> {
        let (line, end_line) = (
            self.range.map(LineRange::start),
            self.range.map(LineRange::end),
        );
        let own = params![
            self.path,
            self.side,
            self.blob,
            line,
            end_line,
            self.round,
            self.created_at
        ];
        let (names, values): (Vec<_>, Vec<_>) = rest.iter().copied().unzip();
        let slots = vec!["?"; own.len() + rest.len()].join(", ");
        let sql = format!(
            "INSERT INTO {table} ({}, {}) VALUES ({slots})",
            Anchor::COLUMNS,
            names.join(", ")
        );
        writer.run(&sql, &[own, &values].concat()[..]).map(drop)
    }
}

impl Store {
    pub fn blob(&self, id: &str) -> Result<Vec<u8>> {
        let content = self.row("SELECT content FROM blobs WHERE hash = ?", [id], |row| {
            row.get(0)
        })?;
        content.ok_or_else(|| anyhow!(damaged(&self.path, "a file's text is missing")))
    }
}

impl Writer<'_> {
    pub fn add_blob(&self, text: &[u8]) -> Result<BlobId> {
        let id = blake3::hash(text).to_string();
        self.run(
            "INSERT OR IGNORE INTO blobs VALUES (?, ?)",
            params![id, text],
        )?;
        Ok(id)
    }

    /// Removes the texts that nothing refers to.
    pub(super) fn collect_blobs(&self) -> Result<()> {
        self.batch(
            "DELETE FROM blobs WHERE hash NOT IN (
                SELECT blob FROM annotations WHERE blob NOT NULL UNION SELECT blob FROM scores
                UNION SELECT blob FROM baselines
                UNION SELECT blob FROM round_files WHERE blob NOT NULL UNION SELECT blob FROM markers)",
        )
    }
}
