//! What the reader of each format gives.

use anyhow::Result;

/// A record's cells, each with its column's name.
pub type Record = Vec<(String, String)>;

pub struct Records<'a> {
    pub format: &'static str,
    pub rows: Box<dyn Iterator<Item = Result<Record>> + 'a>,
}

pub const MAX_ITEMS: usize = 200_000;

/// A record may hold much besides its text, but one past this is refused before it is taken apart.
pub const MAX_RECORD: usize = 1 << 20;
