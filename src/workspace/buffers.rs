//! Unsaved buffers, which win over the files on disk.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::Deserialize;

use super::Workspace;
use crate::model::{Lines, NoText, RelPath, Text, as_text, encoding_named};

#[derive(Clone, Default)]
pub struct Buffer {
    /// In UTF-8, and each line ends with `\n`, whatever the layout.
    pub text: Text,
    pub filetype: Option<String>,
    pub layout: Layout,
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

        // The library decodes UTF-16, but does not encode it.
        let unit_to_bytes = match layout.encoding() {
            encoding if encoding == UTF_16LE => u16::to_le_bytes,
            encoding if encoding == UTF_16BE => u16::to_be_bytes,
            _ => return layout.encode(&text).into_owned(),
        };
        let text = text.to_str_lossy();
        text.encode_utf16().flat_map(unit_to_bytes).collect()
    }
}

impl Layout {
    /// Lines of the buffer as they are in its file's text, where only UTF-16 is decoded.
    pub fn encode<'a>(&self, lines: &'a [u8]) -> Cow<'a, [u8]> {
        match lines.to_str() {
            Ok(lines) => self.encoding().encode(lines).0,
            Err(_) => lines.into(),
        }
    }

    fn encoding(&self) -> &'static Encoding {
        match self.encoding.as_deref() {
            // Without a suffix, Neovim means big-endian.
            Some("utf-16" | "ucs-2") => UTF_16BE,
            Some("ucs-2le") => UTF_16LE,
            name => name.and_then(encoding_named).unwrap_or(UTF_8),
        }
    }
}

impl Workspace {
    pub fn add_unsaved(&mut self, path: RelPath, buffer: Buffer) {
        self.unsaved.insert(path, buffer);
    }

    /// Lets an unmodified buffer win too, if the file was written after the buffer was loaded.
    pub fn add_displayed(&mut self, path: RelPath, buffer: Buffer) {
        let displayed = buffer.layout.encode(&buffer.text);
        let is_current = match self.read(&path) {
            // An empty file is displayed as one empty line.
            Ok(on_disk) if on_disk.is_empty() => *displayed == *b"\n",
            Ok(on_disk) => Lines::new(&on_disk).as_slice() == Lines::new(&displayed).as_slice(),
            // The buffer of a deleted or binary file stands for that file, not for its own lines.
            Err(_) => true,
        };
        if !is_current {
            self.add_unsaved(path, buffer);
        }
    }

    pub fn unsaved(&self) -> &BTreeMap<RelPath, Buffer> {
        &self.unsaved
    }

    /// A file's text as it counts now: its unsaved buffer's, else the disk's.
    pub fn text(&self, path: &RelPath) -> Result<Text, NoText> {
        match self.unsaved.get(path) {
            Some(buffer) => as_text(buffer.as_saved().into()),
            None => self.read(path),
        }
    }
}
