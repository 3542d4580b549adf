//! Hooks for literals whose end depends on how they began, or whose quote has other uses.

use bstr::ByteSlice;

use super::context::{has_prefix, last_word};
use super::rule::{Form, Quote};
use super::{Lexer, is_blank, is_word, leading};

/// A backslash and what it escapes. If that is the end of the line, the next line belongs to this
/// one.
pub fn escape(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    lexer.at += 1;
    lexer.eat("\r");
    lexer.advance(1);
    lexer.keep_whole(start);
    true
}

/// Two characters that are one token, and so open nothing: JavaScript's `<<`, Scheme's `#;`.
pub fn pair(lexer: &mut Lexer) -> bool {
    lexer.advance(2);
    true
}

/// `'"'` or `'\''`. Any other `'` is a lifetime, a type variable, a digit separator or a transpose.
pub fn character(lexer: &mut Lexer) -> bool {
    const LONGEST_ESCAPE: usize = r"u{10FFFF}'".len();
    let len = match &lexer.rest()[1..] {
        [b'\\', _, rest @ ..] => rest
            .iter()
            .take(LONGEST_ESCAPE)
            .position(|&byte| byte == b'\'')
            .map(|len| len + 2),
        [b'\n', ..] => None,
        rest => Some(bstr::decode_utf8(rest).1).filter(|&len| rest.get(len) == Some(&b'\'')),
    };
    lexer.at += len.map_or(0, |len| len + 2);
    len.is_some()
}

/// Emacs Lisp's and Elixir's `?"`, Erlang's `$%`.
pub fn character_code(lexer: &mut Lexer) -> bool {
    lexer.advance(if lexer.peek(1) == Some(b'\\') { 3 } else { 2 });
    true
}

/// Rust's `r#"…"#`, from its quote.
pub fn rust_raw(lexer: &mut Lexer) -> bool {
    let behind = lexer.behind();
    let first_hash = behind.rfind_not_byteset("#").map_or(0, |at| at + 1);
    let (prefix, hashes) = behind.split_at(first_hash);
    matches!(last_word(prefix), b"r" | b"br" | b"cr")
        && lexer.string(1, &Quote::raw(&[b"\"", hashes].concat()))
}

/// C++'s `R"tag(…)tag"`, from its quote.
pub fn cpp_raw(lexer: &mut Lexer) -> bool {
    const LONGEST_TAG: usize = 16;
    if !matches!(
        last_word(lexer.behind()),
        b"R" | b"LR" | b"uR" | b"UR" | b"u8R"
    ) {
        return false;
    }
    let rest = &lexer.rest()[1..];
    let Some(len) = rest
        .iter()
        .take(LONGEST_TAG + 1)
        .position(|&byte| byte == b'(')
    else {
        return false;
    };
    lexer.string(len + 2, &Quote::raw(&[b")", &rest[..len], b"\""].concat()))
}

/// C#'s `"""…"""`, with three quotes or more.
pub fn csharp_raw(lexer: &mut Lexer) -> bool {
    const MOST_QUOTES: usize = 32;
    let quotes = run(&lexer.rest()[..lexer.rest().len().min(MOST_QUOTES)], b'"');
    lexer.string(quotes.len(), &Quote::raw(quotes))
}

/// Swift's `#"…"#`, `#"""…"""#` and `#/…/#`.
pub fn swift_raw(lexer: &mut Lexer) -> bool {
    let hashes = run(lexer.rest(), b'#');
    lexer.at += hashes.len();
    // `#"""#` is a quote between two quotes; a long string's opening ends its line.
    let is_long =
        lexer.sees("\"\"\"") && lexer.peek(3).is_some_and(|byte| byte.is_ascii_whitespace());
    if let Some(b'"' | b'/') = lexer.peek(0) {
        let quote = &lexer.rest()[..if is_long { 3 } else { 1 }];
        lexer.string(quote.len(), &Quote::raw(&[quote, hashes].concat()));
    }
    true
}

/// R's `r"--(…)--"`, from its quote.
pub fn r_raw(lexer: &mut Lexer) -> bool {
    let (quote, rest) = lexer.rest().split_at(1);
    let dashes = run(rest, b'-');
    match rest.get(dashes.len()) {
        Some(&open @ (b'(' | b'[' | b'{')) if has_prefix(lexer, &["r"]) => lexer.string(
            dashes.len() + 2,
            &Quote::raw(&[&[closing(open)], dashes, quote].concat()),
        ),
        _ => false,
    }
}

/// Lua's and CMake's `[==[…]==]`.
pub fn long_bracket(lexer: &mut Lexer) -> bool {
    long_bracket_close(lexer.rest())
        .is_some_and(|close| lexer.string(close.len(), &Quote::raw(&close)))
}

/// A long bracket after `--` or `#`.
pub fn long_comment(lexer: &mut Lexer) -> bool {
    let form = if lexer.sees("#") {
        &const { Form::new("#[[", "]]") }
    } else {
        &const { Form::new("--[[", "]]") }
    };
    let (start, leader) = (lexer.at, form.open.len() - 2);
    let Some(close) = long_bracket_close(&lexer.rest()[leader..]) else {
        return false;
    };
    lexer.at += leader + close.len();
    let body = lexer.at;
    let body_end = if lexer.skip_past(&close) {
        lexer.at - close.len()
    } else {
        lexer.at
    };
    lexer.push_comment(start, body..body_end, form);
    true
}

