//! What users store, in one SQLite file. The other files here are the queries, a group of tables each.

mod annotations;
mod blobs;
mod columns;
mod reviews;
mod rounds;
mod scores;
mod triages;

use std::fs::{self, File};
use std::io::ErrorKind;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row};

pub use annotations::Annotation;
pub use blobs::{Anchor, BlobId};
pub use reviews::{Base, ReviewId, ReviewRecord};
pub use rounds::{RoundFile, SeenMarker};
pub use scores::StoredScore;
pub use triages::{TriageEntry, TriageVersion};

/// Entry N takes a store from format version N to N + 1.
const MIGRATIONS: &[&str] = &[include_str!("v1.sql")];

const FILE: &str = "store.sqlite3";

/// Rewritten after each write. Neovim watches it, because merely reading disturbs SQLite's own files.
const STAMP: &str = "changed";

/// Reads see the store as it was when they began, until `write` moves them on.
pub struct Store {
    connection: Connection,
    path: PathBuf,
}

/// The store inside a write transaction. Everything that changes it is a method of this type.
pub struct Writer<'a>(&'a Store);

impl Store {
    /// The store in `folder`, if there is one. Creates nothing.
    pub fn open(folder: &Path) -> Result<Option<Store>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let (connection, version) = connect(&path, "mode=rw")
            // In a read-only folder SQLite cannot make its lock files, and then there is no log to miss either.
            .or_else(|error| {
                if is_read_only(&error) {
                    connect(&path, "immutable=1")
                } else {
                    Err(error)
                }
            })
            .map_err(|error| explain(&path, error))?;
        ensure!(version > 0, damaged(&path, "it has no format version"));
        ensure!(
            version <= MIGRATIONS.len(),
            "the store {} has format {version}, from a newer review-summary; update to read it",
            path.display()
        );
        let store = Store { connection, path };
        store.batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; BEGIN")?;
        if version < MIGRATIONS.len() {
            store.write(|_| {
                migrate(&store.connection).map_err(|error| explain(&store.path, error))
            })?;
        }
        Ok(Some(store))
    }

    /// The store in `folder`, made if there is none.
    pub fn create(folder: &Path) -> Result<Store> {
        let path = folder.join(FILE);
        if !path.exists() {
            build(folder, &path).map_err(|error| match error.downcast::<rusqlite::Error>() {
                Ok(error) => explain(&path, error),
                Err(error) => explain_io(&path, error),
            })?;
        }
        Store::open(folder)?
            .ok_or_else(|| anyhow!("the store {} was removed as it was made", path.display()))
    }

    /// Runs `change` as one transaction, after any other writer's. It is on disk when this returns.
    pub fn write<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        let outcome = self.batch("COMMIT; BEGIN IMMEDIATE").and_then(|()| {
            let value = change(&Writer(self))?;
            self.batch("COMMIT")?;
            Ok(value)
        });
        if !self.connection.is_autocommit() {
            self.batch("ROLLBACK")?;
        }
        self.batch("BEGIN")?;
        if outcome.is_ok() {
            // The write stands even if nobody can be told about it.
            _ = fs::write(self.path.with_file_name(STAMP), now());
        }
        outcome
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let rows = || {
            self.connection
                .prepare_cached(sql)?
                .query_map(params, read)?
                .collect::<Result<_, _>>()
        };
        rows().map_err(|error| explain(&self.path, error))
    }

    fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.rows(sql, params, read)?.pop())
    }

    fn batch(&self, sql: &str) -> Result<()> {
        self.connection
            .execute_batch(sql)
            .map_err(|error| explain(&self.path, error))
    }
}

impl Writer<'_> {
    /// Returns how many rows changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        let run = || self.connection.prepare_cached(sql)?.execute(params);
        run().map_err(|error| explain(&self.path, error))
    }
}

impl Deref for Writer<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        self.0
    }
}

/// The time as it is stored and exported.
pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

/// Opens the file and reads its format version, which changes nothing in it.
fn connect(path: &Path, options: &str) -> rusqlite::Result<(Connection, usize)> {
    let escaped = path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .map(|byte| format!("%{byte:02x}"));
    let uri = format!("file:{}?{options}", escaped.collect::<String>());
    let connection =
        Connection::open_with_flags(uri, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?;
    connection.busy_timeout(Duration::from_secs(30))?;
    let version = version(&connection)?;
    Ok((connection, version))
}

fn version(connection: &Connection) -> rusqlite::Result<usize> {
    connection
        .pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
        .map(|version| version as usize)
}

fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    for (from, sql) in MIGRATIONS.iter().enumerate().skip(version(connection)?) {
        connection.execute_batch(&format!("{sql}; PRAGMA user_version = {}", from + 1))?;
    }
    Ok(())
}

/// Builds a store under another name and links it into place, so no reader and no crash ever sees half of one.
fn build(folder: &Path, path: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let scratch = tempfile::tempdir_in(folder)?;
    let draft = scratch.path().join(FILE);
    let connection = Connection::open(&draft)?;
    connection.execute_batch("PRAGMA auto_vacuum = FULL; BEGIN")?;
    migrate(&connection)?;
    connection.execute_batch("COMMIT; PRAGMA journal_mode = WAL")?;
    connection.close().map_err(|(_, error)| error)?;
    match tempfile::TempPath::try_from_path(draft)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => bail!(failure.error),
        _ => Ok(File::open(folder)?.sync_all()?),
    }
}

fn is_read_only(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied)
    )
}

fn explain(path: &Path, error: rusqlite::Error) -> anyhow::Error {
    let store = path.display();
    match error.sqlite_error_code() {
        _ if is_read_only(&error) => read_only(path),
        Some(ErrorCode::DiskFull) => disk_full(path),
        Some(ErrorCode::SystemIoFailure) => {
            anyhow!("cannot use the store {store}: {error}; is the disk full?")
        }
        Some(ErrorCode::DatabaseBusy) => {
            anyhow!("the store {store} is locked by another program; try again")
        }
        _ => anyhow!(damaged(path, &error.to_string())),
    }
}

fn explain_io(path: &Path, error: anyhow::Error) -> anyhow::Error {
    match error
        .downcast_ref::<std::io::Error>()
        .map(std::io::Error::kind)
    {
        Some(ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => read_only(path),
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => disk_full(path),
        _ => error.context(format!("cannot create the store {}", path.display())),
    }
}

fn read_only(path: &Path) -> anyhow::Error {
    anyhow!(
        "the store {} is read-only here. In a sandbox, use the MCP server (`review-summary mcp`), \
         which runs outside it, or allow writes to that folder",
        path.display()
    )
}

fn disk_full(path: &Path) -> anyhow::Error {
    anyhow!(
        "the disk that holds {} is full; nothing was stored. Free some space and try again",
        path.display()
    )
}

fn damaged(path: &Path, cause: &str) -> String {
    format!(
        "the store {} is corrupt ({cause}) and was left untouched. Restore it, or move it away to start afresh",
        path.display()
    )
}
