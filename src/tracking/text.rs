//! Bytes as lines and tokens, in any language and any encoding that extends ASCII.

use std::hash::BuildHasher;
use std::ops::Range;

use bstr::ByteSlice;
use rustc_hash::FxBuildHasher;

use crate::model::without_bom;

/// The lines of a text that are not blank.
///
/// Throughout this module a *line* is an index into these, and a *row* is a 0-based place in the
/// whole text.
pub struct TrackedText<'a> {
    pub lines: Vec<&'a [u8]>,
    pub keys: Vec<Key>,
    pub rows: Vec<usize>,
    /// The number of rows. An empty text has one, as in an editor.
    pub height: usize,
}

/// A hash of a line less its whitespace.
pub type Key = u64;

impl<'a> TrackedText<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut text = TrackedText::with_capacity(memchr::memchr_iter(b'\n', bytes).count() + 1);
        let mut scratch = Vec::new();
        for line in lines(bytes) {
            let visible = squeeze(line.trim_ascii(), &mut scratch);
            if !visible.is_empty() {
                text.push(line, FxBuildHasher.hash_one(visible), text.height);
            }
            text.height += 1;
        }
        text.height = text.height.max(1);
        text
    }

    /// The same text with all but these lines blanked.
    pub fn only(&self, lines: impl Iterator<Item = usize>) -> Self {
        let mut text = TrackedText {
            height: self.height,
            ..TrackedText::with_capacity(0)
        };
        for line in lines {
            text.push(self.lines[line], self.keys[line], self.rows[line]);
        }
        text
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn lines_in(&self, rows: &Range<usize>) -> Range<usize> {
        let line = |row| self.rows.partition_point(|&other| other < row);
        line(rows.start)..line(rows.end)
    }

    /// The blank rows directly above a line, or at the end of the text for the line past the last.
    pub fn blanks_above(&self, line: usize) -> Range<usize> {
        let start = line.checked_sub(1).map_or(0, |above| self.rows[above] + 1);
        let end = self.rows.get(line).copied().unwrap_or(self.height);
        start..end
    }

    /// Whether there is a line here and one above it, with no blank between them.
    pub fn follows_directly(&self, line: usize) -> bool {
        0 < line && line < self.len() && self.rows[line - 1] + 1 == self.rows[line]
    }

    fn with_capacity(lines: usize) -> Self {
        TrackedText {
            lines: Vec::with_capacity(lines),
            keys: Vec::with_capacity(lines),
            rows: Vec::with_capacity(lines),
            height: 0,
        }
    }

    fn push(&mut self, line: &'a [u8], key: Key, row: usize) {
        self.lines.push(line);
        self.keys.push(key);
        self.rows.push(row);
    }
}

/// Every row, without its end or a byte order mark.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    without_bom(text).lines()
}

/// The visible bytes of a line. Tracking spends most of its time here, so the loop has no branch to
/// mispredict.
fn squeeze<'s>(line: &[u8], scratch: &'s mut Vec<u8>) -> &'s [u8] {
    scratch.resize(scratch.len().max(line.len()), 0);
    let out = scratch.as_mut_slice();
    let mut len = 0;
    for &byte in line {
        out[len] = byte;
        len += usize::from(is_visible(byte));
    }
    &out[..len]
}

pub fn is_visible(byte: u8) -> bool {
    byte > b' '
}

/// Words, and every other visible character alone. A CJK character is a token, as nothing marks
/// where its word ends.
pub fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(|&byte| is_visible(byte))?..];
        let len = match rest[0] {
            WIDE.. => {
                1 + rest[1..]
                    .iter()
                    .take_while(|byte| matches!(byte, 0x80..0xC0))
                    .count()
            }
            byte if in_word(byte) => rest.iter().take_while(|&&byte| in_word(byte)).count(),
            _ => 1,
        };
        rest.split_off(..len)
    })
}

/// The first UTF-8 lead byte past the alphabets that put spaces between words.
const WIDE: u8 = 0xE2;

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | 0x80..WIDE)
}

/// Whether a token is one that needs a space to part it from the next.
pub fn is_spaced(token: &[u8]) -> bool {
    in_word(token[0])
}

pub fn is_word(token: &[u8]) -> bool {
    is_spaced(token) || token[0] > WIDE
}

/// Words that say little in any file, even one too short to show that they are common.
#[rustfmt::skip]
pub fn is_stock(word: &[u8]) -> bool {
    matches!(
        word,
        b"if" | b"then" | b"else" | b"for" | b"while" | b"do" | b"end"
            | b"break" | b"continue" | b"return" | b"pass"
            | b"try" | b"catch" | b"except" | b"finally" | b"throw" | b"raise"
            | b"err" | b"Err" | b"Ok" | b"Some" | b"nil" | b"null" | b"NULL" | b"None"
            | b"true" | b"false" | b"True" | b"False" | b"0" | b"1"
            | b"let" | b"var" | b"const" | b"local" | b"new" | b"self" | b"this" | b"int" | b"void"
            | b"fn" | b"def" | b"func" | b"function" | b"use" | b"import"
            | b"pub" | b"public" | b"protected" | b"private" | b"static" | b"final"
    )
}

/// The words that set a line apart: none in `}` or `return nil`.
pub fn names(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(line).filter(|token| is_word(token) && !is_stock(token))
}

/// The text of a comment or quotation line, after its `//`, `#` or `>`. `None` for any other line,
/// and for one with no text.
pub fn commented(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii();
    let (mark, rest) = line.split_at(line.iter().position(|byte| !b"/*#->!;".contains(byte))?);
    let spaced = matches!(
        mark,
        b"*" | b"#" | b"--" | b"---" | b">" | b";;" | b"/*" | b"/**"
    ) && !is_visible(rest[0]);
    (spaced || mark.starts_with(b"//")).then(|| rest.trim_ascii_start())
}

pub fn starts_with_closer(line: &[u8]) -> bool {
    matches!(
        line.trim_ascii_start().first(),
        Some(b')' | b']' | b'}' | b'>')
    )
}
