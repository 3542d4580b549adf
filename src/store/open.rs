//! Opening the store's file, and making it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use super::errors;
use super::migrations::{CURRENT_FORMAT, format_of, migrate};
use super::on_disk::OnDisk;
use crate::model::Error;

/// On macOS only `fullfsync` makes the drive itself write what it was given.
const SETTINGS: &str = "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON";

/// How long to wait for another writer.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// How long, and how often, a reader that can take no lock looks for a moment between two writers.
const READ_ONLY_TIMEOUT: Duration = Duration::from_secs(5);
const READ_ONLY_RETRY: Duration = Duration::from_millis(5);

/// A private copy stays in memory up to this size, and beyond it spills into a temporary file.
const COPY_CACHE_KIB: i32 = 16 << 10;

/// A connection to the store at `path`, in today's format and inside a read transaction.
pub fn open(path: &Path) -> Result<Connection> {
    let explain = |error| errors::from_sqlite(path, error);
    let connection = connect_or_copy(path)?;
    let format = format_of(&connection).map_err(explain)?;
    if format == 0 {
        return Err(errors::corrupt(path, "it has no format version"));
    }
    if format > CURRENT_FORMAT {
        bail!(Error::StoreTooNew {
            path: path.into(),
            version: format
        });
    }
    if is_cut_short(path, &connection)? {
        return Err(errors::corrupt(path, "its last bytes are missing"));
    }
    if format == CURRENT_FORMAT {
        return Ok(connection);
    }
    migrated(connection).map_err(explain)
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

/// SQLite's locks are in files beside the store, which exist only while someone has it open. A
/// reader that cannot make them shares a writer's if there is one, and otherwise takes a copy.
fn connect_or_copy(path: &Path) -> Result<Connection> {
    let started = Instant::now();
    while started.elapsed() < READ_ONLY_TIMEOUT {
        match connect(path, "mode=rw") {
            Ok(connection) => return Ok(connection),
            Err(error) if errors::is_read_only(&error) => {}
            Err(error) => return Err(errors::from_sqlite(path, error)),
        }
        if let Some(copy) = copy_if_at_rest(path)? {
            return Ok(copy);
        }
        thread::sleep(READ_ONLY_RETRY);
    }
    bail!(Error::StoreFailed {
        path: path.into(),
        cause: "its log cannot be read until someone who can write its folder opens it".into(),
    })
}

/// Copies the store without a lock. Gives `None` if a writer may have been at it meanwhile, since
/// the copy could then be torn, and a failure to make it would mean nothing.
fn copy_if_at_rest(path: &Path) -> Result<Option<Connection>> {
    let before = OnDisk::of(path)?;
    if !before.is_at_rest() {
        return Ok(None);
    }
    let copy = connect(path, "immutable=1").and_then(|original| private_copy(&original));
    if OnDisk::of(path)? != before {
        return Ok(None);
    }
    let copy = copy.and_then(read_only);
    Ok(Some(copy.map_err(|it| errors::from_sqlite(path, it))?))
}

/// Opens the file and starts to read it, which changes nothing in it.
fn connect(path: &Path, options: &str) -> rusqlite::Result<Connection> {
    // The options need a URI, in which a `?` or a `%` of the path would have a meaning.
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
    let connection = Connection::open_with_flags(format!("file:{escaped}?{options}"), flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.execute_batch(SETTINGS)?;
    connection.execute_batch("BEGIN")?;
    // The first read takes the lock, so no later one can fail for want of it.
    format_of(&connection)?;
    Ok(connection)
}

/// SQLite notices a missing page, but takes the missing end of one for zeros.
fn is_cut_short(path: &Path, connection: &Connection) -> Result<bool> {
    let page_size: u32 = connection
        .pragma_query_value(None, "page_size", |row| row.get(0))
        .map_err(|error| errors::from_sqlite(path, error))?;
    let on_disk = OnDisk::of(path)?;
    if on_disk.store_bytes % u64::from(page_size) == 0 {
        return Ok(false);
    }
    if on_disk.log_bytes == 0 {
        return Ok(true);
    }
    // A full disk can stop a page halfway from the log to the store. The log then still has it.
    let check = connection.pragma_query_value(None, "integrity_check", |row| row.get(0));
    Ok(!check.is_ok_and(|verdict: String| verdict == "ok"))
}

/// Migrates the store. If the store is read-only, a private copy is migrated and used instead.
fn migrated(connection: Connection) -> rusqlite::Result<Connection> {
    connection.execute_batch("COMMIT")?;
    match migrate_whole(&connection) {
        Ok(()) => {
            connection.execute_batch("BEGIN")?;
            Ok(connection)
        }
        Err(error) if errors::is_read_only(&error) => {
            let copy = private_copy(&connection)?;
            migrate_whole(&copy)?;
            read_only(copy)
        }
        Err(error) => Err(error),
    }
}

fn migrate_whole(connection: &Connection) -> rusqlite::Result<()> {
    let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    migrate(&transaction)?;
    transaction.commit()
}

fn private_copy(original: &Connection) -> rusqlite::Result<Connection> {
    // An empty name gives a temporary database.
    let mut copy = Connection::open("")?;
    // A negative size is in KiB.
    copy.pragma_update(None, "cache_size", -COPY_CACHE_KIB)?;
    Backup::new(original, &mut copy)?.run_to_completion(i32::MAX, Duration::ZERO, None)?;
    Ok(copy)
}

/// A write to a copy would be lost, so it must fail as one to the original does.
fn read_only(copy: Connection) -> rusqlite::Result<Connection> {
    copy.execute_batch("PRAGMA query_only = ON; BEGIN")?;
    Ok(copy)
}

fn build(path: &Path) -> rusqlite::Result<()> {
    let connection = Connection::open(path)?;
    connection.execute_batch(SETTINGS)?;
    connection.execute_batch("PRAGMA auto_vacuum = FULL")?;
    migrate_whole(&connection)?;
    connection.execute_batch("PRAGMA journal_mode = WAL")?;
    connection.close().map_err(|(_, error)| error)
}

/// If another process made the store first, its store is kept and the draft is dropped.
fn move_unless_taken(draft: &Path, path: &Path) -> io::Result<()> {
    match tempfile::TempPath::try_from_path(draft)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}
