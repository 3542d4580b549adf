//! Opening the store's file, and making it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags};

use super::errors;
use super::migrations::{CURRENT_FORMAT, format_of, migrate};
use crate::model::Error;

/// How long to wait for another writer.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// A connection to the store at `path`, in today's format.
pub fn open(path: &Path) -> Result<Connection> {
    let explain = |error| errors::from_sqlite(path, error);
    let (connection, format) = match connect(path, "mode=rw") {
        // In a read-only folder SQLite cannot make its lock files. Then there is no log either.
        Err(error) if errors::is_read_only(&error) => connect(path, "immutable=1"),
        other => other,
    }
    .map_err(explain)?;
    if format == 0 {
        return Err(errors::corrupt(path, "it has no format version"));
    }
    if format > CURRENT_FORMAT {
        bail!(Error::StoreTooNew {
            path: path.into(),
            version: format
        });
    }
    let settings = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL";
    connection.execute_batch(settings).map_err(explain)?;
    if format == CURRENT_FORMAT {
        return Ok(connection);
    }
    match migrate_whole(&connection) {
        Ok(()) => Ok(connection),
        Err(error) if errors::is_read_only(&error) => migrated_copy(&connection).map_err(explain),
        Err(error) => Err(explain(error)),
    }
}

/// Builds a store under another name and links it into place, so that no reader and no crash ever
/// sees half of one.
pub fn create(folder: &Path, path: &Path) -> Result<()> {
    let explain = |error| errors::from_io(path, error);
    fs::create_dir_all(folder).map_err(explain)?;
    let scratch = tempfile::tempdir_in(folder).map_err(explain)?;
    let draft = scratch.path().join("draft");
    build(&draft).map_err(|error| errors::from_sqlite(path, error))?;
    move_unless_taken(&draft, path).map_err(explain)?;
    File::open(folder)
        .and_then(|folder| folder.sync_all())
        .map_err(explain)
}

/// Opens the file and reads its format, which changes nothing in it.
fn connect(path: &Path, options: &str) -> rusqlite::Result<(Connection, usize)> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
    let connection = Connection::open_with_flags(format!("file:{escaped}?{options}"), flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    let format = format_of(&connection)?;
    Ok((connection, format))
}

fn migrate_whole(connection: &Connection) -> rusqlite::Result<()> {
    let transaction =
        rusqlite::Transaction::new_unchecked(connection, rusqlite::TransactionBehavior::Immediate)?;
    migrate(&transaction)?;
    transaction.commit()
}

/// A store that cannot be written cannot be migrated, so a private copy of it is.
fn migrated_copy(original: &Connection) -> rusqlite::Result<Connection> {
    // With no name, a database stays in memory until it outgrows the cache.
    let mut copy = Connection::open("")?;
    Backup::new(original, &mut copy)?.run_to_completion(i32::MAX, Duration::ZERO, None)?;
    migrate_whole(&copy)?;
    // A write to the copy would be lost, so it must fail as one to the original does.
    copy.execute_batch("PRAGMA query_only = ON")?;
    Ok(copy)
}

fn build(path: &Path) -> rusqlite::Result<()> {
    let connection = Connection::open(path)?;
    connection.execute_batch("PRAGMA auto_vacuum = FULL")?;
    migrate_whole(&connection)?;
    connection.execute_batch("PRAGMA journal_mode = WAL")?;
    connection.close().map_err(|(_, error)| error)
}

/// If another process made the store first, theirs is as good.
fn move_unless_taken(draft: &Path, path: &Path) -> io::Result<()> {
    match tempfile::TempPath::try_from_path(draft)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}
