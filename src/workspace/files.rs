//! Reading and writing one file. A symbolic link is never followed, and a FIFO is never opened.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::Workspace;
use super::overwrite::Overwrite;
use crate::model::{
    Codec, Content, ContentHash, MAX_FILE_BYTES, Mode, NoText, RelPath, Text, as_text, is_binary,
};

/// A scan reads through a window of this size, which stays in the processor's cache.
pub(super) const WINDOW: usize = 64 << 10;
/// Windows overlap by this much, so that what is looked for is never cut in two.
const OVERLAP: usize = 16;

impl Workspace {
    /// A regular file's text on disk.
    pub fn read(&self, path: &RelPath) -> Result<Text, NoText> {
        if self.stand_in().is_some() {
            return self.content(path).ok_or(NoText::Missing)?.text();
        }
        let metadata = self.metadata(path)?;
        if !metadata.is_file() {
            return Err(NoText::NotAFile);
        }
        let on_disk = self.root.join(path);
        if metadata.len() <= MAX_FILE_BYTES {
            return self.text_of(path, fs::read(on_disk)?);
        }
        // A large text is reported as skipped and a binary file is not, so the two are told apart.
        let mut start = Vec::new();
        File::open(on_disk)?
            .take(WINDOW as u64)
            .read_to_end(&mut start)?;
        Err(if is_binary(&start) {
            NoText::Binary
        } else {
            NoText::TooLarge
        })
    }

    /// The text of a file that holds `bytes`.
    pub(super) fn text_of(&self, path: &RelPath, bytes: Vec<u8>) -> Result<Text, NoText> {
        match self.unmarked_wide_codec(path, &bytes) {
            Some(codec) => as_text(codec.decode(&bytes).0.as_bytes().to_vec().into()),
            None => as_text(bytes.into()),
        }
    }

    /// Without a byte order mark, only git can tell UTF-16 or UTF-32 from a binary file.
    fn unmarked_wide_codec(&self, path: &RelPath, bytes: &[u8]) -> Option<Codec> {
        let declared = may_be_wide(bytes).then(|| self.codec_in_git(path))?;
        declared.filter(|codec| codec.is_wide())
    }

    pub(super) fn codec_in_git(&self, path: &RelPath) -> Option<Codec> {
        self.vcs()?.codec(path).ok()?
    }

    /// What a file or a link holds now, byte for byte. An unsaved buffer wins over the disk.
    pub fn content(&self, path: &RelPath) -> Option<Content> {
        if let (Some(vcs), Some(commit)) = (self.vcs(), self.stand_in()) {
            return match vcs.contents(commit, &[path]) {
                Ok(mut contents) => contents.pop()?,
                Err(error) => {
                    let why = NoText::Unreadable(format!("{error:#}"));
                    Some(Content::unavailable(Mode::File, why))
                }
            };
        }
        let metadata = self.metadata(path).ok();
        let mode = metadata.as_ref().map_or(Mode::File, mode_of);
        if let Some(buffer) = self.unsaved.get(path) {
            return Some(Content::new(mode, buffer.as_saved()));
        }
        let metadata = metadata.filter(|metadata| !metadata.is_dir())?;
        match read_content(&self.root.join(path), &metadata) {
            Ok(content) => Some(content),
            Err(NoText::Missing) => None,
            Err(why) => Some(Content::unavailable(mode, why)),
        }
    }

    /// Replaces a file's text, if it still is `before`. Both are texts as `read` gives them.
    pub fn replace(&self, path: &RelPath, before: &[u8], after: &[u8]) -> Result<()> {
        let draft = self.draft_replacement(path, before, after)?;
        draft
            .finish()
            .with_context(|| format!("cannot write {path}"))
    }

    /// The half of `replace` that takes room on the disk, and that changes nothing yet.
    pub fn draft_replacement(
        &self,
        path: &RelPath,
        before: &[u8],
        after: &[u8],
    ) -> Result<Overwrite> {
        ensure!(
            self.stand_in().is_none(),
            "{path} is not edited, since its branch is not checked out"
        );
        let target = self.root.join(path);
        let metadata = self.metadata(path).ok().filter(Metadata::is_file);
        let metadata = metadata.with_context(|| {
            format!("{path} is gone, or lies behind a symbolic link, so it is not written")
        })?;
        let on_disk = fs::read(&target)?;
        let (codec, bom) = match Codec::of_bom(&on_disk) {
            Some(codec) => (Some(codec), "\u{feff}"),
            None => (self.unmarked_wide_codec(path, &on_disk), ""),
        };
        let as_on_disk = |text: &[u8]| match codec {
            Some(codec) => {
                let text = format!("{bom}{}", text.to_str_lossy());
                codec.encode(&text).0.into_owned()
            }
            None => text.to_vec(),
        };
        // Broken UTF-16 does not come back from decoding as it was, so it is refused here too.
        ensure!(
            as_on_disk(before) == on_disk,
            "{path} changed while it was being edited, or its encoding is broken; try again"
        );
        ensure!(!metadata.permissions().readonly(), "{path} is read-only");
        let drafts = self.vcs().map_or(self.root(), |vcs| vcs.shared_folder());
        let after = as_on_disk(after);
        Overwrite::draft(target, on_disk, after, drafts)
            .with_context(|| format!("cannot write {path}"))
    }

