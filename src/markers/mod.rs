//! Text to markers, and the edits that write them. No I/O; text is any bytes.
//!
//! Reading has three steps: `lexer` finds the comments by the language's syntax, `pieces` finds the
//! lines in them that begin with a `head`, and `thread` joins replies to their markers.
//! `doc/markers.md` has the grammar.

mod edit;
mod escape;
mod head;
mod language;
mod languages;
pub mod lexer;
mod marker;
mod pieces;
mod source;
#[cfg(test)]
mod tests;
mod thread;

use rustc_hash::FxHashMap;

pub use self::edit::{blank, insert, remove, reply, rewrite};
pub use self::language::Language;
pub use self::marker::{Draft, Marker, MarkerEdit, Section, Span, may_hold_markers};
use self::source::SourceText;
use crate::model::short_id;

/// The markers of a text, in order.
pub fn parse(text: &[u8], language: &'static Language) -> Vec<Marker> {
    if !may_hold_markers(text) {
        return Vec::new();
    }
    thread::threads(&SourceText::new(text, language))
        .into_iter()
        .map(|thread| thread.marker)
        .collect()
}

/// The sections of a Markdown text. Other languages have none.
pub fn sections(text: &[u8], language: &'static Language) -> Vec<Section> {
    if !language.is_markdown() {
        return Vec::new();
    }
    let source = SourceText::new(text, language);
    let section = |heading: &lexer::Heading| Section {
        title: heading.title.clone(),
        line: source.line(heading.start),
    };
    source.lexed.headings.iter().map(section).collect()
}

/// An id for each of a file's markers, which outlasts shifts and a change of status, but not an
/// edit.
pub fn ids(path: &str, markers: &[Marker]) -> Vec<String> {
    let mut seen = FxHashMap::<_, u32>::default();
    markers
        .iter()
        .map(|marker| {
            let author = marker.author.as_deref().unwrap_or_default();
            let occurrence = seen.entry((author, marker.text.as_str())).or_default();
            *occurrence += 1;
            id(path, author, &marker.text, *occurrence)
        })
        .collect()
}

/// The id of a file's marker with this author and text. `occurrence` counts such markers from 1.
pub fn id(path: &str, author: &str, text: &str, occurrence: u32) -> String {
    short_id(&[path, author, text, &occurrence.to_string()])
}
