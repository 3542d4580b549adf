//! A tree, flattened to a list of tokens.

use std::ops::Range;

use tree_sitter::{Node, Tree, TreeCursor};

use super::languages::Grammar;
use super::{Language, MAX_DEPTH, Unparsed};

/// Two texts have the same tree if their tokens agree in their bytes, `node`, `closes` and
/// [`Syntax::opened_at`](super::Syntax::opened_at). No node opens or closes at a comment, so that
/// also holds with the comments left out.
///
/// A grammar accepts more than its language does. Python's takes no notice of a stray indent or
/// line break, so the same tree does not show that both texts are valid.
#[derive(Clone, Debug)]
pub struct Token {
    pub range: Range<usize>,
    pub kind: TokenKind,
    /// The grammar's name for the token, such as `identifier` or `,`. It is empty for text that
    /// the grammar gives no node.
    pub node: &'static str,
    /// The grammar's name for the node that the token is directly in.
    pub parent: &'static str,
    /// How many nodes end with the token, without its own.
    pub closes: u16,
    opens: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Code,
    /// A part of a literal whose white space counts, or one of its quotes.
    String,
    Comment,
}

#[derive(Default)]
pub struct Tokens {
    pub list: Vec<Token>,
    /// The kind of every node that has tokens in it, in the order in which the nodes start.
    opened: Vec<&'static str>,
}

impl Tokens {
    pub fn of(tree: &Tree, text: &[u8], grammar: &Grammar) -> Result<Tokens, Unparsed> {
        let mut walk = Walk {
            text,
            kinds: NodeKind::all(grammar),
            tokens: Tokens::default(),
            position: 0,
            last_code: None,
        };
        let top = Place {
            parent: "",
            kind: TokenKind::Code,
            keeps_space: false,
            depth: 0,
        };
        walk.visit(&mut tree.walk(), top)?;
        walk.add_gap(text.len(), top);
        let mut tokens = walk.tokens;
        if grammar.language == Language::Php {
            tokens.take_in_margins(text);
        }
        Ok(tokens)
    }

    /// PHP prints the white space outside its tags, which its grammar skips at a text's two ends.
    fn take_in_margins(&mut self, text: &[u8]) {
        if let Some(first) = self.list.first_mut() {
            first.range.start = 0;
        }
        if let Some(last) = self.list.last_mut()
            && last.kind == TokenKind::String
        {
            last.range.end = text.len();
        }
    }

    pub fn one_string(text: &[u8]) -> Tokens {
        let whole = Token {
            range: 0..text.len(),
            kind: TokenKind::String,
            node: "",
            parent: "",
            closes: 0,
            opens: 0..0,
        };
        Tokens {
            list: Vec::from_iter((!text.is_empty()).then_some(whole)),
            opened: Vec::new(),
        }
    }

    pub fn opened_at(&self, token: &Token) -> &[&'static str] {
        &self.opened[token.opens.start as usize..token.opens.end as usize]
    }
}

/// What the nodes around a token say of it.
#[derive(Clone, Copy)]
struct Place {
    parent: &'static str,
    kind: TokenKind,
    /// True in the code of an interpolation too, since Python prints the spaces of `f"{a = }"`.
    keeps_space: bool,
    depth: usize,
}

/// What is known of a kind of node. Asking each node for its name would be slow.
#[derive(Clone, Copy)]
struct NodeKind {
    name: &'static str,
    /// What its tokens are. With `None`, they are what those around it are.
    holds: Option<TokenKind>,
}

impl NodeKind {
    fn all(grammar: &Grammar) -> Vec<NodeKind> {
        let language = (grammar.parser)();
        let with_id = |id| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            let holds = if !language.node_kind_is_named(id) {
                None
            } else if name.ends_with("comment") {
                Some(TokenKind::Comment)
            } else if grammar.strings.contains(&name) {
                Some(TokenKind::String)
            } else if grammar.interpolations.contains(&name) {
                Some(TokenKind::Code)
            } else {
                None
            };
            NodeKind { name, holds }
        };
        (0..language.node_kind_count() as u16)
            .map(with_id)
            .collect()
    }
}

