//! What a file holds, in any revision.

use std::io;
use std::sync::Arc;

use super::{Codec, without_bom};

/// The bytes of a larger file are never held in memory.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A file's bytes, shared because several views read the same ones.
pub type Text = Arc<Vec<u8>>;

/// One file of one revision.
#[derive(Clone, Debug)]
pub struct Content {
    pub mode: Mode,
    /// A link holds its target, and a submodule or a folder its `FolderListing`.
    pub bytes: Result<Text, NoText>,
    /// Set where `bytes` is not at hand and yet was hashed, so that it can still be compared.
    pub known_hash: Option<ContentHash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    File,
    Executable,
    Link,
    Submodule,
    /// A folder that is one row, since version control does not list its files.
    Folder,
}

/// The BLAKE3 hash of some bytes, in hex. It is also their key in the store.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContentHash(pub String);

/// Why a path has no text to give. Each message reads on from the file's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoText {
    #[error("does not exist")]
    Missing,
    #[error("is not a regular file")]
    NotAFile,
    #[error("is a binary file")]
    Binary,
    #[error("is over the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("is missing from this partial clone")]
    NotFetched,
    #[error("is stored through the filter `{0}`, which is never run")]
    Filtered(String),
    #[error("was not kept in the snapshot")]
    NotKept,
}

impl Content {
    pub fn new(mode: Mode, bytes: impl Into<Text>) -> Content {
        Content {
            mode,
            bytes: Ok(bytes.into()),
            known_hash: None,
        }
    }

    /// A file that exists, but whose bytes are not at hand.
    pub fn unavailable(mode: Mode, why: NoText) -> Content {
        Content {
            mode,
            bytes: Err(why),
            known_hash: None,
        }
    }

    /// Keeps only the mode and the hash, which is all that `is_same` needs.
    pub fn without_bytes(self) -> Content {
        Content {
            known_hash: self.hash(),
            ..Content::unavailable(self.mode, NoText::NotKept)
        }
    }

    /// Its lines, if it is a text file.
    pub fn text(&self) -> Result<Text, NoText> {
        if !self.mode.is_file() {
            return Err(NoText::NotAFile);
        }
        as_text(self.bytes.clone()?)
    }

    pub fn hash(&self) -> Option<ContentHash> {
        match &self.bytes {
            Ok(bytes) => Some(ContentHash::of(bytes)),
            Err(_) => self.known_hash.clone(),
        }
    }

    /// The same bytes with another mode.
    pub fn in_mode(&self, mode: Mode) -> Content {
        Content {
            mode,
            ..self.clone()
        }
    }

    /// Contents that cannot be compared count as different, so that a change is never hidden.
    pub fn is_same(&self, other: &Content) -> bool {
        let has_same_bytes = match (&self.bytes, &other.bytes) {
            (Ok(ours), Ok(theirs)) => ours == theirs,
            _ => self.hash().is_some_and(|hash| Some(hash) == other.hash()),
        };
        self.mode == other.mode && has_same_bytes
    }
}

impl Mode {
    pub fn is_file(self) -> bool {
        matches!(self, Mode::File | Mode::Executable)
    }
}

impl ContentHash {
    pub fn of(bytes: &[u8]) -> ContentHash {
        ContentHash(blake3::hash(bytes).to_string())
    }
}

impl From<io::Error> for NoText {
    fn from(error: io::Error) -> NoText {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => NoText::Missing,
            _ => NoText::Unreadable(error.to_string()),
        }
    }
}

/// Bytes as a text of lines. Only UTF-16 and UTF-32 are converted, so that columns and edits stay
/// exact.
pub fn as_text(bytes: Text) -> Result<Text, NoText> {
    if is_binary(&bytes) {
        return Err(NoText::Binary);
    }
    Ok(match Codec::of_bom(&bytes) {
        Some(codec) => without_bom(codec.decode(&bytes).0.as_bytes())
            .to_vec()
            .into(),
        None => bytes,
    })
}

/// Git's rule: a NUL near the start.
pub fn is_binary(bytes: &[u8]) -> bool {
    const BYTES_CHECKED: usize = 8000;
    let start = &bytes[..bytes.len().min(BYTES_CHECKED)];
    memchr::memchr(0, start).is_some() && Codec::of_bom(bytes).is_none()
}
