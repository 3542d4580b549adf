//! The small moves that hooks are made of.

use bstr::ByteSlice;

use super::{Lexer, leading};

impl<'a> Lexer<'a> {
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub(super) fn behind(&self) -> &'a [u8] {
        &self.text[self.floor..self.at]
    }

    pub(super) fn peek(&self, offset: usize) -> Option<u8> {
        self.text.get(self.at + offset).copied()
    }

    pub fn sees(&self, expected: impl AsRef<[u8]>) -> bool {
        let (expected, rest) = (expected.as_ref(), self.rest());
        // Delimiters are a few bytes, too short to repay a call to `memcmp`.
        expected.len() <= rest.len() && expected.iter().zip(rest).all(|(a, b)| a == b)
    }

    pub(super) fn eat(&mut self, expected: impl AsRef<[u8]>) -> bool {
        let is_there = self.sees(&expected);
        self.at += if is_there { expected.as_ref().len() } else { 0 };
        is_there
    }

    pub(super) fn eat_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let run = leading(self.rest(), wanted);
        self.at += run.len();
        run
    }

    /// Moves past the next `needle`, or to the end if there is none.
    pub(super) fn skip_past(&mut self, needle: impl AsRef<[u8]>) -> bool {
        let found = self.find(self.at, &needle);
        self.at = found.map_or(self.text.len(), |at| at + needle.as_ref().len());
        found.is_some()
    }

    pub(super) fn advance(&mut self, len: usize) {
        self.at = (self.at + len).min(self.text.len());
    }

    pub(super) fn find(&self, from: usize, needle: impl AsRef<[u8]>) -> Option<usize> {
        self.text[from..].find(needle).map(|offset| from + offset)
    }

    /// The end of the line that `from` is on, before any `\r\n`.
    pub(super) fn line_end(&self, from: usize) -> usize {
        match memchr::memchr(b'\n', &self.text[from..]) {
            Some(len) => from + len - usize::from(self.text[from..from + len].ends_with(b"\r")),
            None => self.text.len(),
        }
    }

    pub(super) fn next_line(&self, from: usize) -> usize {
        memchr::memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |len| from + len + 1)
    }

    /// What comes before this point, less any white space and comments at its end.
    pub(super) fn code_behind(&self) -> &'a [u8] {
        let mut code = self.behind().trim_ascii_end();
        for comment in self.out.comments.iter().rev() {
            if comment.range.start < self.floor || comment.range.end < self.floor + code.len() {
                break;
            }
            code = self.text[self.floor..comment.range.start].trim_ascii_end();
        }
        code
    }
}
