//! A text as atoms: the parts that have a meaning. Two texts mean the same if their atoms agree.
//!
//! In code, white space and what `formats` lists are left out. In Markdown, a line break within a
//! paragraph is a space. In any other text every byte is in an atom, so nothing is assumed.

mod code;
mod formats;
mod line_breaks;
mod markdown;
mod pieces;
mod tree;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use self::code::Code;
use self::markdown::SoftBreaks;
pub use self::pieces::{is_word_character, pieces};
use crate::compare::FileDiff;
use crate::model::{RelPath, Side};
use crate::syntax::{self, Language, Syntax, TokenKind};

/// A token of code, or one word, space or mark of a string, a comment or prose.
#[derive(Clone)]
pub struct Atom<'t> {
    pub key: Key<'t>,
    pub bytes: Range<usize>,
    /// Its row, and those of the meaningless tokens that go with it.
    pub rows: Range<usize>,
    /// A hash of the syntax nodes that start and end with it, within its statement.
    pub shape: u64,
    /// How deeply its statement is indented, in a language that reads indentation.
    pub depth: Option<u16>,
    /// Phrases are about as long as lines, but end at the same atoms in any layout.
    pub ends_phrase: bool,
}

/// What two atoms must share to be the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key<'t> {
    /// Its bytes, or those that stand for every way to write it.
    pub text: &'t [u8],
    kind: TokenKind,
    spacing: Spacing,
}

/// The layout around an atom, where the language reads it. Elsewhere each field is false.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Spacing {
    starts_line: bool,
    ends_line: bool,
    touches_previous: bool,
}

/// One side of a file. It is parsed when that is first needed.
pub struct Source<'t> {
    path: &'t RelPath,
    pub text: &'t [u8],
    /// Where each line starts, and then the text's length.
    line_starts: Vec<usize>,
    syntax: OnceCell<Option<Arc<Syntax>>>,
    reading: OnceCell<Reading>,
}

enum Reading {
    Plain,
    Markdown(SoftBreaks),
    Code(Code),
}

/// The atoms of some rows of two texts. Both are read as plain text unless they can be read alike.
pub fn atoms_of<'t>(
    (old, old_rows): (&Source<'t>, &Range<usize>),
    (new, new_rows): (&Source<'t>, &Range<usize>),
) -> [Vec<Atom<'t>>; 2] {
    let is_alike = old.is_read_like(new);
    [(old, old_rows), (new, new_rows)].map(|(source, rows)| match source.reading() {
        Reading::Code(code) if is_alike => code.atoms(source, rows),
        Reading::Markdown(soft_breaks) if is_alike => soft_breaks.atoms(source, rows),
        _ => SoftBreaks::default().atoms(source, rows),
    })
}

impl<'t> Source<'t> {
    pub fn new(diff: &'t FileDiff, side: Side) -> Source<'t> {
        let text: &[u8] = match side {
            Side::Old => &diff.old_text,
            Side::New => &diff.new_text,
        };
        let mut line_starts = vec![0];
        line_starts.extend(memchr::memchr_iter(b'\n', text).map(|end| end + 1));
        if line_starts.last() != Some(&text.len()) {
            line_starts.push(text.len());
        }
        Source {
            path: diff.file.name_on(side),
            text,
            line_starts,
            syntax: OnceCell::new(),
            reading: OnceCell::new(),
        }
    }

    pub fn row_count(&self) -> usize {
        self.line_starts.len() - 1
    }

    pub fn bytes_of(&self, rows: &Range<usize>) -> Range<usize> {
        self.line_starts[rows.start]..self.line_starts[rows.end]
    }

    pub fn lines(&self, rows: &Range<usize>) -> &'t [u8] {
        &self.text[self.bytes_of(rows)]
    }

    /// With its line end.
    pub fn line(&self, row: usize) -> &'t [u8] {
        self.lines(&(row..row + 1))
    }

    pub fn syntax(&self) -> Option<&Arc<Syntax>> {
        let parse = || syntax::parse(self.path, self.text).ok();
        self.syntax.get_or_init(parse).as_ref()
    }

    /// Parses the two sides of one file, which is quicker than parsing each when it is needed.
    pub fn parse_both(old: &Source, new: &Source) {
        let parsed = syntax::parse_versions([(old.path, old.text), (new.path, new.text)]);
        for (source, parsed) in [old, new].into_iter().zip(parsed) {
            if let Some(parsed) = parsed {
                source.syntax.get_or_init(|| parsed.ok());
            }
        }
    }

    /// Whether both texts were parsed, as the same language or as two dialects of one.
    pub fn is_read_like(&self, other: &Source) -> bool {
        let family = |source: &Source| match source.reading() {
            Reading::Plain => None,
            _ => Some(match source.syntax()?.language() {
                Language::TypeScript | Language::Tsx => Language::JavaScript,
                Language::Cpp => Language::C,
                language => language,
            }),
        };
        family(self).is_some() && family(self) == family(other)
    }

    fn row_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| match self.syntax() {
            None => Reading::Plain,
            Some(syntax) if syntax.language() == Language::Markdown => {
                Reading::Markdown(SoftBreaks::of(self))
            }
            Some(syntax) => Code::new(syntax, self.text).map_or(Reading::Plain, Reading::Code),
        })
    }
}

impl Atom<'_> {
    pub fn is_word(&self) -> bool {
        let first = bstr::decode_utf8(self.key.text).0;
        first.is_some_and(is_word_character)
    }

    /// Whether another atom in its place would have the same part in the syntax.
    pub fn is_shaped_like(&self, other: &Atom) -> bool {
        (self.shape, self.key.kind, self.key.spacing)
            == (other.shape, other.key.kind, other.key.spacing)
    }
}
