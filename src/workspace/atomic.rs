//! Writing a file so that no reader, and no crash, ever sees half of it.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::model::short_id;

pub(super) const DRAFT_PREFIX: &str = ".review-summary-";

/// Replaces or creates `target` in one step. It is on disk when this returns.
pub fn write_atomically(
    target: &Path,
    content: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<()> {
    let draft = draft_of(target);
    let write = || {
        discard_draft(target);
        let mut file = File::create_new(&draft)?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        file.write_all(content)?;
        file.sync_all()?;
        fs::rename(&draft, target)?;
        File::open(target.parent().unwrap_or(target))?.sync_all()
    };
    write().inspect_err(|_| discard_draft(target))
}

/// Removes what a write that was killed left beside `target`.
pub fn discard_draft(target: &Path) {
    _ = fs::remove_file(draft_of(target));
}

/// A target always has the same draft, so the next write cleans up after one that was killed.
fn draft_of(target: &Path) -> PathBuf {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    target.with_file_name(format!("{DRAFT_PREFIX}{}", short_id(&[&name])))
}
