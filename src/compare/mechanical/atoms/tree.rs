//! A text's syntax tree, rebuilt from its tokens so that a rule can look around a token.

use crate::syntax::{Language, Syntax, Token, TokenKind};

/// Tokens are named by their index.
pub struct Tree<'a> {
    pub language: Language,
    pub text: &'a [u8],
    pub tokens: &'a [Token],
    /// A node comes before those that are in it.
    pub nodes: Vec<Node>,
    /// For each token, the index of the node that it is directly in.
    parents: Vec<Option<usize>>,
}

pub struct Node {
    pub kind: &'static str,
    pub first: usize,
    pub last: usize,
    /// How many tokens and nodes are directly in it, without comments.
    pub children: usize,
    /// How many of those are commas.
    pub commas: usize,
    parent: Option<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(syntax: &'a Syntax, text: &'a [u8]) -> Tree<'a> {
        let mut nodes: Vec<Node> = Vec::new();
        let mut parents = Vec::new();
        let mut open: Option<usize> = None;
        for (index, token) in syntax.tokens().iter().enumerate() {
            for &kind in syntax.opened_at(token) {
                if let Some(parent) = open {
                    nodes[parent].children += 1;
                }
                nodes.push(Node {
                    kind,
                    first: index,
                    last: index,
                    children: 0,
                    commas: 0,
                    parent: open,
                });
                open = Some(nodes.len() - 1);
            }
            parents.push(open);
            if let Some(parent) = open.filter(|_| token.kind != TokenKind::Comment) {
                nodes[parent].children += 1;
                nodes[parent].commas += usize::from(token.node == ",");
            }
            for _ in 0..token.closes {
                let Some(closed) = open else { break };
                nodes[closed].last = index;
                open = nodes[closed].parent;
            }
        }
        Tree {
            language: syntax.language(),
            text,
            tokens: syntax.tokens(),
            nodes,
            parents,
        }
    }

    pub fn text_of(&self, token: usize) -> &'a [u8] {
        &self.text[self.tokens[token].range.clone()]
    }

    pub fn text_of_node(&self, node: &Node) -> &'a [u8] {
        &self.text[self.tokens[node.first].range.start..self.tokens[node.last].range.end]
    }

    /// The node that a token is directly in.
    pub fn holder(&self, token: usize) -> Option<&Node> {
        Some(&self.nodes[self.parents[token]?])
    }

    pub fn parent(&self, node: &Node) -> Option<&Node> {
        Some(&self.nodes[node.parent?])
    }

    /// Empty for the root.
    pub fn parent_kind(&self, node: &Node) -> &'static str {
        self.parent(node).map_or("", |parent| parent.kind)
    }

    /// The nearest token before this one that is no comment.
    pub fn previous(&self, token: usize) -> Option<usize> {
        (0..token).rfind(|&it| self.tokens[it].kind != TokenKind::Comment)
    }

    /// The nearest token after this one that is no comment.
    pub fn next(&self, token: usize) -> Option<usize> {
        (token + 1..self.tokens.len()).find(|&it| self.tokens[it].kind != TokenKind::Comment)
    }

    /// The bytes between a token and the one before it.
    pub fn gap_before(&self, token: usize) -> &'a [u8] {
        let previous = token.checked_sub(1);
        let start = previous.map_or(0, |it| self.tokens[it].range.end);
        &self.text[start..self.tokens[token].range.start]
    }
}
