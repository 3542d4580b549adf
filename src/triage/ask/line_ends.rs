//! Hides a file's byte order mark and CRLF from an agent, and puts them back in its edits.

use std::borrow::Cow;

const BOM: &str = "\u{feff}";

/// The text as an agent sees it: without a byte order mark or CRLF, which it would not copy
/// faithfully.
pub fn as_shown(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    if is_crlf(text) {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}

/// `new`, with the byte order mark and the line ends of `old`.
pub fn restore_like(old: &str, new: &str) -> String {
    let bom = if old.starts_with(BOM) && !new.starts_with(BOM) {
        BOM
    } else {
        ""
    };
    if is_crlf(old) {
        format!("{bom}{}", new.replace("\r\n", "\n").replace('\n', "\r\n"))
    } else {
        format!("{bom}{new}")
    }
}

fn is_crlf(text: &str) -> bool {
    text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count()
}
