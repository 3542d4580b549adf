//! Unsaved buffers, which win over the files on disk.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::ByteSlice;
use serde::Deserialize;

use super::{NoText, Workspace};
use crate::model::RelPath;

pub type Text = Arc<Vec<u8>>;

#[derive(Clone, Default)]
pub struct Buffer {
    /// Each line ends with `\n`, whatever the layout.
    pub text: Text,
    pub filetype: Option<String>,
    pub layout: Layout,
}

/// How the editor would write a buffer's lines.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Layout {
    pub bom: bool,
    pub crlf: bool,
    pub last_line_end: bool,
}

impl Buffer {
    pub(super) fn as_saved(&self) -> Vec<u8> {
        let Layout {
            bom,
            crlf,
            last_line_end,
        } = self.layout;
        let text = self
            .text
            .strip_suffix(b"\n")
            .filter(|_| !last_line_end)
            .unwrap_or(&self.text);
        let bom = if bom { "\u{feff}" } else { "" };
        [
            bom.as_bytes(),
            &text.replace("\n", if crlf { "\r\n" } else { "\n" }),
        ]
        .concat()
    }
}

impl Workspace {
    pub fn add_unsaved(&mut self, path: RelPath, buffer: Buffer) {
        self.unsaved.insert(path, buffer);
    }

    pub fn unsaved(&self) -> &BTreeMap<RelPath, Buffer> {
        &self.unsaved
    }

    /// A file's text as it counts now: its unsaved buffer's, else the disk's.
    pub fn text(&self, path: &RelPath) -> Result<Text, NoText> {
        self.unsaved.get(path).map_or_else(
            || self.read(path).map(Arc::new),
            |buffer| Ok(buffer.text.clone()),
        )
    }
}
