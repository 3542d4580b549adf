//! Where a new line can go without changing what the file means, and how a comment is written
//! there.

use std::ops::Range;

use crate::markers::lexer::{Style, is_blank, leading};
use crate::markers::source::SourceText;

/// The rows that must stay together with `row`: a new line goes after the last, indented as the
/// first.
///
/// Strings, fences, comments and continued lines hold rows together, and so does each of `others`.
pub fn block(
    source: &SourceText,
    row: usize,
    others: impl Iterator<Item = Range<usize>>,
) -> Range<usize> {
    let mut ties = source.lexed.unbroken.clone();
    for comment in &source.lexed.comments {
        ties.push(comment.range.clone());
    }
    ties.extend(others);
    ties.sort_unstable_by_key(|tie| tie.start);
    let mut rows = row..row + 1;
    for tie in ties {
        let first = source.row(tie.start);
        let last = source.row(tie.end);
        if first < rows.end && last > first && last >= rows.start {
            rows = rows.start.min(first)..rows.end.max(last + 1);
        }
    }
    rows.start..rows.end.min(source.line_count())
}

/// How a comment is written on a new line below `row`, if one can be.
pub fn style_below(source: &SourceText, row: usize) -> Option<Style> {
    let at = source.row_range(row).end;
    let around = source
        .lexed
        .zones
        .iter()
        .filter(|zone| zone.range.start <= at && at < zone.range.end);
    match around.max_by_key(|zone| zone.range.start) {
        Some(innermost) => innermost.style,
        None => source.language.style(),
    }
}

/// The indentation for a new comment below these rows.
pub fn margin_below(source: &SourceText, rows: &Range<usize>) -> Vec<u8> {
    if !source.language.is_indented() {
        return margin(source, rows.start);
    }
    // If the comment were indented more than the outermost of the rows, it could become part of a
    // text or a comment above. If it were indented less than the next line, it would own that line.
    let margins = rows.clone().map(|row| margin(source, row));
    let own = margins.min_by_key(Vec::len).unwrap_or_default();
    let next = margin(source, rows.end);
    if next.len() > own.len() { next } else { own }
}

/// The indentation for a comment about `row`. An empty row has that of the next one with text.
pub fn margin(source: &SourceText, row: usize) -> Vec<u8> {
    if source.language.is_flush() {
        return Vec::new();
    }
    let mut lines = (row..source.line_count()).map(|row| &source.text[source.row_range(row)]);
    let mut rest = lines
        .find(|line| !line.iter().copied().all(is_blank))
        .unwrap_or_default();
    let row_has_text = !source.ends_row(source.row_start(row));
    let mut margin = Vec::new();
    loop {
        let is_in_margin = |byte| is_blank(byte) || (row_has_text && source.is_margin(byte));
        let len = leading(rest, is_in_margin).len();
        margin.extend_from_slice(&rest[..len]);
        if !row_has_text || !source.language.is_markdown() {
            return margin;
        }
        // A comment is indented to a list item's text, or it would cut the list in two.
        let Some(bullet) = bullet_len(&rest[len..]) else {
            return margin;
        };
        margin.resize(margin.len() + bullet, b' ');
        rest = &rest[len + bullet..];
    }
}

/// The text with `line` put below `row`, and where that line starts. It ends as the line above it
/// did.
pub fn with_line_below(source: &SourceText, row: usize, line: &[u8]) -> (Vec<u8>, usize) {
    let ending = |row: usize| &source.text[source.row_range(row).end..source.row_start(row + 1)];
    let ending = [ending(row), ending(0)]
        .into_iter()
        .find(|ending| !ending.is_empty())
        .unwrap_or(b"\n");
    let at = source.row_range(row).end;
    (
        splice(source.text, at..at, &[ending, line].concat()),
        at + ending.len(),
    )
}

/// The length of the `-` or `12.` that starts a list item, without the space after it.
fn bullet_len(text: &[u8]) -> Option<usize> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match (digits, &text[digits..]) {
        (0, [b'-' | b'*' | b'+', b' ' | b'\t', ..]) | (1..=9, [b'.' | b')', b' ' | b'\t', ..]) => {
            Some(digits + 1)
        }
        _ => None,
    }
}

pub fn splice(text: &[u8], range: Range<usize>, new: &[u8]) -> Vec<u8> {
    [&text[..range.start], new, &text[range.end..]].concat()
}
