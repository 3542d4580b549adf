//! The columns that annotations, scores and baselines share.

use anyhow::Result;
use rusqlite::{Row, ToSql, params};

use super::Writer;
use crate::model::{Charset, ContentHash, Line, LineRange, RelPath, Side};

/// What a piece of feedback was given on, and when. It never changes: where that is now is worked
/// out from it.
#[derive(Clone, Debug)]
pub struct Anchor {
    pub path: Option<RelPath>,
    pub side: Side,
    /// The file's text at the time.
    pub blob: Option<ContentHash>,
    pub charset: Charset,
    pub range: Option<LineRange>,
    pub round: u32,
    pub created_at: String,
}

impl Anchor {
    /// The eight columns that `from_row` reads. They must come first in a query, so the query's
    /// own columns are numbered from 8.
    pub(super) const COLUMNS: &str =
        "path, side, blob, line, end_line, round, created_at, encoding";

    pub(super) fn from_row(row: &Row) -> rusqlite::Result<Anchor> {
        let line: Option<Line> = row.get(3)?;
        let end_line: Option<Line> = row.get(4)?;
        Ok(Anchor {
            path: row.get(0)?,
            side: row.get(1)?,
            blob: row.get(2)?,
            range: line.zip(end_line).map(|(a, b)| LineRange::new(a, b)),
            round: row.get(5)?,
            created_at: row.get(6)?,
            charset: row.get::<_, Option<String>>(7)?.into(),
        })
    }

    /// Inserts a row into `table`, of the anchor's columns and the named ones in `rest`.
    pub(super) fn insert(
        &self,
        writer: &Writer,
        table: &str,
        rest: &[(&str, &dyn ToSql)],
    ) -> Result<()> {
        let own = params![
            self.path,
            self.side,
            self.blob,
            self.range.map(LineRange::start),
            self.range.map(LineRange::end),
            self.round,
            self.created_at,
            Option::<String>::from(self.charset)
        ];
        let (names, values): (Vec<_>, Vec<_>) = rest.iter().copied().unzip();
        let columns = format!("{}, {}", Anchor::COLUMNS, names.join(", "));
        let slots = vec!["?"; own.len() + rest.len()].join(", ");
        let sql = format!("INSERT INTO {table} ({columns}) VALUES ({slots})");
        writer.run(&sql, &[own, &values].concat()[..])?;
        Ok(())
    }
}
