//! A fast search that spares most texts the lexer. It may let through one with no marker, and never
//! keeps back one that has any.

use std::sync::LazyLock;

use bstr::ByteSlice;
use memchr::memmem::Finder;

use super::Language;
use super::marker::KEYWORD;

/// The ways to open a comment that end in a letter.
const WORDS_THAT_OPEN: [&str; 3] = ["rem", "dnl", "=begin"];

/// A separator is looked for no further than this. A longer line is let through.
const LONGEST_HEAD: usize = 256;

/// Whether any `REVIEW` in `text` could start a head. `text` may be any part of a file.
pub fn may_hold_markers(text: &[u8]) -> bool {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(KEYWORD));
    let may_be_head =
        |at| may_end_in_leader(&text[..at]) && may_finish_head(&text[at + KEYWORD.len()..]);
    FINDER.find_iter(text).any(may_be_head)
}

/// The same for a whole file, whose language is known.
pub fn may_hold_markers_of(language: &Language, text: &[u8]) -> bool {
    // Markdown is slow to parse, often mentions the word, and seldom has a comment.
    let has_no_comment = || language.name() == "markdown" && !text.contains_str("<!--");
    may_hold_markers(text) && !has_no_comment()
}

/// False for `PREVIEW` and `CODE REVIEW`, since a head is the first thing in a comment's line.
fn may_end_in_leader(before: &[u8]) -> bool {
    let before = before.trim_end_with(|char| char == ' ' || char == '\t');
    let ends_in = |word: &str| {
        let end = &before[before.len().saturating_sub(word.len())..];
        // The text may begin in the middle of the word.
        end.eq_ignore_ascii_case(&word.as_bytes()[word.len() - end.len()..])
    };
    let ends_in_word = before
        .last()
        .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    !ends_in_word || WORDS_THAT_OPEN.into_iter().any(ends_in)
}

/// False for `REVIEW_URL`, `"REVIEW"` and `REVIEW THE PLAN`, which have no separator.
fn may_finish_head(after: &[u8]) -> bool {
    let goes_on = |byte: &u8| byte.is_ascii_whitespace() || b":([".contains(byte);
    if !after.first().is_none_or(goes_on) {
        return false;
    }
    let near = &after[..after.len().min(LONGEST_HEAD)];
    let Some(line_end) = near.find_byte(b'\n') else {
        return true;
    };
    let line = &near[..line_end];
    // A long dash may be in any encoding.
    line.find_byteset(":(-").is_some() || !line.is_ascii()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_of_the_word_is_kept_back() {
        for text in [
            "PREVIEW: x\n",
            "CODE_REVIEW: x\n",
            "Status: NEEDS REVIEW: soon\n",
            "{\"state\": \"REVIEW\", \"a\": 1}\n",
            "## REVIEW THE PLAN\n- first\n",
            "// REVIEW_URL: x\n",
        ] {
            assert!(!may_hold_markers(text.as_bytes()), "{text}");
        }
    }

    #[test]
    fn a_head_is_let_through_wherever_the_text_was_cut() {
        for text in [
            "x // REVIEW: y\n",
            "@REM      REVIEW(@ada) y\n",
            "=begin REVIEW later – y\n",
            "#\u{a0}REVIEW [tag] - y\n",
        ] {
            let keyword = text.find(KEYWORD).unwrap();
            for start in 0..=keyword {
                for end in keyword + KEYWORD.len()..=text.len() {
                    assert!(may_hold_markers(&text.as_bytes()[start..end]), "{text}");
                }
            }
        }
    }
}