fn long_bracket_close(text: &[u8]) -> Option<Vec<u8>> {
    let level = run(&text[1..], b'=');
    (text.get(level.len() + 1) == Some(&b'[')).then(|| [b"]", level, b"]"].concat())
}

/// OCaml's `{tag|…|tag}` and `{%extension tag|…|tag}`.
pub fn ocaml_quoted(lexer: &mut Lexer) -> bool {
    ocaml_delimiters(lexer.rest())
        .is_some_and(|(len, close)| lexer.string(len, &Quote::raw(&close)))
}

/// The length of the opening delimiter at the start of `text`, and its closing one.
pub(super) fn ocaml_delimiters(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let end_of = |from: usize, set: fn(u8) -> bool| from + leading(&text[from..], set).len();
    let mut start = 1;
    if text.starts_with(b"{%") {
        let extension_end = end_of(start, |byte| is_word(byte) || b"%.".contains(&byte));
        start = end_of(extension_end, is_blank);
    }
    let end = end_of(start, |byte| byte.is_ascii_lowercase() || byte == b'_');
    (text.get(end) == Some(&b'|')).then(|| (end + 1, [b"|", &text[start..end], b"}"].concat()))
}

/// A shell's `${name…}`, in which `#` is an operator and a quote need not be paired.
pub fn shell_expansion(lexer: &mut Lexer) -> bool {
    lexer.attempt(|lexer| {
        let mut depth = 0;
        loop {
            match lexer.rest() {
                [] | [b'\n', ..] | [b'\\', b'\r' | b'\n', ..] => return false,
                [b'}', ..] if depth == 1 => return lexer.eat("}"),
                [b'}', ..] => depth -= 1,
                [b'$', b'{', ..] => depth += 1,
                [b'\\', _, ..] => lexer.at += 1,
                _ => {}
            }
            lexer.at += 1;
        }
    })
}

/// Haskell's `[name|…|]`. A list comprehension such as `[x|x<-xs]` starts the same way.
pub fn quasi_quote(lexer: &mut Lexer) -> bool {
    lexer.attempt(|lexer| {
        let start = lexer.at;
        lexer.at += 1;
        let name = lexer.eat_while(|byte| is_word(byte) || byte == b'.');
        let holds_code = matches!(name, b"" | b"e" | b"d" | b"t" | b"p");
        if holds_code || !lexer.eat("|") {
            return false;
        }
        let body = lexer.at;
        lexer.eat_while(|byte| is_word(byte) || b" (),".contains(&byte));
        let is_quote = !(lexer.at > body && lexer.sees("<-")) && lexer.skip_past("|]");
        lexer.keep_whole(start);
        is_quote
    })
}

/// Nix's `''…''`, in which `''$`, `'''` and `''\` are escapes.
pub fn nix_indented(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    lexer.at += 2;
    let quote = Quote {
        holes: &["${"],
        ..Quote::raw(b"''")
    };
    while lexer.string_body(&quote) {
        match lexer.peek(0) {
            Some(b'$' | b'\'') => lexer.advance(1),
            Some(b'\\') => lexer.advance(2),
            _ => break,
        }
    }
    lexer.keep_whole(start);
    true
}

/// SQL's `'…'`. Dialects disagree about `\'`, but none puts a letter right after a string.
pub fn sql_string(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    let quote = if has_prefix(lexer, &["e"]) {
        Quote::escaped(b"'")
    } else {
        Quote::raw(b"'")
    };
    lexer.at += 1;
    while lexer.string_body(&quote) {
        let was_escaped = lexer.behind().ends_with(b"\\'") && lexer.peek(0).is_some_and(is_word);
        if !was_escaped {
            break;
        }
    }
    lexer.keep_whole(start);
    true
}

/// PostgreSQL's `$tag$…$tag$`. MySQL scripts use a lone `$$` to end statements instead.
pub fn dollar_quoted(lexer: &mut Lexer) -> bool {
    let name = leading(&lexer.rest()[1..], is_word);
    let len = name.len() + "$$".len();
    let Some(tag) = lexer.rest().get(..len).filter(|tag| tag.ends_with(b"$")) else {
        return false;
    };
    let before = lexer.behind().trim_ascii_end();
    let is_delimiter = before.ends_with(b";")
        || [b"delimiter".as_slice(), b"end"]
            .iter()
            .any(|word| last_word(before).eq_ignore_ascii_case(word));
    !is_delimiter && lexer.string(len, &Quote::raw(tag))
}

/// CSS's `url(//host/*.png)`, from its parenthesis.
pub fn css_url(lexer: &mut Lexer) -> bool {
    let is_bare = || !matches!(lexer.rest()[1..].trim_ascii_start(), [b'"' | b'\'', ..]);
    has_prefix(lexer, &["url"]) && is_bare() && lexer.string(1, &Quote::raw_line(b")"))
}

/// Zig's `\\` lines.
pub fn to_line_end(lexer: &mut Lexer) -> bool {
    lexer.at = lexer.line_end(lexer.at);
    true
}

/// The bracket that closes `open`. Any other delimiter closes itself.
pub(super) fn closing(open: u8) -> u8 {
    match open {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        other => other,
    }
}

/// The repeats of `byte` that `text` starts with.
fn run(text: &[u8], byte: u8) -> &[u8] {
    leading(text, |other| other == byte)
}
