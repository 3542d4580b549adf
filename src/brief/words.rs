//! Code as a list of words that no formatter changes, and how alike two such lists are.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use bstr::ByteSlice;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::syntax::{Language, Syntax, Token, TokenKind};

/// The hash of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u64);

/// The new name of each definition that the change renamed, by its old one.
pub type Renames = HashMap<Word, Word>;

/// Parentheses that only group are left out. A word for the start of each of these nodes keeps
/// what the parentheses meant.
const OPERATIONS: &[&str] = &[
    "await",
    "await_expression",
    "binary",
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "conditional_expression",
    "not_operator",
    "ternary_expression",
];

impl Word {
    pub fn of(text: impl AsRef<[u8]>) -> Word {
        Word::of_all(text.as_ref())
    }

    /// One word that stands for several.
    pub fn of_all(parts: impl Hash) -> Word {
        Word(FxBuildHasher.hash_one(parts))
    }
}

pub fn of_code(syntax: &Syntax, text: &[u8], bytes: Range<usize>) -> Vec<Word> {
    if syntax.language() == Language::Markdown {
        return text[bytes].fields().map(Word::of).collect();
    }
    let mut words = Vec::new();
    let comma = Word::of(",");
    for token in tokens_in(syntax, bytes) {
        let opened = syntax.opened_at(token).iter();
        let operations = opened.filter(|node| OPERATIONS.contains(node));
        words.extend(operations.map(|_| Word::of("")));
        let only_groups = match token.parent {
            "parenthesized_expression" | "formal_parameters" => true,
            "argument_list" => syntax.language() == Language::Ruby,
            _ => false,
        };
        match (token.kind, &text[token.range.clone()]) {
            (TokenKind::Comment, _) | (TokenKind::Code, b";") => {}
            (TokenKind::Code, b"(" | b")") if only_groups => {
                words.pop_if(|last| *last == comma);
            }
            (TokenKind::Code, closer @ (b")" | b"]" | b"}")) => {
                words.pop_if(|last| *last == comma);
                words.push(Word::of(closer));
            }
            // Ruby has two ways to write a block.
            (TokenKind::Code, b"do") if token.parent == "do_block" => words.push(Word::of("{")),
            (TokenKind::Code, b"end") if token.parent == "do_block" => words.push(Word::of("}")),
            (TokenKind::Code, code) => words.push(Word::of(code)),
            (TokenKind::String, part) => add_string(&mut words, part),
        }
    }
    words
}

pub fn tokens_in(syntax: &Syntax, bytes: Range<usize>) -> &[Token] {
    let tokens = syntax.tokens();
    let index_at = |offset| tokens.partition_point(|token| token.range.start < offset);
    &tokens[index_at(bytes.start)..index_at(bytes.end.max(bytes.start))]
}

/// A formatter may change a string's quotes, and with them its escapes and so its tokens. The
/// words of a string are therefore its runs of letters and digits, and its other bytes.
fn add_string(words: &mut Vec<Word>, part: &[u8]) {
    let mut part = Cow::from(part);
    if part.iter().any(|byte| b"\\\"\r".contains(byte)) {
        let unescaped = part.replace("\\'", "'").replace("\\\"", "'");
        part = unescaped.replace("\"", "'").replace("\r\n", "\n").into();
    }
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = part.chunk_by(|a, b| is_letter(a) && is_letter(b));
    // No word of a string is a name, so a rename does not explain its change.
    words.extend(runs.map(|run| Word::of_all((TokenKind::String, run))));
}

pub fn renamed(words: &[Word], renames: &Renames) -> Vec<Word> {
    let new_name = |word| *renames.get(word).unwrap_or(word);
    words.iter().map(new_name).collect()
}

/// From 0 to 1: how many pairs of neighbouring words the two have in common.
pub fn likeness(one: &[Word], other: &[Word]) -> f64 {
    let mut pairs = FxHashMap::<&[Word], usize>::default();
    for pair in one.windows(2) {
        *pairs.entry(pair).or_default() += 1;
    }
    let mut shared = 0;
    for pair in other.windows(2) {
        if let Some(left @ 1..) = pairs.get_mut(pair) {
            *left -= 1;
            shared += 2;
        }
    }
    let all = one.windows(2).len() + other.windows(2).len();
    f64::from(shared) / all.max(1) as f64
}

/// Whether `new` is `old` with words put in, and none taken out or changed.
pub fn only_grew(old: &[Word], new: &[Word]) -> bool {
    let mut rest = new.iter();
    old.iter().all(|word| rest.any(|it| it == word))
}

/// Whether `words` has all of `run`, with nothing between.
pub fn has_run(words: &[Word], run: &[Word]) -> bool {
    run.is_empty() || words.windows(run.len()).any(|window| window == run)
}
