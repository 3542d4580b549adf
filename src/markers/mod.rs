//! Text to markers, and the edits that write them. No I/O; text is any bytes.
//!
//! Reading has three steps: `lexer` finds the comments by the language's syntax, `pieces` finds the lines in them that
//! begin with a `head`, and `thread` joins replies to their markers. `doc/markers.md` has the grammar.

mod edit;
mod escape;
mod head;
mod language;
mod languages;
pub mod lexer;
mod pieces;
mod source;
#[cfg(test)]
mod tests;
mod thread;

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use self::edit::{Draft, MarkerEdit, blank, insert, remove, reply, rewrite};
pub use self::language::Language;
use self::source::Source;
use crate::model::{Category, Line, Reply, Score, Severity, Status, short_id};

const KEYWORD: &str = "REVIEW";

/// A comment written in the file's own text.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// The line of the word `REVIEW`.
    pub line: Line,
    /// The last line of its text.
    pub end_line: Line,
    /// The 1-based byte of the word `REVIEW`. A byte order mark is not counted, since no editor shows one.
    pub column: u32,
    /// The last line that it or its replies take up.
    pub last_line: Line,
    /// The line it is about. A marker at the top of the file has none.
    pub subject: Option<Line>,
    pub author: Option<String>,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Status,
    pub score: Option<Score>,
    pub replies: Vec<Reply>,
    pub section: Option<String>,
    /// Its own span, then that of each reply.
    pub spans: Vec<Span>,
}

/// From `REVIEW` to the end of the text, in 0-based rows and bytes. The head is `REVIEW(...):`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Span {
    pub row: u32,
    pub col: u32,
    pub head_end_col: u32,
    pub end_row: u32,
    pub end_col: u32,
}

/// A Markdown heading of level 1 or 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    pub line: Line,
}

/// The markers of a text, in order.
pub fn parse(text: &[u8], language: &'static Language) -> Vec<Marker> {
    if !may_hold_markers(text) {
        return Vec::new();
    }
    thread::threads(&Source::new(text, language))
        .into_iter()
        .map(|thread| thread.marker)
        .collect()
}

/// False for nearly every file, at the speed of memory.
pub fn may_hold_markers(text: &[u8]) -> bool {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(KEYWORD));
    FINDER.find(text).is_some()
}

/// The sections of a Markdown text. Other languages have none.
pub fn sections(text: &[u8], language: &'static Language) -> Vec<Section> {
    if !language.is_markdown() {
        return Vec::new();
    }
    let source = Source::new(text, language);
    let section = |heading: &lexer::Heading| Section {
        title: heading.title.clone(),
        line: source.line(heading.start),
    };
    source.lexed.headings.iter().map(section).collect()
}

/// An id for each of a file's markers, which outlasts shifts and a change of status, but not an edit.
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
