//! A mechanical edit, as views are given it. Rows are 0-based.

use std::fmt;
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::model::RelPath;
use crate::tracking::Hunk;

/// One move, one repeat, or all the formatting of a change.
pub struct Edit {
    pub id: EditId,
    /// Such as `af → afx`. It is the user's text, on one line.
    pub title: String,
    /// How many deleted and added lines it explains. A line that needs several edits counts for
    /// its move, or else for the rarest of its repeats, so this may be 0.
    pub lines: usize,
    /// By file, then row. A move has one, and that is its two ends.
    pub places: Vec<Place>,
    /// For a move, what changed on the way. Those lines are not mechanical.
    pub changes: Vec<Change>,
    /// For a repeat, the lines of one place. `None` if it was made only in lines that moved.
    pub example: Option<Change>,
    /// For a repeat, the lines of the changed files that still have the old form.
    pub remaining: Vec<(RelPath, usize)>,
}

/// Written `m1`, `r1` or `f1`. It holds only within one comparison of the same texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId {
    pub kind: EditKind,
    pub(super) number: usize,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    schemars::JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[schemars(inline, description = "")]
#[strum(serialize_all = "lowercase")]
pub enum EditKind {
    Move,
    Repeat,
    Format,
}

/// Lines of an old text, and the lines of a new text that they became.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub old: Span,
    pub new: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// The name that the diff lists the file by, which for a renamed file is its new one.
    pub path: RelPath,
    pub rows: Range<usize>,
}

/// Lines beside their source, which may be in another file. They have no line ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub rows: Hunk,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Edit {
    pub(super) fn new(id: EditId, title: String) -> Edit {
        Edit {
            id,
            title,
            lines: 0,
            places: Vec::new(),
            changes: Vec::new(),
            example: None,
            remaining: Vec::new(),
        }
    }

    /// The files that have its lines. A file may be named more than once.
    pub fn paths(&self) -> impl Iterator<Item = &RelPath> {
        self.places
            .iter()
            .flat_map(|it| [&it.old.path, &it.new.path])
    }

    /// Where a move left and where it arrived. `None` for other edits.
    pub fn ends(&self) -> Option<&Place> {
        self.places
            .first()
            .filter(|_| self.id.kind == EditKind::Move)
    }
}

impl fmt::Display for EditId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.kind {
            EditKind::Move => 'm',
            EditKind::Repeat => 'r',
            EditKind::Format => 'f',
        };
        write!(f, "{letter}{}", self.number)
    }
}

impl Serialize for EditId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
