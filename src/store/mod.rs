//! What users store, in one SQLite file. Each group of tables has a file with its queries.
//!
//! The store has shapes of its own. Nothing that is printed is stored as it is printed, so the one
//! can change without the other.

mod anchors;
mod annotations;
mod blobs;
mod claims;
mod columns;
mod coverage;
mod errors;
mod findings;
mod guides;
mod holds;
mod links;
mod markers;
mod migrations;
mod on_disk;
mod open;
mod origins;
mod plans;
mod pointers;
mod pruning;
mod read_text;
mod reasons;
mod reverted;
mod reviews;
mod rounds;
mod runs;
mod scores;
mod snapshots;
mod triages;
mod turns;
mod verified;
mod writes;

use std::cell::{Cell, RefCell};
use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::{Connection, Params, Row};

pub use anchors::Anchor;
pub use annotations::Annotation;
pub use coverage::CoverageRecord;
pub use findings::FindingRecord;
pub use guides::{ChapterRecord, GuideRecord};
pub use holds::{HoldRecord, Subject};
pub use links::{Link, Links, Role};
pub use markers::SeenMarker;
pub use plans::PlanRecord;
pub use pruning::AnchoredText;
pub use reasons::{Description, TurnWords};
pub use reverted::RevertedHunk;
pub use reviews::{PassedOn, ReviewRecord};
pub use rounds::{RoundFigures, RoundRecord};
pub use runs::RunRecord;
pub use scores::ScoreRecord;
pub use snapshots::{FileRecord, SnapshotRecord};
pub use triages::{TriageEntry, TriageVersion};
pub use turns::{TurnEnd, TurnRecord};
pub use writes::WriteRecord;

use crate::model::{Audience, now};

const FILE: &str = "store.sqlite3";

/// All reads see the store as it was when it was opened, or as the last `write` left it.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    is_writing: Cell<bool>,
    audience: Audience,
    /// What is recorded of each write. `Writer::describe` can add to it.
    record: WriteRecord,
}

/// The store inside a write transaction. Everything that changes it is a method of this type.
pub struct Writer<'a> {
    store: &'a Store,
    /// Whether a text or a snapshot may have lost the last thing that referred to it.
    may_have_garbage: Cell<bool>,
    record: RefCell<WriteRecord>,
}

impl Store {
    /// The store in `folder`, if there is one. Creates nothing.
    pub fn open(folder: &Path) -> Result<Option<Store>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        Ok(Some(Store {
            connection: open::open(&path)?,
            path,
            is_writing: Cell::new(false),
            audience: Audience::default(),
            record: WriteRecord::default(),
        }))
    }

    /// The store in `folder`, made if there is none.
    pub fn create(folder: &Path) -> Result<Store> {
        let path = folder.join(FILE);
        if !path.exists() {
            open::create(folder, &path)?;
        }
        Store::open(folder)?
            .with_context(|| format!("the store {} was removed as it was made", path.display()))
    }

    /// From here on, annotations are read as `audience` may see them.
    pub fn seen_by(self, audience: Audience) -> Store {
        Store { audience, ..self }
    }

    /// From here on, each write leaves this record.
    pub fn recording(self, record: WriteRecord) -> Store {
        Store { record, ..self }
    }

    /// Runs `change` as one transaction, after any other writer's. It is on disk when this returns.
    pub fn write<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.is_writing.set(true);
        let outcome = self.transact(change);
        self.is_writing.set(false);
        // A change that failed may have left its transaction open.
        if !self.connection.is_autocommit() {
            self.batch("ROLLBACK")?;
        }
        self.batch("BEGIN")?;
        if outcome.is_ok() {
            // The write stands even if nobody can be told about it.
            _ = fs::write(stamp_file(self.folder()), now());
        }
        outcome
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().expect("it is a file in a folder")
    }

    /// Whether this is called from inside `write`, which cannot be nested.
    pub fn is_writing(&self) -> bool {
        self.is_writing.get()
    }

    fn transact<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        // The read transaction ends first, since SQLite cannot write from an outdated one.
        self.batch("COMMIT; BEGIN IMMEDIATE")?;
        let writer = Writer {
            store: self,
            may_have_garbage: Cell::new(false),
            record: RefCell::new(self.record.clone()),
        };
        let value = change(&writer)?;
        writer.save_record()?;
        if writer.may_have_garbage.get() {
            writer.remove_unused_snapshots()?;
            writer.remove_unused_blobs()?;
        }
        self.batch("COMMIT")?;
        Ok(value)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let query = || {
            let mut statement = self.connection.prepare_cached(sql)?;
            statement.query_map(params, read)?.collect()
        };
        self.explained(query())
    }

    fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.rows(sql, params, read)?.pop())
    }

    /// Whether a query gives any row.
    fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.row(sql, params, |_| Ok(()))?.is_some())
    }

    fn batch(&self, sql: &str) -> Result<()> {
        self.explained(self.connection.execute_batch(sql))
    }

    fn explained<T>(&self, result: rusqlite::Result<T>) -> Result<T> {
        result.map_err(|error| errors::from_sqlite(&self.path, error))
    }
}

impl Writer<'_> {
    /// Returns how many rows changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        let statement = self.connection.prepare_cached(sql);
        self.explained(statement.and_then(|mut statement| statement.execute(params)))
    }

    /// Like `run`, for a statement that may drop the last reference to a text or a snapshot.
    fn run_and_tidy(&self, sql: &str, params: impl Params) -> Result<usize> {
        let changed = self.run(sql, params)?;
        if changed > 0 {
            self.may_have_garbage.set(true);
        }
        Ok(changed)
    }
}

impl Deref for Writer<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        self.store
    }
}

/// The file that is rewritten after each write. Neovim watches this one, because merely reading
/// disturbs SQLite's own files.
pub fn stamp_file(folder: &Path) -> PathBuf {
    folder.join("changed")
}
