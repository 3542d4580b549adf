//! Merging one text three ways, as a rebase does.

use std::collections::HashSet;
use std::ops::Range;

use bstr::ByteSlice;

use super::hunks::{exact_hunks, join, lines};
use crate::tracking::Hunk;

type Lines<'a> = Vec<&'a [u8]>;

/// Our text and theirs, which were both made from one older text, lined up piece by piece.
pub struct Merge<'a> {
    pieces: Vec<MergePiece<'a>>,
}

struct MergePiece<'a> {
    older: Lines<'a>,
    /// `None` where that side left the older lines alone.
    ours: Option<Replacement<'a>>,
    theirs: Option<Replacement<'a>>,
}

/// What one side has in place of some older lines.
struct Replacement<'a> {
    lines: Lines<'a>,
    /// Those of `lines` that the side wrote. The others are older lines that it kept.
    added: Lines<'a>,
}

impl<'a> Merge<'a> {
    pub fn new(ours: &'a [u8], older: &'a [u8], theirs: &'a [u8]) -> Merge<'a> {
        let older_lines = lines(older);
        let unchanged = |lines: &[&'a [u8]]| MergePiece {
            older: lines.to_vec(),
            ours: None,
            theirs: None,
        };
        let mut ours = MergeSide::new(older, ours);
        let mut theirs = MergeSide::new(older, theirs);
        let mut pieces = Vec::new();
        let mut copied = 0;
        while let Some(region) = next_region(&mut ours, &mut theirs) {
            pieces.push(unchanged(&older_lines[copied..region.start]));
            copied = region.end;
            pieces.push(MergePiece {
                ours: ours.replacement_of(&region),
                theirs: theirs.replacement_of(&region),
                older: older_lines[region].to_vec(),
            });
        }
        pieces.push(unchanged(&older_lines[copied..]));
        Merge { pieces }
    }

    /// The merged text, with their side of each conflict.
    pub fn taking_theirs(&self) -> Vec<u8> {
        self.text(|_, _, theirs| theirs.lines.clone())
    }

    /// The merged text, in which a conflict has the lines that neither side deleted and those that
    /// either added. Of theirs, it lacks those that we wrote in an earlier version.
    pub fn replacing_earlier(&self, we_wrote: impl Fn(&[u8]) -> bool) -> Vec<u8> {
        self.text(|_, ours, theirs| {
            let wanted = HashSet::<_>::from_iter(ours.added.iter().chain(&theirs.lines));
            let kept = ours.lines.iter().filter(|line| wanted.contains(line));
            let their_own = theirs.added.iter().filter(|line| !we_wrote(line));
            kept.chain(their_own).copied().collect()
        })
    }

    /// The merged text, whose diff to `resolved` shows what each conflict's resolution dropped, and
    /// what it brought in.
    ///
    /// A conflict gets the lines that either side added. But if they only deleted lines, keeping
    /// ours in their place drops that change, so those are left out and show as added.
    pub fn differing_from(&self, resolved: &[u8]) -> Vec<u8> {
        let kept: HashSet<_> = lines(resolved).into_iter().collect();
        self.text(|older, ours, theirs| {
            if theirs.added.is_empty() {
                let dropped = ours.added.iter().filter(|line| !kept.contains(*line));
                return dropped.copied().collect();
            }
            // A line that we lack does not become theirs by getting other white space.
            let our_lines = HashSet::<_>::from_iter(&ours.lines);
            let lacked = older.iter().filter(|line| !our_lines.contains(line));
            let lacked = HashSet::<_>::from_iter(lacked.map(|line| line.trim_ascii()));
            let mut their_own = theirs.added.clone();
            their_own.retain(|line| !has_words(line) || !lacked.contains(line.trim_ascii()));
            let theirs_first = [&their_own[..], &ours.added].concat();
            if resolved.contains_str(theirs_first.concat()) {
                return theirs_first;
            }
            [&ours.added[..], &their_own].concat()
        })
    }

    /// The older text, with only the changes that both sides made.
    pub fn shared_changes(&self) -> Vec<u8> {
        // To delete a line that we only moved is a change of their own.
        let mut only_we_added = &self.added_by(|it| &it.ours) - &self.added_by(|it| &it.theirs);
        only_we_added.retain(|line| has_words(line));
        let mut text = Lines::new();
        for piece in &self.pieces {
            let (Some(ours), Some(theirs)) = (&piece.ours, &piece.theirs) else {
                text.extend(&piece.older);
                continue;
            };
            let [older_lines, our_lines, their_lines] = [&piece.older, &ours.lines, &theirs.lines]
                .map(|lines| HashSet::<_>::from_iter(lines.iter().copied()));
            let mut shared = theirs.added.iter().filter(|it| our_lines.contains(*it));
            let is_copy = ours.lines == theirs.lines || shared.any(|line| has_words(line));
            // They deleted all that we did, and went on to change lines that we left.
            let has_our_deletion = ours.added.is_empty()
                && ours.lines.iter().any(|line| !their_lines.contains(line))
                && their_lines
                    .intersection(&older_lines)
                    .all(|it| our_lines.contains(it));
            if !is_copy && !has_our_deletion {
                text.extend(&piece.older);
                continue;
            }
            let we_kept = |it: &[u8]| our_lines.contains(it) || only_we_added.contains(it);
            let only_we_kept = |it: &&&[u8]| we_kept(it) && !their_lines.contains(*it);
            let is_known = |it: &&&[u8]| our_lines.contains(*it) || older_lines.contains(*it);
            text.extend(piece.older.iter().filter(only_we_kept));
            text.extend(theirs.lines.iter().filter(is_known));
        }
        join(text)
    }

    /// Our text, only where they made a change too, and without the new lines that they lack.
    pub fn ours_within_theirs(&self) -> Vec<u8> {
        let mut text = Lines::new();
        for piece in &self.pieces {
            let (Some(ours), Some(theirs)) = (&piece.ours, &piece.theirs) else {
                text.extend(&piece.older);
                continue;
            };
            let known: HashSet<_> = piece.older.iter().chain(&theirs.lines).collect();
            text.extend(ours.lines.iter().filter(|line| known.contains(line)));
        }
        join(text)
    }

    fn added_by(
        &self,
        side: impl for<'p> Fn(&'p MergePiece<'a>) -> &'p Option<Replacement<'a>>,
    ) -> HashSet<&'a [u8]> {
        let replacements = self.pieces.iter().flat_map(side);
        replacements.flat_map(|it| &it.added).copied().collect()
    }

