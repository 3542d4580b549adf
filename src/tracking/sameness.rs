//! Whether the lines that a range went to are the same code.

use std::ops::Range;

use bstr::ByteSlice;

use super::text::{TrackedText, commented, is_spaced, is_visible, starts_with_closer, tokens};
use crate::model::Code;

/// `Unchanged` when only layout differs: indentation, spacing outside quotes, blank lines, or where
/// the lines break.
pub fn unchanged_or_edited<'a>(
    old: &'a TrackedText<'a>,
    from: Range<usize>,
    new: &'a TrackedText<'a>,
    to: Range<usize>,
) -> Code {
    let was = old.lines[from.clone()].iter().map(|line| line.trim_ascii());
    let now = new.lines[to.clone()].iter().map(|line| line.trim_ascii());
    let same = if was.clone().eq(now.clone()) {
        true
    } else if old.keys[from.clone()] == new.keys[to.clone()] {
        // Keys ignore all whitespace, even where it matters.
        canonical(was) == canonical(now)
    } else {
        reflowed(old, from, new, to)
    };
    if same { Code::Unchanged } else { Code::Edited }
}

/// Whether the old lines were only wrapped anew. The new lines may also hold text that stood next
/// to the old ones.
fn reflowed<'a>(
    old: &'a TrackedText<'a>,
    from: Range<usize>,
    new: &'a TrackedText<'a>,
    to: Range<usize>,
) -> bool {
    // A leading `* ` may be a multiplication. So it is ignored only if every line has a comment
    // mark.
    let in_comment = old.lines[from.clone()]
        .iter()
        .chain(&new.lines[to.clone()])
        .all(|line| commented(line).is_some());
    let visible = |text, lines: Range<usize>| {
        lines
            .flat_map(move |line| content(text, line, in_comment))
            .copied()
            .filter(|&byte| is_visible(byte))
    };

    let was: Vec<u8> = visible(old, from.clone()).collect();
    let now: Vec<u8> = visible(new, to.clone()).collect();
    let Some(extra) = now.len().checked_sub(was.len()) else {
        return false;
    };
    // If no line break moved, no formatter ran, so a changed comma or comment mark is a real edit.
    let lengths =
        |text, lines: Range<usize>| lines.map(move |line| visible(text, line..line + 1).count());
    if lengths(old, from.clone()).eq(lengths(new, to.clone())) {
        return false;
    }
    // The new text must be the old one with at most `extra` bytes from above or below it.
    let mut around: Vec<u8> = visible(old, 0..from.start).rev().take(extra).collect();
    around.reverse();
    around.extend(visible(old, from.start..old.len()).take(now.len()));
    if !around.contains_str(&now) {
        return false;
    }
    // Text that joined the lines must have left its own line. If it is still there, it is a copy.
    let (before, after) = now.split_once_str(&was).unwrap_or_default();
    let above = |text, line| visible(text, 0..line).rev();
    let below = |text: &'a TrackedText<'a>, line| visible(text, line..text.len());
    let reversed: Vec<u8> = before.iter().rev().copied().collect();
    let is_copy = is_copied(&reversed, above(old, from.start), above(new, to.start))
        || is_copied(after, below(old, from.end), below(new, to.end));
    let whole =
        |text, lines: Range<usize>| canonical(lines.map(|line| content(text, line, in_comment)));
    !is_copy && whole(new, to).contains_str(whole(old, from))
}

/// Whether `joined` still stands beside the lines. `old` and `new` read away from them.
fn is_copied(joined: &[u8], old: impl Iterator<Item = u8>, new: impl Iterator<Item = u8>) -> bool {
    let old: Vec<u8> = old.take(2 * joined.len()).collect();
    let is_still_there = new.take(joined.len()).eq(joined.iter().copied());
    // Of two in a row, such as `))`, one can have moved.
    !joined.is_empty() && is_still_there && old != joined.repeat(2)
}

/// A line less what a formatter puts at a break: margins, a comma before a closing bracket, and a
/// comment's mark.
fn content<'a>(text: &TrackedText<'a>, line: usize, in_comment: bool) -> &'a [u8] {
    let whole = text.lines[line].trim_ascii();
    let content = commented(whole).filter(|_| in_comment).unwrap_or(whole);
    let last_item = text
        .lines
        .get(line + 1)
        .is_some_and(|next| starts_with_closer(next));
    content
        .strip_suffix(b",")
        .filter(|_| last_item)
        .unwrap_or(content)
}

/// The lines as one, with whitespace only where it means something: between words, and inside
/// quotes.
fn canonical<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let joined = bstr::join(" ", lines);
    let mut out = Vec::with_capacity(joined.len());
    let mut rest = joined.as_slice();
    let mut previous: &[u8] = b" ";
    while let Some(token) = tokens(rest).next() {
        rest = &rest[rest.iter().take_while(|&&byte| !is_visible(byte)).count()..];
        if is_spaced(previous) && is_spaced(token) {
            out.push(b' ');
        }
        let len = literal_len(rest).unwrap_or(token.len());
        out.extend_from_slice(&rest[..len]);
        previous = token;
        rest = &rest[len..];
    }
    out
}

/// The length of the quoted literal or the escape that starts `text`.
fn literal_len(text: &[u8]) -> Option<usize> {
    let quote = match text {
        [b'\\', b'!'..=b'~', ..] => return Some(2),
        [quote @ (b'"' | b'\'' | b'`'), ..] => *quote,
        _ => return None,
    };
    let mut at = 1;
    while *text.get(at)? != quote {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    // A mark with a letter after it is an apostrophe or a lifetime, and closes nothing.
    (quote != b'\'' || !text.get(at + 1).is_some_and(u8::is_ascii_alphabetic)).then_some(at + 1)
}
