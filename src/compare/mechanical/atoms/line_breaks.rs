//! The layout that each language reads. The grammars forgive much of it, so the tree is not enough.

use super::tree::Tree;
use super::{Spacing, is_word_character};
use crate::syntax::Language::*;
use crate::syntax::TokenKind;

/// JavaScript ends the statement at a line break after one of these.
const RESTRICTED_WORDS: [&[u8]; 6] = [
    b"async",
    b"break",
    b"continue",
    b"return",
    b"throw",
    b"yield",
];

pub const JSX_ENTITY: &str = "html_character_reference";

/// The layout of one token, as far as its language reads it.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub spacing: Spacing,
    pub depth: Option<u16>,
}

/// An entry for each token. `None` if the layout is an error, or is read in ways not known here.
pub fn layouts(tree: &Tree, ends_statement: &[bool]) -> Option<Vec<Layout>> {
    let mut layouts = vec![Layout::default(); tree.tokens.len()];
    for (token, layout) in layouts.iter_mut().enumerate() {
        let spacing = &mut layout.spacing;
        if tree.tokens[token].kind == TokenKind::Comment {
            // A directive to a linter applies to its own line or to the next.
            spacing.starts_line = starts_line(tree, token);
        } else if starts_line(tree, token + 1) || is_comment(tree, token + 1) {
            spacing.ends_line = reads_break_after(tree, token, ends_statement[token]);
        }
        let mut with_previous = tree.tokens[token.saturating_sub(1)..=token].iter();
        if tree.language == Shell || with_previous.any(|it| it.node == JSX_ENTITY) {
            spacing.touches_previous = token > 0 && tree.gap_before(token).is_empty();
        }
    }
    match tree.language {
        Python => add_indentation(tree, &mut layouts)?,
        C | Cpp | CSharp | Swift => add_directives(tree, &mut layouts),
        // To a shell, a carriage return is part of a word.
        Shell if tree.text.contains(&b'\r') => return None,
        _ => {}
    }
    Some(layouts)
}

/// The end of the text counts as the start of a line.
fn starts_line(tree: &Tree, token: usize) -> bool {
    token == 0 || token == tree.tokens.len() || tree.gap_before(token).contains(&b'\n')
}

fn is_comment(tree: &Tree, token: usize) -> bool {
    tree.tokens[token].kind == TokenKind::Comment
}

fn reads_break_after(tree: &Tree, token: usize, ends_statement: bool) -> bool {
    let text = tree.text_of(token);
    let could_end_statement = || {
        let last = bstr::decode_last_utf8(text).0;
        last.is_some_and(|it| is_word_character(it) || ")]}\"'`".contains(it))
    };
    match tree.language {
        JavaScript | TypeScript | Tsx => RESTRICTED_WORDS.contains(&text),
        Shell => true,
        Go => !ends_statement && could_end_statement(),
        Kotlin | Ruby | Swift => {
            let next = tree.next(token).map(|it| tree.text_of(it));
            let goes_on = matches!(next, Some(b"." | b"?." | b"&." | b")" | b"]" | b"}"));
            !ends_statement && !goes_on && could_end_statement()
        }
        _ => false,
    }
}

/// Follows Python's own tokenizer. `None` where that would refuse the indentation.
fn add_indentation(tree: &Tree, layouts: &mut [Layout]) -> Option<()> {
    let mut indents: Vec<&[u8]> = vec![b""];
    let mut open_brackets = 0;
    for (token, layout) in layouts.iter_mut().enumerate() {
        if is_comment(tree, token) {
            continue;
        }
        if open_brackets == 0 && starts_line(tree, token) {
            let gap = tree.gap_before(token);
            let indent = gap.rsplit(|&byte| byte == b'\n').next()?;
            match indents.iter().position(|&known| known == indent) {
                Some(level) => indents.truncate(level + 1),
                None if indent.starts_with(indents.last()?) => indents.push(indent),
                None => return None,
            }
            layout.spacing.starts_line = true;
        }
        layout.depth = u16::try_from(indents.len()).ok();
        match tree.tokens[token].node {
            "(" | "[" | "{" => open_brackets += 1,
            ")" | "]" | "}" => open_brackets -= 1,
            _ => {}
        }
    }
    Some(())
}

/// A line that starts with `#` ends at its line break, and a macro may read its spaces.
fn add_directives(tree: &Tree, layouts: &mut [Layout]) {
    let mut is_in_directive = false;
    for (token, layout) in layouts.iter_mut().enumerate() {
        if starts_line(tree, token) {
            is_in_directive = tree.text_of(token).starts_with(b"#");
        }
        if is_in_directive {
            layout.spacing = Spacing {
                starts_line: starts_line(tree, token),
                ends_line: starts_line(tree, token + 1),
                touches_previous: token > 0 && tree.gap_before(token).is_empty(),
            };
        }
    }
}
