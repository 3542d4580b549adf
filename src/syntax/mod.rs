//! What a text is made of: its tokens, definitions, references and tests. No I/O.
//!
//! A language is a row of `languages.rs` and a file in `queries/`. Rows are 0-based, and every
//! other range is of bytes.

mod captures;
mod definitions;
mod languages;
mod markdown;
mod memo;
mod stubs;
mod test_cases;
mod test_files;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use self::captures::Captures;
pub use self::definitions::{Definition, DefinitionKind};
pub use self::languages::Language;
pub use self::test_cases::{Mark, MarkKind, Span, Test};
pub use self::test_files::is_test_file;
use self::tokens::Tokens;
pub use self::tokens::{Token, TokenKind};
use crate::model::RelPath;

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 500;
const MAX_TIME: Duration = Duration::from_secs(5);

/// Parses a file's text, or gives the result that the same text had before.
pub fn parse(path: &RelPath, text: &[u8]) -> Result<Arc<Syntax>, Unparsed> {
    let language = Language::of(path, text).ok_or(Unparsed::UnknownLanguage)?;
    if text.len() > MAX_BYTES {
        return Err(Unparsed::TooLarge);
    }
    memo::get_or_parse(language, text, || Syntax::new(language, text).map(Arc::new))
}

/// Why a text has no syntax. Each message reads on from the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unparsed {
    #[error("is in a language that is not parsed")]
    UnknownLanguage,
    #[error("does not parse")]
    Invalid,
    #[error("is over the parser's limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("takes more than {} s to parse", MAX_TIME.as_secs())]
    TooSlow,
}

/// A text that parsed without an error.
pub struct Syntax {
    language: Language,
    tokens: Arc<Tokens>,
    /// Lazy, since a query is slow to compile. The tree is freed once the query has run.
    outline: LazyLock<Outline, Box<dyn FnOnce() -> Outline + Send>>,
}

/// What a language's query finds.
#[derive(Default)]
struct Outline {
    definitions: Vec<Definition>,
    references: Vec<Range<usize>>,
    closures: Vec<Range<usize>>,
    tests: Vec<Test>,
    stubs: Vec<usize>,
}

impl Outline {
    fn of(captures: &Captures) -> Outline {
        let (definitions, names) = definitions::definitions(captures);
        let references = captures.nodes("reference").into_iter();
        let references = references.map(|node| node.byte_range());
        let closures = captures.nodes("closure").into_iter();
        Outline {
            references: references.filter(|it| !names.contains(it)).collect(),
            closures: closures.map(|node| captures.extent(node, node).1).collect(),
            tests: test_cases::tests(captures, &definitions),
            stubs: stubs::stubs(captures, &definitions),
            definitions,
        }
    }
}

impl Syntax {
    pub fn language(&self) -> Language {
        self.language
    }

    /// In order. Every byte is in one token, apart from the white space between tokens of code.
    /// A Markdown text is a single string, since any of its white space may have a meaning.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens.list
    }

    /// The kinds of the nodes that start with a token, outermost first, without the token's own.
    pub fn opened_at(&self, token: &Token) -> &[&'static str] {
        self.tokens.opened_at(token)
    }

    /// In order, so that a definition comes before those that are in it.
    pub fn definitions(&self) -> &[Definition] {
        &self.outline.definitions
    }

    /// Each name in the code, in order, except where a definition is given its name.
    pub fn references(&self) -> &[Range<usize>] {
        &self.outline.references
    }

    /// The rows of each function that has no name, such as a handler, in order.
    pub fn closures(&self) -> &[Range<usize>] {
        &self.outline.closures
    }

    /// In order. A runner collects tests only from some paths, so the text's own is needed.
    pub fn tests(&self, path: &RelPath) -> Vec<Test> {
        let grammar = self.language.grammar();
        let is_searched = grammar.is_some_and(|it| it.is_searched_for_tests(path));
        let mut tests = self.outline.tests.clone();
        for test in &mut tests {
            test.is_collected &= is_searched;
        }
        tests
    }

    /// The functions whose bodies only say that they are not implemented, in order.
    pub fn stubs(&self) -> impl Iterator<Item = &Definition> {
        self.outline.stubs.iter().map(|&it| &self.definitions()[it])
    }

    fn new(language: Language, text: &[u8]) -> Result<Syntax, Unparsed> {
        let _span = tracing::info_span!("parse", ?language, bytes = text.len()).entered();
        let text = text.to_vec();
        let Some(grammar) = language.grammar() else {
            return Ok(Syntax {
                language,
                tokens: Arc::new(Tokens::one_string(&text)),
                outline: LazyLock::new(Box::new(move || markdown::outline(&text))),
            });
        };
        let tree = tree::parse(grammar, &text)?;
        let tokens = Arc::new(Tokens::of(&tree, &text, grammar)?);
        Ok(Syntax {
            language,
            tokens: tokens.clone(),
            outline: LazyLock::new(Box::new(move || {
                let captures = Captures::of(grammar.query(), &tree, &text, &tokens.list);
                Outline::of(&captures)
            })),
        })
    }
}
