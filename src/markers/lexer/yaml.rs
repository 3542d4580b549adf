//! YAML, in which a quote opens a string only at the start of a value, and indentation ends the
//! other scalars.

use super::rule::Quote;
use super::{Lexer, is_blank};

pub fn read(lexer: &mut Lexer) {
    let mut line_start = lexer.at;
    // The lines of a value are indented by at least this much: one more than its key or dash.
    let mut least_indent = 0;
    // The column of the node being read, which may yet turn out to be a key.
    let mut node = None;
    let mut brackets = 0_usize;
    loop {
        lexer.eat_while(|byte| is_blank(byte) || byte == b'\r');
        let Some(byte) = lexer.peek(0) else { return };
        let column = lexer.at - line_start;
        match byte {
            b'\n' => {
                lexer.at += 1;
                (line_start, node) = (lexer.at, None);
                continue;
            }
            b'#' => lexer.step(),
            b'{' | b'<' if template_comment(lexer) => continue,
            b'-' | b'.' if column == 0 && starts_document(lexer.rest()) => {
                (least_indent, brackets) = (0, 0);
                lexer.at += 3;
            }
            b'-' | b'?' | b':' if is_spaced(lexer.peek(1)) => {
                if brackets == 0 {
                    least_indent = node.take().unwrap_or(column) + 1;
                }
                lexer.at += 1;
                continue;
            }
            b'"' => _ = lexer.string(1, &Quote::escaped(b"\"")),
            b'\'' => _ = lexer.string(1, &Quote::raw(b"'")),
            b'[' | b'{' => {
                brackets += 1;
                lexer.at += 1;
            }
            b']' | b'}' => {
                brackets = brackets.saturating_sub(1);
                lexer.at += 1;
            }
            b',' | b':' if brackets > 0 => lexer.at += 1,
            b'|' | b'>' if brackets == 0 => block_scalar(lexer, least_indent),
            b'&' | b'!' => {
                _ = lexer.eat_while(|byte| !byte.is_ascii_whitespace() && !b",]}".contains(&byte))
            }
            _ => plain_scalar(lexer, least_indent, brackets > 0),
        }
        node = node.or(Some(column));
    }
}

/// Reads a template's comment, if one is here. No real value starts as such a comment does.
fn template_comment(lexer: &mut Lexer) -> bool {
    lexer.attempt(|lexer| {
        let before = lexer.out.comments.len();
        lexer.step();
        lexer.out.comments.len() > before
    })
}

fn is_spaced(byte: Option<u8>) -> bool {
    byte.is_none_or(|byte| byte.is_ascii_whitespace())
}

fn starts_document(line: &[u8]) -> bool {
    (line.starts_with(b"---") || line.starts_with(b"...")) && is_spaced(line.get(3).copied())
}

/// The indentation and the rest of the next line with text, after the line that ends at `lexer.at`.
fn next_text<'a>(lexer: &Lexer<'a>) -> Option<(usize, &'a [u8])> {
    let text = lexer.rest().trim_ascii_start();
    let gap = &lexer.rest()[..lexer.rest().len() - text.len()];
    let indent = gap.iter().rev().take_while(|&&byte| byte != b'\n').count();
    (!text.is_empty() && (indent > 0 || !starts_document(text))).then_some((indent, text))
}

fn plain_scalar(lexer: &mut Lexer, least_indent: usize, in_brackets: bool) {
    let start = lexer.at;
    loop {
        lexer.at += 1;
        lexer.eat_while(|byte| !matches!(byte, b'\n' | b':' | b'#' | b',' | b']' | b'}'));
        let ends = match lexer.peek(0) {
            None => true,
            Some(b':') => is_spaced(lexer.peek(1)),
            Some(b'#') => lexer.behind().last().copied().is_some_and(is_blank),
            Some(b'\n') => match next_text(lexer) {
                Some((indent, text)) if indent >= least_indent && !b"#]},".contains(&text[0]) => {
                    lexer.at = lexer.text.len() - text.len();
                    false
                }
                _ => true,
            },
            Some(_) => in_brackets,
        };
        if ends {
            return lexer.keep_whole(start);
        }
    }
}

/// `|` or `>`, and the lines below that are indented as much as the first.
fn block_scalar(lexer: &mut Lexer, least_indent: usize) {
    let start = lexer.at;
    let header = lexer.eat_while(|byte| b"|>+-".contains(&byte) || byte.is_ascii_digit());
    lexer.eat_while(is_blank);
    if lexer.sees("#") {
        lexer.step();
    }
    lexer.at = lexer.line_end(lexer.at);
    let stated = header.iter().find(|byte| (b'1'..=b'9').contains(byte));
    let mut indent = stated.map(|digit| least_indent + usize::from(digit - b'1'));
    while let Some((found, text)) = next_text(lexer) {
        if found < *indent.get_or_insert(found.max(least_indent)) {
            break;
        }
        lexer.at = lexer.line_end(lexer.text.len() - text.len());
    }
    // With `+`, the empty lines after it are part of the value.
    if header.contains(&b'+') {
        let gap = &lexer.rest()[..lexer.rest().len() - lexer.rest().trim_ascii_start().len()];
        lexer.at += gap.iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
    }
    lexer.keep_whole(start);
}
