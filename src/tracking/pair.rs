//! Two texts, and the step from where single lines went to where a range did.

use std::ops::Range;
use std::sync::OnceLock;

use super::align::Alignment;
use super::anchors::Anchors;
use super::nesting::has_changed_block;
use super::sameness::unchanged_or_edited;
use super::text::{TrackedText, names};
use super::tracked::Tracked;
use crate::model::Code;

pub struct Pair<'a> {
    pub old: TrackedText<'a>,
    pub new: TrackedText<'a>,
    anchors: Anchors,
    /// Worked out when a line outside the anchors is first asked for.
    alignment: OnceLock<Alignment>,
}

impl<'a> Pair<'a> {
    pub fn new(old: TrackedText<'a>, new: TrackedText<'a>) -> Self {
        Pair {
            anchors: Anchors::new(&old, &new),
            old,
            new,
            alignment: OnceLock::new(),
        }
    }

    /// The new lines that an old line is in.
    pub fn target(&self, line: usize) -> Option<Range<usize>> {
        self.anchors
            .settled(line)
            .map(|to| to..to + 1)
            .or_else(|| self.alignment().targets[line].clone())
    }

    /// Where some old rows are, unless they were deleted.
    pub fn follow(&self, rows: Range<usize>) -> Option<Tracked> {
        let rows = rows.start..rows.end.min(self.old.height);
        if rows.is_empty() {
            return None;
        }
        let from = self.old.lines_in(&rows);
        if from.is_empty() {
            return self.follow_blanks(rows, from.start);
        }
        let to = self.main_body(from.clone())?;
        // The blank rows at either end of the range stay in it, as far as they are still there.
        let above = self.old.rows[from.start] - rows.start;
        let below = rows.end - self.old.rows[from.end - 1] - 1;
        let top = self.new.blanks_above(to.start);
        let bottom = self.new.blanks_above(to.end);
        let rows = top.end - above.min(top.len())..bottom.start + below.min(bottom.len());
        let code = match unchanged_or_edited(&self.old, from.clone(), &self.new, to) {
            Code::Unchanged if has_changed_block(self, from) => Code::Edited,
            code => code,
        };
        Some(Tracked::at(rows, code))
    }

    /// The row that stands where deleted rows stood: the one after the last line above them that
    /// stayed in place.
    pub fn row_in_place_of(&self, rows: Range<usize>) -> usize {
        let line = self.old.lines_in(&rows).start;
        let stayed = &self.alignment().stayed;
        let above = &stayed[..stayed.partition_point(|link| link.old.start < line)];
        let (from, to) = match above.last() {
            Some(link) if link.old.end > line => (
                line,
                self.target(line - 1).map_or(link.new.start, |to| to.end),
            ),
            Some(link) => (link.old.end, link.new.end),
            None => (0, 0),
        };
        let blanks = self.new.blanks_above(to);
        (blanks.start + self.old.blanks_above(from).len())
            .min(blanks.end)
            .min(self.new.height - 1)
    }

    /// The new lines from the first to the last of a range's own, less any that were moved away
    /// from the rest.
    fn main_body(&self, from: Range<usize>) -> Option<Range<usize>> {
        if from.len() == 1 {
            return self.target(from.start);
        }
        let has_name = |line: usize| names(self.old.lines[line]).next().is_some();
        let mut found: Vec<_> = from
            .clone()
            .filter_map(|line| Some((self.target(line)?, has_name(line))))
            .collect();
        found.sort_by_key(|(to, _)| (to.start, to.end));
        // Newly written lines inside a range make it grow. But if many lines between two of its
        // parts came from elsewhere in the old text, one part was moved away.
        let together = |above: &Range<usize>, below: &Range<usize>| {
            let room = from.len().div_ceil(2);
            below.start <= above.end + room
                || self.alignment().taken[above.end..below.start]
                    .iter()
                    .filter(|&&taken| taken)
                    .count()
                    <= room
        };
        let named_lines =
            |body: &[(Range<usize>, bool)]| body.iter().filter(|(_, has_name)| *has_name).count();
        let body = found
            .chunk_by(|a, b| together(&a.0, &b.0))
            .rev()
            .max_by_key(|body| (named_lines(body), body.len()))?;
        // If only lines such as `}` are left of a block, the code that was commented on is gone.
        if named_lines(body) == 0 && from.clone().any(has_name) {
            return None;
        }
        let (first, _) = body.first()?;
        let (last, _) = body.last()?;
        Some(first.start..last.end)
    }

    /// Blank rows have no text to match, so they follow the line above them, or else the one below.
    fn follow_blanks(&self, rows: Range<usize>, below: usize) -> Option<Tracked> {
        // They may now be above either of two new lines.
        let after_line_above = below
            .checked_sub(1)
            .map_or(Some(0), |above| Some(self.target(above)?.end));
        let line_below = if below == self.old.len() {
            Some(self.new.len())
        } else {
            self.target(below).map(|to| to.start)
        };
        let skipped = rows.start - self.old.blanks_above(below).start;
        for line in [after_line_above, line_below].into_iter().flatten() {
            let blanks = self.new.blanks_above(line);
            let start = blanks.start + skipped;
            let kept = start..blanks.end.min(start + rows.len());
            if kept.is_empty() {
                continue;
            }
            let code = if kept.len() == rows.len() {
                Code::Unchanged
            } else {
                Code::Edited
            };
            return Some(Tracked::at(kept, code));
        }
        None
    }

    fn alignment(&self) -> &Alignment {
        self.alignment
            .get_or_init(|| Alignment::new(&self.old, &self.new, &self.anchors))
    }
}
