//! A lexed text, and the arithmetic of its lines.

use std::ops::Range;

use bstr::ByteSlice;

use super::Language;
use super::lexer::{self, Lexed};
use crate::model::Line;

const TAB_WIDTH: usize = 8;

pub struct SourceText<'a> {
    pub text: &'a [u8],
    pub language: &'static Language,
    pub lexed: Lexed,
    /// The first row starts after any byte order mark. A last newline is followed by an empty row.
    row_starts: Vec<usize>,
}

impl<'a> SourceText<'a> {
    pub fn new(text: &'a [u8], language: &'static Language) -> SourceText<'a> {
        let mut row_starts = vec![lexer::bom_len(text)];
        row_starts.extend(memchr::memchr_iter(b'\n', text).map(|newline| newline + 1));
        SourceText {
            text,
            language,
            lexed: lexer::lex(text, language),
            row_starts,
        }
    }

    /// As an editor counts them: an empty text has one line, and a last newline starts none.
    pub fn line_count(&self) -> usize {
        self.row_starts.len() - usize::from(self.text.ends_with(b"\n"))
    }

    pub fn row(&self, at: usize) -> usize {
        self.row_starts
            .partition_point(|&start| start <= at)
            .saturating_sub(1)
    }

    pub fn line(&self, at: usize) -> Line {
        Line::from_row(self.row(at))
    }

    /// The end of the text, for a row past the last.
    pub fn row_start(&self, row: usize) -> usize {
        self.row_starts.get(row).copied().unwrap_or(self.text.len())
    }

    /// The bytes of a row, less its line ending.
    pub fn row_range(&self, row: usize) -> Range<usize> {
        let start = self.row_start(row);
        let whole = &self.text[start..self.row_start(row + 1)];
        let bare = whole
            .strip_suffix(b"\n")
            .map_or(whole, |rest| rest.strip_suffix(b"\r").unwrap_or(rest));
        start..start + bare.len()
    }

    /// What is on the same row before `at`.
    pub fn before(&self, at: usize) -> &'a [u8] {
        &self.text[self.row_start(self.row(at))..at]
    }

    /// The column of `at` on a screen.
    pub fn width_before(&self, at: usize) -> usize {
        self.before(at).chars().fold(0, |width, char| match char {
            '\t' => (width / TAB_WIDTH + 1) * TAB_WIDTH,
            _ => width + unicode_width::UnicodeWidthChar::width(char).unwrap_or(0),
        })
    }

    /// Whether only the margin comes before `at` on its row.
    pub fn begins_row(&self, at: usize) -> bool {
        self.before(at)
            .iter()
            .rev()
            .all(|&byte| self.is_margin(byte))
    }

    /// Whether only blanks come after `at` on its row.
    pub fn ends_row(&self, at: usize) -> bool {
        self.text[at..]
            .iter()
            .take_while(|&&byte| byte != b'\n')
            .all(u8::is_ascii_whitespace)
    }

    /// Indentation, which in Markdown takes in the signs of a block quote.
    pub fn is_margin(&self, byte: u8) -> bool {
        lexer::is_blank(byte) || (byte == b'>' && self.language.is_markdown())
    }

    /// `range` without the white space at either end.
    pub fn trim(&self, range: Range<usize>) -> Range<usize> {
        let bytes = self.text[range.clone()].trim_end();
        let end = range.start + bytes.len();
        end - bytes.trim_start().len()..end
    }
}
