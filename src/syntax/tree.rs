//! Gets a tree without errors from tree-sitter, or none.

use std::ops::ControlFlow;
use std::time::Instant;

use regex::bytes::Regex;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::languages::Grammar;
use super::{Language, MAX_TIME, Unparsed};

pub fn parse(grammar: &Grammar, text: &[u8]) -> Result<Tree, Unparsed> {
    let started = Instant::now();
    match parse_as_it_is(grammar, text, started) {
        Err(Unparsed::Invalid) => {
            let masked = without_blind_spots(grammar, text).ok_or(Unparsed::Invalid)?;
            parse_as_it_is(grammar, &masked, started)
        }
        result => result,
    }
}

/// The text with the grammar's blind spots written over, if it has any. No byte moves, so the
/// tokens still have the real text.
fn without_blind_spots(grammar: &Grammar, text: &[u8]) -> Option<Vec<u8>> {
    let mut masked = text.to_vec();
    for (pattern, filler) in grammar.blind_spots {
        let pattern = Regex::new(pattern).expect("it is well formed");
        for found in pattern.captures_iter(text) {
            masked[found.get(1)?.range()].fill(*filler);
        }
    }
    (masked != text).then_some(masked)
}

fn parse_as_it_is(grammar: &Grammar, text: &[u8], started: Instant) -> Result<Tree, Unparsed> {
    let mut parser = Parser::new();
    parser
        .set_language(&(grammar.parser)())
        .expect("each grammar suits the library");

    let mut why_stopped = Unparsed::Invalid;
    // Recovering from an error is the slowest part of parsing, and its result would not be used.
    let mut check = |state: &ParseState| {
        if state.has_error() {
            return ControlFlow::Break(());
        }
        if started.elapsed() > MAX_TIME {
            why_stopped = Unparsed::TooSlow;
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    let options = ParseOptions::new().progress_callback(&mut check);
    let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    let tree = tree.ok_or(why_stopped)?;
    let may_have_macros = matches!(grammar.language, Language::C | Language::Cpp);
    let root = tree.root_node();
    if root.has_error() && !(may_have_macros && lacks_only_semicolons_after_calls(root)) {
        return Err(Unparsed::Invalid);
    }
    Ok(tree)
}

/// A macro such as `TEST_CASE("a") { … }` looks like a call that lacks its semicolon.
fn lacks_only_semicolons_after_calls(root: Node) -> bool {
    let mut faulty = vec![root];
    while let Some(node) = faulty.pop() {
        let follows_call = || {
            node.prev_sibling()
                .is_some_and(|it| it.kind() == "call_expression")
        };
        if node.is_error() || (node.is_missing() && !(node.kind() == ";" && follows_call())) {
            return false;
        }
        faulty.extend(node.children(&mut node.walk()).filter(Node::has_error));
    }
    true
}
