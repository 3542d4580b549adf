//! Here-documents. One is announced in the middle of a line, and its body starts on the next.

use super::rule::{Rule, hook};
use super::{Lexer, is_blank, is_word};

/// Every language that announces here-documents needs this rule too.
pub const BODIES: Rule = hook("\n", bodies);

#[derive(Clone, Copy)]
pub(super) struct Heredoc<'a> {
    start: usize,
    word: &'a [u8],
    /// Whether the closing word may be indented.
    is_indented: bool,
    /// What may follow the closing word on its line.
    may_follow: fn(u8) -> bool,
}

/// `<<END`, `<<- 'END'` or `<<\END`, in a shell or a Dockerfile.
pub fn shell(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    if lexer.eat_while(|byte| byte == b'<').len() == 2 {
        let is_indented = lexer.eat("-");
        lexer.eat_while(is_blank);
        lexer.eat("\\");
        let word = word(lexer, |byte| {
            !byte.is_ascii_whitespace() && !b"$;&|<>()\"'`#".contains(&byte)
        });
        let heredoc = Heredoc {
            start,
            word,
            is_indented,
            may_follow: |byte| b")`".contains(&byte),
        };
        announce(lexer, heredoc);
    }
    true
}

/// `<<END`, `<<~END` or `<<-"END"`, in Ruby, Perl or HCL. With a space after it, `<<` is an
/// operator.
pub fn tight(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    lexer.at += 2;
    let is_indented = lexer.eat("~") || lexer.eat("-");
    let word = word(lexer, is_word);
    let heredoc = Heredoc {
        start,
        word,
        is_indented,
        may_follow: |_| false,
    };
    announce(lexer, heredoc);
    true
}

/// PHP's `<<<END` or `<<<'END'`.
pub fn php(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    lexer.at += 3;
    lexer.eat_while(is_blank);
    let word = word(lexer, is_word);
    let heredoc = Heredoc {
        start,
        word,
        is_indented: true,
        may_follow: |byte| !is_word(byte),
    };
    announce(lexer, heredoc);
    true
}

/// Vim's `let x =<< trim END` and `lua << END`.
pub fn vim(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    lexer.at += 2;
    lexer.eat_while(is_blank);
    while lexer.eat("trim ") || lexer.eat("eval ") {}
    let word = word(lexer, |byte| !byte.is_ascii_whitespace());
    if matches!(lexer.peek(0), Some(b'\r' | b'\n')) {
        let heredoc = Heredoc {
            start,
            word,
            is_indented: true,
            may_follow: |_| false,
        };
        announce(lexer, heredoc);
    }
    true
}

fn word<'a>(lexer: &mut Lexer<'a>, in_bare_word: fn(u8) -> bool) -> &'a [u8] {
    let Some(quote @ (b'"' | b'\'' | b'`')) = lexer.peek(0) else {
        return lexer.eat_while(in_bare_word);
    };
    lexer.at += 1;
    let word = lexer.eat_while(|byte| byte != quote && byte != b'\n');
    lexer.eat([quote]);
    word
}

fn announce<'a>(lexer: &mut Lexer<'a>, heredoc: Heredoc<'a>) {
    // `1<<2` is a shift.
    if heredoc
        .word
        .first()
        .is_some_and(|byte| !byte.is_ascii_digit())
    {
        lexer.heredocs.push(heredoc);
    }
}

/// At the end of a line, skips the bodies announced on it. One that never ends was an operator
/// after all.
pub(super) fn bodies(lexer: &mut Lexer) -> bool {
    let start = lexer.at;
    for heredoc in std::mem::take(&mut lexer.heredocs) {
        lexer.attempt(|lexer| body(lexer, heredoc));
    }
    lexer.at > start
}

fn body(lexer: &mut Lexer, heredoc: Heredoc) -> bool {
    while lexer.skip_past("\n") {
        if heredoc.is_indented {
            lexer.eat_while(is_blank);
        }
        if lexer.eat(heredoc.word)
            && lexer
                .peek(0)
                .is_none_or(|byte| b"\r\n".contains(&byte) || (heredoc.may_follow)(byte))
        {
            lexer.out.unbroken.push(heredoc.start..lexer.at);
            return true;
        }
    }
    false
}
