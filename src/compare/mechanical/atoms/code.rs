//! The atoms of a text that was parsed.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::line_breaks::{self, JSX_ENTITY, Layout};
use super::tree::{Node, Tree};
use super::{Atom, Key, Source, Spacing, formats, pieces};
use crate::syntax::{Syntax, Token, TokenKind};

/// The nodes whose children are statements or members. A shape stops at these, so that a statement
/// has the same shapes wherever it stands.
const CONTAINERS: &[&str] = &[
    "block",
    "block_body",
    "body_statement",
    "case_statement",
    "class_body",
    "compound_statement",
    "const_declaration",
    "declaration_list",
    "do",
    "else",
    "field_declaration_list",
    "import_spec_list",
    "interface_body",
    "interface_type",
    "match_block",
    "object_type",
    "statement_block",
    "statement_list",
    "statements",
    "switch_block_statement_group",
    "switch_case",
    "switch_default",
    "switch_section",
    "then",
    "var_spec_list",
];

pub struct Code {
    syntax: Arc<Syntax>,
    /// One for each token.
    roles: Vec<Role>,
}

#[derive(Clone, Copy, Default)]
struct Role {
    is_meaningless: bool,
    is_either_quote: bool,
    shape: u64,
    starts_statement: bool,
    ends_statement: bool,
    layout: Layout,
}

impl Code {
    /// `None` if the text's layout cannot be vouched for.
    pub fn new(syntax: &Arc<Syntax>, text: &[u8]) -> Option<Code> {
        let tree = Tree::new(syntax, text);
        let role_of = |token| Role {
            is_meaningless: formats::is_meaningless(&tree, token),
            is_either_quote: formats::is_either_quote(&tree, token),
            ..Role::default()
        };
        let mut roles: Vec<_> = (0..tree.tokens.len()).map(role_of).collect();
        add_shapes(&tree, &mut roles);
        let ends_statement: Vec<_> = roles.iter().map(|role| role.ends_statement).collect();
        let layouts = line_breaks::layouts(&tree, &ends_statement)?;
        for (role, layout) in roles.iter_mut().zip(layouts) {
            role.layout = layout;
        }
        let syntax = syntax.clone();
        Some(Code { syntax, roles })
    }

    pub fn atoms<'t>(&self, source: &Source<'t>, rows: &Range<usize>) -> Vec<Atom<'t>> {
        let within = source.bytes_of(rows);
        let tokens = self.syntax.tokens();
        let first = tokens.partition_point(|token| token.range.end <= within.start);
        let end = tokens.partition_point(|token| token.range.start < within.end);
        let mut atoms: Vec<Atom> = Vec::new();
        // A meaningless opening bracket goes with the next atom.
        let mut opening: Option<(usize, Spacing)> = None;
        for (index, token) in (first..).zip(&tokens[first..end.max(first)]) {
            let role = &self.roles[index];
            if role.is_meaningless {
                let row = source.row_of(token.range.start);
                match atoms.last_mut() {
                    Some(last) if !matches!(token.node, "(" | "{" | "|") => last.rows.end = row + 1,
                    _ => opening = opening.or(Some((row, role.layout.spacing))),
                }
                continue;
            }
            let count_before = atoms.len();
            self.add_atoms(&mut atoms, source, index, &within);
            if let Some(atom) = atoms.get_mut(count_before)
                && let Some((row, spacing)) = opening.take()
            {
                atom.rows.start = row;
                atom.key.spacing.starts_line |= spacing.starts_line;
            }
        }
        atoms
    }

    /// Adds the atoms of the part of one token that is `within` some whole lines.
    fn add_atoms<'t>(
        &self,
        atoms: &mut Vec<Atom<'t>>,
        source: &Source<'t>,
        index: usize,
        within: &Range<usize>,
    ) {
        let (token, role) = (&self.syntax.tokens()[index], &self.roles[index]);
        let start = token.range.start.max(within.start);
        let end = token.range.end.min(within.end);
        let mut add = |bytes: Range<usize>, text: &'t [u8], starts_line: bool| {
            let (is_first, is_last) = (
                bytes.start == token.range.start,
                bytes.end == token.range.end,
            );
            let own = role.layout.spacing;
            let is_code = token.kind == TokenKind::Code;
            let spacing = Spacing {
                starts_line: starts_line || (is_first && own.starts_line),
                ends_line: is_last && own.ends_line,
                touches_previous: if is_first {
                    own.touches_previous
                } else {
                    is_code
                },
            };
            let ends_token_phrase = role.ends_statement
                || token.kind == TokenKind::Comment
                || matches!(token.node, ";" | "," | "{" | "}");
            let row = source.row_of(bytes.start);
            atoms.push(Atom {
                key: Key {
                    text,
                    kind: token.kind,
                    spacing,
                },
                bytes,
                rows: row..row + 1,
                shape: if is_first { role.shape } else { 0 },
                depth: role.layout.depth,
                ends_phrase: text == b"\n" || (is_last && ends_token_phrase),
            });
        };

        let text = &source.text[start..end];
        if token.kind == TokenKind::Code && text.iter().all(u8::is_ascii_punctuation) {
            return add(start..end, text, false);
        }
        let is_trimmed_text = self.is_trimmed_text(index);
        let has_margins = token.kind == TokenKind::Comment || is_trimmed_text;
        for line in lines_of(source, token, start..end, has_margins) {
            let is_later_line = line.start > token.range.start;
            let mut starts_line = token.kind == TokenKind::Comment && is_later_line;
            for piece in pieces(&source.text[line.clone()]) {
                let bytes = line.start + piece.start..line.start + piece.end;
                let text = match &source.text[bytes.clone()] {
                    b"'" if role.is_either_quote => b"\"",
                    text => text,
                };
                add(bytes, text, std::mem::take(&mut starts_line));
            }
            // JSX joins the lines of a text with a space.
            let rest = &source.text[line.end..token.range.end];
            if is_trimmed_text && !rest.trim_ascii().is_empty() {
                add(line.end..line.end + 1, b" ", false);
            }
        }
    }

    /// Whether the token is JSX text, which loses the white space around its line breaks. Beside
    /// an entity such as `&amp;` the token is only a part of the text, so all of it is kept.
    fn is_trimmed_text(&self, index: usize) -> bool {
        let tokens = self.syntax.tokens();
        let mut around = tokens[index.saturating_sub(1)..].iter().take(3);
        tokens[index].node == "jsx_text" && !around.any(|it| it.node == JSX_ENTITY)
    }
}

