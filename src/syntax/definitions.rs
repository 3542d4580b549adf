//! A text's named functions, types and constants.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::Outline;
use super::captures::{Captures, Match};

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Its own name, without that of its class or module.
    pub name: String,
    pub kind: DefinitionKind,
    /// With its decorators and the comments directly above it.
    pub range: Range<usize>,
    /// The rows of `range`.
    pub rows: Range<usize>,
    pub name_row: usize,
    /// The part before its body or its value, or all of it if it has neither.
    pub signature: Range<usize>,
    /// The index of the definition that it is directly in.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum DefinitionKind {
    Function,
    Type,
    /// It holds definitions, and is no new type: a module, a namespace, an `impl`.
    Module,
    /// Also a variable that is in no function or type.
    Constant,
    /// Of Markdown. It holds the sections of lower levels.
    Section,
}

pub fn outline(captures: &Captures) -> Outline {
    let mut definitions = Vec::new();
    let mut names = HashSet::new();
    for found in captures.matches() {
        if let Some((kind, node)) = defined_by(found)
            && let Some(name) = found.get("name")
            && names.insert(name.byte_range())
        {
            let body = found.get("body").or(node.child_by_field_name("body"));
            let signature_end = body.map_or(node.end_byte(), |body| body.start_byte());
            let (range, rows) = captures.extent(node);
            definitions.push(Definition {
                name: captures.text_of(name),
                kind,
                range,
                rows,
                name_row: name.start_position().row,
                signature: captures.trimmed(node.start_byte()..signature_end),
                parent: None,
            });
        }
    }
    nest(&mut definitions);

    let references = captures.nodes("reference").into_iter();
    let references = references.map(|node| node.byte_range());
    let closures = captures.nodes("closure").into_iter();
    Outline {
        definitions,
        references: references.filter(|it| !names.contains(it)).collect(),
        closures: closures.map(|node| captures.extent(node).1).collect(),
    }
}

fn defined_by<'a>(found: &Match<'a>) -> Option<(DefinitionKind, Node<'a>)> {
    use DefinitionKind::*;
    let mut kinds = [Function, Type, Module, Constant].into_iter();
    kinds.find_map(|kind| Some((kind, found.get(kind.into())?)))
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
