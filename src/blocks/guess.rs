//! The functions and classes of a text that is not parsed, going by its indentation.

use std::ops::Range;

use super::outline::Outline;
use super::{DEEPEST, Part, Role};

/// The members of a block that starts with one of these have little to do with each other.
const CONTAINER_WORDS: &[&str] = &[
    "class",
    "context",
    "defmodule",
    "describe",
    "extension",
    "impl",
    "interface",
    "mod",
    "module",
    "namespace",
    "object",
    "protocol",
    "struct",
    "trait",
];

/// In order. A function is an outermost block that has parameters, or is a member of a class.
pub fn parts(outline: &Outline) -> Vec<Part> {
    let mut parts = Vec::new();
    add_parts(outline, 0..outline.height(), false, 0, &mut parts);
    parts
}

fn add_parts(
    outline: &Outline,
    within: Range<usize>,
    is_in_container: bool,
    depth: usize,
    parts: &mut Vec<Part>,
) {
    for item in outline.items(within).into_iter().filter(|it| it.is_block) {
        let head = outline.head(&item);
        let before_bracket = head.split(|&byte| byte == b'(').next().unwrap_or_default();
        let mut words = before_bracket.split(u8::is_ascii_whitespace);
        let has_word = words.any(|word| CONTAINER_WORDS.iter().any(|it| it.as_bytes() == word));
        let has_parameters = head.contains(&b'(');
        let part = |role| Part {
            role,
            rows: item.rows.clone(),
            title_row: item.head_row(),
        };
        // `struct item *find(int key)` only returns one.
        if has_word && !(has_parameters && before_bracket.contains(&b'*')) {
            parts.push(part(Role::Container));
        } else if has_parameters || is_in_container || head.starts_with(b"def ") {
            parts.push(part(Role::Function));
            continue;
        }
        if depth < DEEPEST {
            add_parts(outline, item.body, has_word, depth + 1, parts);
        }
    }
}
