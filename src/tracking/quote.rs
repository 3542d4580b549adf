//! Finding quoted lines in a text.

use super::text::TrackedText;
use crate::model::{Line, LineRange};

/// Where the whole lines of `quote` stand in `text`, whitespace and blank lines aside.
/// Of several places, the nearest to `near`.
pub fn find_quote(text: &[u8], quote: &[u8], near: Line) -> Option<LineRange> {
    let TrackedText { rows, keys, .. } = TrackedText::new(text);
    let wanted = TrackedText::new(quote).keys;
    let last = wanted.len().checked_sub(1)?;
    let mut starts: Vec<usize> = (0..keys.len().checked_sub(last)?)
        .filter(|&at| keys[at] == wanted[0])
        .collect();
    starts.sort_by_key(|&at| rows[at].abs_diff(near.row()));
    let start = starts
        .into_iter()
        .find(|&at| keys[at..].starts_with(&wanted))?;
    Some(LineRange::new(
        Line::from_row(rows[start]),
        Line::from_row(rows[start + last]),
    ))
}
