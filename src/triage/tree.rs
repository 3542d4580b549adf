//! The work tree as a triage touches it: on disk, and never through a symbolic link.
//!
//! The paths come from an agent and the links from a repository that may be anyone's, so even a
//! link that stays inside is refused. It could lead into `.git`, or make two names of one file.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::model::RelPath;
use crate::workspace::{discard_draft, write_atomically};

#[derive(Clone, Copy)]
pub struct Tree<'a>(pub &'a Path);

/// Tells whether content is still what it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(String);

impl Digest {
    pub fn of(content: impl AsRef<[u8]>) -> Digest {
        Digest(blake3::hash(content.as_ref()).to_hex()[..32].to_owned())
    }
}

/// Whether the path is in the folder of rules and examples. An agent may not write there, or it
/// could set its own rules.
pub fn is_reserved(path: &RelPath) -> bool {
    path.as_str()
        .split('/')
        .any(|part| part.eq_ignore_ascii_case(".review-summary"))
}

impl Tree<'_> {
    /// The text of a file of at most `limit` bytes, or `None` if nothing is there.
    pub fn read(self, path: &RelPath, limit: usize) -> Result<Option<String>> {
        let Some(metadata) = self.metadata(path)? else {
            return Ok(None);
        };
        ensure!(metadata.is_file(), "{path} is not a file");
        ensure!(
            metadata.len() <= limit as u64,
            "{path} is larger than the limit of {} KiB",
            limit >> 10
        );
        let mut text = String::new();
        let read =
            File::open(self.0.join(path)).and_then(|mut file| file.read_to_string(&mut text));
        read.with_context(|| format!("cannot read {path}"))?;
        ensure!(!text.contains('\0'), "{path} is not text");
        Ok(Some(text))
    }

    /// Replaces or creates a file in one step, and has it on disk before returning.
    pub fn write(
        self,
        path: &RelPath,
        text: &str,
        permissions: Option<fs::Permissions>,
    ) -> Result<()> {
        // This refuses a link on the way.
        self.metadata(path)?;
        let target = self.0.join(path);
        fs::create_dir_all(target.parent().unwrap_or(self.0))
            .and_then(|()| write_atomically(&target, text.as_bytes(), permissions))
            .with_context(|| format!("cannot write {path}"))
    }

    /// Removes a file and, as git does, the folders that this empties.
    pub fn remove(self, path: &RelPath) -> Result<()> {
        if self.metadata(path)?.is_some() {
            fs::remove_file(self.0.join(path)).with_context(|| format!("cannot remove {path}"))?;
        }
        for folder in path.folders() {
            _ = fs::remove_dir(self.0.join(folder));
        }
        Ok(())
    }

    /// Removes what a `write` that was cut short left beside the file.
    pub fn discard_draft(self, path: &RelPath) {
        if self.metadata(path).is_ok() {
            discard_draft(&self.0.join(path));
        }
    }

    /// `None` if nothing is there; an error if the way to it has a link or a file in it.
    pub fn metadata(self, path: &RelPath) -> Result<Option<fs::Metadata>> {
        let mut way = PathBuf::new();
        let mut last = None;
        for part in path.as_ref() {
            way.push(part);
            last = match self.0.join(&way).symlink_metadata() {
                Ok(found) if found.is_symlink() => {
                    bail!(
                        "{} is a symbolic link, which is never followed",
                        way.display()
                    )
                }
                Ok(found) => Some(found),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                Err(error) => bail!("cannot reach {path}: {error}"),
            };
        }
        Ok(last)
    }
}
