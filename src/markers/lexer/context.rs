//! Conditions on what surrounds a delimiter, for `Rule::when`.

use super::{Lexer, is_blank, is_word};
use crate::markers::marker::KEYWORD;

pub fn line_start(lexer: &Lexer) -> bool {
    lexer
        .behind()
        .iter()
        .rfind(|&&byte| !is_blank(byte))
        .is_none_or(|&byte| byte == b'\n')
}

pub fn column_zero(lexer: &Lexer) -> bool {
    lexer.behind().last().is_none_or(|&byte| byte == b'\n')
}

pub fn after_space(lexer: &Lexer) -> bool {
    lexer.behind().last().is_none_or(u8::is_ascii_whitespace)
}

pub fn after_word(lexer: &Lexer) -> bool {
    lexer.behind().last().is_some_and(|&byte| is_word(byte))
}

/// In a `.env` file a quote opens a string only at the start of a value.
pub fn after_equals(lexer: &Lexer) -> bool {
    lexer.behind().ends_with(b"=")
}

/// `x'` is a name in Haskell, `x''` in Nix, `empty?` in Elixir.
pub fn not_after_word(lexer: &Lexer) -> bool {
    !after_word(lexer) && !lexer.behind().ends_with(b"'")
}

/// A shell's `#` starts a comment only where a word could start: not in `$#`, `a#b` or zsh's
/// `(#i)`.
pub fn shell_word_start(lexer: &Lexer) -> bool {
    match lexer.behind() {
        [.., b'\\', b' '] => false,
        [.., b'('] => lexer.peek(1).is_none_or(|byte| byte.is_ascii_whitespace()),
        [.., b';' | b'&' | b'|'] => true,
        _ => after_space(lexer),
    }
}

/// For text whose strings we cannot tell. `#define` and `--flag` are not comments.
pub fn plainly_a_comment(lexer: &Lexer) -> bool {
    (line_start(lexer)
        && !after_leader(lexer)
            .first()
            .is_some_and(u8::is_ascii_lowercase))
        || before_marker(lexer)
}

pub fn apart_from_code(lexer: &Lexer) -> bool {
    after_space(lexer) || matches!(lexer.behind(), [.., b';' | b',' | b')' | b'{' | b'}'])
}

/// A leader that stands apart from any code, with `REVIEW` right after it.
pub fn before_marker(lexer: &Lexer) -> bool {
    apart_from_code(lexer)
        && after_leader(lexer)
            .trim_ascii_start()
            .starts_with(KEYWORD.as_bytes())
}

/// A quote is a leader in Vim script and Visual Basic, but only when it could hardly be opening a
/// string.
pub fn quote_before_marker(lexer: &Lexer) -> bool {
    line_start(lexer) && lexer.peek(1).is_some_and(is_blank) && before_marker(lexer)
}

fn after_leader<'a>(lexer: &Lexer<'a>) -> &'a [u8] {
    const LONGEST_LEADER: usize = 8;
    let rest = lexer.rest();
    let leader = rest.iter().take(LONGEST_LEADER);
    let len = leader
        .take_while(|byte| byte.is_ascii_punctuation())
        .count();
    &rest[len..]
}

/// In a Python f-string's `{n:#x}` the `#` is part of the format.
pub fn outside_strings(lexer: &Lexer) -> bool {
    !lexer.is_nested()
}

pub fn after_f(lexer: &Lexer) -> bool {
    has_prefix(lexer, &["f", "fr", "rf", "t", "tr", "rt"])
}

pub fn after_r(lexer: &Lexer) -> bool {
    has_prefix(lexer, &["r"])
}

/// A slash that may start a regular expression.
pub fn not_a_comment(lexer: &Lexer) -> bool {
    !matches!(lexer.peek(1), Some(b'/' | b'*'))
}

/// In templ a backtick opens a string only in Go's code, where a value may stand.
pub fn starts_go_value(lexer: &Lexer) -> bool {
    matches!(
        lexer.code_behind(),
        [.., b'=' | b'(' | b',' | b'{' | b'+' | b':']
    )
}

/// Emacs Lisp's `?` starts a character, but may end a name.
pub fn starts_lisp_atom(lexer: &Lexer) -> bool {
    after_space(lexer) || matches!(lexer.behind(), [.., b'(' | b'[' | b'\'' | b',' | b')'])
}

/// Haskell's `-->` and `|--` are operators.
pub fn not_in_operator(lexer: &Lexer) -> bool {
    let is_symbol = |byte: &u8| b"!#$%&*+./<=>?@\\^|~:-".contains(byte);
    !lexer.behind().last().is_some_and(is_symbol)
        && !lexer
            .rest()
            .iter()
            .find(|&&byte| byte != b'-')
            .is_some_and(is_symbol)
}

/// Whether the word that ends here is one of `prefixes`, in either letter case.
pub(super) fn has_prefix(lexer: &Lexer, prefixes: &[&str]) -> bool {
    let word = last_word(lexer.behind());
    prefixes
        .iter()
        .any(|prefix| word.eq_ignore_ascii_case(prefix.as_bytes()))
}

pub(super) fn last_word(text: &[u8]) -> &[u8] {
    &text[text.len() - text.iter().rev().take_while(|&&byte| is_word(byte)).count()..]
}

/// Whether `code` ends in one of `keywords`, which are set apart by spaces, and not in a field of
/// that name.
pub(super) fn ends_in_keyword(code: &[u8], keywords: &str) -> bool {
    let word = last_word(code);
    !matches!(code[..code.len() - word.len()], [.., b'.' | b'$' | b'@'])
        && keywords
            .split(' ')
            .any(|keyword| keyword.as_bytes() == word)
}
