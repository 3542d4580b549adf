//! Merging one text three ways, as a rebase does.

use std::ops::Range;

use super::hunks::{exact_hunks, join, lines, touches};
use crate::tracking::Hunk;

/// Our text and theirs, which were both made from one older text, lined up piece by piece.
pub struct Merge<'a> {
    pieces: Vec<MergePiece<'a>>,
}

enum MergePiece<'a> {
    Agreed(Vec<&'a [u8]>),
    Conflict {
        ours: Vec<&'a [u8]>,
        theirs: Vec<&'a [u8]>,
    },
}

impl<'a> Merge<'a> {
    pub fn new(ours: &'a [u8], older: &'a [u8], theirs: &'a [u8]) -> Merge<'a> {
        let older_lines = lines(older);
        let mut ours = MergeSide::new(older, ours);
        let mut theirs = MergeSide::new(older, theirs);
        let mut pieces = Vec::new();
        let mut copied = 0;
        while let Some(region) = next_region(&mut ours, &mut theirs) {
            pieces.push(MergePiece::Agreed(
                older_lines[copied..region.start].to_vec(),
            ));
            copied = region.end;
            pieces.push(match (ours.lines_for(&region), theirs.lines_for(&region)) {
                (Some(ours), Some(theirs)) if ours != theirs => {
                    MergePiece::Conflict { ours, theirs }
                }
                (ours, theirs) => MergePiece::Agreed(ours.or(theirs).unwrap_or_default()),
            });
        }
        pieces.push(MergePiece::Agreed(older_lines[copied..].to_vec()));
        Merge { pieces }
    }

    /// The merged text, with their side of each conflict.
    pub fn taking_theirs(&self) -> Vec<u8> {
        self.text(|_| false)
    }

    /// The merged text, from which `resolved` differs at every conflict, however it was resolved.
    ///
    /// A conflict gets our side. Where `resolved` kept exactly our side it gets theirs, so that
    /// dropping their lines shows as a change.
    pub fn differing_from(&self, resolved: &[u8]) -> Vec<u8> {
        let with_ours = self.text(|_| true);
        let is_conflict = |piece: &MergePiece| matches!(piece, MergePiece::Conflict { .. });
        if !self.pieces.iter().any(is_conflict) {
            return with_ours;
        }
        let hunks = exact_hunks(&with_ours, resolved);
        self.text(|rows| hunks.iter().any(|hunk| touches(&hunk.old, &rows)))
    }

    /// `takes_ours` is given each conflict's rows in the text that has our side of them all.
    fn text(&self, takes_ours: impl Fn(Range<usize>) -> bool) -> Vec<u8> {
        let mut merged: Vec<&[u8]> = Vec::new();
        let mut row = 0;
        for piece in &self.pieces {
            match piece {
                MergePiece::Agreed(lines) => {
                    merged.extend(lines);
                    row += lines.len();
                }
                MergePiece::Conflict { ours, theirs } => {
                    let rows = row..row + ours.len();
                    row = rows.end;
                    merged.extend(if takes_ours(rows) { ours } else { theirs });
                }
            }
        }
        join(merged)
    }
}

/// One side's hunks, consumed a region at a time.
struct MergeSide<'a> {
    lines: Vec<&'a [u8]>,
    hunks: Vec<Hunk>,
    /// The hunks that lie in the current region.
    taken: Range<usize>,
}

impl<'a> MergeSide<'a> {
    fn new(older: &[u8], text: &'a [u8]) -> MergeSide<'a> {
        MergeSide {
            lines: lines(text),
            hunks: exact_hunks(older, text),
            taken: 0..0,
        }
    }

    /// The rows of the older text that the next hunk replaces.
    fn upcoming(&self) -> Option<Range<usize>> {
        Some(self.hunks.get(self.taken.end)?.old.clone())
    }

    /// Takes the next hunk into `region` if it collides with it. Being adjacent is no collision.
    fn take_into(&mut self, region: &mut Range<usize>) -> bool {
        let collides = |rows: &Range<usize>| rows.start < region.end || rows == region;
        let Some(rows) = self.upcoming().filter(collides) else {
            return false;
        };
        region.end = region.end.max(rows.end);
        self.taken.end += 1;
        true
    }

    /// What this side has in place of `region`. `None` if it left the region alone.
    fn lines_for(&self, region: &Range<usize>) -> Option<Vec<&'a [u8]>> {
        let taken = &self.hunks[self.taken.clone()];
        let (first, last) = (taken.first()?, taken.last()?);
        let start = first.new.start - (first.old.start - region.start);
        let end = last.new.end + (region.end - last.old.end);
        Some(self.lines[start..end].to_vec())
    }
}

/// The next rows of the older text that either side changed, with all that collides with them.
fn next_region<'a>(ours: &mut MergeSide<'a>, theirs: &mut MergeSide<'a>) -> Option<Range<usize>> {
    ours.taken.start = ours.taken.end;
    theirs.taken.start = theirs.taken.end;
    let upcoming = ours.upcoming().into_iter().chain(theirs.upcoming());
    let mut region = upcoming.min_by_key(|rows| (rows.start, rows.end))?;
    while ours.take_into(&mut region) || theirs.take_into(&mut region) {}
    Some(region)
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Both sides changed `b`, and they also changed lines that we left alone.
    #[track_caller]
    fn check(resolved: &str, expected: &str) {
        let merge = Merge::new(
            b"a\nmine\nc\nd\n",
            b"a\nb\nc\nd\n",
            b"top\na\ntheirs\nc\nD\n",
        );
        assert_eq!(
            merge.differing_from(resolved.as_bytes()).as_bstr(),
            expected
        );
    }

    #[test]
    fn it_takes_the_changes_that_do_not_collide() {
        check("top\na\nboth\nc\nD\n", "top\na\nmine\nc\nD\n");
    }

    #[test]
    fn a_conflict_differs_from_its_resolution_whichever_side_won() {
        check("top\na\ntheirs\nc\nD\n", "top\na\nmine\nc\nD\n");
        check("top\na\nmine\nc\nD\n", "top\na\ntheirs\nc\nD\n");
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_side_that_changed_nothing_or_the_same_leaves_the_other(
            old in "([abc]\r?\n){0,12}a?",
            new in "([abc]\r?\n){0,12}a?",
            other in "([abc]\r?\n){0,12}a?",
        ) {
            let [old, new, other] = [&old, &new, &other].map(|text| text.as_bytes());
            prop_assert_eq!(Merge::new(old, old, new).differing_from(other), new);
            prop_assert_eq!(Merge::new(new, old, old).differing_from(other), new);
            prop_assert_eq!(Merge::new(new, old, new).differing_from(other), new);
            // Any three texts merge without a panic.
            Merge::new(other, old, new).differing_from(old);
        }
    }
}
