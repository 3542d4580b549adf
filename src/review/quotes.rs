//! Anchoring feedback of which only the quoted lines are known: an import, or a comment that was
//! typed while its file changed.

use bstr::ByteSlice;

use crate::model::{Code, Line, LineRange, Lines, Text};
use crate::tracking::{self, Tracker};

/// A text that holds `quote`, and where. The quote was last seen at `near`, as `code`.
///
/// That is `text` itself if the quote is still in it. Otherwise it is `text` with the quote put
/// back, so that tracking can say what became of it, as for any other feedback.
pub fn text_with(text: Text, quote: &[u8], near: LineRange, code: Code) -> (Text, LineRange) {
    if code != Code::Deleted
        && let Some(range) = find(&text, quote, near)
    {
        return (text, range);
    }
    let height = quote.find_iter("\n").count();
    let starting_at = |row| LineRange::new(Line::from_row(row), Line::from_row(row + height));
    let lookalike = Tracker::new(quote, &text).track(starting_at(0));
    let gap = near.rows().start..near.rows().start;
    let replaced = match (code, lookalike.code) {
        (Code::Deleted, _) | (Code::Unchanged, Code::Deleted) => gap,
        (Code::Edited, Code::Deleted) => near.rows(),
        _ => lookalike.range.rows(),
    };

    let lines = Lines::new(&text);
    let lines = lines.as_slice();
    let start = replaced.start.min(lines.len());
    let end = replaced.end.min(lines.len());
    let mut spliced = bstr::join("\n", [&lines[..start], &[quote], &lines[end..]].concat());
    spliced.push(b'\n');
    (spliced.into(), starting_at(start))
}

fn find(text: &[u8], quote: &[u8], near: LineRange) -> Option<LineRange> {
    let lines = Lines::new(text);
    let here = lines.as_slice().get(near.rows());
    if here.is_some_and(|here| is_same(&bstr::join("\n", here), quote)) {
        return Some(near);
    }
    tracking::find_quote(text, quote, near.start())
}

/// The lines of a Latin-1 file are quoted as UTF-8, so there only the ASCII can be compared.
fn is_same(lines: &[u8], quote: &[u8]) -> bool {
    let ascii = |text: &[u8]| -> Vec<u8> {
        let bytes = text.iter().copied();
        bytes.filter(u8::is_ascii_graphic).collect()
    };
    lines == quote || (!lines.is_utf8() && ascii(lines) == ascii(quote))
}
