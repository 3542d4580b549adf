//! Bringing a store from any earlier format to today's.
//!
//! Each change to what is stored is a file here, a change to the triage's state too. Once it is
//! released a file never changes, and `tests/stores/` has a store of that format.

mod marked_texts;

use rusqlite::Connection;

/// Entry N takes a store from format N to N + 1.
const MIGRATIONS: &[&str] = &[
    include_str!("v1.sql"),
    include_str!("v2.sql"),
    include_str!("v3.sql"),
    include_str!("v4.sql"),
    include_str!("v5.sql"),
    include_str!("v6.sql"),
    include_str!("v7.sql"),
    include_str!("v8.sql"),
    include_str!("v9.sql"),
    include_str!("v10.sql"),
    include_str!("v11.sql"),
];

pub const CURRENT_FORMAT: usize = MIGRATIONS.len();

/// 0 for a file that is not one of our stores.
pub fn format_of(connection: &Connection) -> rusqlite::Result<usize> {
    let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok(format as usize)
}

/// Call it inside a write transaction, so that a crash leaves the store as it was.
pub fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    for (from, sql) in MIGRATIONS.iter().enumerate().skip(format_of(connection)?) {
        connection.execute_batch(sql)?;
        connection.pragma_update(None, "user_version", from as u32 + 1)?;
    }
    Ok(())
}
