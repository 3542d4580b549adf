//! Reading and writing one file.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::{Workspace, resolve, write_atomically};
use crate::model::RelPath;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A scan reads through a window of this size, which stays in the processor's cache however large the file.
pub(super) const WINDOW: usize = 64 << 10;
/// Windows overlap by this much, so that what is looked for is never cut in two.
const OVERLAP: usize = 16;

/// Why a path has no text to give.
#[derive(Debug)]
pub enum NoText {
    Missing,
    NotAFile,
    Binary,
    TooLarge,
    Unreadable(io::Error),
}

impl Workspace {
    /// A regular file's text. Links are not followed, and a FIFO is never opened.
    pub fn read(&self, path: &RelPath) -> Result<Vec<u8>, NoText> {
        let path = &self.root.join(path);
        let metadata = fs::symlink_metadata(path)?;
        if !metadata.is_file() {
            return Err(NoText::NotAFile);
        }
        let mut text = Vec::with_capacity(metadata.len().min(MAX_FILE_BYTES) as usize + 1);
        let is_too_large = metadata.len() > MAX_FILE_BYTES;
        // Of a file over the limit, the start is enough to tell whether anyone would miss it.
        File::open(path)?
            .take(if is_too_large {
                WINDOW as u64
            } else {
                MAX_FILE_BYTES
            })
            .read_to_end(&mut text)?;
        decode(&mut text)?;
        if is_too_large {
            Err(NoText::TooLarge)
        } else {
            Ok(text)
        }
    }

    /// Replaces a file's text in one step, if it still is `before`.
    pub fn replace(&self, path: &RelPath, before: &[u8], after: &[u8]) -> Result<()> {
        let target = self.root.join(path);
        ensure!(
            resolve(&target) == target,
            "{path} lies behind a symbolic link, so it is not written"
        );
        let (on_disk, metadata) = (fs::read(&target)?, fs::metadata(&target)?);
        ensure!(
            wide_encoding(&on_disk).is_none(),
            "{path} is UTF-16; edit its markers in Neovim"
        );
        ensure!(
            on_disk == before,
            "{path} changed while it was being edited; try again"
        );
        ensure!(!metadata.permissions().readonly(), "{path} is read-only");
        write_atomically(&target, after, Some(metadata.permissions()))
            .with_context(|| format!("cannot write {path}"))
    }

    pub fn has_file(&self, path: &RelPath) -> bool {
        fs::symlink_metadata(self.root.join(path)).is_ok_and(|metadata| !metadata.is_dir())
    }

    /// A hash of a file's content, whatever its size or kind. A missing file has one too.
    pub fn fingerprint(&self, path: &RelPath) -> String {
        if let Some(buffer) = self.unsaved.get(path) {
            return blake3::hash(&buffer.as_saved()).to_string();
        }
        let path = self.root.join(path);
        let mut hasher = blake3::Hasher::new();
        let hashed = fs::symlink_metadata(&path).and_then(|metadata| match metadata.is_file() {
            true => hasher.update_reader(File::open(&path)?).map(drop),
            false => fs::read_link(&path)
                .map(|target| _ = hasher.update(target.as_os_str().as_encoded_bytes())),
        });
        hashed.map_or_else(|_| "missing".into(), |()| hasher.finalize().to_string())
    }

    /// When a file was last written or renamed, to the second.
    pub fn touched_at(&self, path: &RelPath) -> Option<SystemTime> {
        if self.unsaved.contains_key(path) {
            return Some(SystemTime::now());
        }
        let seconds = fs::symlink_metadata(self.root.join(path)).ok()?.ctime();
        Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.try_into().ok()?))
    }
}

/// Whether a regular file is worth a `read`. It is not if it is binary, or if no window of it is `wanted`.
pub(super) fn sift(
    path: &Path,
    window: &mut [u8; WINDOW],
    wanted: impl Fn(&[u8]) -> bool,
) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut filled = file.read(window)?;
    if is_binary(&window[..filled]) {
        return Ok(false);
    }
    if wide_encoding(&window[..filled]).is_some()
        || (filled == WINDOW && file.metadata()?.len() > MAX_FILE_BYTES)
    {
        return Ok(true);
    }
    while !wanted(&window[..filled]) {
        // A regular file gives less than was asked for only at its end, which spares most files a second read.
        if filled < WINDOW {
            return Ok(false);
        }
        window.copy_within(WINDOW - OVERLAP.., 0);
        filled = OVERLAP + file.read(&mut window[OVERLAP..])?;
    }
    Ok(true)
}

/// Leaves bytes as they are, so that columns and edits are exact, unless they are UTF-16.
pub(super) fn decode(text: &mut Vec<u8>) -> Result<(), NoText> {
    if is_binary(text) {
        return Err(NoText::Binary);
    }
    if let Some(encoding) = wide_encoding(text) {
        *text = encoding.decode(text).0.into_owned().into_bytes();
    }
    Ok(())
}

/// Git's rule: a NUL near the start.
fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some() && wide_encoding(bytes).is_none()
}

fn wide_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .filter(|&encoding| encoding != UTF_8)
}

impl From<io::Error> for NoText {
    fn from(error: io::Error) -> NoText {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => NoText::Missing,
            _ => NoText::Unreadable(error),
        }
    }
}

/// Reads on from the file's name.
impl fmt::Display for NoText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoText::Missing => write!(f, "does not exist"),
            NoText::NotAFile => write!(f, "is not a regular file"),
            NoText::Binary => write!(f, "is a binary file"),
            NoText::TooLarge => write!(f, "is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
            NoText::Unreadable(error) => write!(f, "cannot be read: {error}"),
        }
    }
}