/// The parts of `bytes` that count. If the token has margins, the white space around each of its
/// line breaks does not.
fn lines_of(
    source: &Source,
    token: &Token,
    bytes: Range<usize>,
    has_margins: bool,
) -> Vec<Range<usize>> {
    if !has_margins {
        return vec![bytes];
    }
    let mut lines = Vec::new();
    let mut start = bytes.start;
    for whole in source.text[bytes].split_inclusive(|&byte| byte == b'\n') {
        let mut line = start..start + whole.len();
        start = line.end;
        if whole.ends_with(b"\n") {
            line.end = line.start + whole.trim_ascii_end().len();
        }
        if line.start > token.range.start {
            line.start = line.end - source.text[line.clone()].trim_ascii_start().len();
        }
        if !line.is_empty() {
            lines.push(line);
        }
    }
    lines
}

/// Gives each token a hash of the nodes that start and end with it, as if the meaningless tokens
/// were not there. A node that holds just one token or node groups nothing, and is left out.
fn add_shapes(tree: &Tree, roles: &mut [Role]) {
    let (mut counted, mut counted_before) = (Vec::new(), vec![0]);
    for (index, (token, role)) in tree.tokens.iter().zip(&*roles).enumerate() {
        if !role.is_meaningless && token.kind != TokenKind::Comment {
            counted.push(index);
        }
        counted_before.push(counted.len());
    }
    let mut inner_ends = None;
    for node in tree.nodes.iter().rev() {
        let (start, end) = (counted_before[node.first], counted_before[node.last + 1]);
        let Some(parent) = tree.parent(node).filter(|_| start < end) else {
            continue;
        };
        let (first, last) = (counted[start], counted[end - 1]);
        if first != last && inner_ends != Some((first, last)) {
            let kind = formats::common_kind(node.kind);
            if !roles[first].starts_statement {
                roles[first].shape = mixed(roles[first].shape, ("starts", kind));
            }
            if !roles[last].ends_statement {
                roles[last].shape = mixed(roles[last].shape, ("ends", kind));
            }
        }
        inner_ends = Some((first, last));
        if is_container(tree, parent, roles) {
            roles[first].starts_statement = true;
            roles[last].ends_statement = true;
        }
    }
}

fn is_container(tree: &Tree, node: &Node, roles: &[Role]) -> bool {
    let has_idle_braces = roles[node.first].is_meaningless && tree.text_of(node.first) == b"{";
    tree.parent(node).is_none() || (CONTAINERS.contains(&node.kind) && !has_idle_braces)
}

fn mixed(shape: u64, more: impl Hash) -> u64 {
    FxBuildHasher.hash_one((shape, more))
}
