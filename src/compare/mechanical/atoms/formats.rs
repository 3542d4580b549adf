//! What provably means nothing in each language. `doc/reading.md` has the same list.
//!
//! Leaving a token out never hides a change of structure, since the atoms around it have shapes.

use bstr::ByteSlice;

use super::tree::{Node, Tree};
use crate::syntax::Language::*;
use crate::syntax::TokenKind;

/// The lists in which a comma means nothing even after a sole item. In `(a,)` it makes a tuple.
const LISTS: &[&str] = &[
    "argument_list",
    "arguments",
    "array",
    "array_creation_expression",
    "array_expression",
    "array_literal",
    "dictionary",
    "enum_body",
    "enum_variant_list",
    "enumerator_list",
    "export_clause",
    "field_declaration_list",
    "field_initializer_list",
    "formal_parameters",
    "function_value_parameters",
    "hash",
    "import_from_statement",
    "initializer_expression",
    "initializer_list",
    "list",
    "literal_value",
    "named_imports",
    "object",
    "object_pattern",
    "ordered_field_declaration_list",
    "parameter_list",
    "parameters",
    "set",
    "struct_pattern",
    "table_constructor",
    "tuple_struct_pattern",
    "type_arguments",
    "use_list",
    "value_arguments",
];

/// The standard library's macros that allow a trailing comma. Another macro may read it.
const RUST_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "derive",
    "eprintln",
    "format",
    "panic",
    "println",
    "vec",
    "write",
    "writeln",
];

/// The nodes that take a whole expression, so that parentheses around it group nothing.
const EXPRESSION_SLOTS: &[&str] = &[
    "arrow_function",
    "assert_statement",
    "assignment",
    "assignment_expression",
    "augmented_assignment",
    "elif_clause",
    "for_statement",
    "if_statement",
    "keyword_argument",
    "pair",
    "return_statement",
    "throw_statement",
    "type",
    "variable_declarator",
    "while_statement",
];

/// Whether the program is the same without this token, and without its partner if it is a bracket.
pub fn is_meaningless(tree: &Tree, token: usize) -> bool {
    let Some(holder) = tree.holder(token) else {
        return false;
    };
    if tree.tokens[token].kind != TokenKind::Code {
        return false;
    }
    match (tree.language, tree.text_of(token)) {
        (Shell, _) => false,
        (Rust, b",") if holder.kind == "match_arm" => true,
        (Rust, b",") if holder.kind == "where_clause" => holder.last == token,
        (Rust, b"{" | b"}") => is_block_of_one_expression(tree, holder),
        (Python, b"(" | b")") => is_idle_in_python(tree, holder),
        (Python, text) if text.trim_ascii() == b"\\" => true,
        (JavaScript | TypeScript | Tsx, b"(" | b")") => is_idle_in_javascript(tree, holder),
        (JavaScript | TypeScript | Tsx, b";") => ends_javascript_statement(tree, token, holder),
        (TypeScript | Tsx, b"|") => {
            let is_whole_union = holder.kind == "union_type" && !follows_bar(tree, token);
            is_whole_union && holder.first == token
        }
        (_, b",") => is_trailing_comma(tree, token, holder),
        _ => false,
    }
}

/// Whether the token is a string's delimiter, and the string is the same with the other quote.
pub fn is_either_quote(tree: &Tree, token: usize) -> bool {
    let Some(string) = tree.holder(token) else {
        return false;
    };
    let is_delimiter = token == string.first || token == string.last;
    if !is_delimiter || !matches!(string.kind, "string" | "encapsed_string") {
        return false;
    }
    match tree.language {
        JavaScript | TypeScript | Tsx | Lua => true,
        // `f"{d['k']=}"` prints the inner quotes.
        Python => {
            let mut outer = std::iter::successors(Some(string), |node| tree.parent(node));
            !outer.any(|node| node.kind == "interpolation")
        }
        Ruby | Php => tree.text_of_node(string).find_byteset("\\#$").is_none(),
        _ => false,
    }
}

/// One name for kinds of node that mean the same, such as a tuple with and without its brackets.
pub fn common_kind(kind: &'static str) -> &'static str {
    match kind {
        "encapsed_string" => "string",
        "expression_list" => "tuple",
        "pattern_list" => "tuple_pattern",
        _ => kind,
    }
}

fn is_trailing_comma(tree: &Tree, comma: usize, list: &Node) -> bool {
    let is_one_of = |token: Option<usize>, marks: &[u8]| {
        token.is_some_and(|it| matches!(tree.text_of(it), [mark] if marks.contains(mark)))
    };
    // The last comma of `[a,,]` leaves a hole.
    if !is_one_of(tree.next(comma), b")]}>") || is_one_of(tree.previous(comma), b",([{") {
        return false;
    }
    match list.kind {
        "token_tree" => {
            let is_name = |it: &usize| tree.text_of(*it) != b"!";
            let name = (0..list.first).rev().take(2).find(is_name);
            let name = name.map(|it| tree.text_of(it).to_str_lossy());
            name.is_some_and(|name| RUST_MACROS.contains(&&*name))
        }
        kind if kind.starts_with("token_") => false,
        kind => list.commas > 1 || LISTS.contains(&kind),
    }
}

fn follows_bar(tree: &Tree, token: usize) -> bool {
    tree.previous(token)
        .is_some_and(|it| tree.text_of(it) == b"|")
}

/// The braces that rustfmt puts around a long arm or closure.
fn is_block_of_one_expression(tree: &Tree, block: &Node) -> bool {
    let ends_in_semicolon = || {
        let last = tree.previous(block.last);
        last.is_some_and(|it| tree.text_of(it) == b";")
    };
    block.kind == "block"
        && matches!(tree.parent_kind(block), "match_arm" | "closure_expression")
        && block.children == 3
        && !ends_in_semicolon()
}

fn is_idle_in_python(tree: &Tree, holder: &Node) -> bool {
    let is_in_slot = EXPRESSION_SLOTS.contains(&tree.parent_kind(holder));
    match holder.kind {
        "import_from_statement" | "with_clause" => true,
        "parenthesized_expression" => is_in_slot,
        // With five children it has two items, so its commas make the tuple.
        "tuple" | "tuple_pattern" => is_in_slot && holder.children >= 5,
        _ => false,
    }
}

fn is_idle_in_javascript(tree: &Tree, holder: &Node) -> bool {
    let parent = tree.parent_kind(holder);
    match holder.kind {
        "formal_parameters" => parent == "arrow_function" && holder.last == holder.first + 2,
        "parenthesized_expression" => {
            let inner = tree.next(holder.first).and_then(|it| tree.holder(it));
            let is_jsx = inner.is_some_and(|node| node.kind.starts_with("jsx_"));
            // The parentheses of `if` and `while` are not optional.
            let is_required = matches!(parent, "if_statement" | "while_statement");
            is_jsx || (EXPRESSION_SLOTS.contains(&parent) && !is_required)
        }
        _ => false,
    }
}

fn ends_javascript_statement(tree: &Tree, semicolon: usize, holder: &Node) -> bool {
    match holder.kind {
        "class_body" | "interface_body" | "object_type" => true,
        "empty_statement" | "for_statement" => false,
        _ => {
            let is_in_header =
                |parent: &Node| parent.kind == "for_statement" && parent.last != semicolon;
            holder.last == semicolon && !tree.parent(holder).is_some_and(is_in_header)
        }
    }
}
