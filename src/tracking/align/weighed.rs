//! One of the two texts, with the weighed terms and the kind of each line.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::outline::BlockOutline;
use super::terms::{Class, TermIds, WeighedTerm};
use crate::tracking::text::{TrackedText, commented, is_word, tokens};

/// Rarity is measured as if there were this many more lines, since a few lines cannot show a term
/// to be common.
const UNSEEN_LINES: usize = 30;
/// The share of its weight that a term keeps if only one side has it: it may be a new name for the
/// same thing.
const UNMATCHED: f32 = 0.7;

/// Words that say what kind of statement a line is.
const STATEMENTS: [&[u8]; 11] = [
    b"if", b"for", b"while", b"case", b"catch", b"return", b"throw", b"raise", b"import", b"def",
    b"class",
];

pub struct WeighedText<'a> {
    pub text: &'a TrackedText<'a>,
    pub outline: BlockOutline,
    pub kinds: Vec<LineKind>,
    terms: Vec<WeighedTerm>,
    /// Where each line's terms start, and where the last one's end.
    starts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    /// In a firm anchor, and so not read. A line of any other kind is *loose*.
    Settled,
    Comment,
    /// Starts with this one of `STATEMENTS`.
    Statement(u8),
    /// Gives a value to the name with this hash.
    Assignment(u32),
    Other,
}

impl<'a> WeighedText<'a> {
    pub fn new(
        text: &'a TrackedText,
        settled: impl Iterator<Item = Range<usize>>,
        term_ids: &mut TermIds,
    ) -> Self {
        let mut kinds = vec![LineKind::Other; text.len()];
        for lines in settled {
            kinds[lines].fill(LineKind::Settled);
        }
        let mut terms = Vec::new();
        let mut starts = Vec::with_capacity(text.len() + 1);
        for (line, kind) in text.lines.iter().zip(&mut kinds) {
            starts.push(terms.len());
            if *kind != LineKind::Settled {
                *kind = LineKind::of(line);
                term_ids.read(line, &mut terms);
            }
        }
        starts.push(terms.len());
        WeighedText {
            text,
            outline: BlockOutline::new(text),
            kinds,
            terms,
            starts,
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn is_loose(&self, line: usize) -> bool {
        self.kinds
            .get(line)
            .is_some_and(|&kind| kind != LineKind::Settled)
    }

    pub fn loose_lines(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&line| self.is_loose(line))
    }

    pub fn terms(&self, lines: &Range<usize>) -> &[WeighedTerm] {
        &self.terms[self.starts[lines.start]..self.starts[lines.end]]
    }

    /// Whether loose lines have no name in them, like `}` or `return nil`.
    pub fn is_plain(&self, lines: &Range<usize>) -> bool {
        self.terms(lines)
            .iter()
            .all(|term| term.class != Class::Name)
    }

    pub fn line(&self, line: usize) -> &[WeighedTerm] {
        self.terms(&(line..line + 1))
    }
}

impl LineKind {
    fn of(line: &[u8]) -> LineKind {
        let first = tokens(line).next();
        match STATEMENTS.iter().position(|&word| Some(word) == first) {
            Some(index) => LineKind::Statement(index as u8),
            None if commented(line).is_some() => LineKind::Comment,
            None => assigned(line).map_or(LineKind::Other, |name| {
                LineKind::Assignment(FxBuildHasher.hash_one(name) as u32)
            }),
        }
    }
}

/// The name that a line assigns to: the `total` of `let total = 0`.
fn assigned(line: &[u8]) -> Option<&[u8]> {
    let (target, rest) = line.split_at(memchr::memchr2(b'=', b'(', line)?);
    if !rest.starts_with(b"=") || rest.starts_with(b"==") {
        return None;
    }
    tokens(target).last().filter(|&name| is_word(name))
}

/// Lowers the weight of the terms that many loose lines have, since sharing one says little.
/// Settled lines are not counted: that did not improve accuracy.
pub fn weigh_by_rarity(old: &mut WeighedText, new: &mut WeighedText, term_ids: &TermIds) {
    let mut uses = vec![Uses::default(); term_ids.len()];
    for term in &old.terms {
        uses[term.id].old += 1;
    }
    for term in &new.terms {
        uses[term.id].new += 1;
    }

    let lines = (old.loose_lines().count() + new.loose_lines().count() + UNSEEN_LINES) as f32;
    let surprise = |count: u32| (1.0 + lines / count.max(2) as f32).ln();
    let greatest = surprise(2);
    let rarity = |uses: Uses| {
        let is_in_both = uses.old > 0 && uses.new > 0;
        surprise(uses.old + uses.new) / greatest * if is_in_both { 1.0 } else { UNMATCHED }
    };
    let rarities: Vec<f32> = uses.into_iter().map(rarity).collect();
    for term in old.terms.iter_mut().chain(&mut new.terms) {
        term.weight *= rarities[term.id];
    }
}

/// How often each text has a term.
#[derive(Clone, Copy, Default)]
struct Uses {
    old: u32,
    new: u32,
}
