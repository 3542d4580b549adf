//! The one step of a migration that needs the work tree: format 1 kept only the hash of each file
//! that was marked as reviewed.

use anyhow::Result;
use rusqlite::params;

use crate::model::{ContentHash, RelPath, SnapshotId, Text};
use crate::store::Store;

impl Store {
    /// If opening the store has just migrated it, keeps each marked file that still has its hash.
    /// The agent's next edit is then all that is unread, and not the whole file.
    pub fn finish_migration(&self, read: impl Fn(&RelPath) -> Option<Text>) -> Result<()> {
        let was_migrated = self.connection.total_changes() > 0;
        if !was_migrated {
            return Ok(());
        }
        let sql = "SELECT snapshot, path, hash FROM snapshot_files
            WHERE snapshot IN (SELECT read_text FROM reviews WHERE closed_at IS NULL)
            AND hash NOT NULL AND mode IS NULL AND blob IS NULL";
        let marks: Vec<(SnapshotId, RelPath, ContentHash)> =
            self.rows(sql, [], |row| row.try_into())?;
        if marks.is_empty() {
            return Ok(());
        }
        self.write(|writer| {
            for (snapshot, path, hash) in &marks {
                if let Some(text) = read(path).filter(|text| ContentHash::of(text) == *hash) {
                    let sql = "UPDATE snapshot_files SET blob = ? WHERE snapshot = ? AND path = ?";
                    writer.run(sql, params![writer.add_blob(&text)?, snapshot, path])?;
                }
            }
            Ok(())
        })
    }
}
