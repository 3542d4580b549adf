//! The buffer or the file that a request from Neovim is about.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use bstr::ByteSlice;

use super::context::Context;
use crate::model::{RelPath, Text};
use crate::workspace::{Buffer, Layout};

#[derive(Clone, Default)]
pub struct Editor {
    /// Absolute. It may be a folder, and a new buffer has none.
    pub name: Option<PathBuf>,
    /// Without one, the request is about the file on disk.
    pub buffer: Option<Buffer>,
    /// How the text on display would be saved. That text is the copy, if there is one.
    pub layout: Option<Layout>,
    /// Neovim's 'commentstring', for a marker in a language that is not known.
    pub commentstring: Option<String>,
}

/// A file's text in some revision, as another plugin displays it.
#[derive(Clone)]
pub struct FileCopy {
    /// The file's name in that revision.
    pub path: RelPath,
    pub text: Text,
}

impl Context {
    /// The file that the user is in.
    pub fn file(&self) -> Result<RelPath> {
        let name = self.editor.as_ref().and_then(|it| it.name.as_ref());
        let name = name.context("this buffer has no file; save it first")?;
        self.workspace.file(name)
    }

    /// The file that a request names, else the one that the user is in.
    pub fn file_or(&self, named: Option<RelPath>) -> Result<RelPath> {
        named.map_or_else(|| self.file(), Ok)
    }

    pub fn buffer(&self) -> Option<&Buffer> {
        self.editor.as_ref()?.buffer.as_ref()
    }

    pub fn commentstring(&self) -> Option<String> {
        self.editor.as_ref()?.commentstring.clone()
    }

    /// Lines on display as their file has them, since Neovim holds them in UTF-8.
    pub fn in_file_encoding(&self, lines: &[u8]) -> Vec<u8> {
        // Where line ends are mixed, Neovim leaves the carriage returns in the lines.
        let lines = lines.strip_suffix(b"\r").unwrap_or(lines);
        let lines = lines.replace("\r\n", "\n");
        match self.editor.as_ref().and_then(|it| it.layout.as_ref()) {
            Some(layout) => layout.encode(&lines).into_owned(),
            None => lines,
        }
    }

    pub(super) fn prefer_displayed_buffer(&mut self) {
        // The buffers are those of the work tree that the request was made in.
        if !self.workspace.is_reached_from_another()
            && let (Ok(path), Some(buffer)) = (self.file(), self.buffer().cloned())
        {
            self.workspace.add_displayed(path, buffer);
        }
    }
}
