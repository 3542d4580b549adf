//! Anchoring feedback of which only the quoted lines are known: an import, or a comment that was
//! typed while its file changed.

use bstr::ByteSlice;

use crate::model::{Charset, Code, Line, LineRange, Lines, Text};
use crate::tracking::{self, Tracker};

/// A text that holds `quote`, and where. The quote was last seen at `near`, as `code`.
///
/// That is `text` itself if the quote is still in it. Otherwise it is `text` with the quote put
/// back, so that tracking can say what became of it, as for any other feedback.
pub fn text_with(text: Text, quote: &[u8], near: LineRange, code: Code) -> (Text, LineRange) {
    // A quote from outside is in UTF-8, whatever its file is in.
    let is_garbled = is_garbled_at(&text, quote, near);
    let [readable_text, readable_quote] = [&text, quote].map(|it| Charset::UNDECLARED.decode(it));
    if code != Code::Deleted
        && let Some(range) = find(readable_text.as_bytes(), readable_quote.as_bytes(), near)
            .or(is_garbled.then_some(near))
    {
        return (text, range);
    }
    put_back(&text, quote, near, code)
}

/// `text` with `quote` in place of the lines that it seems to have become, else inserted at `near`.
fn put_back(text: &[u8], quote: &[u8], near: LineRange, code: Code) -> (Text, LineRange) {
    let height = quote.find_iter("\n").count();
    let starting_at = |row| LineRange::new(Line::from_row(row), Line::from_row(row + height));
    let lookalike = Tracker::new(quote, text).track(starting_at(0));
    let gap = near.rows().start..near.rows().start;
    let replaced = match (code, lookalike.code) {
        (Code::Deleted, _) | (Code::Unchanged, Code::Deleted) => gap,
        (Code::Edited, Code::Deleted) => near.rows(),
        _ => lookalike.range.rows(),
    };

    let lines = Lines::new(text);
    let lines = lines.as_slice();
    let start = replaced.start.min(lines.len());
    let end = replaced.end.min(lines.len());
    let mut spliced = bstr::join("\n", [&lines[..start], &[quote], &lines[end..]].concat());
    spliced.push(b'\n');
    (spliced.into(), starting_at(start))
}

fn find(text: &[u8], quote: &[u8], near: LineRange) -> Option<LineRange> {
    if lines_at(text, near).is_some_and(|here| here == quote) {
        return Some(near);
    }
    tracking::find_quote(text, quote, near.start())
}

/// Whether `quote` is the lines of `range`, read in a wrong encoding. Only ASCII survives that.
fn is_garbled_at(text: &[u8], quote: &[u8], range: LineRange) -> bool {
    let ascii = |text: &[u8]| -> Vec<u8> {
        let bytes = text.iter().copied();
        bytes.filter(u8::is_ascii_graphic).collect()
    };
    let is_garbled = |here: Vec<u8>| !here.is_utf8() && ascii(&here) == ascii(quote);
    quote.is_utf8() && !quote.is_ascii() && lines_at(text, range).is_some_and(is_garbled)
}

fn lines_at(text: &[u8], range: LineRange) -> Option<Vec<u8>> {
    let lines = Lines::new(text);
    Some(bstr::join("\n", lines.as_slice().get(range.rows())?))
}
