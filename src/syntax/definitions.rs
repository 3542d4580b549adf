//! A text's named functions, types, constants and tests.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::captures::Captures;

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Its own name, without that of its class or module.
    pub name: String,
    /// The type of a method that is declared outside it, as in Go.
    pub receiver: Option<String>,
    pub kind: DefinitionKind,
    /// With its decorators and the comments directly above it.
    pub range: Range<usize>,
    /// The rows of `range`.
    pub rows: Range<usize>,
    pub name_row: usize,
    /// The part before its body or its value, or all of it if it has neither.
    pub signature: Range<usize>,
    /// Whether it is inside a function, or is a function that its language marks as private.
    pub is_private: bool,
    /// The index of the definition that it is directly in.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum DefinitionKind {
    Function,
    Test,
    Type,
    /// It holds definitions, and is no new type: a module, a namespace, an `impl`, a `describe`.
    Module,
    /// Also a variable that is in no function or type.
    Constant,
    /// Of Markdown. It holds the sections of lower levels.
    Section,
}

/// The definitions, and the bytes of their names.
pub fn definitions(captures: &Captures) -> (Vec<Definition>, FxHashSet<Range<usize>>) {
    use DefinitionKind::*;
    let closers = captures.nodes("closer");
    let type_name = |node| captures.name_in(node).replace('*', "");
    let mut definitions = Vec::new();
    let mut names = FxHashSet::default();
    let mut test_nodes = HashSet::new();
    for kind in [Test, Function, Module, Type, Constant] {
        for found in captures.named() {
            let (Some(node), Some(name)) = (found.get(kind.into()), found.get("name")) else {
                continue;
            };
            // `TEST(Suite, Name) { … }` is no function called `TEST`.
            if test_nodes.contains(&node) || !names.insert(name.byte_range()) {
                continue;
            }
            if kind == Test {
                test_nodes.insert(node);
            }
            let value = found.get("value").unwrap_or(node);
            let body = found.get("body").or(value.child_by_field_name("body"));
            // An empty body has no node where it ends with a word.
            let last_token = captures.tokens_in(node.byte_range()).last();
            let end = last_token.filter(|it| it.node == "end");
            let end = end.map_or(node.end_byte(), |it| it.range.start);
            let signature_end = body.map_or(end, |body| body.start_byte());
            let closer = found.get("opener").and_then(|opener| {
                closers.get(closers.partition_point(|it| it.start_byte() < opener.end_byte()))
            });
            // A macro's body, as in `TEST_CASE("a") { … }`, is beside its node.
            let mut parts = [body, closer.copied()].into_iter().flatten();
            let last = parts.rfind(|it| it.end_byte() > node.end_byte());
            let last = match kind {
                // Pest chains its marks to the call that defines a test or a group.
                Test | Module => last.unwrap_or_else(|| captures.whole_chain(node)),
                _ => node,
            };
            let (range, rows) = captures.extent(node, last);
            definitions.push(Definition {
                name: captures.name_in(name),
                receiver: found.get("receiver").map(type_name),
                kind,
                range,
                rows,
                name_row: name.start_position().row,
                signature: captures.trimmed(node.start_byte()..signature_end),
                is_private: false,
                parent: None,
            });
        }
    }
    nest(&mut definitions);

    let signed = captures.owners("test_sign", &definitions);
    let private = captures.owners("private", &definitions);
    for index in 0..definitions.len() {
        let is_function = |index: usize| matches!(definitions[index].kind, Function | Test);
        let is_local = lineage(&definitions, definitions[index].parent).any(is_function);
        if signed.contains(&index) && is_function(index) && !is_local {
            definitions[index].kind = Test;
        }
        definitions[index].is_private = is_local || private.contains(&index);
    }
    (definitions, names)
}

/// The indices of the definitions that hold `range`, innermost first.
pub fn around(definitions: &[Definition], range: Range<usize>) -> impl Iterator<Item = usize> {
    let earlier = definitions.partition_point(|it| it.range.start <= range.start);
    lineage(definitions, earlier.checked_sub(1))
        .filter(move |&it| range.end <= definitions[it].range.end)
}

/// An index, its parent's, and so on.
pub fn lineage(definitions: &[Definition], first: Option<usize>) -> impl Iterator<Item = usize> {
    std::iter::successors(first, |&index| definitions[index].parent)
}

/// Puts definitions in order, and gives each its parent.
pub fn nest(definitions: &mut [Definition]) {
    definitions.sort_by_key(|it| (it.range.start, Reverse(it.range.end)));
    for index in 1..definitions.len() {
        let own = definitions[index].range.clone();
        // `const a = 1, b = 2` gives two definitions one range.
        let holds_it = |outer: &Range<usize>| own.end <= outer.end && *outer != own;
        let mut parent = Some(index - 1);
        while let Some(outer) = parent
            && !holds_it(&definitions[outer].range)
        {
            parent = definitions[outer].parent;
        }
        definitions[index].parent = parent;
    }
}
