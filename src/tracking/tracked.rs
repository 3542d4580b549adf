//! The answer to where a range went.

use std::ops::Range;

use crate::model::{Code, Line, LineRange};

/// Where a range is now. A deleted one is at the nearest surviving line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tracked {
    pub range: LineRange,
    pub code: Code,
}

impl Tracked {
    pub(super) fn at(rows: Range<usize>, code: Code) -> Tracked {
        Tracked {
            range: LineRange::new(Line::from_row(rows.start), Line::from_row(rows.end - 1)),
            code,
        }
    }
}
