//! Gets a tree without errors from tree-sitter, or none.

use std::ops::ControlFlow;
use std::time::Instant;

use regex::bytes::Regex;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::languages::Grammar;
use super::{Language, MAX_TIME, Unparsed, edits};

/// A tree, with the text that the grammar was shown.
pub struct ShownTree {
    pub tree: Tree,
    language: Language,
    shown: Vec<u8>,
}

/// `earlier` saves the time for the parts that have not changed. The tree is the same without it.
pub fn parse(
    grammar: &Grammar,
    text: &[u8],
    earlier: Option<&ShownTree>,
) -> Result<ShownTree, Unparsed> {
    let started = Instant::now();
    // How the parser recovers from an error depends on what it reuses, so a tree with an error is
    // neither built on nor taken.
    let is_sound = |tree: &Tree| !tree.root_node().has_error();
    let earlier = earlier.filter(|it| it.language == grammar.language && is_sound(&it.tree));
    let attempt = |shown: Vec<u8>| {
        let edited = earlier.map(|it| edits::edited(&it.tree, &it.shown, &shown));
        let reusing = edited.and_then(|it| run_parser(grammar, &shown, Some(&it), started).ok());
        let tree = match reusing.filter(is_sound) {
            Some(tree) => tree,
            None => run_parser(grammar, &shown, None, started)?,
        };
        let language = grammar.language;
        Ok(ShownTree {
            tree,
            language,
            shown,
        })
    };
    match attempt(text.to_vec()) {
        Err(Unparsed::Invalid) => {
            attempt(without_blind_spots(grammar, text).ok_or(Unparsed::Invalid)?)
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

fn run_parser(
    grammar: &Grammar,
    text: &[u8],
    edited: Option<&Tree>,
    started: Instant,
) -> Result<Tree, Unparsed> {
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
    let tree = parser.parse_with_options(&mut read, edited, Some(options));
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
