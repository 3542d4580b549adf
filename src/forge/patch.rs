//! One file's diff as GitHub shows it, context included. No I/O.

use crate::model::{Line, LineRange, Side};

#[derive(Debug, Default)]
pub struct Patch {
    hunks: Vec<Vec<PatchLine>>,
}

#[derive(Debug)]
struct PatchLine {
    /// Its number on each side that has it.
    old: Option<Line>,
    new: Option<Line>,
    text: String,
}

impl Patch {
    pub fn parse(patch: &str) -> Patch {
        let mut hunks: Vec<Vec<PatchLine>> = Vec::new();
        let (mut old, mut new) = (0, 0);
        for line in patch.lines() {
            if let Some(starts) = hunk_starts(line) {
                (old, new) = starts;
                hunks.push(Vec::new());
                continue;
            }
            let (is_old, is_new) = match line.chars().next() {
                Some('-') => (true, false),
                Some('+') => (false, true),
                Some(' ') | None => (true, true),
                // Such as `\ No newline at end of file`.
                Some(_) => continue,
            };
            if let Some(hunk) = hunks.last_mut() {
                hunk.push(PatchLine {
                    old: Line::new(old).filter(|_| is_old),
                    new: Line::new(new).filter(|_| is_new),
                    text: line.get(1..).unwrap_or("").into(),
                });
            }
            old = old.saturating_add(is_old.into());
            new = new.saturating_add(is_new.into());
        }
        Patch { hunks }
    }

    /// GitHub takes a comment only on lines that lie within one hunk.
    pub fn takes(&self, side: Side, range: LineRange) -> bool {
        self.hunks.iter().any(|hunk| {
            let has = |line| hunk.iter().any(|it| it.on(side) == Some(line));
            has(range.start()) && has(range.end())
        })
    }

    /// Those lines of `range` that it shows.
    pub fn lines(&self, side: Side, range: LineRange) -> Vec<String> {
        let is_inside = |it: &&PatchLine| it.on(side).is_some_and(|at| range.contains(at.into()));
        let inside = self.hunks.iter().flatten().filter(is_inside);
        inside.map(|it| it.text.clone()).collect()
    }

    /// The first line of the side `wanted` that is shown at or below `line` of `side`.
    pub fn first_from(&self, side: Side, line: Line, wanted: Side) -> Option<Line> {
        let all = self.hunks.iter().flatten();
        let mut below = all.skip_while(|it| it.on(side) != Some(line));
        below.find_map(|it| it.on(wanted))
    }
}

impl PatchLine {
    fn on(&self, side: Side) -> Option<Line> {
        match side {
            Side::Old => self.old,
            Side::New => self.new,
        }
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
        let takes = |side, range: &str| Patch::parse(PATCH).takes(side, range.parse().unwrap());
        assert!(takes(Side::New, "2-5") && takes(Side::New, "8") && takes(Side::Old, "7"));
        assert!(!takes(Side::New, "1-2") && !takes(Side::New, "5-8") && !takes(Side::Old, "5"));
    }

    #[test]
    fn each_side_has_its_own_lines_and_numbers() {
        let (patch, range) = (Patch::parse(PATCH), "3-4".parse().unwrap());
        assert_eq!(patch.lines(Side::Old, range), ["c", "e"]);
        assert_eq!(patch.lines(Side::New, range), ["C", "D"]);
        let below = patch.first_from(Side::Old, Line::new(7).unwrap(), Side::New);
        assert_eq!(below, Line::new(8));
    }
}
