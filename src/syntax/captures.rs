//! Runs a language's query, and holds what it captured.
//!
//! | Capture | Is |
//! | --- | --- |
//! | `@function`, `@type`, `@module`, `@constant` | A definition. Of two with one name, the earlier pattern's counts. |
//! | `@name` | Its name |
//! | `@body` | Where its signature ends, if that is not at the field `body` |
//! | `@prefix` | A part of the definition that follows, such as a decorator or `export` |
//! | `@closure` | A function without a name |
//! | `@reference` | A name |
//!
//! A capture that starts with `_` is only for the pattern's own predicates.

use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::{Node, Query, QueryCursor, StreamingIterator, Tree};

use super::{Token, TokenKind};

pub struct Captures<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
    /// In the order of their patterns.
    matches: Vec<Match<'a>>,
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
        let mut numbered = Vec::new();
        let mut cursor = QueryCursor::new();
        let mut found = cursor.matches(query, tree.root_node(), text);
        while let Some(next) = found.next() {
            let nodes = next.captures.iter();
            let named = nodes.map(|it| (query.capture_names()[it.index as usize], it.node));
            numbered.push((next.pattern_index, Match(named.collect())));
        }
        numbered.sort_by_key(|(pattern, _)| *pattern);
        let matches = Vec::from_iter(numbered.into_iter().map(|(_, found)| found));
        let prefixes = matches.iter().filter_map(|it| it.get("prefix"));
        Captures {
            text,
            tokens,
            prefixes: prefixes
                .map(|it| (it.end_byte(), it.start_byte()))
                .collect(),
            matches,
        }
    }

    pub fn matches(&self) -> &[Match<'a>] {
        &self.matches
    }

    /// The nodes of one capture, in order, each once.
    pub fn nodes(&self, capture: &str) -> Vec<Node<'a>> {
        let mut nodes = Vec::from_iter(self.matches.iter().filter_map(|it| it.get(capture)));
        nodes.sort_by_key(|node| (node.start_byte(), std::cmp::Reverse(node.end_byte())));
        nodes.dedup_by_key(|node| node.byte_range());
        nodes
    }

    pub fn text_of(&self, node: Node) -> String {
        self.text[node.byte_range()].to_str_lossy().into_owned()
    }

    /// `range` without the white space at its end.
    pub fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        range.start..range.start + self.text[range].trim_ascii_end().len()
    }

    /// The bytes and the rows of a node, with its prefixes and the comments directly above it.
    pub fn extent(&self, node: Node) -> (Range<usize>, Range<usize>) {
        let own = self.trimmed(node.byte_range());
        let mut start = own.start;
        while let Some(earlier) = self.start_of_lead(start) {
            start = earlier;
        }
        let first_row = node.start_position().row - self.line_ends_in(start..own.start);
        let last_row = node.end_position().row - self.line_ends_in(own.end..node.end_byte());
        (start..own.end, first_row..last_row + 1)
    }

    /// Where the prefix or the comment starts that belongs to the code at `start`.
    fn start_of_lead(&self, start: usize) -> Option<usize> {
        let earlier_tokens = self.tokens.partition_point(|it| it.range.start < start);
        let previous = self.tokens[..earlier_tokens].last()?;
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
