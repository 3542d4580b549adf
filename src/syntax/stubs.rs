//! The functions whose bodies only say that they are not implemented.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::captures::Captures;
use super::definitions::around;
use super::{Definition, DefinitionKind, Token, TokenKind};

/// What a body may have beside the statement that says so.
const FRAME: &[&str] = &["{", "}", ";", ":", "=", "=>", "return", "end", "get", ""];

/// Beside a comment that says so, a body may also have these words to make it compile.
const FILLERS: &[&str] = &[
    "pass",
    "...",
    "nil",
    "null",
    "none",
    "undefined",
    "false",
    ",",
];

/// Their indices, in order.
pub fn stubs(captures: &Captures, definitions: &[Definition]) -> Vec<usize> {
    let abstract_methods = captures.owners("abstract", definitions);
    let mut stubs = Vec::new();
    let statements = captures.nodes("stub").into_iter();
    let statements = statements.map(|node| (node.byte_range(), &[][..]));
    let comments = comments_that_say_so(captures).map(|range| (range, FILLERS));
    for (statement, fillers) in statements.chain(comments) {
        let Some(index) = around(definitions, statement.clone()).next() else {
            continue;
        };
        let function = &definitions[index];
        // A string on its own is a docstring.
        let says_nothing = |token: &Token| {
            token.kind != TokenKind::Code
                || statement.contains(&token.range.start)
                || FRAME.contains(&token.node)
                || fillers.contains(&token.node)
        };
        let body = captures.tokens_in(function.signature.end..function.range.end);
        if matches!(
            function.kind,
            DefinitionKind::Function | DefinitionKind::Test
        ) && function.signature.end <= statement.start
            && !abstract_methods.contains(&index)
            && body.iter().all(says_nothing)
        {
            stubs.push(index);
        }
    }
    stubs.sort_unstable();
    stubs.dedup();
    stubs
}

fn comments_that_say_so<'a>(captures: &'a Captures) -> impl Iterator<Item = Range<usize>> + 'a {
    static SAYS_SO: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)^\W*((todo|fixme)\W+implement|(todo\W+)?not (yet )?implemented)")
            .expect("it is well formed")
    });
    let comments = captures
        .comments()
        .filter(|(_, text)| SAYS_SO.is_match(text));
    comments.map(|(range, _)| range)
}
