//! Regular expressions and JSX, which start with an operator's character where an operator cannot
//! stand.

use bstr::ByteSlice;

use super::context::ends_in_keyword;
use super::rule::{Form, Quote};
use super::{Lexer, is_word};

/// A comment among JSX children, or in MDX.
pub static JSX_COMMENT: Form = Form {
    bans: Some("*/"),
    ..Form::new("{/*", "*/}")
};

const BEFORE_A_VALUE: &str =
    "return typeof case default in of instanceof new delete void throw yield await do else";

pub fn regex(lexer: &mut Lexer) -> bool {
    expects_value(lexer) && lexer.attempt(regex_body)
}

pub fn jsx(lexer: &mut Lexer) -> bool {
    let starts_tag = lexer
        .peek(1)
        .is_some_and(|byte| byte == b'>' || (is_word(byte) && !byte.is_ascii_digit()));
    // `<T>(x: T) => x` starts like an element too, so this is only an attempt.
    starts_tag && expects_value(lexer) && lexer.attempt(element)
}

/// Code in braces, in markup. If it is only a comment, the braces count as that comment's
/// delimiters.
pub(super) fn braces(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    lexer.at += 1;
    let is_closed = lexer.code_until("}");
    let inside = start + 1..lexer.at - usize::from(is_closed);
    if let Some(comment) = lexer
        .out
        .comments
        .last_mut()
        .filter(|comment| comment.range == inside && is_closed)
    {
        comment.range = start..lexer.at;
        comment.style.form = &JSX_COMMENT;
    }
    is_closed
}

fn expects_value(lexer: &Lexer) -> bool {
    let is_operand_end = |byte: u8| is_word(byte) || b"$)]\"'`".contains(&byte);
    match lexer.code_behind() {
        [.., b'+', b'+'] | [.., b'-', b'-'] => false,
        // TypeScript's `x! / 2`.
        [.., before, b'!'] => !is_operand_end(*before),
        code @ [.., b')'] => ends_condition(code),
        code @ [.., last] => !is_operand_end(*last) || ends_in_keyword(code, BEFORE_A_VALUE),
        [] => true,
    }
}

/// Whether the `)` that ends `code` is that of `if (…)`. It looks a short way back, to stay linear.
fn ends_condition(code: &[u8]) -> bool {
    const LONGEST_CONDITION: usize = 120;
    let mut depth = 0;
    let open = (0..code.len()).rev().take(LONGEST_CONDITION).find(|&at| {
        depth += i32::from(code[at] == b')') - i32::from(code[at] == b'(');
        depth == 0
    });
    open.is_some_and(|open| ends_in_keyword(code[..open].trim_ascii_end(), "if while for"))
}

fn regex_body(lexer: &mut Lexer) -> bool {
    let mut in_class = false;
    lexer.at += 1;
    while let Some(byte) = lexer.peek(0).filter(|&byte| byte != b'\n') {
        lexer.advance(if byte == b'\\' { 2 } else { 1 });
        match byte {
            b'[' | b']' => in_class = byte == b'[',
            b'/' if !in_class => return true,
            _ => {}
        }
    }
    false
}

/// An element and all inside it. Nesting is a count, so no depth of markup costs stack.
fn element(lexer: &mut Lexer) -> bool {
    let mut depth = 0;
    loop {
        let Some(change) = tag(lexer) else {
            return false;
        };
        depth += change;
        if depth <= 0 {
            return true;
        }
        if !children(lexer) {
            return false;
        }
    }
}

/// Reads a tag, and says how it changes the depth.
fn tag(lexer: &mut Lexer) -> Option<i64> {
    lexer.at += 1;
    let is_closing = lexer.eat("/");
    let mut type_arguments = 0;
    loop {
        lexer.eat_while(|byte| {
            is_word(byte) || byte.is_ascii_whitespace() || b"$-:.=".contains(&byte)
        });
        match lexer.rest() {
            [b'/', b'/' | b'*', ..] => lexer.step(),
            [b'/', b'>', ..] => return lexer.eat("/>").then_some(0),
            [b'>', ..] if type_arguments == 0 => {
                return lexer.eat(">").then_some(if is_closing { -1 } else { 1 });
            }
            [quote @ (b'"' | b'\''), ..] => _ = lexer.string(1, &Quote::raw(&[*quote])),
            [b'{', ..] => {
                lexer.at += 1;
                if !lexer.code_until("}") {
                    return None;
                }
            }
            [byte, ..] if *byte == b'<' || (type_arguments > 0 && b">,|&[]".contains(byte)) => {
                type_arguments += i64::from(*byte == b'<') - i64::from(*byte == b'>');
                lexer.at += 1;
            }
            _ => return None,
        }
    }
}

/// Text and braces, up to the next tag. False if this cannot be JSX.
fn children(lexer: &mut Lexer) -> bool {
    loop {
        let start = lexer.at;
        let text = lexer.eat_while(|byte| !b"<{}".contains(&byte));
        if text.contains_str("=>") {
            return false;
        }
        if text.contains(&b'\n') {
            lexer.zone(start, Some(&JSX_COMMENT));
            // Lines of text are joined by a space, which a comment between them would take away.
            let words = start + text.len() - text.trim_ascii_start().len();
            lexer
                .out
                .unbroken
                .push(words..words + text.trim_ascii().len());
        }
        match lexer.peek(0) {
            Some(b'<') => return true,
            Some(b'{') if braces(lexer) => {}
            _ => return false,
        }
    }
}
