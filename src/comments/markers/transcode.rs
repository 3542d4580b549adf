//! From an edit of a document's readable text back to the bytes of its file.

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::document::Document;
use crate::compare::exact_hunks;

/// The file's bytes for `edited`. Each line that did not change keeps its own.
pub fn as_stored(document: &Document, edited: &[u8]) -> Result<Vec<u8>> {
    if document.text == document.stored {
        return Ok(edited.to_vec());
    }
    // Decoding keeps the lines, so a row is the same in both texts.
    let stored: Vec<_> = document.stored.lines_with_terminator().collect();
    let new: Vec<_> = edited.lines_with_terminator().collect();
    let (mut bytes, mut next_row) = (Vec::new(), 0);
    for hunk in exact_hunks(&document.text, edited) {
        bytes.extend(stored[next_row..hunk.old.start].concat());
        next_row = hunk.old.end;
        let (replaced, lines) = (stored[hunk.old].concat(), new[hunk.new].concat());
        bytes.extend(encode(document, &replaced, lines.to_str()?)?);
    }
    bytes.extend(stored[next_row..].concat());
    Ok(bytes)
}

/// `lines` in the encoding of the lines that they replace.
fn encode(document: &Document, replaced: &[u8], lines: &str) -> Result<Vec<u8>> {
    let charset = document.charset;
    let readable = charset.decode(replaced);
    let were_in_utf8 = !replaced.is_ascii() && readable.as_bytes() == replaced;
    if lines.is_ascii() || were_in_utf8 {
        return Ok(lines.into());
    }
    // What stays of those lines must come out as the very bytes that it was.
    let round_trips = charset.encode(&readable).is_some_and(|it| *it == *replaced);
    // Whatever the file is really in, a character that it has already is written as it is there.
    let is_in_file = |c: char| c.is_ascii() || document.text.contains_str(c.to_string());
    if round_trips
        && (!charset.is_undeclared() || lines.chars().all(is_in_file))
        && let Some(bytes) = charset.encode(lines)
    {
        return Ok(bytes.into_owned());
    }
    bail!(
        "{} is not in UTF-8, and this text cannot safely be put in its encoding; \
         keep to ASCII, or open the file to edit it",
        document.name()
    )
}
