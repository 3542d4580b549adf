//! Giving one of the user's files new content, and changing nothing else about it.

use std::env;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::atomic::DRAFT_PREFIX;
use super::if_killed::IfKilled;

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
            // A second copy holds the room on the disk that the file may grow into.
            draft.write_all(&after)?;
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
        self.write_in_place()
    }

    /// The file is never emptied first. It gets its content back if the write fails, and the draft's
    /// if this process is killed.
    fn write_in_place(self) -> io::Result<()> {
        self.draft.as_file().set_len(self.after.len() as u64)?;
        let file = File::options().write(true).open(&self.target)?;
        let write = |bytes: &[u8]| {
            file.write_all_at(bytes, 0)?;
            file.set_len(bytes.len() as u64)
        };
        let paths = [self.draft.path().as_os_str(), self.target.as_os_str()];
        let finish = IfKilled::run(r#"cmp -s "$1" "$2" || cat "$1" >"$2" && rm "$1""#, &paths)?;
        let written = write(&self.after);
        // A file system that copies on write may have no room for the old content either.
        if let Err(error) = &written
            && write(&self.before).is_err()
        {
            let (_, kept) = self.draft.keep()?;
            let advice = format!("{error}; its whole new text is in {}", kept.display());
            return Err(io::Error::other(advice));
        }
        drop(finish);
        written.and_then(|()| file.sync_all())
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
