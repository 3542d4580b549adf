//! Anchoring feedback of which only the quoted lines are known: an import, or a comment typed while its file changed.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::model::{Code, Line, LineRange, Lines};
use crate::tracking::{self, Tracker};
use crate::workspace::Text;

/// A text that holds `quote`, and where. The quote was last seen at `near`, as `code`.
///
/// That is `text` itself if the quote is still in it. Otherwise it is `text` with the quote put back, so that tracking
/// can say what became of it, as for any other feedback.
pub(super) fn text_with(
    text: Text,
    quote: &[u8],
    near: LineRange,
    code: Code,
) -> (Text, LineRange) {
    let lines = Lines::new(&text);
    let lines = lines.as_slice();
    if code != Code::Deleted {
        let is_in_place = lines
            .get(near.rows())
            .is_some_and(|here| is_same(&bstr::join("\n", here), quote));
        if let Some(range) = if is_in_place {
            Some(near)
        } else {
            tracking::find_quote(&text, quote, near.start())
        } {
            return (text, range);
        }
    }
    let starting_at = |row| {
        LineRange::new(
            Line::from_row(row),
            Line::from_row(row + quote.find_iter("\n").count()),
        )
    };
    let lookalike = Tracker::new(quote, &text).track(starting_at(0));
    let replaced = match (code, lookalike.code) {
        (Code::Deleted, _) | (Code::Unchanged, Code::Deleted) => {
            near.rows().start..near.rows().start
        }
        (Code::Edited, Code::Deleted) => near.rows(),
        _ => lookalike.range.rows(),
    };
    let (start, end) = (
        replaced.start.min(lines.len()),
        replaced.end.min(lines.len()),
    );
    let mut spliced = bstr::join("\n", [&lines[..start], &[quote], &lines[end..]].concat());
    spliced.push(b'\n');
    (Arc::new(spliced), starting_at(start))
}

/// The lines of a Latin-1 file are quoted as UTF-8, so there only the ASCII can be compared.
fn is_same(lines: &[u8], quote: &[u8]) -> bool {
    let ascii = |text: &[u8]| {
        text.iter()
            .copied()
            .filter(u8::is_ascii_graphic)
            .collect::<Vec<_>>()
    };
    lines == quote || (!lines.is_utf8() && ascii(lines) == ascii(quote))
}
