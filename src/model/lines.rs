//! Reading a text line by line.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::{Charset, LineRange, without_bom};

/// A text's lines as an editor shows them: without their line ends or a byte order mark.
pub struct Lines<'a> {
    lines: Vec<&'a [u8]>,
    charset: Charset,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Lines::in_charset(text, Charset::UNDECLARED)
    }

    pub fn in_charset(text: &'a [u8], charset: Charset) -> Self {
        let text = without_bom(text);
        Lines {
            lines: text.lines().collect(),
            charset: charset.of(text),
        }
    }

    /// Unlike `in_charset`, this keeps the charset even for a text that is valid UTF-8.
    pub fn set_charset(&mut self, charset: Charset) {
        self.charset = charset;
    }

    /// The exact bytes of each line.
    pub fn as_slice(&self) -> &[&'a [u8]] {
        &self.lines
    }

    /// At least 1, since an editor shows an empty file as one line.
    pub fn count(&self) -> usize {
        self.lines.len().max(1)
    }

    /// One line, readable whatever the text's encoding. It is empty past the end.
    pub fn decoded(&self, row: usize) -> Cow<'a, str> {
        let line = self.lines.get(row).copied().unwrap_or_default();
        self.charset.decode(line)
    }

    /// The lines of `range` that exist, decoded, and joined with `\n`.
    pub fn quote(&self, range: LineRange) -> String {
        let rows = range.rows().start..range.rows().end.min(self.lines.len());
        Vec::from_iter(rows.map(|row| self.decoded(row))).join("\n")
    }
}
