//! Whether an alert is settled, which it is once its lines are read.

use std::collections::HashMap;
use std::ops::Range;

use super::{AlertKind, Finding, Span};
use crate::model::{RelPath, Side};
use crate::reading::Displayed;

/// What is unread of one file.
#[derive(Default)]
pub struct Unread {
    old: ChangedRows,
    new: ChangedRows,
    /// Such as a new name, or a new mode.
    has_note: bool,
    /// Whether lines that were read have gone again, which this comparison cannot show.
    has_lines_left_out: bool,
}

/// Each list is in order.
#[derive(Default)]
struct ChangedRows {
    all: Vec<usize>,
    unread: Vec<usize>,
}

impl Unread {
    pub fn of(displayed: &Displayed) -> Unread {
        let hunks = &displayed.diff.hunks;
        Unread {
            old: ChangedRows {
                all: hunks.iter().flat_map(|hunk| hunk.old.clone()).collect(),
                unread: displayed.unread_rows(Side::Old, hunks),
            },
            new: ChangedRows {
                all: hunks.iter().flat_map(|hunk| hunk.new.clone()).collect(),
                unread: displayed.unread_rows(Side::New, hunks),
            },
            has_note: displayed.has_unread_note(),
            has_lines_left_out: displayed.count_left_out() > 0,
        }
    }

    /// In lines.
    pub fn count(&self) -> usize {
        self.old.unread.len() + self.new.unread.len()
    }
}

/// If none of a finding's lines changed, as when a test's class is renamed, its file counts.
pub(super) fn is_unread(finding: &Finding, files: &HashMap<&RelPath, &Unread>) -> bool {
    let rows_of = |span: &Span| match span.side {
        Side::Old => &files[&span.path].old,
        Side::New => &files[&span.path].new,
    };
    let file = files[&finding.fact.path];
    // An assertion that is lost now may have been only changed when its old lines were read.
    if file.has_lines_left_out && finding.fact.kind == AlertKind::AssertionChanged {
        return true;
    }
    let spans = || finding.spans.iter();
    if spans().any(|span| has_any(&rows_of(span).all, &span.rows)) {
        return spans().any(|span| has_any(&rows_of(span).unread, &span.rows));
    }
    file.has_note || file.count() > 0
}

fn has_any(rows: &[usize], range: &Range<usize>) -> bool {
    let first = rows.get(rows.partition_point(|&row| row < range.start));
    first.is_some_and(|row| range.contains(row))
}
