//! What a text is made of: its tokens, definitions, references and tests. No I/O.
//!
//! A language is a row of `languages.rs` and a file in `queries/`. Rows are 0-based, and every
//! other range is of bytes.

mod captures;
mod definitions;
mod edits;
mod in_part;
mod languages;
mod markdown;
mod roles;
mod stubs;
mod tables;
mod test_cases;
mod test_files;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tree_sitter::Tree;

use self::captures::Captures;
pub use self::definitions::{Definition, DefinitionKind};
pub use self::in_part::parse_in_part;
use self::languages::Grammar;
pub use self::languages::Language;
pub use self::roles::{has_same_role, kind_of_settings};
pub use self::test_cases::{Mark, MarkKind, Span, Test};
pub use self::test_files::is_test_file;
use self::tokens::Tokens;
pub use self::tokens::{Token, TokenKind};
use self::tree::ShownTree;
use crate::model::{Fingerprint, Memo, RelPath};

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 500;
const MAX_TIME: Duration = Duration::from_secs(5);

/// A syntax takes some tens of times the memory of its text.
const MAX_REMEMBERED_BYTES: usize = 4 << 20;

pub type Parsed = Result<Arc<Syntax>, Unparsed>;

/// Parses a file's text, or gives the result that the same text had before.
pub fn parse(path: &RelPath, text: &[u8]) -> Parsed {
    parse_after(&mut None, path, text)
}

/// Parses a file's old and new text, in little more than the time for one. An empty text gives
/// `None`.
pub fn parse_versions(versions: [(&RelPath, &[u8]); 2]) -> [Option<Parsed>; 2] {
    let mut last_tree = None;
    versions.map(|(path, text)| (!text.is_empty()).then(|| parse_after(&mut last_tree, path, text)))
}

/// Starts to compile the queries for these files. Otherwise the first thread that needs a query
/// compiles it, and the others wait idle.
pub fn expect_outlines_of<'a>(paths: impl IntoIterator<Item = &'a RelPath>) {
    let languages = paths.into_iter().filter_map(|path| Language::of(path, b""));
    for language in HashSet::<Language>::from_iter(languages) {
        if let Some(grammar) = language.grammar() {
            std::thread::spawn(|| grammar.query());
        }
    }
}

fn parse_after(last_tree: &mut Option<ShownTree>, path: &RelPath, text: &[u8]) -> Parsed {
    static RECENT: Memo<Parsed> = Memo::new(MAX_REMEMBERED_BYTES);
    let language = Language::of(path, text).ok_or(Unparsed::UnknownLanguage)?;
    if text.len() > MAX_BYTES {
        return Err(Unparsed::TooLarge);
    }
    RECENT.get_or_make(Fingerprint::of((language, text)), text.len(), || {
        Syntax::new(language, text, last_tree).map(Arc::new)
    })
}

/// Why a text has no syntax. Each message reads on from the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unparsed {
    #[error("is in a language that is not parsed")]
    UnknownLanguage,
    #[error("does not parse")]
    Invalid,
    #[error("parses only in part")]
    InPart,
    #[error("is over the parser's limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("takes more than {} s to parse", MAX_TIME.as_secs())]
    TooSlow,
}

/// A text that parsed without an error, unless it is from [`parse_in_part`].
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

    /// `last_tree` is built on, and then replaced by this text's.
    fn new(
        language: Language,
        text: &[u8],
        last_tree: &mut Option<ShownTree>,
    ) -> Result<Syntax, Unparsed> {
        let _span = tracing::info_span!("parse", ?language, bytes = text.len()).entered();
        let text = text.to_vec();
        let Some(grammar) = language.grammar() else {
            return Ok(Syntax {
                language,
                tokens: Arc::new(Tokens::one_string(&text)),
                outline: LazyLock::new(Box::new(move || markdown::outline(&text))),
            });
        };
        let parsed = tree::parse(grammar, &text, last_tree.as_ref())?;
        Syntax::of_tree(grammar, last_tree.insert(parsed).tree.clone(), text)
    }

    fn of_tree(grammar: &'static Grammar, tree: Tree, text: Vec<u8>) -> Result<Syntax, Unparsed> {
        let tokens = Arc::new(Tokens::of(&tree, &text, grammar)?);
        Ok(Syntax {
            language: grammar.language,
            tokens: tokens.clone(),
            outline: LazyLock::new(Box::new(move || {
                let captures = Captures::of(grammar.query(), &tree, &text, &tokens.list);
                Outline::of(&captures)
            })),
        })
    }
}
