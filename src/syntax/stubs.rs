//! The functions whose bodies only say that they are not implemented.

use super::captures::Captures;
use super::definitions::around;
use super::{Definition, DefinitionKind, Token, TokenKind};

/// What a body may have beside the statement that says so.
const FRAME: &[&str] = &["{", "}", ";", ":", "=", "=>", "return", "end", "get", ""];

/// Their indices, in order.
pub fn stubs(captures: &Captures, definitions: &[Definition]) -> Vec<usize> {
    let abstract_methods = captures.owners("abstract", definitions);
    let mut stubs = Vec::new();
    for node in captures.nodes("stub") {
        let statement = node.byte_range();
        let Some(index) = around(definitions, statement.clone()).next() else {
            continue;
        };
        let function = &definitions[index];
        // A string on its own is a docstring.
        let says_nothing = |token: &Token| {
            token.kind != TokenKind::Code
                || statement.contains(&token.range.start)
                || FRAME.contains(&token.node)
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
    stubs
}
