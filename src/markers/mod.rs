//! Text to markers, and the edits that write them. No I/O; text is any bytes.
//!
//! Reading has three steps: `lexer` finds the comments by the language's syntax, `pieces` finds the
//! lines in them that begin with a `head`, and `thread` joins replies to their markers.
//! `doc/markers.md` has the grammar.

mod above;
mod detect;
mod edit;
mod escape;
mod head;
mod languages;
mod layout;
pub mod lexer;
mod marker;
mod pieces;
mod remark;
mod sieve;
mod source;
mod tags;
#[cfg(test)]
mod tests;
mod thread;

use rustc_hash::FxHashMap;

pub use self::edit::{blank, blank_where, insert, remove, reply, rewrite};
pub use self::lexer::Language;
pub use self::marker::{Draft, Marker, MarkerEdit, Section, Span};
pub use self::remark::Remark;
pub use self::sieve::may_hold_markers;
use self::source::SourceText;
use crate::model::{CommentId, Line, short_id};

/// The markers of a text, in order.
pub fn parse(text: &[u8], language: &'static Language) -> Vec<Marker> {
    if !sieve::may_hold_markers_of(language, text) {
        return Vec::new();
    }
    thread::threads(&SourceText::new(text, language))
        .into_iter()
        .map(|thread| thread.marker)
        .collect()
}

/// The markers and the replies of a text, in order.
pub fn remarks(text: &[u8], language: &'static Language) -> Vec<Remark> {
    if !sieve::may_hold_markers_of(language, text) {
        return Vec::new();
    }
    let source = SourceText::new(text, language);
    let mut remarks = Vec::new();
    for thread in &thread::threads(&source) {
        remarks.extend(thread.pieces().map(|it| Remark::new(&source, thread, it)));
    }
    remarks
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
    let headings = source.lexed.headings.iter();
    headings.filter(|it| it.is_section).map(section).collect()
}

/// The line of each heading, of any level. `None` if the language is not Markdown.
pub fn heading_lines(text: &[u8], language: &'static Language) -> Option<Vec<Line>> {
    let source = language
        .is_markdown()
        .then(|| SourceText::new(text, language))?;
    let headings = source.lexed.headings.iter();
    Some(headings.map(|heading| source.line(heading.start)).collect())
}

/// An id for each of a file's markers, which outlasts shifts and a change of status, but not an
/// edit.
///
/// Twins, which have the same author and text, are told apart by their order and their number.
/// When one goes, the others get new ids, so that its id never comes to mean another.
pub fn ids(path: &str, markers: &[Marker]) -> Vec<CommentId> {
    fn words(marker: &Marker) -> (&str, &str) {
        (marker.author.as_deref().unwrap_or_default(), &marker.text)
    }
    let mut totals = FxHashMap::<_, u32>::default();
    for marker in markers {
        *totals.entry(words(marker)).or_default() += 1;
    }
    let mut so_far = FxHashMap::<_, u32>::default();
    let mut ids = Vec::new();
    for (author, text) in markers.iter().map(words) {
        let number = so_far.entry((author, text)).or_default();
        *number += 1;
        let occurrence = match totals[&(author, text)] {
            1 => "1".to_owned(),
            total => format!("{number} of {total}"),
        };
        ids.push(short_id(&[path, author, text, &occurrence]).into());
    }
    ids
}
