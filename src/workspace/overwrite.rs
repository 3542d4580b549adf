//! Giving one of the user's files new content, and changing nothing else about it.

use std::env;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::Path;

use tempfile::NamedTempFile;

use super::atomic::DRAFT_PREFIX;

/// The file keeps its owner, its mode, its extended attributes and its hard links.
///
/// The content is first written whole to a draft in `drafts`. So a full disk or a limit on file
/// sizes strikes before `target` is touched, and a kill leaves nothing beside it.
pub fn overwrite(target: &Path, content: &[u8], drafts: &Path) -> io::Result<()> {
    let metadata = fs::metadata(target)?;
    // An agent's sandbox may forbid writing to the repository's own folder.
    let mut draft = draft_in(drafts).or_else(|_| draft_in(&env::temp_dir()))?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;

    // A rename is one step. But it would part hard links, and cannot cross file systems.
    let may_rename = metadata.nlink() == 1 && copy_attributes(target, &metadata, &draft).is_ok();
    if may_rename && fs::rename(&draft, target).is_ok() {
        return File::open(target.parent().unwrap_or(target))?.sync_all();
    }
    // The draft's room on the disk is now free for the file to grow into.
    draft.close()?;
    write_in_place(target, content)
}

fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::with_prefix_in(DRAFT_PREFIX, folder)
}

fn copy_attributes(target: &Path, metadata: &Metadata, draft: &NamedTempFile) -> io::Result<()> {
    fchown(draft, Some(metadata.uid()), Some(metadata.gid()))?;
    // Linux keeps access control lists in these. A file system that has none fails to list them.
    for name in xattr::list(target).into_iter().flatten() {
        let value = xattr::get(target, &name)?.unwrap_or_default();
        xattr::set(draft, &name, &value)?;
    }
    draft.as_file().set_permissions(metadata.permissions())
}

/// The file is never emptied first, and gets its content back if the write fails.
fn write_in_place(target: &Path, content: &[u8]) -> io::Result<()> {
    let before = fs::read(target)?;
    let file = File::options().write(true).open(target)?;
    let write = |bytes: &[u8]| {
        file.write_all_at(bytes, 0)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    write(content).inspect_err(|_| _ = write(&before))
}
