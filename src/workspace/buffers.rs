//! Unsaved buffers, which win over the files on disk.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bstr::ByteSlice;
use encoding_rs::mem::decode_latin1;
use serde::Deserialize;

use super::Workspace;
use crate::model::{Charset, Codec, Lines, NoText, RelPath, Text, is_surely_utf8};

#[derive(Clone, Default)]
pub struct Buffer {
    /// In UTF-8, and each line ends with `\n`, whatever the layout.
    pub text: Text,
    pub filetype: Option<String>,
    pub layout: Layout,
    /// Neovim's 'nomodifiable'.
    pub is_locked: bool,
}

/// How the editor would write a buffer's lines.
#[derive(Clone, Default, Deserialize)]
pub struct Layout {
    pub bom: bool,
    pub crlf: bool,
    pub last_line_end: bool,
    /// Neovim's 'fileencoding'.
    pub encoding: Option<String>,
}

impl Buffer {
    /// The bytes that saving it would write.
    pub(super) fn as_saved(&self) -> Vec<u8> {
        let layout = &self.layout;
        let mut lines = self.text.as_slice();
        if !layout.last_line_end {
            lines = lines.strip_suffix(b"\n").unwrap_or(lines);
        }
        let bom = if layout.bom { "\u{feff}" } else { "" };
        let line_end = if layout.crlf { "\r\n" } else { "\n" };
        let text = [bom.as_bytes(), &lines.replace("\n", line_end)].concat();

        match layout.codec() {
            codec if codec.is_wide() => codec.encode(&text.to_str_lossy()).0.into_owned(),
            _ => layout.encode(&text).into_owned(),
        }
    }

    /// Whether it has the lines of `file`. A setting may have changed its encoding since it was
    /// read, so the ways in which it may have been read count too.
    fn shows(&self, file: &[u8]) -> bool {
        let is_same = |a: &[u8], b: &[u8]| Lines::new(a).as_slice() == Lines::new(b).as_slice();
        is_same(file, &self.layout.encode(&self.text))
            || is_same(decode_latin1(file).as_bytes(), &self.text)
            || is_same(file, &self.text)
    }
}

impl Layout {
    /// Lines of the buffer as they are in its file's text, as [`Workspace::read`] gives it.
    pub fn encode<'a>(&self, lines: &'a [u8]) -> Cow<'a, [u8]> {
        self.try_encode(lines).0
    }

    /// The reverse of [`Layout::encode`]. Bytes that are not in the encoding stay as they are.
    pub fn decode<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        let decoded = self.line_codec().decode_exactly(line);
        decoded.map_or(line.into(), |text| text.into_owned().into_bytes().into())
    }

    pub fn charset(&self) -> Charset {
        self.encoding.clone().into()
    }

    /// Whether the file's encoding has every character of `lines`.
    pub fn can_hold(&self, lines: &[u8]) -> bool {
        !self.try_encode(lines).1
    }

    /// The bytes, and whether any character is missing from them.
    fn try_encode<'a>(&self, lines: &'a [u8]) -> (Cow<'a, [u8]>, bool) {
        let Ok(text) = lines.to_str() else {
            return (lines.into(), false);
        };
        self.line_codec().encode(text)
    }

    fn line_codec(&self) -> Codec {
        match self.codec() {
            codec if codec.is_wide() => Codec::UTF_8,
            codec => codec,
        }
    }

    fn codec(&self) -> Codec {
        let named = self.encoding.as_deref().and_then(Codec::named);
        named.unwrap_or(Codec::UTF_8)
    }
}

impl Workspace {
    pub fn add_unsaved(&mut self, path: RelPath, buffer: Buffer) {
        self.unsaved.insert(path, buffer);
    }

    /// Lets an unmodified buffer win too, if the file was written after the buffer was loaded.
    pub fn add_displayed(&mut self, path: RelPath, buffer: Buffer) {
        let is_current = match self.read(&path) {
            // An empty file is displayed as one empty line.
            Ok(on_disk) if on_disk.is_empty() => *buffer.text == *b"\n",
            Ok(on_disk) => buffer.shows(&on_disk),
            // The buffer of a deleted or binary file stands for that file, not for its own lines.
            Err(_) => true,
        };
        if !is_current {
            self.add_unsaved(path, buffer);
        }
    }

    /// Notes the encoding in which Neovim has read a file.
    pub fn declare_charset(&mut self, path: RelPath, charset: Charset) {
        self.charsets.insert(path, charset);
    }

    /// The encoding that Neovim or git declares for a file, if its `text` is not UTF-8.
    pub fn charset(&self, path: &RelPath, text: &[u8]) -> Charset {
        if is_surely_utf8(text) {
            return Charset::UNDECLARED;
        }
        let in_editor = self.charsets.get(path).copied().unwrap_or_default();
        let in_git = Charset::new(self.codec_in_git(path));
        // Neovim takes any file that it cannot read for Latin-1, so git knows better then.
        match in_editor == Charset::LATIN_1 {
            true => in_git.or(in_editor),
            false => in_editor.or(in_git),
        }
    }

    /// Whether changing a buffer to `edited` would put bytes in its file that git reads otherwise.
    /// Neovim does not ask git for a file's encoding.
    pub fn would_garble(&self, path: &RelPath, buffer: &Buffer, edited: &[u8]) -> bool {
        let mut old_bytes = buffer.text.iter();
        let is_plain = |byte: &u8| byte.is_ascii() || old_bytes.any(|old| old == byte);
        if !buffer.text.contains(&0) && edited.iter().all(is_plain) {
            return false;
        }
        self.codec_in_git(path).is_some_and(|declared| {
            declared.is_wide() != buffer.layout.codec().is_wide()
                || Charset::new(Some(declared)) != buffer.layout.charset()
        })
    }

    pub fn unsaved(&self) -> &BTreeMap<RelPath, Buffer> {
        &self.unsaved
    }

    /// A file's text as it counts now: its unsaved buffer's, else the disk's.
    pub fn text(&self, path: &RelPath) -> Result<Text, NoText> {
        match self.unsaved.get(path) {
            Some(buffer) => self.text_of(path, buffer.as_saved()),
            None => self.read(path),
        }
    }
}