    pub fn is_utf16(&self, path: &RelPath) -> bool {
        let bytes = self.content(path).and_then(|content| content.bytes.ok());
        bytes.is_some_and(|bytes| matches!(Codec::of_bom(&bytes), Some(Codec::Utf16(_))))
    }

    /// Whether anything but a folder is at `path` on disk.
    pub fn has_file(&self, path: &RelPath) -> bool {
        self.size(path).is_some()
    }

    /// False for a link, since an editor would open its target, and for a submodule.
    pub fn can_open(&self, path: &RelPath) -> bool {
        !self.is_behind_link(path) && self.metadata(path).map_or(true, |it| it.is_file())
    }

    /// The size on disk of anything but a folder.
    pub fn size(&self, path: &RelPath) -> Option<u64> {
        if self.stand_in().is_some() {
            let content = self.content(path)?;
            return Some(content.bytes.map_or(0, |bytes| bytes.len() as u64));
        }
        let metadata = self.metadata(path).ok()?;
        (!metadata.is_dir()).then_some(metadata.len())
    }

    /// When a file was last written or renamed on disk. Unlike its time of modification, this is
    /// not kept by `mv`, `cp -p` or an archive.
    pub fn changed_at(&self, path: &RelPath) -> Option<SystemTime> {
        let metadata = self.metadata(path).ok()?;
        let (seconds, nanoseconds) = (metadata.ctime(), metadata.ctime_nsec());
        let since_epoch = Duration::new(seconds.try_into().ok()?, nanoseconds.try_into().ok()?);
        Some(SystemTime::UNIX_EPOCH + since_epoch)
    }

    /// When a file was last written or renamed, in a buffer or on disk.
    pub fn touched_at(&self, path: &RelPath) -> Option<SystemTime> {
        if self.unsaved.contains_key(path) || self.stand_in().is_some() {
            return Some(SystemTime::now());
        }
        self.changed_at(path)
    }

    fn is_behind_link(&self, path: &RelPath) -> bool {
        path.folders().any(|it| self.root.join(it).is_symlink())
    }

    /// A file behind a linked folder counts as missing, as it does for git, since the link could
    /// lead out of the workspace. An old name that still leads to its file counts as missing too,
    /// such as `Foo` for `foo` on a Mac.
    fn metadata(&self, path: &RelPath) -> Result<Metadata, NoText> {
        if self.is_behind_link(path) {
            return Err(NoText::Missing);
        }
        let metadata = fs::symlink_metadata(self.root.join(path))?;
        match self.other_spelling(path) {
            Some(_) => Err(NoText::Missing),
            None => Ok(metadata),
        }
    }
}

fn read_content(path: &Path, metadata: &Metadata) -> Result<Content, NoText> {
    let mode = mode_of(metadata);
    if mode == Mode::Link {
        let target = fs::read_link(path)?.into_os_string();
        return Ok(Content::new(mode, target.into_vec()));
    }
    if !metadata.is_file() {
        return Err(NoText::NotAFile);
    }
    if metadata.len() <= MAX_FILE_BYTES {
        return Ok(Content::new(mode, fs::read(path)?));
    }
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(Content {
        known_hash: Some(ContentHash(hasher.finalize().to_string())),
        ..Content::unavailable(mode, NoText::TooLarge)
    })
}

/// Whether a file starts with three characters of ASCII in UTF-16 or UTF-32. Git is asked about no
/// other, since that takes a process for each.
fn may_be_wide(bytes: &[u8]) -> bool {
    const SHAPES: [&str; 4] = ["a0a0a0", "0a0a0a", "a000a000a000", "000a000a000a"];
    let shape = String::from_iter(bytes.iter().take(12).map(|byte| match byte {
        0 => '0',
        b'\t' | b'\n' | b'\r' | b' '..=b'~' => 'a',
        _ => '?',
    }));
    SHAPES.iter().any(|it| shape.starts_with(it))
}

fn mode_of(metadata: &Metadata) -> Mode {
    const OWNER_MAY_RUN: u32 = 0o100;
    if metadata.is_symlink() {
        Mode::Link
    } else if metadata.mode() & OWNER_MAY_RUN != 0 {
        Mode::Executable
    } else {
        Mode::File
    }
}

/// Whether a regular file is worth a `read`: it is text, and some window of it is `wanted`.
pub(super) fn is_worth_reading(
    path: &Path,
    window: &mut [u8; WINDOW],
    wanted: impl Fn(&[u8]) -> bool,
) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut filled = file.read(window)?;
    if is_binary(&window[..filled]) {
        return Ok(may_be_wide(&window[..filled]));
    }
    // UTF-16 must be decoded before it can be searched, and a file over the limit is reported.
    let is_too_large = filled == WINDOW && file.metadata()?.len() > MAX_FILE_BYTES;
    if is_too_large || Codec::of_bom(&window[..filled]).is_some() {
        return Ok(true);
    }
    while !wanted(&window[..filled]) {
        // A regular file gives less than was asked for only at its end. Knowing that spares most
        // files a second read.
        if filled < WINDOW {
            return Ok(false);
        }
        window.copy_within(WINDOW - OVERLAP.., 0);
        filled = OVERLAP + file.read(&mut window[OVERLAP..])?;
    }
    Ok(true)
}
