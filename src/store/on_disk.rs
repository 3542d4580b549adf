//! The store's files, as seen from outside SQLite.
//!
//! They are never opened here, because closing a file drops every lock that the process has on it.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::errors;

/// Two writes that are closer together than this may leave a file with the same time.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(PartialEq)]
pub struct OnDisk {
    pub store_bytes: u64,
    /// The write-ahead log holds what was committed but is not yet in the store's own file.
    pub log_bytes: u64,
    modified: SystemTime,
}

impl OnDisk {
    pub fn of(path: &Path) -> Result<OnDisk> {
        let explain = |error| errors::from_io(path, error);
        let log = fs::metadata(path.with_extension("sqlite3-wal"));
        let store = fs::metadata(path).map_err(explain)?;
        Ok(OnDisk {
            store_bytes: store.len(),
            log_bytes: log.map_or(0, |log| log.len()),
            modified: store.modified().map_err(explain)?,
        })
    }

    /// Whether the store's own file has everything, and any write from now on will change its time.
    pub fn is_at_rest(&self) -> bool {
        let is_fresh = self.modified.elapsed().is_ok_and(|age| age < CLOCK_TICK);
        self.log_bytes == 0 && !is_fresh
    }
}
