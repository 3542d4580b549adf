//! Gets a tree from tree-sitter.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use regex::bytes::Regex;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::languages::Grammar;
use super::{Language, MAX_TIME, Unparsed, edits};

/// A text that is far from its language makes the parser try many ways on.
const MAX_TIME_WITH_ERRORS: Duration = Duration::from_millis(500);

/// A tree, with the text that the grammar was shown.
pub struct ShownTree {
    pub tree: Tree,
    language: Language,
    shown: Vec<u8>,
}

/// The tree has no errors. `earlier` saves the time for the parts that have not changed, and the
/// tree is the same without it.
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

/// `None` if that takes too long.
pub fn parse_with_errors(grammar: &Grammar, text: &[u8]) -> Option<Tree> {
    let shown = without_blind_spots(grammar, text).unwrap_or_else(|| text.to_vec());
    let started = Instant::now();
    parse_until(grammar, &shown, None, |_| {
        started.elapsed() > MAX_TIME_WITH_ERRORS
    })
}

/// The nodes that the grammar could not place, and those that it missed.
pub fn faults(root: Node) -> Vec<Node> {
    let (mut pending, mut faults) = (vec![root], Vec::new());
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            faults.push(node);
        } else {
            pending.extend(node.children(&mut node.walk()).filter(Node::has_error));
        }
    }
    faults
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
    // Recovering from an error is the slowest part of parsing, and its result would not be used.
    let is_late = || started.elapsed() > MAX_TIME;
    let Some(tree) = parse_until(grammar, text, edited, |it| it.has_error() || is_late()) else {
        return Err(if is_late() {
            Unparsed::TooSlow
        } else {
            Unparsed::Invalid
        });
    };
    let may_have_macros = matches!(grammar.language, Language::C | Language::Cpp);
    let root = tree.root_node();
    if root.has_error() && !(may_have_macros && faults(root).iter().all(is_after_macro)) {
        return Err(Unparsed::Invalid);
    }
    Ok(tree)
}

fn parse_until(
    grammar: &Grammar,
    text: &[u8],
    edited: Option<&Tree>,
    gives_up: impl Fn(&ParseState) -> bool,
) -> Option<Tree> {
    let mut parser = Parser::new();
    parser
        .set_language(&(grammar.parser)())
        .expect("each grammar suits the library");
    let mut check = |state: &ParseState| match gives_up(state) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let options = ParseOptions::new().progress_callback(&mut check);
    let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, edited, Some(options))
}

/// A macro such as `TEST_CASE("a") { … }` looks like a call that lacks its semicolon.
pub fn is_after_macro(fault: &Node) -> bool {
    let follows_call = || {
        fault
            .prev_sibling()
            .is_some_and(|it| it.kind() == "call_expression")
    };
    fault.is_missing() && fault.kind() == ";" && follows_call()
}
