//! The attribute `above=3 "CSV export"`, for a marker that is not about just the line above it.
//!
//! A marker cannot go inside a table or a string, and it may be about a range. The attribute counts
//! lines upwards, and quotes the first words of the topmost, which find it again after an edit.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use bstr::ByteSlice;

use super::source::SourceText;
use crate::model::{Line, LineRange};

const MAX_WORDS: usize = 3;
const MAX_WORD_CHARS: usize = 16;

/// The quoted words are looked for up to this many lines from where the count leads.
const SEARCH_LINES: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct Above {
    /// 1 is the line directly above.
    nearest: usize,
    farthest: usize,
    first_words: String,
}

/// The rows above a marker, nearest first. Rows that hold only markers are not counted, so that
/// writing or removing one marker does not change which lines another is about.
pub fn counted_rows(
    nearest: Line,
    is_marker_row: impl Fn(usize) -> bool,
) -> impl Iterator<Item = usize> {
    let rows = (0..=nearest.row()).rev();
    rows.filter(move |&row| !is_marker_row(row))
}

impl Above {
    /// For a marker about `lines`. `None` if it needs no attribute.
    pub fn of(
        source: &SourceText,
        counted_rows: impl Iterator<Item = usize>,
        lines: LineRange,
    ) -> Option<Above> {
        let rows: Vec<_> = counted_rows
            .take_while(|&row| row >= lines.start().row())
            .collect();
        let nearest = rows.iter().position(|row| lines.rows().contains(row))? + 1;
        (rows.len() > 1).then(|| Above {
            nearest,
            farthest: rows.len(),
            first_words: first_words(source, rows[rows.len() - 1]),
        })
    }

    /// The lines that it names, and whether they are sure: they are not if the quoted words are
    /// gone. `None` if the file has no lines there.
    pub fn lines(
        &self,
        source: &SourceText,
        counted_rows: impl Iterator<Item = usize>,
    ) -> Option<(LineRange, bool)> {
        let reach = self.farthest.saturating_add(SEARCH_LINES);
        let rows: Vec<_> = counted_rows.take(reach).collect();
        let words_in_common = |count: usize| {
            let words = first_words(source, rows[count - 1]);
            let pairs = self.first_words.split_whitespace().zip(words.split(' '));
            pairs.take_while(|(quoted, found)| quoted == found).count()
        };
        let searched = self.farthest.saturating_sub(SEARCH_LINES).max(1)..=rows.len();
        let found = searched
            .filter(|&count| words_in_common(count) > 0)
            .min_by_key(|&count| {
                (
                    Reverse(words_in_common(count)),
                    count.abs_diff(self.farthest),
                )
            });
        let is_sure = found.is_some() || self.first_words.is_empty();
        let farthest = found.unwrap_or(self.farthest).min(rows.len());

        let length = self.farthest - self.nearest;
        let nearest = match self.nearest {
            // A range that reaches the marker grows and shrinks with the lines between.
            1 => 1,
            _ => farthest.saturating_sub(length).max(1),
        };
        let line = |count: usize| Some(Line::from_row(*rows.get(count.checked_sub(1)?)?));
        Some((LineRange::new(line(farthest)?, line(nearest)?), is_sure))
    }
}

/// The first words of a row. Punctuation is left out, so they never need escaping in a comment.
fn first_words(source: &SourceText, row: usize) -> String {
    let line = source.text[source.row_range(row)].to_str_lossy();
    let words = line
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .take(MAX_WORDS)
        .map(|word| String::from_iter(word.chars().take(MAX_WORD_CHARS)));
    Vec::from_iter(words).join(" ")
}

/// What follows `above=`.
impl FromStr for Above {
    type Err = anyhow::Error;

    fn from_str(value: &str) -> anyhow::Result<Above> {
        let (counts, words) = value.split_once('"').unwrap_or((value, ""));
        let counts: LineRange = counts.trim().parse()?;
        Ok(Above {
            nearest: counts.rows().start + 1,
            farthest: counts.rows().end,
            first_words: words.trim_end_matches('"').to_owned(),
        })
    }
}

/// The whole attribute.
impl fmt::Display for Above {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "above={}", self.nearest)?;
        if self.farthest > self.nearest {
            write!(f, "-{}", self.farthest)?;
        }
        if !self.first_words.is_empty() {
            write!(f, " \"{}\"", self.first_words)?;
        }
        Ok(())
    }
}
