//! What a failure of SQLite, or of the disk, means to the user.

use std::io;
use std::path::Path;

use rusqlite::ErrorCode;

use crate::model::Error;

pub fn from_sqlite(path: &Path, error: rusqlite::Error) -> anyhow::Error {
    let path = path.to_owned();
    let cause = error.to_string();
    let explained = match error.sqlite_error_code() {
        _ if is_read_only(&error) => Error::StoreReadOnly(path),
        Some(ErrorCode::DiskFull) => Error::DiskFull(path),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Error::StoreBusy(path),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            Error::StoreCorrupt { path, cause }
        }
        Some(ErrorCode::SystemIoFailure) => Error::StoreFailed {
            path,
            cause: format!("{cause}; is the disk full?"),
        },
        // Calling anything else corruption would have people move a healthy store away.
        _ => Error::StoreFailed { path, cause },
    };
    explained.into()
}

pub fn from_io(path: &Path, error: io::Error) -> anyhow::Error {
    use io::ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};

    let path = path.to_owned();
    let explained = match error.kind() {
        PermissionDenied | ReadOnlyFilesystem => Error::StoreReadOnly(path),
        StorageFull | QuotaExceeded => Error::DiskFull(path),
        _ => Error::StoreFailed {
            path,
            cause: error.to_string(),
        },
    };
    explained.into()
}

pub fn corrupt(path: &Path, cause: &str) -> anyhow::Error {
    let (path, cause) = (path.to_owned(), cause.to_owned());
    Error::StoreCorrupt { path, cause }.into()
}

pub fn is_read_only(error: &rusqlite::Error) -> bool {
    use ErrorCode::{CannotOpen, PermissionDenied, ReadOnly};

    matches!(
        error.sqlite_error_code(),
        Some(ReadOnly | CannotOpen | PermissionDenied)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_corruption_is_called_corruption() {
        for (code, kind) in [
            (rusqlite::ffi::SQLITE_CORRUPT, "store_corrupt"),
            (rusqlite::ffi::SQLITE_NOTADB, "store_corrupt"),
            (rusqlite::ffi::SQLITE_NOMEM, "store_failed"),
            (rusqlite::ffi::SQLITE_CONSTRAINT, "store_failed"),
            (rusqlite::ffi::SQLITE_PROTOCOL, "store_failed"),
            (rusqlite::ffi::SQLITE_BUSY, "store_busy"),
        ] {
            let failure = rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(code), None);
            let explained = from_sqlite(Path::new("store"), failure);
            assert_eq!(Error::of(&explained).map(Error::kind), Some(kind));
        }
    }
}
