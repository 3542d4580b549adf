//! What it takes to get a unit's new lines from its old ones, exactly.

use std::ops::Range;

use bstr::ByteSlice;

use super::atoms::{Atom, Source};
use crate::tracking::Hunk;

/// Nobody checks a longer replacement at a glance.
const MAX_FORM_BYTES: usize = 120;
const MAX_REPLACEMENTS: usize = 64;

/// How far back an insertion looks for a word to hang on.
const MAX_ANCHOR_ATOMS: usize = 3;

/// The old lines give the new ones by these replacements, a shift and a change of layout.
pub struct Proof {
    pub replacements: Vec<Replacement>,
    /// The old lines, with a NUL in place of what was replaced.
    pub kept: Vec<u8>,
    /// How many levels deeper the lines are, in a language that reads indentation.
    pub shift: Option<i32>,
    /// Whether the two sides are the same bytes.
    pub is_identical: bool,
}

pub struct Replacement {
    pub forms: Forms,
    /// Where in the new text it was made.
    pub offset: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Forms {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// Two texts, and the atoms of the rows that are being compared.
pub struct Passages<'a, 't> {
    pub old: &'a Source<'t>,
    pub new: &'a Source<'t>,
    pub old_atoms: &'a [Atom<'t>],
    pub new_atoms: &'a [Atom<'t>],
}

impl Proof {
    /// For the unit with these `atoms` and `rows`, whose atoms agree outside `differences`.
    pub fn of(
        passages: &Passages,
        atoms: &Hunk,
        rows: &Hunk,
        differences: &[Hunk],
    ) -> Option<Proof> {
        if atoms.old.is_empty() || atoms.new.is_empty() || differences.len() > MAX_REPLACEMENTS {
            return None;
        }
        let text = passages.old.text;
        let whole = passages.old.bytes_of(&rows.old);
        let (mut kept, mut rewritten, mut replacements) = (Vec::new(), Vec::new(), Vec::new());
        let mut copied = whole.start;
        for difference in differences {
            let (old_bytes, replacement) = passages.replacement(difference, atoms)?;
            // Two differences may have taken the same word as their anchor.
            let before = text.get(copied..old_bytes.start)?;
            kept.extend([before, b"\0"].concat());
            rewritten.extend([before, &replacement.forms.new].concat());
            copied = old_bytes.end;
            replacements.push(replacement);
        }
        kept.extend(&text[copied..whole.end]);
        rewritten.extend(&text[copied..whole.end]);

        // Where only the indentation differs, so do shapes only by edits on other lines.
        let new_lines = passages.new.lines(&rows.new);
        let is_verbatim = trimmed_lines(&rewritten).eq(trimmed_lines(new_lines));
        let old_atoms = &passages.old_atoms[atoms.old.clone()];
        let new_atoms = &passages.new_atoms[atoms.new.clone()];
        let has_same_shapes = || {
            let mut pairs = old_atoms.iter().zip(new_atoms);
            old_atoms.len() == new_atoms.len() && pairs.all(|(old, new)| old.is_shaped_like(new))
        };
        if !is_verbatim && !has_same_shapes() {
            return None;
        }
        Some(Proof {
            replacements,
            kept,
            shift: shift_between(old_atoms, new_atoms)?,
            is_identical: text[whole] == *new_lines,
        })
    }
}

impl Passages<'_, '_> {
    /// A difference as a replacement within one line, with the bytes that it replaces.
    fn replacement(&self, difference: &Hunk, unit: &Hunk) -> Option<(Range<usize>, Replacement)> {
        let Hunk { old, new } = self.with_anchor(difference, unit)?;
        let mut old_bytes = bytes_of(&self.old_atoms[old.clone()])?;
        let new_bytes = bytes_of(&self.new_atoms[new.clone()]).unwrap_or_else(|| {
            // A deleted word takes the space after it along.
            if let Some(next) = self.old_atoms[..unit.old.end].get(old.end) {
                old_bytes.end = next.bytes.start;
            }
            let next = self.new_atoms[new.start.min(unit.new.end - 1)].bytes.start;
            next..next
        });
        let forms = Forms {
            old: self.old.text[old_bytes.clone()].to_vec(),
            new: self.new.text[new_bytes.clone()].to_vec(),
        };
        let is_short = |form: &[u8]| form.len() <= MAX_FORM_BYTES && !form.contains(&b'\n');
        // White space that is an atom has a meaning, and a change of it is too easily overlooked.
        let is_of_tokens = !without_spaces(&forms.old).eq(without_spaces(&forms.new));
        let offset = new_bytes.start;
        (is_short(&forms.old) && is_short(&forms.new) && is_of_tokens)
            .then_some((old_bytes, Replacement { forms, offset }))
    }

    /// A rule needs a word to look for. So an insertion, or the deletion of a mark, takes in the
    /// word beside it: `log → ctx.log`.
    fn with_anchor(&self, difference: &Hunk, unit: &Hunk) -> Option<Hunk> {
        let Hunk { old, new } = difference.clone();
        let changed = match (&self.old_atoms[old.clone()], &self.new_atoms[new.clone()]) {
            ([], added) => added,
            (deleted, []) if !deleted.iter().any(Atom::is_word) => deleted,
            _ => return Some(Hunk { old, new }),
        };
        let is_one_of = |atom: &Atom, marks: &[u8]| marks.contains(&atom.key.text[0]);
        let leans_back = is_one_of(changed.first()?, b",. ") || is_one_of(changed.last()?, b",");
        let has_next = old.end < unit.old.end && new.end < unit.new.end;
        if has_next && !leans_back && self.old_atoms[old.end].is_word() {
            let (old, new) = (old.start..old.end + 1, new.start..new.end + 1);
            return Some(Hunk { old, new });
        }
        let room = (old.start - unit.old.start).min(new.start - unit.new.start);
        let mut distances = 1..=room.min(MAX_ANCHOR_ATOMS);
        let back = distances.find(|back| self.old_atoms[old.start - back].is_word())?;
        let (old, new) = (old.start - back..old.end, new.start - back..new.end);
        Some(Hunk { old, new })
    }
}

/// The outer `None` is for lines whose depths changed by different amounts.
fn shift_between(old: &[Atom], new: &[Atom]) -> Option<Option<i32>> {
    let depths = |atoms: &[Atom]| {
        let mut depths: Vec<_> = atoms.iter().filter_map(|it| it.depth).collect();
        depths.dedup();
        depths
    };
    match (&depths(old)[..], &depths(new)[..]) {
        ([], []) => Some(None),
        (&[old], &[new]) => Some(Some(i32::from(new) - i32::from(old))),
        _ => None,
    }
}

fn bytes_of(atoms: &[Atom]) -> Option<Range<usize>> {
    Some(atoms.first()?.bytes.start..atoms.last()?.bytes.end)
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.lines().map(<[u8]>::trim_ascii)
}

fn without_spaces(text: &[u8]) -> impl Iterator<Item = char> {
    text.chars().filter(|it| !it.is_whitespace())
}
