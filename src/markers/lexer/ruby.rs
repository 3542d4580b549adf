//! The literals of Ruby and its kin, Perl and Elixir, which choose their own delimiters.

use super::context::{after_space, ends_in_keyword, last_word, line_start};
use super::rule::Quote;
use super::strings::closing;
use super::{Lexer, is_blank, is_word};

const BEFORE_A_VALUE: &str =
    "if elsif unless while until when then and or not return split grep map";

pub fn regex(lexer: &mut Lexer) -> bool {
    // Perl's `$x // 0`.
    if lexer.eat("//") {
        return true;
    }
    let is_certain = expects_value(lexer);
    let quote = Quote {
        close: b"/",
        escape: Some(b'\\'),
        multiline: is_certain,
        holes: &["#{"],
        is_greedy: false,
    };
    (is_certain || is_argument(lexer))
        && lexer.attempt(|lexer| {
            let start = lexer.at;
            lexer.at += 1;
            let is_closed = lexer.string_body(&quote);
            lexer.keep_whole(start);
            is_closed
        })
}

/// `%w[a b]`, `%r{x}` or `%(text)`.
pub fn percent(lexer: &mut Lexer) -> bool {
    let has_letter = lexer
        .peek(1)
        .is_some_and(|byte| b"qQwWiIrsx".contains(&byte));
    let len = if has_letter { 2 } else { 1 };
    let has_delimiter = lexer
        .peek(len)
        .is_some_and(|byte| byte.is_ascii_punctuation() && (has_letter || byte != b'='));
    has_delimiter
        && (expects_value(lexer) || is_argument(lexer) || (has_letter && after_space(lexer)))
        && lexer.attempt(|lexer| {
            lexer.at += len;
            delimited(lexer)
        })
}

/// `?#` or `?"`, but not the start of `a ?"b":"c"`.
pub fn character(lexer: &mut Lexer) -> bool {
    let is_one = lexer
        .peek(1)
        .is_some_and(|byte| byte.is_ascii_punctuation() && byte != b'\\')
        && !lexer.peek(2).is_some_and(is_word)
        && (expects_value(lexer) || is_argument(lexer));
    lexer.at += if is_one { 2 } else { 0 };
    is_one
}

/// `$'`, `$"`, `$#` and the like.
pub fn special_variable(lexer: &mut Lexer) -> bool {
    let is_one = lexer
        .peek(1)
        .is_some_and(|byte| b"'\"`#/\\?$".contains(&byte));
    lexer.at += if is_one { 2 } else { 0 };
    is_one
}

/// What follows `__END__` is data.
pub fn data(lexer: &mut Lexer) -> bool {
    let start = std::mem::replace(&mut lexer.at, lexer.text.len());
    lexer.zone(start, None);
    lexer.keep_whole(start);
    true
}

/// Perl's documentation, from `=head1` or the like to `=cut`.
pub fn pod(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    if lexer.peek(1).is_some_and(|byte| byte.is_ascii_alphabetic()) {
        lexer.skip_past("\n=cut");
        lexer.keep_whole(start);
    }
    lexer.at > start
}

/// Perl's `qw(a b)`, `m#x#` or `s/a/b/`, from its first letter.
pub fn quote_operator(lexer: &mut Lexer) -> bool {
    if lexer
        .behind()
        .last()
        .is_some_and(|&byte| is_word(byte) || b"$@%&*:>-#'".contains(&byte))
    {
        return false;
    }
    lexer.attempt(|lexer| {
        let has_two_parts = match lexer.eat_while(is_word) {
            b"q" | b"qq" | b"qw" | b"qr" | b"qx" | b"m" => false,
            b"s" | b"tr" | b"y" => true,
            _ => return false,
        };
        let is_spaced = !lexer.eat_while(is_blank).is_empty();
        // `y => 1` and `$point{y}` are names.
        let is_delimiter = |byte: &u8| byte.is_ascii_punctuation() && !b"=;)}_".contains(byte);
        let Some(open) = lexer
            .peek(0)
            .filter(|byte| is_delimiter(byte) && !(is_spaced && *byte == b'#'))
        else {
            return false;
        };
        if !delimited(lexer) {
            return false;
        }
        if has_two_parts && closing(open) == open {
            lexer.at -= 1;
        } else if has_two_parts {
            lexer.eat_while(|byte| byte.is_ascii_whitespace());
        }
        !has_two_parts || delimited(lexer)
    })
}

/// Elixir's `~r/x/` or `~S"""`. Its brackets do not nest.
pub fn sigil(lexer: &mut Lexer) -> bool {
    lexer.at += 1;
    let name = lexer.eat_while(|byte| byte.is_ascii_alphanumeric());
    let delimiter = lexer.peek(0).filter(|byte| b"/|\"'([{<".contains(byte));
    let (Some(letter), Some(open)) = (name.first(), delimiter) else {
        return true;
    };
    let triple = [open; 3];
    let close = if b"\"'".contains(&open) && lexer.sees(triple) {
        &triple[..]
    } else {
        &[closing(open)]
    };
    let mut quote = Quote::escaped(close);
    if letter.is_ascii_lowercase() {
        quote.holes = &["#{"];
    }
    lexer.string(close.len(), &quote);
    true
}

/// From a delimiter to its mate. Brackets nest.
fn delimited(lexer: &mut Lexer) -> bool {
    let Some(open) = lexer.peek(0) else {
        return false;
    };
    let (start, mut depth) = (lexer.at, 1_usize);
    lexer.at += 1;
    while let Some(byte) = lexer.peek(0).filter(|_| depth > 0) {
        lexer.advance(if byte == b'\\' { 2 } else { 1 });
        if byte == closing(open) {
            depth -= 1;
        } else if byte == open {
            depth += 1;
        }
    }
    lexer.keep_whole(start);
    depth == 0
}

fn expects_value(lexer: &Lexer) -> bool {
    let is_operand_end = |byte: u8| is_word(byte) || b")]}\"'`".contains(&byte);
    match lexer.code_behind() {
        // The operator is a method's name in `:/` and `x./(2)`.
        _ if matches!(lexer.behind(), [.., b':'] | [.., b'a'..=b'z', b'.']) => false,
        [.., b'+', b'+'] | [.., b'-', b'-'] | [.., b'$', _] => false,
        // Perl goes on with a division on the next line; Ruby starts a statement there.
        _ if line_start(lexer) && !lexer.peek(1).is_some_and(is_blank) => true,
        [.., before, b'?' | b'!'] if is_word(*before) => after_space(lexer),
        code @ [.., last] => !is_operand_end(*last) || ends_in_keyword(code, BEFORE_A_VALUE),
        [] => true,
    }
}

/// `puts /x/` is a call, where `total / 2` and `total/2` divide.
fn is_argument(lexer: &Lexer) -> bool {
    let code = lexer.behind().trim_ascii_end();
    let name = last_word(code);
    after_space(lexer)
        && name
            .first()
            .is_some_and(|&byte| byte.is_ascii_lowercase() && name != b"def")
        && !matches!(code[..code.len() - name.len()], [.., b'$' | b'@'])
        && lexer
            .peek(1)
            .is_some_and(|byte| !byte.is_ascii_whitespace() && byte != b'=')
}
