//! The two texts of a changed file, with their syntax.

use std::ops::Range;

use bstr::ByteSlice;

use super::words::{self, Word};
use crate::compare::{FileDiff, Hunk};
use crate::model::{Charset, Lines, RelPath, Side};
use crate::syntax::{self, Parsed, Syntax, Unparsed};

pub struct Versions<'a> {
    pub diff: &'a FileDiff,
    pub old: Version<'a>,
    pub new: Version<'a>,
    is_parsed_in_part: bool,
}

pub struct Version<'a> {
    pub side: Side,
    /// Its name on this side.
    pub path: &'a RelPath,
    pub text: &'a [u8],
    pub lines: Lines<'a>,
    /// `None` for an empty text.
    parsed: Option<Parsed>,
    hunks: &'a [Hunk],
}

impl<'a> Versions<'a> {
    pub fn of(diff: &'a FileDiff) -> Versions<'a> {
        let old = (&diff.file.old_path, &diff.old_text[..]);
        let new = (&diff.file.path, &diff.new_text[..]);
        let mut parsed = syntax::parse_versions([old, new]);
        let is_invalid = |it: &Option<Parsed>| matches!(it, Some(Err(Unparsed::Invalid)));
        let mut is_parsed_in_part = false;
        if parsed.iter().all(is_invalid)
            && let Some(both) = syntax::parse_in_part([old, new])
        {
            parsed = both.map(|syntax| Some(Ok(syntax)));
            is_parsed_in_part = true;
        }
        let [old_parsed, new_parsed] = parsed;
        let version = |side, (path, text): (&'a RelPath, &'a [u8]), parsed| Version {
            side,
            path,
            text,
            lines: Lines::new(text),
            parsed,
            hunks: &diff.hunks,
        };
        Versions {
            diff,
            is_parsed_in_part,
            old: version(Side::Old, old, old_parsed),
            new: version(Side::New, new, new_parsed),
        }
    }

    /// The name that the diff lists the file by.
    pub fn path(&self) -> &'a RelPath {
        &self.diff.file.path
    }

    pub fn why_unparsed(&self) -> Option<Unparsed> {
        let in_part = self.is_parsed_in_part.then_some(Unparsed::InPart);
        self.new.failure().or(self.old.failure()).or(in_part)
    }

    /// Whether what one side has and the other lacks is really gone, or new. That holds for a
    /// file that was renamed out of its language, and not for one with a syntax error.
    pub fn are_comparable(&self) -> bool {
        let is_known =
            |it: &Version| matches!(it.failure(), None | Some(Unparsed::UnknownLanguage));
        is_known(&self.old) && is_known(&self.new) && self.diff.why_no_hunks().is_none()
    }
}

impl Version<'_> {
    pub fn syntax(&self) -> Option<&Syntax> {
        self.parsed.as_ref()?.as_deref().ok()
    }

    fn failure(&self) -> Option<Unparsed> {
        self.parsed.as_ref()?.as_ref().err().copied()
    }

    /// The rows that were deleted from this text, or added to it.
    pub fn changed_rows(&self) -> impl Iterator<Item = usize> {
        self.hunks.iter().flat_map(|hunk| self.rows_of(hunk))
    }

    /// The index of the hunk that deleted or added this row.
    pub fn hunk_at(&self, row: usize) -> Option<usize> {
        self.first_hunk_in(&(row..row + 1))
    }

    /// The index of the first hunk that has any of these rows, or is a gap between two of them.
    pub fn first_hunk_in(&self, rows: &Range<usize>) -> Option<usize> {
        let index = (self.hunks).partition_point(|hunk| self.rows_of(hunk).end <= rows.start);
        (self.rows_of(self.hunks.get(index)?).start < rows.end).then_some(index)
    }

    /// The code in `bytes`, without its layout and its comments.
    pub fn words(&self, bytes: Range<usize>) -> Vec<Word> {
        let syntax = self.syntax();
        syntax.map_or_else(Vec::new, |it| words::of_code(it, self.text, bytes))
    }

    /// The words of all its changed rows.
    pub fn changed_words(&self) -> Vec<Word> {
        let mut starts = vec![0];
        for line in self.text.lines_with_terminator() {
            starts.push(starts[starts.len() - 1] + line.len());
        }
        let rows = self.hunks.iter().map(|hunk| self.rows_of(hunk));
        rows.flat_map(|rows| self.words(starts[rows.start]..starts[rows.end]))
            .collect()
    }

    /// The text of `bytes`, with its later lines no more indented than they are from the first.
    pub fn quote(&self, bytes: Range<usize>) -> String {
        let before = &self.text[..bytes.start];
        let line = &before[before.rfind_byte(b'\n').map_or(0, |end| end + 1)..];
        let margin = &line[..line.len() - line.trim_ascii_start().len()];
        let lines = self.text[bytes].lines();
        let lines = lines.map(|line| line.strip_prefix(margin).unwrap_or(line));
        Charset::UNDECLARED.decode(&bstr::join("\n", lines)).into()
    }

    fn rows_of(&self, hunk: &Hunk) -> Range<usize> {
        match self.side {
            Side::Old => hunk.old.clone(),
            Side::New => hunk.new.clone(),
        }
    }
}
