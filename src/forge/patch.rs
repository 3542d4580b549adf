//! One file's diff as a forge shows it, context included. No I/O.

use crate::model::{Line, LineRange, Side};

#[derive(Debug, Default)]
pub struct Patch {
    /// The name that a renamed file had, where a comment has to give that too.
    pub old_path: Option<String>,
    hunks: Vec<Vec<(Row, String)>>,
}

/// Where a line is in a patch.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// The running count of each side's lines. On a side that lacks this line, it is the number
    /// of the next line that the side has.
    pub old_count: u32,
    pub new_count: u32,
    /// The side of an added or a deleted line.
    only_on: Option<Side>,
}

/// Lines that a patch shows within one hunk, and that can therefore take a comment.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub side: Side,
    pub range: LineRange,
    pub(super) first: Row,
    pub(super) last: Row,
}

impl Patch {
    pub fn parse(patch: &str) -> Patch {
        let mut hunks: Vec<Vec<_>> = Vec::new();
        let (mut old_count, mut new_count) = (0, 0);
        for line in patch.lines() {
            if let Some(starts) = hunk_starts(line) {
                (old_count, new_count) = starts;
                hunks.push(Vec::new());
                continue;
            }
            let only_on = match line.chars().next() {
                Some('-') => Some(Side::Old),
                Some('+') => Some(Side::New),
                Some(' ') | None => None,
                // Such as `\ No newline at end of file`.
                Some(_) => continue,
            };
            let row = Row {
                old_count,
                new_count,
                only_on,
            };
            if let Some(hunk) = hunks.last_mut() {
                hunk.push((row, line.get(1..).unwrap_or("").into()));
            }
            old_count = old_count.saturating_add((only_on != Some(Side::New)).into());
            new_count = new_count.saturating_add((only_on != Some(Side::Old)).into());
        }
        Patch {
            old_path: None,
            hunks,
        }
    }

    /// `None` unless one hunk has all of `range`.
    pub fn select(&self, side: Side, range: LineRange) -> Option<Lines> {
        self.hunks.iter().find_map(|hunk| {
            let rows = || hunk.iter().map(|(row, _)| *row);
            let row_of = |line| rows().find(|row| row.on(side) == Some(line));
            Some(Lines {
                side,
                range,
                first: row_of(range.start())?,
                last: row_of(range.end())?,
            })
        })
    }

    /// The texts of those lines of `range` that it shows.
    pub fn texts(&self, side: Side, range: LineRange) -> Vec<String> {
        let is_inside = |row: &Row| row.on(side).is_some_and(|at| range.contains(at.into()));
        let all = self.hunks.iter().flatten();
        let inside = all.filter(|(row, _)| is_inside(row));
        inside.map(|(_, text)| text.clone()).collect()
    }

    /// The first line of the side `wanted` that is shown at or below `line` of `side`.
    pub fn first_from(&self, side: Side, line: Line, wanted: Side) -> Option<Line> {
        let all = self.hunks.iter().flatten().map(|(row, _)| row);
        let mut below = all.skip_while(|row| row.on(side) != Some(line));
        below.find_map(|row| row.on(wanted))
    }
}

impl Row {
    /// Its number on `side`, if that side has it.
    pub fn on(&self, side: Side) -> Option<Line> {
        let count = match side {
            Side::Old => self.old_count,
            Side::New => self.new_count,
        };
        Line::new(count).filter(|_| self.only_on.is_none_or(|only| only == side))
    }
}

/// The first line of each side, from `@@ -3,7 +4,9 @@`.
fn hunk_starts(line: &str) -> Option<(u32, u32)> {
    let (old, new) = line.strip_prefix("@@ -")?.split_once(" +")?;
    let start = |range: &str| range.split([',', ' ']).next()?.parse().ok();
    Some((start(old)?, start(new)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATCH: &str = "@@ -2,3 +2,4 @@ fn a() {\n b\n-c\n+C\n+D\n e\n\
                         @@ -7 +8 @@\n-h\n\\ No newline at end of file\n+H";

    #[test]
    fn a_range_must_lie_within_one_hunk_of_its_side() {
        let patch = Patch::parse(PATCH);
        let takes = |side, range: &str| patch.select(side, range.parse().unwrap()).is_some();
        assert!(takes(Side::New, "2-5") && takes(Side::New, "8") && takes(Side::Old, "7"));
        assert!(!takes(Side::New, "1-2") && !takes(Side::New, "5-8") && !takes(Side::Old, "5"));
    }

    #[test]
    fn each_side_has_its_own_lines_and_numbers() {
        let (patch, range) = (Patch::parse(PATCH), "3-4".parse().unwrap());
        assert_eq!(patch.texts(Side::Old, range), ["c", "e"]);
        assert_eq!(patch.texts(Side::New, range), ["C", "D"]);
        let below = patch.first_from(Side::Old, Line::new(7).unwrap(), Side::New);
        assert_eq!(below, Line::new(8));
    }
}
