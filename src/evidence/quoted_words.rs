//! A quick test of whether a comment's lines can be on a hunk at all. Following each comment into
//! every other comment's text would take the square of their number.

use std::ops::Range;

use bstr::ByteSlice;

use super::substance;
use crate::compare::Hunk;

/// The words of the lines that a comment is on. Lines that are unchanged still have all of them.
pub struct QuotedWords {
    words: Vec<Vec<u8>>,
    /// The most rows that those lines can take up, however they are wrapped.
    max_height: usize,
}

impl QuotedWords {
    pub fn new(text: &[u8], rows: Range<usize>) -> QuotedWords {
        let mut words = Vec::new();
        let mut max_height = rows.len();
        for line in text.lines().skip(rows.start).take(rows.len()) {
            words.extend(substance::words(line).map(<[u8]>::to_vec));
            max_height +=
                line.fields().count() + line.iter().filter(|it| it.is_ascii_punctuation()).count();
        }
        QuotedWords { words, max_height }
    }

    /// Whether all the words are near any one of `hunks`, whose old side has the lines `old`.
    pub fn may_be_on(&self, old: &[&[u8]], hunks: &[&Hunk]) -> bool {
        hunks.iter().any(|hunk| {
            let end = old.len().min(hunk.old.end + self.max_height);
            let near = &old[hunk.old.start.saturating_sub(self.max_height)..end];
            let is_near = |word: &Vec<u8>| near.iter().any(|line| line.contains_str(word));
            self.words.iter().all(is_near)
        })
    }
}
