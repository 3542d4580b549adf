//! The tables of cases that tests are run over.

use std::collections::HashMap;

use tree_sitter::Node;

use super::captures::Captures;
use super::definitions::around;
use super::{Definition, DefinitionKind, Span};

/// The rows of the tables that each definition is given, by its index.
pub fn rows(captures: &Captures, definitions: &[Definition]) -> HashMap<usize, Vec<Span>> {
    let mut rows = HashMap::<_, Vec<_>>::new();
    let mut add = |place: Node, nodes: Vec<Node>| {
        if let Some(owner) = around(definitions, place.byte_range()).next() {
            let spans = nodes.into_iter().map(Span::of);
            rows.entry(owner).or_default().extend(spans);
        }
    };
    for row in captures.nodes("row") {
        add(row, vec![row]);
    }
    for table in captures.nodes("table") {
        add(table, items_of(table));
    }
    let lists = lists(captures);
    for name in captures.nodes("table_name") {
        let namesakes = lists.get(&captures.name_in(name)).into_iter().flatten();
        let in_scope = namesakes.filter(|list| {
            let mut outwards = around(definitions, list.byte_range());
            let scope = outwards.find(|&it| definitions[it].kind != DefinitionKind::Constant);
            scope.is_none_or(|it| definitions[it].range.contains(&name.start_byte()))
        });
        // The nearest one above, or else the first one below.
        let distance = |list: &&Node| {
            let (own, used) = (list.start_byte(), name.start_byte());
            (own > used, own.abs_diff(used))
        };
        if let Some(&list) = in_scope.min_by_key(distance) {
            add(name, items_of(list));
        }
    }
    rows
}

/// The lists that are given a name, by that name.
fn lists<'a>(captures: &Captures<'a>) -> HashMap<String, Vec<Node<'a>>> {
    let mut lists = HashMap::<_, Vec<_>>::new();
    for found in captures.named() {
        if let (Some(name), Some(list)) = (found.get("name"), found.get("list")) {
            lists.entry(captures.name_in(name)).or_default().push(list);
        }
    }
    lists
}

fn items_of(list: Node) -> Vec<Node> {
    let mut cursor = list.walk();
    let children = list.named_children(&mut cursor);
    children.filter(|child| !child.is_extra()).collect()
}