struct Walk<'a> {
    text: &'a [u8],
    /// By their ids.
    kinds: Vec<NodeKind>,
    tokens: Tokens,
    /// The bytes before this one are dealt with.
    position: usize,
    /// The index of the last token that is no comment.
    last_code: Option<usize>,
}

impl Walk<'_> {
    fn visit(&mut self, cursor: &mut TreeCursor, outer: Place) -> Result<(), Unparsed> {
        if outer.depth > MAX_DEPTH {
            return Err(Unparsed::TooDeep);
        }
        let node = cursor.node();
        self.add_gap(node.start_byte(), outer);
        let inner = self.place_in(node, outer);
        let is_root = outer.depth == 0;
        if inner.kind == TokenKind::Comment || (node.child_count() == 0 && !is_root) {
            self.add_leaf(node, outer.parent, inner);
            return Ok(());
        }

        let index = self.tokens.opened.len();
        self.tokens.opened.push(inner.parent);
        let code_before = self.last_code;
        if cursor.goto_first_child() {
            self.visit(cursor, inner)?;
            while cursor.goto_next_sibling() {
                self.visit(cursor, inner)?;
            }
            cursor.goto_parent();
        }
        self.add_gap(node.end_byte(), inner);
        match self.last_code {
            Some(last) if self.last_code != code_before => self.tokens.list[last].closes += 1,
            _ => self.tokens.opened.truncate(index),
        }
        Ok(())
    }

    fn place_in(&self, node: Node, outer: Place) -> Place {
        let known = self.kinds.get(usize::from(node.kind_id()));
        let (name, holds) = known.map_or(("ERROR", None), |it| (it.name, it.holds));
        let kind = holds.unwrap_or(outer.kind);
        Place {
            parent: name,
            kind,
            keeps_space: outer.keeps_space || kind == TokenKind::String,
            depth: outer.depth + 1,
        }
    }

    fn add_leaf(&mut self, node: Node, parent: &'static str, own: Place) {
        let start = self.position;
        let mut bytes = &self.text[start..node.end_byte().max(start)];
        // Some grammars count a line's end as part of its comment, or as a token. The tree already
        // says where a statement ends.
        let is_line_end = !own.keeps_space && bytes.trim_ascii().is_empty() && !node.is_named();
        if own.kind == TokenKind::Comment || is_line_end {
            bytes = bytes.trim_ascii_end();
        }
        self.add(start..start + bytes.len(), own.kind, own.parent, parent);
    }

    /// Adds the text before `end` that is in no node.
    fn add_gap(&mut self, end: usize, place: Place) {
        if end <= self.position {
            return;
        }
        if place.keeps_space {
            return self.add(self.position..end, TokenKind::String, "", place.parent);
        }
        let gap = self.text[self.position..end].trim_ascii_start();
        let start = end - gap.len();
        let mut length = gap.trim_ascii_end().len();
        // A backslash gives a meaning to the white space after it.
        if gap[..length].ends_with(b"\\") {
            length = gap.len().min(length + 1);
        }
        self.add(start..start + length, TokenKind::Code, "", place.parent);
        self.position = end;
    }

    fn add(
        &mut self,
        range: Range<usize>,
        kind: TokenKind,
        node: &'static str,
        parent: &'static str,
    ) {
        if range.is_empty() {
            return;
        }
        let Tokens { list, opened } = &mut self.tokens;
        let mut opens = 0..0;
        if kind != TokenKind::Comment {
            opens = self.last_code.map_or(0, |last| list[last].opens.end)..opened.len() as u32;
            self.last_code = Some(list.len());
        }
        self.position = range.end;
        list.push(Token {
            range,
            kind,
            node,
            parent,
            closes: 0,
            opens,
        });
    }
}
