//! The added lines that never ran, and how much of the change a coverage report speaks of.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Line, RelPath};
use crate::reading::covered::AddedLines;
use crate::reading::order::FileGroup;
use crate::summary::counted;

#[derive(Default, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Coverage {
    /// Added lines that never ran, in the order of reading.
    pub uncovered: Vec<UncoveredLines>,
    /// Null unless a report speaks of some added line.
    #[serde(rename = "coverage")]
    pub totals: Option<CoverageTotals>,
}

#[derive(Serialize, JsonSchema)]
pub struct UncoveredLines {
    pub path: RelPath,
    pub line: Line,
    pub end_line: Line,
}

/// Of the added lines.
#[derive(Default, Serialize, JsonSchema)]
pub struct CoverageTotals {
    pub ran: usize,
    pub never_ran: usize,
    /// Lines of source that were edited since the report, or whose file it lacks.
    pub unknown: usize,
    /// The three in words.
    pub text: String,
}

impl Coverage {
    pub fn of<'a>(files: impl Iterator<Item = (&'a RelPath, FileGroup, &'a AddedLines)>) -> Self {
        let (mut uncovered, mut totals) = (Vec::new(), CoverageTotals::default());
        for (path, group, added) in files {
            totals.ran += added.ran;
            totals.never_ran += added.never_ran.len();
            // Nobody expects a report to have docs or tests.
            if group == FileGroup::Source {
                totals.unknown += added.unknown;
            }
            for rows in added.never_ran.chunk_by(|row, next| row + 1 == *next) {
                uncovered.push(UncoveredLines {
                    path: path.clone(),
                    line: Line::from_row(rows[0]),
                    end_line: Line::from_row(rows[rows.len() - 1]),
                });
            }
        }
        let never_ran = counted(totals.never_ran, "added line");
        totals.text = format!("{never_ran} never ran, {} ran", totals.ran);
        if totals.unknown > 0 {
            totals.text += &format!(", {} unknown", totals.unknown);
        }
        let totals = (totals.ran + totals.never_ran > 0).then_some(totals);
        Coverage { uncovered, totals }
    }
}
