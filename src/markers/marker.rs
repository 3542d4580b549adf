//! A marker as a value: as it was read, as a draft, and as a change to make.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Category, Line, LineRange, Reply, Score, Severity, Status};

pub const KEYWORD: &str = "REVIEW";

/// A comment written in the file's own text.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// The line of the word `REVIEW`.
    pub line: Line,
    /// The last line of its text.
    pub end_line: Line,
    /// The 1-based byte of the word `REVIEW`. A byte order mark is not counted, since no editor
    /// shows one.
    pub column: u32,
    /// The last line that it or its replies take up.
    pub last_line: Line,
    /// The lines it is about. A marker at the top of the file has none.
    pub subject: Option<LineRange>,
    /// False if its `above=` quotes the first words of a line, and no line has those any more.
    pub is_subject_sure: bool,
    pub author: Option<String>,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Status,
    pub score: Option<Score>,
    pub replies: Vec<Reply>,
    pub section: Option<String>,
    /// The nearest heading above of any level.
    pub heading: Option<String>,
    /// Its own span, then that of each reply.
    pub spans: Vec<Span>,
}

/// From `REVIEW` to the end of the text, in 0-based rows and bytes. The head is `REVIEW(...):`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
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

/// A marker yet to be written.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub author: String,
    pub text: String,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    /// The buffer's 'commentstring', such as `// %s`. It is used only in an unknown language.
    pub commentstring: Option<String>,
}

/// What to set on a marker. `None` leaves a part as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkerEdit {
    pub text: Option<String>,
    pub category: Option<Category>,
    pub severity: Option<Severity>,
    pub status: Option<Status>,
}
