//! Hooks for languages that go by lines and commands more than by tokens: Vim script, Make, TeX and
//! plain text.

use bstr::ByteSlice;

use super::context::{after_space, ends_in_keyword, line_start};
use super::rule::{Form, Quote};
use super::{Lexer, Style, heredoc, is_blank, is_word, leading, strings};
use crate::markers::detect::embedded_language;

/// Vim's `"` starts a comment, a string or a register's name, as the command pleases.
pub fn vim_quote(lexer: &mut Lexer) -> bool {
    const TAKES_A_STRING: &str =
        "echo echom echomsg echon echoerr exe exec execute return throw if elseif while is isnot";
    let code = lexer.behind().trim_ascii_end();
    let follows_value = after_space(lexer)
        && code
            .last()
            .is_some_and(|&byte| is_word(byte) || b")]}'\"".contains(&byte))
        && !ends_in_keyword(code, TAKES_A_STRING);
    let is_comment = line_start(lexer) || (follows_value && lexer.peek(1).is_none_or(is_blank));
    let string = Quote {
        multiline: false,
        ..Quote::escaped(b"\"")
    };
    if !is_comment && lexer.string(1, &string) {
        return true;
    }
    let is_comment = is_comment || after_space(lexer);
    if is_comment {
        lexer.comment(&const { Form::new("\"", "") });
    }
    is_comment
}

/// A line that starts with a backslash carries on the one above.
pub fn vim_line_end(lexer: &mut Lexer) -> bool {
    let indent = leading(&lexer.rest()[1..], is_blank).len();
    if let [b'\\', ..] | [b'"', b'\\', ..] = lexer.rest()[1 + indent..] {
        lexer.out.unbroken.push(lexer.at..lexer.at + 1);
    }
    heredoc::bodies(lexer)
}

/// After the command `vim9script`, comments start with `#`.
pub fn vim9(lexer: &mut Lexer) -> bool {
    let language = embedded_language("vim9script");
    lexer.embed_up_to(lexer.text.len(), language, &[]);
    true
}

/// A line of a Make recipe is the shell's, once Make has expanded its variables.
pub fn recipe(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    let mut end = lexer.line_end(start);
    while end < lexer.text.len() && lexer.text[..end].ends_with(b"\\") {
        end = lexer.line_end(lexer.next_line(end));
    }
    lexer.eat_while(|byte| is_blank(byte) || b"@+-".contains(&byte));
    lexer.embed_up_to(end, embedded_language("sh"), &["$(", "${"]);
    lexer.out.zones.pop();
    lexer.keep_whole(start);
    true
}

/// Make's `define` to `endef` is a variable's value.
pub fn define(lexer: &mut Lexer) -> bool {
    lexer.attempt(|lexer| {
        let start = lexer.at;
        while lexer.skip_past("\n") {
            lexer.eat_while(is_blank);
            if lexer.eat("endef") {
                lexer.keep_whole(start);
                return true;
            }
        }
        false
    })
}

/// A TeX command, with its argument if that is taken verbatim.
pub fn tex_command(lexer: &mut Lexer) -> bool {
    const VERBATIM: &str =
        "verbatim verbatim* Verbatim lstlisting minted alltt filecontents filecontents*";
    let start = lexer.at;
    lexer.at += 1;
    let command = lexer.eat_while(|byte| byte.is_ascii_alphabetic());
    match (command, lexer.peek(0)) {
        (b"", _) => lexer.advance(1),
        (b"begin", Some(b'{')) => {
            lexer.at += 1;
            let name = lexer.eat_while(|byte| byte.is_ascii_alphabetic() || byte == b'*');
            if VERBATIM
                .split(' ')
                .any(|verbatim| verbatim.as_bytes() == name)
            {
                lexer.skip_past([b"\\end{", name, b"}"].concat());
                lexer.keep_whole(start);
            }
        }
        (b"verb" | b"lstinline", _) | (b"url" | b"href", Some(b'{')) => {
            lexer.eat("*");
            if let Some(open) = lexer.peek(0).filter(u8::is_ascii_punctuation) {
                lexer.string(1, &Quote::raw_line(&[strings::closing(open)]));
            }
        }
        _ => {}
    }
    true
}

/// Text of no known syntax. In a `.txt` file a new marker is written like the first comment, if
/// there is one.
pub fn plain_text(lexer: &mut Lexer) {
    while let Some(skipped) = lexer.language.triggers.find(lexer.rest(), false) {
        lexer.at += skipped;
        let start = lexer.at;
        // A `/*` that is never closed is more likely a glob, and must not hide the lines below.
        let is_kept = lexer.attempt(|lexer| {
            lexer.step();
            let last = lexer.out.comments.last();
            last.is_none_or(|comment| comment.range.start < start || comment.is_closed())
        });
        if !is_kept {
            lexer.at += 1;
        }
    }
    let has_text = |body: &[u8]| body.starts_with(b" ") && !body.trim().is_empty();
    let mut comments = lexer.out.comments.iter();
    if let Some(first) = comments.find(|comment| has_text(&lexer.text[comment.body.clone()])) {
        lexer.zone_everywhere(Some(Style::of(first.style.form)));
    }
}
