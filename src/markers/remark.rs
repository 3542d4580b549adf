//! Each marker and each reply by itself, with what decides whether a reviewer must read it.

use bstr::ByteSlice;

use super::pieces::Piece;
use super::source::SourceText;
use super::thread::Thread;
use super::{escape, tags};
use crate::model::{Line, Status, invisible_runs};

/// A marker's own words, or one reply to it.
#[derive(Clone)]
pub struct Remark {
    /// Names all that is written there, apart from its status and its spacing.
    pub digest: String,
    pub author: Option<String>,
    pub text: String,
    /// The line of its marker.
    pub marker_line: Line,
    /// The status of its marker.
    pub status: Status,
    /// A compiler may find code in it, or a reader may not see all of it.
    pub may_hide_code: bool,
    /// It may speak to a tool, as `# noqa` does.
    pub has_directive: bool,
}

impl Remark {
    pub(super) fn new(source: &SourceText, thread: &Thread, piece: &Piece) -> Remark {
        let written = source.text[piece.keyword..piece.written.end].to_str_lossy();
        // Our own writer would have broken up any sequence that can end this kind of comment.
        let decoded = escape::decode_text(written.to_string(), piece.style);
        let is_escaped = escape::encode_text(&decoded, piece.style) == written;
        let head = source.text[piece.head_range()].to_str_lossy();
        Remark {
            digest: digest(source, piece, &head),
            author: piece.head.author(),
            text: piece.text.clone(),
            marker_line: thread.marker.line,
            status: thread.marker.status,
            may_hide_code: !is_escaped
                || cuts_a_continued_line(source, piece)
                || has_invisible(&source.text[piece.extent.clone()]),
            has_directive: tags::has_directive(&head) || tags::has_directive(&piece.text),
        }
    }
}

fn digest(source: &SourceText, piece: &Piece, head: &str) -> String {
    let mut hasher = blake3::Hasher::new();
    // Beside code, the same words can do what they cannot on a line of their own.
    hasher.update(&[u8::from(source.begins_row(piece.extent.start))]);
    for word in head.split([' ', '\t', '(', ')', ',', ':']) {
        if !word.is_empty() && word.parse::<Status>().is_err() {
            hasher.update(word.as_bytes()).update(b" ");
        }
    }
    for word in source.text[piece.written.clone()].fields() {
        hasher.update(b" ").update(word);
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// A comment below a line that ends in a backslash ends that command early.
fn cuts_a_continued_line(source: &SourceText, piece: &Piece) -> bool {
    let start = piece.extent.start;
    let above = source.text[..start].trim_end_with(|it| it == ' ' || it == '\t');
    source.begins_row(start) && (above.ends_with(b"\\\n") || above.ends_with(b"\\\r\n"))
}

/// Control characters count too, since a lone CR ends a line in Python.
fn has_invisible(text: &[u8]) -> bool {
    let is_control = |char: char| char.is_control() && char != '\t';
    let has_control = text.lines().any(|line| line.chars().any(is_control));
    has_control || !invisible_runs(&text.to_str_lossy()).is_empty()
}
