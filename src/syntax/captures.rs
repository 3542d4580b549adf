//! Runs a language's query, and holds what it captured. `queries/README.md` lists the captures.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::{Node, Query, QueryCursor, StreamingIterator, Tree};

use super::definitions::around;
use super::{Definition, Token, TokenKind};

pub struct Captures<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
    /// By the name of their capture.
    nodes: HashMap<&'a str, Vec<Node<'a>>>,
    named: Vec<Match<'a>>,
    /// The start of each `@prefix`, by its end.
    prefixes: HashMap<usize, usize>,
}

/// The nodes that one pattern captured at one place, with the names of their captures.
pub struct Match<'a>(Vec<(&'a str, Node<'a>)>);

impl<'a> Match<'a> {
    pub fn get(&self, capture: &str) -> Option<Node<'a>> {
        let found = self.0.iter().find(|(name, _)| *name == capture);
        found.map(|(_, node)| *node)
    }
}

impl<'a> Captures<'a> {
    pub fn of(query: &'a Query, tree: &'a Tree, text: &'a [u8], tokens: &'a [Token]) -> Self {
        let names = query.capture_names();
        let mut nodes = vec![Vec::new(); names.len()];
        let mut named = Vec::new();
        let mut cursor = QueryCursor::new();
        let mut found = cursor.matches(query, tree.root_node(), text);
        while let Some(next) = found.next() {
            let captured = next.captures.iter().map(|it| (it.index as usize, it.node));
            for (index, node) in captured.clone() {
                nodes[index].push(node);
            }
            let captured = captured.map(|(index, node)| (names[index], node));
            if captured.clone().any(|(capture, _)| capture == "name") {
                named.push(Match(captured.collect()));
            }
        }
        for nodes in &mut nodes {
            nodes.sort_by_cached_key(|node| (node.start_byte(), Reverse(node.end_byte())));
            nodes.dedup_by_key(|node| node.byte_range());
        }
        let nodes: HashMap<_, _> = names.iter().copied().zip(nodes).collect();
        let prefixes = nodes.get("prefix").into_iter().flatten();
        Captures {
            text,
            tokens,
            prefixes: prefixes
                .map(|it| (it.end_byte(), it.start_byte()))
                .collect(),
            nodes,
            named,
        }
    }

    /// The matches that have a `@name`.
    pub fn named(&self) -> &[Match<'a>] {
        &self.named
    }

    /// The nodes of one capture, in order, each once.
    pub fn nodes(&self, capture: &str) -> Vec<Node<'a>> {
        self.nodes.get(capture).cloned().unwrap_or_default()
    }

    /// The names that one capture holds.
    pub fn texts(&self, capture: &str) -> HashSet<String> {
        let nodes = self.nodes(capture).into_iter();
        nodes.map(|node| self.name_in(node)).collect()
    }

    /// The indices of the definitions that the nodes of one capture are directly in.
    pub fn owners(&self, capture: &str, definitions: &[Definition]) -> HashSet<usize> {
        let nodes = self.nodes(capture).into_iter();
        nodes
            .filter_map(|node| around(definitions, node.byte_range()).next())
            .collect()
    }

    /// A node's text on one line and without its quotes, so that a formatter changes no name.
    pub fn name_in(&self, node: Node) -> String {
        let text = self.text[node.byte_range()].to_str_lossy();
        let text = Vec::from_iter(text.lines().map(str::trim)).join(" ");
        let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        match ['"', '\'', '`'].into_iter().find_map(unquoted) {
            Some(inner) => inner.replace("\\'", "'").replace("\\\"", "\""),
            None => text,
        }
    }

    /// The bytes and the text of each comment.
    pub fn comments(&self) -> impl Iterator<Item = (Range<usize>, &[u8])> {
        let comments = self
            .tokens
            .iter()
            .filter(|it| it.kind == TokenKind::Comment);
        comments.map(|it| (it.range.clone(), &self.text[it.range.clone()]))
    }

    /// The tokens that start in `range`.
    pub fn tokens_in(&self, range: Range<usize>) -> &[Token] {
        let index_at = |offset| self.tokens.partition_point(|it| it.range.start < offset);
        &self.tokens[index_at(range.start)..index_at(range.end.max(range.start))]
    }

    /// All of `expect(a).not.toBe(b)`, given `expect(a)`.
    pub fn whole_chain(&self, mut node: Node<'a>) -> Node<'a> {
        while let Some(parent) = node.parent()
            && parent.start_byte() == node.start_byte()
            && let rest = self.tokens_in(node.end_byte()..parent.end_byte())
            && let Some(next) = rest.iter().find(|it| it.kind != TokenKind::Comment)
            && [".", "?.", "->", "(", "{"].contains(&next.node)
        {
            node = parent;
        }
        node
    }

    /// `range` without the white space at its end.
    pub fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        range.start..range.start + self.text[range].trim_ascii_end().len()
    }

    /// The bytes and the rows from one node to another, with the first one's prefixes and the
    /// comments directly above it.
    pub fn extent(&self, first: Node, last: Node) -> (Range<usize>, Range<usize>) {
        let own = self.trimmed(first.start_byte()..last.end_byte());
        let mut start = own.start;
        while let Some(earlier) = self.start_of_lead(start) {
            start = earlier;
        }
        let first_row = first.start_position().row - self.line_ends_in(start..own.start);
        let last_row = last.end_position().row - self.line_ends_in(own.end..last.end_byte());
        (start..own.end, first_row..last_row + 1)
    }

    /// Where the prefix or the comment starts that belongs to the code at `start`.
    fn start_of_lead(&self, start: usize) -> Option<usize> {
        let previous = self.tokens_in(0..start).last()?;
        if let Some(prefix) = self.prefixes.get(&previous.range.end) {
            return Some(*prefix);
        }
        if previous.kind != TokenKind::Comment {
            return None;
        }
        let margin = self.text[..previous.range.start].rsplit_str("\n").next()?;
        let is_adjacent = self.line_ends_in(previous.range.end.min(start)..start) <= 1;
        (is_adjacent && margin.trim_ascii().is_empty()).then_some(previous.range.start)
    }

    fn line_ends_in(&self, range: Range<usize>) -> usize {
        memchr::memchr_iter(b'\n', &self.text[range]).count()
    }
}
