//! Giving one of the user's files new content, and changing nothing else about it.

use std::env;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::atomic::DRAFT_PREFIX;

/// New content for a file, first written whole to a draft in another folder. A full disk or a
/// limit on file sizes then fails before the file is touched, and a kill leaves no stray file.
///
/// The file keeps its owner, its mode, its extended attributes and its hard links.
pub struct Overwrite {
    target: PathBuf,
    /// What the file holds until `finish`.
    before: Vec<u8>,
    after: Vec<u8>,
    draft: NamedTempFile,
    may_rename: bool,
}

impl Overwrite {
    pub(super) fn draft(
        target: PathBuf,
        before: Vec<u8>,
        after: Vec<u8>,
        drafts: &Path,
    ) -> io::Result<Overwrite> {
        let metadata = fs::metadata(&target)?;
        // An agent's sandbox may forbid writing to the repository's own folder.
        let mut draft = draft_in(drafts).or_else(|_| draft_in(&env::temp_dir()))?;
        draft.write_all(&after)?;
        draft.as_file().sync_all()?;

        // A rename is one step. But it would part hard links, and cannot cross file systems.
        let may_rename = metadata.nlink() == 1
            && metadata.dev() == draft.as_file().metadata()?.dev()
            && copy_attributes(&target, &metadata, &draft).is_ok();
        if !may_rename {
            // A file that cannot be written is refused now, while nothing has changed.
            File::options().write(true).open(&target)?;
        }
        Ok(Overwrite {
            target,
            before,
            after,
            draft,
            may_rename,
        })
    }

    pub fn finish(self) -> io::Result<()> {
        let target = &self.target;
        if fs::read(target)? != self.before {
            return Err(io::Error::other("it changed while it was being edited"));
        }
        if self.may_rename && fs::rename(&self.draft, target).is_ok() {
            return File::open(target.parent().unwrap_or(target))?.sync_all();
        }
        // The draft's room on the disk is now free for the file to grow into.
        self.draft.close()?;
        write_in_place(target, &self.before, &self.after)
    }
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
fn write_in_place(target: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    let file = File::options().write(true).open(target)?;
    let write = |bytes: &[u8]| {
        file.write_all_at(bytes, 0)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    write(after).inspect_err(|_| _ = write(before))
}
