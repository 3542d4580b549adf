//! Finds the comments of a text by its language's syntax.
//!
//! One pass, driven by the language's rules. It takes linear time on any input: a guess that proves
//! wrong is rewound only while `Lexer::fuel` lasts, and code inside strings is followed only to
//! `DEEPEST`.
//!
//! `engine`, `cursor` and `tokens` apply the `rule`s of any `language`, and know nothing of the
//! table of languages. The other files hold the conditions and hooks that the table names. A hook
//! goes back to the table only for a language that is embedded in its own.

pub(super) mod context;
mod cursor;
mod engine;
pub(super) mod heredoc;
pub(super) mod html;
pub(super) mod indented;
pub(super) mod javascript;
mod language;
pub(super) mod lines;
pub(super) mod markdown;
pub(super) mod ruby;
pub(super) mod rule;
pub(super) mod strings;
pub(super) mod template_tags;
pub(super) mod templates;
mod tokens;
pub(super) mod yaml;

use std::ops::Range;

pub(super) use self::engine::Lexer;
pub use self::language::Language;
pub use self::rule::Form;

/// What the lexer found. Offsets are bytes of the text.
#[derive(Debug, Default)]
pub struct Lexed {
    /// In order, and never overlapping.
    pub comments: Vec<LexedComment>,
    /// Strings, fences and the like: the lines that one of these touches must not be parted.
    pub unbroken: Vec<Range<usize>>,
    /// Where comments are not written as in the rest of the file. They may nest.
    pub zones: Vec<Zone>,
    pub headings: Vec<Heading>,
}

#[derive(Clone, Debug)]
pub struct LexedComment {
    pub range: Range<usize>,
    /// `range` without its delimiters.
    pub body: Range<usize>,
    pub style: Style,
}

/// A kind of comment, in its surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub form: &'static Form,
    /// What would end the construct around it, comment or not: `?>` in PHP, `</` in a script
    /// element.
    pub host: &'static [&'static str],
    /// What a template engine would run even inside this comment, such as `{{` in one of HTML.
    pub template: &'static [&'static str],
}

#[derive(Debug)]
pub struct Zone {
    pub range: Range<usize>,
    /// `None` where no comment can be written.
    pub style: Option<Style>,
}

/// A Markdown heading.
#[derive(Debug)]
pub struct Heading {
    /// Whether its level is 1 or 2.
    pub is_section: bool,
    pub start: usize,
    pub title: String,
}

pub fn lex(text: &[u8], language: &'static Language) -> Lexed {
    let mut lexer = Lexer::new(text, language);
    (language.read)(&mut lexer);
    lexer.out
}

impl Lexed {
    /// For a text read in two passes. Of a comment inside another, the outer one stays.
    fn put_comments_in_order(&mut self) {
        self.comments.sort_by_key(|comment| comment.range.start);
        self.comments
            .dedup_by(|inner, outer| inner.range.start < outer.range.end);
    }
}

impl LexedComment {
    pub fn is_closed(&self) -> bool {
        self.style.form.is_line() || self.body.end < self.range.end
    }
}

impl Style {
    /// A comment with nothing around it.
    pub(super) fn of(form: &'static Form) -> Style {
        Style {
            form,
            host: &[],
            template: &[],
        }
    }

    /// The sequences that a comment of this style cannot hold.
    pub fn banned(self) -> impl Iterator<Item = &'static str> {
        let Form {
            open,
            close,
            nests,
            bans,
            ..
        } = *self.form;
        // Breaking XML's `--` breaks its `-->` too.
        let close = Some(close)
            .filter(|close| !close.is_empty() && !bans.is_some_and(|part| close.contains(part)));
        let own = [close, nests.then_some(open), bans];
        let around = self.host.iter().chain(self.template).copied();
        own.into_iter().flatten().chain(around)
    }

    fn inside(self, host: &'static [&'static str]) -> Style {
        Style { host, ..self }
    }
}

pub(super) fn bom_len(text: &[u8]) -> usize {
    text.len() - crate::model::without_bom(text).len()
}

/// The bytes at the start of `text` that are all `wanted`.
pub(super) fn leading(text: &[u8], wanted: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| wanted(byte)).count()]
}

pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}