    /// `resolve` is given the older lines, our side and their side of each conflict.
    fn text(
        &self,
        resolve: impl Fn(&Lines<'a>, &Replacement<'a>, &Replacement<'a>) -> Lines<'a>,
    ) -> Vec<u8> {
        let mut merged = Lines::new();
        for piece in &self.pieces {
            match (&piece.ours, &piece.theirs) {
                (Some(ours), Some(theirs)) if ours.lines != theirs.lines => {
                    merged.extend(resolve(&piece.older, ours, theirs));
                }
                (Some(side), _) | (_, Some(side)) => merged.extend(&side.lines),
                (None, None) => merged.extend(&piece.older),
            }
        }
        join(merged)
    }
}

/// Any two pieces of code have blank lines and brackets in common, so those are no sign of a copy.
pub fn has_words(line: &[u8]) -> bool {
    line.iter().any(u8::is_ascii_alphanumeric)
}

/// One side's hunks, consumed a region at a time.
struct MergeSide<'a> {
    lines: Lines<'a>,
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
    fn replacement_of(&self, region: &Range<usize>) -> Option<Replacement<'a>> {
        let taken = &self.hunks[self.taken.clone()];
        let (first, last) = (taken.first()?, taken.last()?);
        let start = first.new.start - (first.old.start - region.start);
        let end = last.new.end + (region.end - last.old.end);
        let added = taken.iter().flat_map(|hunk| &self.lines[hunk.new.clone()]);
        Some(Replacement {
            lines: self.lines[start..end].to_vec(),
            added: added.copied().collect(),
        })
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
        check("top\na\nboth\nc\nD\n", "top\na\nmine\ntheirs\nc\nD\n");
    }

    #[test]
    fn a_conflict_differs_from_its_resolution_whichever_side_won() {
        check("top\na\ntheirs\nc\nD\n", "top\na\nmine\ntheirs\nc\nD\n");
        check("top\na\nmine\nc\nD\n", "top\na\nmine\ntheirs\nc\nD\n");
    }

    #[test]
    fn keeping_both_sides_is_no_change_in_either_order() {
        for both in [
            "top\na\nmine\ntheirs\nc\nD\n",
            "top\na\ntheirs\nmine\nc\nD\n",
        ] {
            check(both, both);
        }
    }

    #[test]
    fn our_version_of_a_line_that_they_deleted_differs_whether_it_is_kept_or_not() {
        let merge = Merge::new(b"a\nmine\n", b"a\nb\n", b"a\n");
        assert_eq!(merge.differing_from(b"a\nmine\n").as_bstr(), "a\n");
        assert_eq!(merge.differing_from(b"a\n").as_bstr(), "a\nmine\n");
    }

    #[test]
    fn a_conflict_does_not_bring_back_a_line_that_we_lack() {
        let merge = Merge::new(b"a\n", b"a\nx\ny\nz\n", b"a\nx\nY\nz\n");
        assert_eq!(merge.differing_from(b"a\nx\nY\nz\n").as_bstr(), "a\nY\n");
    }

    #[test]
    fn shared_changes_are_found_beside_others_and_a_bracket_is_none() {
        let shared = |ours: &str, theirs: &str| {
            let merge = Merge::new(ours.as_bytes(), b"a\nb\nc\n", theirs.as_bytes());
            String::from_utf8(merge.shared_changes()).unwrap()
        };
        assert_eq!(shared("b\nc\nmine\n", "b\nC\n"), "b\nc\n");
        assert_eq!(shared("a\nb\nx\n", "a\nb\nx\ny\n"), "a\nb\nx\n");
        assert_eq!(shared("a\nb\nx\n}\n", "a\nb\ny\n}\n"), "a\nb\nc\n");
        assert_eq!(shared("b\nc\na\n", "b\nc\n"), "a\nb\nc\n");
        assert_eq!(shared("b\nc\na\n", "b\nc\na\n"), "b\nc\na\n");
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
